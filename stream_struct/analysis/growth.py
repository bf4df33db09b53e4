"""Fields on screen against characters received: the one measurement behind chart and figure."""

from dataclasses import dataclass
from typing import Any, Final

from stream_struct.analysis.channel import ChannelTimeline
from stream_struct.analysis.loads import LOADS
from stream_struct.analysis.trace import Way

PUBLISHED: Final = {
    "prefixes": 150,
    "json_loads_accepted": 1,
    "partial_accepted": 150,
    "fields": 8,
    "notches": [68],
}
"""What the README says of the `growth` recording under `eager`."""


@dataclass(frozen=True, slots=True)
class Growth:
    """`valid` characters of the document are JSON, and it is `whole` if it ended with no fault."""

    document: str
    fields: int
    ways: dict[str, Way]
    valid: int
    whole: bool

    def summary(self, policy: str) -> dict[str, Any]:
        """Return the headline numbers."""
        return {
            "prefixes": len(self.document),
            "json_loads_accepted": self.ways[LOADS].accepted,
            "partial_accepted": self.ways[policy].accepted,
            "fields": self.fields,
            "notches": [length for length, _ in self.ways[policy].notches],
        }


def measure_growth(channel: ChannelTimeline) -> Growth:
    """Collect the measurements of a channel's document."""
    whole = channel.reader.document.done and channel.reader.fault is None
    fields = channel.ways["eager"].fields
    return Growth(channel.document, fields, channel.ways, channel.recorder.valid, whole)
