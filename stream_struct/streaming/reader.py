"""Follow every channel of a stream at once, each with its own document."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from stream_struct.errors import StreamStructError, TruncatedError
from stream_struct.parsing.document import Document
from stream_struct.parsing.machine import Policy, require_policy
from stream_struct.wire.decoder import Decoder, Step
from stream_struct.wire.signals import ChannelKey, Delta, Ending
from stream_struct.wire.transcript import Transcript


class Track:
    """The running state of one channel. Its faults are kept, not raised."""

    def __init__(self, first: Delta, policy: Policy) -> None:
        self.kind = first.kind
        self.choice = first.choice
        self.name = first.name
        self.id = first.id
        self.document = Document(policy, forgiving=True)
        if self.kind == "tool":
            self.document.take_as_arguments()
        self._stopped = self.kind == "reasoning"

    @property
    def label(self) -> str:
        """What to call the channel in a message."""
        return f"the call of {self.name or 'a tool'}" if self.kind == "tool" else f"the {self.kind}"

    @property
    def holds_document(self) -> bool:
        """Whether a document has begun here. A tool call is one from the moment it is named."""
        return self.kind == "tool" or self.document.started

    @property
    def fault(self) -> StreamStructError | None:
        """Why the document can never be valid, if so."""
        error = self.document.error
        return None if isinstance(error, TruncatedError) else error

    def add(self, delta: Delta) -> None:
        """Take in a delta, and the name or id if it is the first to bring one."""
        self.name = self.name or delta.name
        self.id = self.id or delta.id
        self.parse(delta.text)

    def parse(self, text: str) -> None:
        """Feed the document, unless it is past saving."""
        if not self._stopped:
            try:
                self.document.feed(text)
            except StreamStructError:
                self._stopped = True

    def close(self, *, whole: bool) -> None:
        """End the text. A bare number is final only if the stream is `whole`."""
        if whole and self.document.needs_the_end:
            with suppress(StreamStructError):
                self.document.close()


class Reader:
    """Takes chunks or events, and keeps a track for each channel in order of first appearance."""

    def __init__(self, policy: Policy) -> None:
        self.decoder = Decoder()
        self.tracks: dict[ChannelKey, Track] = {}
        self._policy = require_policy(policy)

    def feed(self, item: object) -> Iterator[Step]:
        """Yield each event in the item, after its deltas have reached their tracks."""
        return self._apply(self.decoder.feed(item))

    def close(self) -> Iterator[Step]:
        """Yield the last events and end every track."""
        yield from self._apply(self.decoder.close())
        for track in self.tracks.values():
            track.close(whole=self.decoder.transcript.ending == "complete")

    def outcome(self) -> tuple[Ending, str | None]:
        """Return the ending and its reason, once closed."""
        return outcome(self.decoder.transcript, list(self.tracks.values()))

    def _apply(self, steps: Iterable[Step]) -> Iterator[Step]:
        for step in steps:
            for delta in step.deltas:
                key = delta.key
                if key not in self.tracks:
                    self.tracks[key] = Track(delta, self._policy)
                self.tracks[key].add(delta)
            yield step


def outcome(transcript: Transcript, tracks: list[Track]) -> tuple[Ending, str | None]:
    """Weigh the provider's account of the ending against what the documents show."""
    if transcript.ending != "error":
        for track in tracks:
            if track.fault is not None:
                return "error", f"In {track.label}: {track.fault}"
    if transcript.ending == "complete":
        for track in tracks:
            if track.holds_document and not track.document.done:
                return "truncated", (
                    f"The stream ended normally, but the document in {track.label} is unfinished."
                )
    return transcript.ending, transcript.message
