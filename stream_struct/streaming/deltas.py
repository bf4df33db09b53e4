"""Chunks or events to the deltas of one channel, chosen for the caller or by name or number."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from stream_struct.errors import (
    InvalidJSONError,
    NoDocumentError,
    StreamStructError,
    TruncatedError,
)
from stream_struct.parsing.document import Document
from stream_struct.streaming.reader import Reader, Track
from stream_struct.streaming.stage import Stage
from stream_struct.wire.decoder import Step
from stream_struct.wire.signals import ChannelKey


class Deltas(Stage[str]):
    """Holds each channel's deltas back until one channel is chosen, then passes that one's on.

    Its errors have no `.partial`: the function that reads the deltas supplies it, by its policy.
    """

    def __init__(self, channel: str | int | None) -> None:
        self._wanted = channel
        self._reader = Reader("growing")
        self._transcript = self._reader.decoder.transcript
        self._held: dict[ChannelKey, list[str]] = {}
        self._chosen: ChannelKey | None = None
        self._passed = 0  # characters

    def feed(self, item: object) -> Iterator[str]:
        """Consume a chunk or an event."""
        yield from self._follow(self._reader.feed(item))
        self.finished = self._reader.decoder.finished

    def close(self) -> Iterator[str]:
        """Yield the last deltas, or raise what the ending calls for."""
        yield from self._follow(self._reader.close())
        yield from self._pass_on()
        self._raise_fault()
        if self._chosen is None:
            begun = any(track.document.needs_the_end for track in self._reader.tracks.values())
            if not (self._transcript.cut_short or (begun and self._wanted is None)):
                raise NoDocumentError(self._describe_absence())
        elif self._reader.tracks[self._chosen].document.done:
            return
        reason = self._transcript.message or "The provider reported a normal stop."
        raise TruncatedError(f"The document did not arrive whole. {reason}")

    def _follow(self, steps: Iterable[Step]) -> Iterator[str]:
        for step in steps:
            for delta in step.deltas:
                if delta.text and delta.kind != "reasoning" and self._chosen in (None, delta.key):
                    self._held.setdefault(delta.key, []).append(delta.text)
            yield from self._pass_on()
            if self._transcript.ending == "error":
                self._raise_fault()

    def _pass_on(self) -> Iterator[str]:
        self._chosen = self._chosen or self._choose()
        if self._chosen is None:
            return
        track = self._reader.tracks[self._chosen]
        deltas = self._held.get(self._chosen, [])
        self._held.clear()
        if track.kind == "tool" and isinstance(track.fault, InvalidJSONError):
            # The next function cannot know that these are arguments, and would search them.
            if valid := "".join(deltas)[: max(track.fault.offset - self._passed, 0)]:
                yield valid
            self._raise_fault()
        if track.kind == "text" and not self._passed:
            deltas = _without_opening_quotation(deltas, track.document.start)
        self._passed += sum(map(len, deltas))
        yield from deltas

    def _choose(self) -> ChannelKey | None:
        if self._wanted is None:
            keys = (key for key, track in self._reader.tracks.items() if track.holds_document)
        else:
            calls = enumerate(self._calls().items())
            keys = (key for number, (key, track) in calls if self._wanted in (number, track.name))
        return next(keys, None)

    def _calls(self) -> dict[ChannelKey, Track]:
        return {key: track for key, track in self._reader.tracks.items() if track.kind == "tool"}

    def _raise_fault(self) -> None:
        if self._chosen is not None and (fault := self._reader.tracks[self._chosen].fault):
            fault.partial = None
            raise fault
        self._transcript.raise_failure()

    def _describe_absence(self) -> str:
        if self._wanted is None:
            return f"The stream ended with no JSON in it. {self._transcript.message or ''}".rstrip()
        calls = [f"{number} {track.name!r}" for number, track in enumerate(self._calls().values())]
        return (
            f"The stream has no tool call {self._wanted!r}. It has: {', '.join(calls) or 'none'}."
        )


def _without_opening_quotation(deltas: list[str], start: int | None) -> list[str]:
    """Drop prose that opens with a quotation, which the next function would take for a string."""
    text = "".join(deltas)
    prose = Document("stable")
    with suppress(StreamStructError):
        prose.feed(text[:start])
    return [text[start:]] if prose.start is not None and text[prose.start] == '"' else deltas
