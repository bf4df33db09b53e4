"""A way: when each of a trace's values is on screen."""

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
    """What is on screen at each length: `json.loads`, a policy, or someone else's parser.

    Values come on screen in order of arrival, so `shown` is the length at which each one does.
    `steps` are the lengths at which the number of fields changes, with the new number.
    """

    name: str
    trace: Trace
    shown: Integers = field(default_factory=integers)
    steps: Rows = field(default_factory=_steps)
    notches: Rows = field(default_factory=_steps)
    """The steps at which a field leaves the screen."""
    replaced: Rows = field(default_factory=_steps)
    """The lengths at which a value gives way to another, with the number of fields."""
    fields: int = 0
    """How many fields are on screen by now."""
    accepted: int = 0
    """How many prefixes gave a value."""
    tried: int | None = None
    """How many prefixes it was given, if not all."""
    sampled: bool = False
    """Whether prefixes were left out to save time."""
    given_per: Literal["character", "delta", "frame"] = "character"
    """Where its frames were taken. A file's may be at neither every character nor every delta."""
    warning: str = ""
    """Why its scores may mislead, as when the parser raised on every prefix."""
    release: str = ""
    reasons: Integers = field(default_factory=integers)
    """For a policy, which of `REASONS` it gives at each of the document's marks."""

    def fields_at(self, length: float) -> int:
        """Return how many fields are on screen after some characters."""
        count = bisect_right(self.steps, (length, math.inf))
        return self.steps[count - 1][1] if count else 0

    def count(self, at: int, gain: int, *, replaced: bool = False) -> None:
        """Record what one frame did to the fields on screen."""
        self.fields += gain
        step = at, self.fields
        if gain:
            self.steps.add(step)
        if gain < 0:
            self.notches.add(step)
        elif replaced:
            self.replaced.add(step)

    def on_show(self, place: Node, length: int) -> Node | None:
        """Return which of the values of one place is on screen, if its parent is."""
        versions = self.trace.versions(place)
        count = bisect_right(versions, bisect_right(self.shown, length) - 1)
        for node in reversed(versions[max(count - 2, 0) : count]):  # behind a notch is the last
            if self.trace.own_value(node, length) is not NOTHING:
                return node
        return None

    def frame(self, length: int, place: Node = 0) -> Any:
        """Return all that is shown, of the document or of one place in it, or `NOTHING`."""
        trace, node = self.trace, self.on_show(place, length)
        if node is None:
            return NOTHING
        if node not in trace.members or 0 < trace.ends[node] <= length:
            return trace.own_value(node, length)
        members = {key: self.frame(length, inner) for key, inner in members_of(trace.members[node])}
        members = {key: value for key, value in members.items() if value is not NOTHING}
        return members if trace.types[node] == "object" else list(members.values())
