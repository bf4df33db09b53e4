"""Fields on screen against characters received: the one measurement behind chart and figure."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Final

from stream_struct.analysis.loads import EVERY_PREFIX_UP_TO, SAMPLES
from stream_struct.analysis.timeline import ChannelHistory
from stream_struct.analysis.trace import Trace
from stream_struct.parsing.machine import POLICIES, Policy

Steps = list[tuple[int, int]]

PUBLISHED: Final = {
    "prefixes": 150,
    "json_loads_accepted": 1,
    "partial_accepted": 150,
    "fields": 8,
    "notches": [68],
}
"""What the README says of the `growth` recording under `eager`."""

SAMPLING_NOTE: Final = (
    f"Past {EVERY_PREFIX_UP_TO:,} characters, json.loads ran at the document's end "
    f"and on {SAMPLES} seeded prefixes."
)


@dataclass(frozen=True, slots=True)
class Growth:
    """Each line is a list of steps: a prefix length, and the number of fields from there on.

    `valid` characters of the document are JSON, and it is `whole` if it ended with no fault.
    """

    document: str
    fields: int
    lines: dict[str, Steps]
    accepted: dict[str, int]
    valid: int
    whole: bool

    @property
    def sampled(self) -> bool:
        """Whether `json.loads` ran on only some of the prefixes."""
        return len(self.document) > EVERY_PREFIX_UP_TO

    def notches(self, policy: Policy) -> Steps:
        """Return the steps at which a field leaves the screen."""
        return [after for before, after in pairwise(self.lines[policy]) if after[1] < before[1]]

    def summary(self, policy: Policy) -> dict[str, Any]:
        """Return the headline numbers."""
        return {
            "prefixes": len(self.document),
            "json_loads_accepted": self.accepted["json.loads"],
            "partial_accepted": self.accepted[policy],
            "fields": self.fields,
            "notches": [length for length, _ in self.notches(policy)],
        }


def measure_growth(channel: ChannelHistory) -> Growth:
    """Collect the measurements of a channel's document."""
    trace = channel.trace
    lines: dict[str, Steps] = {policy: list(trace.steps[policy]) for policy in POLICIES}
    lines["json.loads"] = loads_steps(channel)
    fields = trace.steps["eager"][-1][1] if trace.steps["eager"] else 0
    whole = channel.track.document.done and channel.track.fault is None
    return Growth(channel.document, fields, lines, accepted_prefixes(channel), trace.valid, whole)


def loads_steps(channel: ChannelHistory) -> Steps:
    """Return the line of `json.loads`."""
    points = [(0, 0), *((verdict.length, verdict.fields) for verdict in channel.loads.verdicts)]
    return [after for before, after in pairwise(points) if after[1] != before[1]]


def accepted_prefixes(channel: ChannelHistory) -> dict[str, int]:
    """Count the prefixes that give a value, for each policy and for `json.loads`."""
    accepted: dict[str, int] = {policy: _with_value(channel.trace, policy) for policy in POLICIES}
    return accepted | {"json.loads": len(channel.loads.accepted)}


def _with_value(trace: Trace, policy: Policy) -> int:
    if not trace.nodes or policy not in trace.nodes[0].shown:
        return 0
    root = trace.nodes[0]
    drafts = [*root.drafts, (trace.valid + 1, "")] if policy == "eager" else []
    notched = sum(end - start for (start, text), (end, _) in pairwise(drafts) if text is None)
    return trace.valid - root.shown[policy] + 1 - notched
