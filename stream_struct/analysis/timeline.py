"""Everything the player shows of a stream, computed from its raw bytes a chunk at a time.

A *position* counts the characters of all deltas so far. An *offset* counts those of one channel.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Final, NamedTuple

from stream_struct.analysis.loads import EVERY_PREFIX_UP_TO, LoadsProbe
from stream_struct.analysis.schema import FormSchema, Schema
from stream_struct.analysis.trace import MAX_FIELDS, Trace
from stream_struct.analysis.wire_log import WireLog
from stream_struct.errors import LimitError, SourceError
from stream_struct.files.recording import Recording, TimedChunk
from stream_struct.streaming.channel import ChannelReader
from stream_struct.streaming.reader import Reader
from stream_struct.wire.decoder import Step
from stream_struct.wire.ending import Failure
from stream_struct.wire.signals import ChannelKey, Ending

# Past this a browser no longer plays smoothly. The library itself has no such limit.
MAX_CHARACTERS: Final = 500_000
_CHUNKS_PER_BATCH: Final = 4000
_OFFSET: Final = attrgetter("offset")

OnProgress = Callable[[float], object]


class Arrival(NamedTuple):
    """One delta, with the position and the offset at its end."""

    channel: int
    text: str
    position: int
    offset: int
    time: float
    event: int | None


class ChannelHistory:
    """One channel's deltas, and the measurements of the document in it."""

    def __init__(self, number: int, track: ChannelReader) -> None:
        self.number = number
        self.track = track
        self.arrivals: list[Arrival] = []
        self._restart(None)

    def _restart(self, start: int | None) -> None:
        self.start = start
        self.length = 0  # of the document's own text
        self.trace = Trace()
        self.loads = LoadsProbe()
        self._validated = 0

    @property
    def size(self) -> int:
        """How many characters the channel has."""
        return self.arrivals[-1].offset if self.arrivals else 0

    @property
    def document(self) -> str:
        """The document's own text, without the prose around it."""
        return "" if self.start is None else self._slice(self.start, self.start + self.length)

    def arrival_of(self, length: int) -> Arrival:
        """Return the delta that brought the document to this length."""
        return self.arrivals[self._index_of((self.start or 0) + length)]

    def position_of(self, length: int) -> int:
        """Return the position at which the document has this length."""
        arrival = self.arrival_of(length)
        return arrival.position - (arrival.offset - (self.start or 0) - length)

    def measure(self) -> None:
        """Trace the text that is new."""
        found = self.track.document
        if found.start != self.start:  # it has begun, or a `</think>` has disowned it
            self._restart(found.start)
        if self.start is None:
            return
        text = self._slice(self.start + self.length, found.end or self.size)
        self.length += len(text)
        self.trace.feed(text)
        self.loads.feed(text)
        if found.done:
            self.trace.finish_number()

    def validate(self, schema: FormSchema, *, final: bool) -> None:
        """Check the finished values; in a long stream only now and then, to stay linear."""
        new = self.length - self._validated
        if new and (final or self.length <= EVERY_PREFIX_UP_TO or new * 10 >= self.length):
            self._validated = self.length
            schema.mark_problems(self.trace)

    def _index_of(self, offset: int) -> int:
        return bisect_left(self.arrivals, offset, key=_OFFSET)

    def _slice(self, start: int, end: int) -> str:
        arrivals = self.arrivals[self._index_of(start + 1) :] if start < end else []
        if not arrivals:
            return ""
        first = arrivals[0].offset - len(arrivals[0].text)
        return "".join(arrival.text for arrival in arrivals)[start - first : end - first]


class Timeline:
    """Takes a stream's chunks in batches; each batch costs in proportion to its own size."""

    def __init__(self, schema: Schema | None = None) -> None:
        self.schema = None if schema is None else FormSchema(schema)
        self.arrivals: list[Arrival] = []
        self.wire = WireLog()
        self.ending: Ending | None = None
        self.message: str | None = None
        self._reader = Reader("stable")
        self._channels: dict[ChannelKey, ChannelHistory] = {}
        self._time = 0.0

    @property
    def channels(self) -> list[ChannelHistory]:
        """The channels in order of first appearance."""
        return list(self._channels.values())

    @property
    def dialect(self) -> str | None:
        """The provider's shape."""
        return self._reader.dialect

    @property
    def size(self) -> int:
        """The last position."""
        return self.arrivals[-1].position if self.arrivals else 0

    def feed(self, chunks: Iterable[TimedChunk], *, validate: bool = True) -> None:
        """Read more chunks. Raise `LimitError` once the stream is too large to play.

        Unless `validate` is set, the schema's check waits for `close`.
        """
        for chunk in chunks:
            self._time = max(self._time, chunk.time)
            self.wire.add_chunk(chunk.data)
            self._record(self._reader.feed(chunk.data))
        self._measure()
        if validate:
            self._validate(final=False)

    def close(self, failure: Failure | None = None) -> None:
        """End the stream; `failure` is why the request broke off, if it did."""
        self._record(self._reader.close(failure))
        self._measure()
        self._validate(final=True)
        self._conclude(self._reader.outcome.ending, self._reader.outcome.message)

    def abandon(self, reason: str) -> None:
        """End the stream where it stands, after `feed` or `close` has raised."""
        for channel in self.channels:
            channel.measure()
        self._conclude("error", reason)

    def channel(self, number: int | None = None) -> ChannelHistory:
        """Return a channel that has a document: the given one, or else the first."""
        choices = {c.number: c for c in self.channels if c.length}
        if not choices:
            raise SourceError("This stream holds no JSON document to measure.")
        if number is not None and number not in choices:
            numbers = ", ".join(map(str, choices))
            raise SourceError(f"Channel {number} has no document. Choose from: {numbers}.")
        return choices[min(choices) if number is None else number]

    def _conclude(self, ending: Ending, message: str | None) -> None:
        self.ending, self.message = ending, message
        for channel in self.channels:
            channel.loads.close(channel.document)

    def _record(self, steps: Iterable[Step]) -> None:
        for step in steps:
            event = self.wire.add_event(step.event)
            for delta in step.deltas:
                key = delta.key
                if key not in self._channels:
                    track = self._reader.channels[key]
                    self._channels[key] = ChannelHistory(len(self._channels), track)
                if delta.text:
                    self._add(self._channels[key], delta.text, event)

    def _add(self, channel: ChannelHistory, text: str, event: int | None) -> None:
        position = self.size + len(text)
        if position > MAX_CHARACTERS:
            raise _too_large(f"{MAX_CHARACTERS:,} characters")
        offset = channel.size + len(text)
        arrival = Arrival(channel.number, text, position, offset, self._time, event)
        self.arrivals.append(arrival)
        channel.arrivals.append(arrival)

    def _measure(self) -> None:
        fields = 0
        for channel in self._channels.values():
            channel.measure()
            fields += channel.trace.fields
            if fields > MAX_FIELDS:
                raise _too_large(f"{MAX_FIELDS:,} fields")

    def _validate(self, *, final: bool) -> None:
        if self.schema is not None:
            for channel in self._channels.values():
                channel.validate(self.schema, final=final)


def build_timeline(recording: Recording, on_progress: OnProgress = lambda _: None) -> Timeline:
    """Measure a whole recording. A long one reports its progress, from 0 to 1."""
    timeline, chunks = Timeline(recording.schema), recording.chunks
    for start in range(0, len(chunks), _CHUNKS_PER_BATCH):
        if start:
            on_progress(start / len(chunks))
        timeline.feed(chunks[start : start + _CHUNKS_PER_BATCH], validate=False)
    timeline.close(recording.failure)
    return timeline


def _too_large(limit: str) -> LimitError:
    return LimitError(
        f"This stream is past the player's limit of {limit}. "
        "The library and plain `stream-struct inspect` read larger ones."
    )
