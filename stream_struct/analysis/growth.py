"""Fields on screen against characters received: the one measurement behind chart and figure."""

from bisect import bisect_right
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, Final

from stream_struct.analysis.channel import ChannelTimeline
from stream_struct.analysis.loads import LOADS
from stream_struct.analysis.scores import Score, score
from stream_struct.analysis.trace import Way
from stream_struct.parsing.policies import POLICIES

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
    """`valid` characters of the document are JSON, and it is `whole` if it ended with no fault.

    The scores are counted per character.
    """

    document: str
    fields: int
    ways: dict[str, Way]
    valid: int
    whole: bool
    scores: dict[str, Score]

    @property
    def others(self) -> list[str]:
        """The names of other people's parsers."""
        return [name for name in self.ways if name != LOADS and name not in POLICIES]

    def report(self, name: str) -> dict[str, Any]:
        """Return all that was measured of one way."""
        way, result = self.ways[name], self.scores[name]
        return {
            "name": name,
            "accepted": way.accepted,
            "first_field": result.first_length,
            "wrong": result.wrong,
            "taken_back": result.taken_back,
            "curve": way.steps,
            "sampled": way.sampled,
        }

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
    scores = {name: score(channel, name, "character", most_listed=0) for name in channel.ways}
    return Growth(channel.document, fields, channel.ways, channel.recorder.valid, whole, scores)


def fields_at(way: Way, length: float) -> int:
    """Return how many fields a way shows after some characters."""
    count = bisect_right(way.steps, length, key=itemgetter(0))
    return way.steps[count - 1][1] if count else 0
