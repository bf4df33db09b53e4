"""Everything the player shows of a stream, computed from its raw bytes a chunk at a time."""

from collections.abc import Iterable, Sequence
from typing import Any, Final

from stream_struct.analysis.channel import ChannelTimeline
from stream_struct.analysis.columns import NONE
from stream_struct.analysis.foreign import FramesFile, OtherParser
from stream_struct.analysis.loads import EVERY_PREFIX_UP_TO
from stream_struct.analysis.pacing import Progress
from stream_struct.analysis.policy_ways import MAX_FIELDS
from stream_struct.analysis.schema import FormSchema, Schema
from stream_struct.analysis.suggestions import suggest_options
from stream_struct.analysis.wire_log import WireLog
from stream_struct.errors import LimitError, SourceError
from stream_struct.files.recording import Recording, TimedChunk
from stream_struct.parsing.policies import Policy
from stream_struct.streaming.channel import ChannelReader, Rules
from stream_struct.streaming.reader import Listener, Reader, exhaust
from stream_struct.wire.ending import EndReason, Failure
from stream_struct.wire.signals import ChannelKey, Ending

# Past this a browser no longer plays smoothly. The library itself has no such limit.
MAX_CHARACTERS: Final = 500_000
_CHUNKS_PER_BATCH: Final = 4000


class Timeline(Listener):
    """Takes a stream's chunks in batches; each batch costs in proportion to its own size.

    With `only` a policy, it measures what that policy's form needs and nothing else. If it is
    given a `reader`, that is fed by the caller, who passes each delta on to `follow`.
    """

    def __init__(
        self,
        schema: Schema | None = None,
        *,
        lenient: bool = False,
        multiple: bool = False,
        only: Policy | None = None,
        reader: Reader | None = None,
    ) -> None:
        self.schema = None if schema is None else FormSchema(schema)
        self.only = only
        self._reader = reader or Reader(Rules("stable", lenient, multiple))
        self.size = 0  # the last position
        self.wire = WireLog()
        self.ending: Ending | None = None
        self.message: str | None = None
        self._channels: dict[ChannelKey, ChannelTimeline] = {}
        self.suggested_options: list[str] = []  # together they would read more of the stream
        self._chunks: list[bytes] = []
        self._time = 0.0
        self._event: int | None = None  # the number of the event whose deltas are being read

    @property
    def reader(self) -> Reader:
        """The reader of the stream."""
        return self._reader

    @property
    def channels(self) -> list[ChannelTimeline]:
        """The channels in order of first appearance."""
        return list(self._channels.values())

    @property
    def dialect(self) -> str | None:
        """The provider's shape."""
        return self.reader.dialect

    def feed(self, chunks: Iterable[TimedChunk], *, validate: bool = True) -> None:
        """Read more chunks. Raise `LimitError` once the stream is too large to play.

        Unless `validate` is set, the schema's check waits for `close`.
        """
        for chunk in chunks:
            self._time = max(self._time, chunk.time)
            self._chunks.append(chunk.data)
            if self.wire.is_whole:
                self.wire.add_chunk(chunk.data)
            exhaust(self._reader.feed(chunk.data, self))
        self.measure(validate=validate)

    def on_delta(
        self, channel: ChannelReader, text: str, event: Any, is_whole_event: bool, /
    ) -> Iterable[Any]:
        """Note a delta, and log its event if this is the first."""
        number = self.wire.add_event(event) if self._event is None else self._event
        self._event = None if is_whole_event else number
        self.follow(channel, text, number)
        return ()

    def on_event(self, event: Any, /) -> Iterable[Any]:
        """Log an event that had no delta."""
        if self._event is None:
            self.wire.add_event(event)
        self._event = None
        return ()

    def follow(self, reader: ChannelReader, text: str, event: int = NONE) -> None:
        """Note one delta that a channel's reader has taken. `measure` works out what it shows."""
        if reader.key not in self._channels:
            self._channels[reader.key] = ChannelTimeline(len(self._channels), reader, self.only)
        if self.size + len(text) > MAX_CHARACTERS:
            raise _too_large(f"{MAX_CHARACTERS:,} characters")
        if text:
            self.size += len(text)
            self._channels[reader.key].add(text, self.size, self._time, event)

    def measure(self, *, validate: bool = True) -> None:
        """Measure the text that is new."""
        fields = 0
        for channel in self._channels.values():
            channel.measure()
            fields += channel.trace.fields
            if fields > MAX_FIELDS:
                raise _too_large(f"{MAX_FIELDS:,} fields")
            if validate and self.schema is not None:
                channel.validate(self.schema, final=False)

    def close(self, failure: Failure | None = None) -> None:
        """End the stream; `failure` is why the request broke off, if it did."""
        exhaust(self._reader.flush(self))
        self._reader.close(failure)
        self.measure(validate=False)
        self.conclude()
        self.suggested_options = suggest_options(self.reader, self._chunks)

    def abandon(self, message: str) -> None:
        """End the stream with an error where it stands, after `feed` or `close` has raised."""
        self._reader.abort(EndReason("error", message))
        self.conclude()

    def compare(
        self,
        parsers: Sequence[OtherParser],
        on_progress: Progress = lambda _: None,
        *,
        per_character: bool = False,
    ) -> None:
        """Add other parsers as ways of a stream that has ended.

        Each is given every prefix of a short document, and of a long one those at which a delta
        ends, unless `per_character`. A file of frames describes one document alone.
        """
        jobs = [
            (channel, parser)
            for channel in self.channels
            for parser in parsers
            if channel.length
            and (not isinstance(parser, FramesFile) or channel is self.channel(parser.channel))
        ]
        for done, (channel, parser) in enumerate(jobs):
            every = per_character or channel.length <= EVERY_PREFIX_UP_TO
            lengths = range(1, channel.length + 1) if every else channel.looks

            def report(share: float, done: int = done) -> None:
                on_progress((done + share) / len(jobs))

            frames = parser.frames(channel.document, lengths, report)
            asked = () if isinstance(parser, FramesFile) else lengths
            channel.add_way(parser.name, frames, asked).release = parser.release

    def channel(self, number: int | None = None) -> ChannelTimeline:
        """Return a channel that has a document: the given one, or else the answer."""
        choices = {c.number: c for c in self.channels if c.length}
        if not choices:
            raise SourceError("This stream holds no JSON document to measure.")
        if number is None:
            return min(choices.values(), key=lambda c: (c.reader.withdrawn, c.reader.hosted))
        if number not in choices:
            numbers = ", ".join(map(str, choices))
            raise SourceError(f"Channel {number} has no document. Choose from: {numbers}.")
        return choices[number]

    def conclude(self) -> None:
        """Take the ending from the reader, which is closed or aborted."""
        for channel in self.channels:
            channel.measure()
        outcome = self._reader.outcome
        self.ending, self.message = outcome.ending, outcome.message
        whole = self.reader.outcome_of(()).ending == "complete"  # by the provider's account
        for channel in self.channels:
            if self.schema is not None:
                channel.validate(self.schema, final=True)
            channel.close(whole=whole)


def build_timeline(
    recording: Recording,
    on_progress: Progress = lambda _: None,
    *,
    lenient: bool = False,
    multiple: bool = False,
) -> Timeline:
    """Measure a whole recording. A long one reports its progress, from 0 to 1."""
    timeline = Timeline(recording.schema, lenient=lenient, multiple=multiple)
    chunks = recording.chunks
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
