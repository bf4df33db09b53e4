"""One channel's deltas, and the ways of rendering the document in it.

A *position* counts the characters of all deltas so far, an *offset* those of one channel, and a
*length* those of its document.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any, Final, NamedTuple

from stream_struct.analysis.frame_way import FrameRecorder
from stream_struct.analysis.loads import EVERY_PREFIX_UP_TO, LOADS, LoadsProbe
from stream_struct.analysis.policy_ways import PolicyRecorder
from stream_struct.analysis.schema import FormSchema
from stream_struct.analysis.trace import Trace, Way
from stream_struct.errors import InvalidJSONError
from stream_struct.parsing.policies import POLICIES, Policy
from stream_struct.streaming.channel import ChannelReader

_OFFSET: Final = attrgetter("offset")


class Arrival(NamedTuple):
    """One delta, with the position and the offset at its end."""

    channel: int
    text: str
    position: int
    offset: int
    time: float
    event: int | None


class ChannelTimeline:
    """Measures the text that a channel's reader has taken, for every way or `only` a policy."""

    def __init__(self, number: int, reader: ChannelReader, only: Policy | None = None) -> None:
        self.number = number
        self.reader = reader
        self.arrivals: list[Arrival] = []
        self._only = only
        self._around = LoadsProbe()  # of the whole text, once that is more than the document
        self._restart(None)

    def _restart(self, start: int | None) -> None:
        self.start = start
        self.length = self._validated = 0
        policies = POLICIES if self._only is None else (self._only,)
        self.recorder = PolicyRecorder(self.reader.document.twin(policies[0]), policies)
        self._loads_frames = FrameRecorder(LOADS)
        self._loads = LoadsProbe(self._loads_frames.add)
        waiting = [] if self._only else [self._loads_frames.way]
        self.ways = {way.name: way for way in [*waiting, *self.recorder.ways]}

    @property
    def trace(self) -> Trace:
        """The values of the document."""
        return self.recorder.trace

    @property
    def truth(self) -> Way:
        """The way that others are held against: all that is certain, as soon as it is."""
        return self.ways[self._only or "growing"]

    @property
    def loads(self) -> LoadsProbe:
        """What `json.loads` says of the channel's text, prose and all."""
        return self._loads if self.start == 0 and self.length == self.size else self._around

    @property
    def parses_alone(self) -> bool:
        """Whether `json.loads` takes the document so far, without the text around it."""
        return self._loads.verdicts[-1:] == [(self.length, None)]

    @property
    def size(self) -> int:
        """How many characters the channel has."""
        return self.arrivals[-1].offset if self.arrivals else 0

    @property
    def document(self) -> str:
        """The document's own text, without the prose around it."""
        return "" if self.start is None else self._slice(self.start, self.start + self.length)

    @property
    def looks(self) -> list[int]:
        """The length at the end of each delta that brought some of the document."""
        if self.start is None or not self.length:
            return []
        start = self.start
        inside = self.arrivals[self._index_of(start + 1) : self._index_of(start + self.length)]
        return [*(arrival.offset - start for arrival in inside), self.length]

    @property
    def fault_offset(self) -> int | None:
        """How many characters come before the one that can never be valid, if there is one."""
        fault = self.reader.fault
        if fault is None:
            return None
        if fault is not self.reader.document.error:  # a whole call that came twice
            return self.size - 1
        if isinstance(fault, InvalidJSONError):
            return fault.offset
        return (self.start or 0) + self.recorder.valid

    def arrival_of(self, length: int) -> Arrival:
        """Return the delta that brought the document to this length."""
        return self.arrivals[self._index_of((self.start or 0) + length)]

    def position_of(self, length: int) -> int:
        """Return the position at which the document has this length."""
        arrival = self.arrival_of(length)
        return arrival.position - (arrival.offset - (self.start or 0) - length)

    def measure(self) -> None:
        """Record the text that is new."""
        found = self.reader.document
        if found.start != self.start:  # it has begun, or was disowned, as by a `</think>`
            self._restart(found.start)
        if self.start is not None:
            # A run of documents is done only with the stream, so all that follows its start counts.
            end = found.end if found.done and found.end else self.size
            text = self._slice(self.start + self.length, end)
            self.length += len(text)
            self.recorder.feed(text)
            if found.done:
                self.recorder.finish(whole=True)
        if self._only is None:
            accepted = self._loads_frames.way.accepted
            self._probe(self._loads, self.start or 0, self.length)
            self._probe(self.loads, 0, self.size)
            if self._loads_frames.way.accepted > accepted:
                self._loads_frames.confirm(self.truth, self.length)

    def validate(self, schema: FormSchema, *, final: bool) -> None:
        """Check the finished values; in a long stream only now and then, to stay linear."""
        new = self.length - self._validated
        if final or (new and (self.length <= EVERY_PREFIX_UP_TO or new * 10 >= self.length)):
            self._validated = self.length
            schema.mark_problems(self.trace, self.truth.frame(self.length))

    def close(self, *, whole: bool) -> None:
        """End the text as its reader did, and take the measurements that need all of it."""
        self.recorder.finish(whole=whole)
        if self._only is None:
            self._loads.close(self.document)
            self._loads_frames.confirm(self.truth, self.length)
            self.ways[LOADS].sampled = self.length > EVERY_PREFIX_UP_TO
            if self.loads is self._around:
                self._around.close(self._slice(0, self.size))

    def add_way(
        self, name: str, frames: Iterable[tuple[int, Any]], asked: Sequence[int] = ()
    ) -> Way:
        """Add a parser's frames of the closed document, each `None` if it refused that prefix.

        The way is sampled if there are fewer frames than the lengths that it was `asked` for.
        """
        recorder, tried = FrameRecorder(name), 0
        for length, frame in frames:
            tried += 1
            if frame is not None:
                recorder.add(max(length, 1), frame)
        recorder.confirm(self.truth, self.length)
        way = self.ways[name] = recorder.way
        way.tried, way.sampled = None if tried == self.length else tried, tried < len(asked)
        return way

    def _probe(self, probe: LoadsProbe, start: int, size: int) -> None:
        if len(probe.verdicts) < min(size, EVERY_PREFIX_UP_TO):
            probe.feed(self._slice(start, start + min(size, EVERY_PREFIX_UP_TO)))

    def _index_of(self, offset: int) -> int:
        return bisect_left(self.arrivals, offset, key=_OFFSET)

    def _slice(self, start: int, end: int) -> str:
        arrivals = self.arrivals[self._index_of(start + 1) : self._index_of(end) + 1]
        if start >= end or not arrivals:
            return ""
        first = arrivals[0].offset - len(arrivals[0].text)
        return "".join(arrival.text for arrival in arrivals)[start - first : end - first]
