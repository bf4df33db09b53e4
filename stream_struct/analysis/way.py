"""What one parser or policy has on screen at each point of a document.

A *length* is the number of the document's characters that have arrived. The values are in a
`Trace`, which several ways may share. A way adds the length at which each value appears.
"""

import math
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Final, Literal

from stream_struct.analysis.columns import Integers, Rows, integers
from stream_struct.analysis.trace import Node, Trace, members_of
from stream_struct.parsing.policies import NOTHING

_steps: Final = partial(Rows, 2)


@dataclass(slots=True, eq=False)
class Way:
    """What `json.loads`, a policy or someone else's parser shows of one document."""

    name: str
    trace: Trace
    shown: Integers = field(default_factory=integers)
    """`shown[node]` is the length at which that value appears. Values appear in order."""
    steps: Rows = field(default_factory=_steps)
    """A row `(length, fields)` for each change in the number of fields on screen."""
    notches: Rows = field(default_factory=_steps)
    """The steps at which that number falls. Each makes a notch in the chart's line."""
    replaced: Rows = field(default_factory=_steps)
    """A row `(length, fields)` for each time that a value on screen is replaced by another."""
    fields: int = 0
    """How many fields are on screen after the last frame that was counted."""
    accepted: int = 0
    """For how many prefixes of the document the parser returned a value."""
    tried: int | None = None
    """How many prefixes the parser was given, or `None` if it was given all."""
    sampled: bool = False
    """Whether prefixes were left out to save time."""
    given_per: Literal["character", "delta", "frame"] = "character"
    """How often the parser was run. `frame` is for a file of frames at lengths of its own."""
    warning: str = ""
    """Why its scores may mislead, as when the parser raised on every prefix."""
    release: str = ""
    """The version of someone else's parser."""
    reasons: Integers = field(default_factory=integers)
    """For a policy, why it shows or holds a value at each checkpoint: an index in `REASONS`."""

    def fields_at(self, length: float) -> int:
        """Return how many fields are on screen after some characters."""
        count = bisect_right(self.steps, (length, math.inf))
        return self.steps[count - 1][1] if count else 0

    def count(self, at: int, gain: int, *, replaced: bool = False) -> None:
        """Record that the frame at length `at` has `gain` more fields, or fewer if negative."""
        self.fields += gain
        step = at, self.fields
        if gain:
            self.steps.add(step)
        if gain < 0:
            self.notches.add(step)
        elif replaced:
            self.replaced.add(step)

    def visible_version(self, place: Node, length: int) -> Node | None:
        """Return the value that is on screen at one path, assuming that its parent is on screen.

        A path has several versions if its key is repeated. `place` is the first of them.
        """
        versions = self.trace.versions(place)
        count = bisect_right(versions, bisect_right(self.shown, length) - 1)
        # While the newest version is hidden, as `4.` is, the one before it shows again.
        for node in reversed(versions[max(count - 2, 0) : count]):
            if self.trace.own_value(node, length) is not NOTHING:
                return node
        return None

    def frame(self, length: int, place: Node = 0) -> Any:
        """Return the value on screen at a length, or `NOTHING`. `place` selects a part of it."""
        trace, node = self.trace, self.visible_version(place, length)
        if node is None:
            return NOTHING
        if node not in trace.members or 0 < trace.ends[node] <= length:
            return trace.own_value(node, length)
        members = {key: self.frame(length, inner) for key, inner in members_of(trace.members[node])}
        members = {key: value for key, value in members.items() if value is not NOTHING}
        return members if trace.types[node] == "object" else list(members.values())
