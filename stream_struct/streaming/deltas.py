"""Chunks or events to the deltas of one channel, chosen for the caller or by name or number."""

from collections.abc import Iterable, Iterator

from stream_struct.errors import NoDocumentError, TruncatedError
from stream_struct.streaming.reader import Reader, Track
from stream_struct.streaming.stage import Stage
from stream_struct.wire.decoder import Step
from stream_struct.wire.signals import ChannelKey


class Deltas(Stage[str]):
    """Holds each channel's deltas back until one channel is chosen, then passes that one's on."""

    def __init__(self, channel: str | int | None) -> None:
        self._wanted = channel
        self._reader = Reader("growing")
        self._held: dict[ChannelKey, list[str]] = {}
        self._chosen: ChannelKey | None = None

    def feed(self, item: object) -> Iterator[str]:
        """Consume a chunk or an event."""
        yield from self._pass_on(self._reader.feed(item))
        self.finished = self._reader.decoder.finished
        if self._reader.decoder.transcript.ending == "error":
            self._raise_fault()

    def close(self) -> Iterator[str]:
        """Yield the last deltas, or raise what the ending calls for."""
        yield from self._pass_on(self._reader.close())
        yield from self._choose()
        self._raise_fault()
        transcript = self._reader.decoder.transcript
        if self._chosen is None and not transcript.cut_short:
            raise NoDocumentError(self._describe_absence())
        if self._chosen is None or not self._reader.tracks[self._chosen].document.done:
            reason = transcript.message or "The provider reported a normal stop."
            raise TruncatedError(f"The document did not arrive whole. {reason}")

    def _pass_on(self, steps: Iterable[Step]) -> Iterator[str]:
        for step in steps:
            for delta in step.deltas:
                if delta.text and self._chosen is None:
                    self._held.setdefault(delta.key, []).append(delta.text)
                elif delta.text and delta.key == self._chosen:
                    yield delta.text
            yield from self._choose()

    def _choose(self) -> list[str]:
        """Choose a channel if one now qualifies, and return the deltas held back for it."""
        if self._chosen is not None:
            return []
        self._chosen = next(iter(self._candidates()), None)
        if self._chosen is None:
            return []
        held = self._held.pop(self._chosen, [])
        self._held.clear()
        start = self._reader.tracks[self._chosen].document.start
        text = "".join(held)
        # Prose that opens with a quotation would be taken for a string by the next function.
        return [text[start:]] if text.lstrip().startswith('"') else held

    def _candidates(self) -> list[ChannelKey]:
        if self._wanted is None:
            return [key for key, track in self._reader.tracks.items() if track.holds_document]
        return [
            key
            for number, (key, track) in enumerate(self._calls().items())
            if self._wanted in (number, track.name)
        ]

    def _calls(self) -> dict[ChannelKey, Track]:
        return {key: track for key, track in self._reader.tracks.items() if track.kind == "tool"}

    def _raise_fault(self) -> None:
        if self._chosen is not None and (fault := self._reader.tracks[self._chosen].fault):
            raise fault
        self._reader.decoder.transcript.raise_failure()

    def _describe_absence(self) -> str:
        if self._wanted is None:
            reason = self._reader.decoder.transcript.message
            return f"The stream ended with no JSON in it. {reason or ''}".rstrip()
        calls = [f"{number} {track.name!r}" for number, track in enumerate(self._calls().values())]
        return (
            f"The stream has no tool call {self._wanted!r}. It has: {', '.join(calls) or 'none'}."
        )
