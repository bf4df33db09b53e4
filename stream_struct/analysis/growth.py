"""Fields on screen against characters received: the one measurement behind chart and figure."""

from functools import cached_property
from typing import Any, Final

from stream_struct.analysis.channel import ChannelTimeline
from stream_struct.analysis.loads import LOADS
from stream_struct.analysis.scores import Score, score
from stream_struct.parsing.policies import POLICIES

PUBLISHED: Final = {
    "prefixes": 150,
    "json_loads_accepted": 1,
    "partial_accepted": 150,
    "fields": 8,
    "notches": [68],
}
"""What the README says of the `growth` recording under `eager`."""


class Growth:
    """`valid` characters of a document are JSON, and it is `whole` if it ended with no fault."""

    def __init__(self, channel: ChannelTimeline) -> None:
        self._channel = channel
        self.document = channel.document
        self.ways = channel.ways
        self.valid = channel.recorder.valid
        self.fields = channel.ways["eager"].fields
        self.whole = channel.reader.document.done and channel.reader.fault is None

    @cached_property
    def scores(self) -> dict[str, Score]:
        """Each way's score, counted per character. The plain figure needs none."""
        return {name: score(self._channel, name, "character", most_listed=0) for name in self.ways}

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
            "curve": list(way.steps),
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
