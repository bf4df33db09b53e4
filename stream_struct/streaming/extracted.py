"""Events to frames through an extractor, with the provider modules supplying errors and ending."""

from collections.abc import Iterator
from typing import Any, Final

from stream_struct.errors import NoDocumentError, ProviderError, TruncatedError
from stream_struct.streaming.frames import Frames
from stream_struct.streaming.stage import Stage
from stream_struct.wire.extractors import (
    Extractor,
    anthropic_tool_delta,
    extractor_for,
    follows_call,
    openai_tool_delta,
)
from stream_struct.wire.fields import as_event
from stream_struct.wire.signals import ChannelKey, Delta
from stream_struct.wire.transcript import Transcript

_FACTORIES: Final[tuple[object, ...]] = (openai_tool_delta, anthropic_tool_delta)


class Extracted(Stage[Any]):
    """Feeds what an extractor picks to a frame stage."""

    def __init__(self, extractor: Extractor, frames: Frames) -> None:
        if extractor in _FACTORIES:
            name = extractor.__name__
            raise TypeError(f"{name} makes an extractor for one stream: pass {name}(), not {name}")
        self._extractor = extractor
        self._frames = frames
        self._document = frames.document
        self._transcript = Transcript()
        self._channels: set[ChannelKey] = set()
        self._fed = False
        self._picked: ChannelKey | None = None  # the channel that the extractor turned out to read

    def feed(self, item: Any) -> Iterator[Any]:
        """Consume an event."""
        self._fed = True
        deltas = list(self._transcript.read(as_event(item) or {}))
        self._channels.update(delta.key for delta in deltas if delta.choice == 0)
        text = self._extractor(item)
        if text is not None:
            if self._document.position == 0:
                self._note_channel(text, deltas)
            yield from self._frames.feed(text)
        elif self._picked is None:  # a call with no arguments may send no fragment to pick
            self._picked = next((d.key for d in deltas if follows_call(self._extractor, d)), None)
        if self._transcript.ending == "error":
            self._transcript.raise_failure()

    def close(self) -> Iterator[Any]:
        """Yield the last frames, or raise what the ending calls for."""
        for delta in self._transcript.close():
            if delta.key == self._picked and not self._document.started:
                yield from self._frames.feed(delta.text)
        self._transcript.raise_failure()
        if not self._document.started or self._document.needs_the_end:
            self._check_missing_document()
        try:
            yield from self._frames.close()
        except TruncatedError as error:
            if self._transcript.dialect is None or self._transcript.message is None:
                raise
            raise TruncatedError(f"{error} {self._transcript.message}") from None

    def abort(self, error: Exception) -> Iterator[Any]:
        """Yield the frame that is owed. A refusal outranks a body that ended inside an event."""
        yield from self._frames.abort(error)
        if isinstance(error, TruncatedError):
            try:
                self._transcript.raise_failure()
            except ProviderError as failure:
                failure.partial = error.partial
                raise

    def _note_channel(self, text: str, deltas: list[Delta]) -> None:
        # An extractor joins the parts of an event, so the first part tells the channel.
        firsts = (d for d in deltas if d.text == text or (d.text and text.startswith(d.text)))
        source = next(firsts, None)
        if source is not None and (text or self._picked is None):
            self._picked = source.key
            if text and source.kind == "tool":
                self._document.take_as_arguments()

    def _check_missing_document(self) -> None:
        transcript = self._transcript
        begun = self._document.needs_the_end or (self._picked and self._picked[0] == "tool")
        if transcript.cut_short or (
            begun and transcript.dialect and transcript.ending != "complete"
        ):
            raise TruncatedError(f"The document did not arrive whole. {transcript.message}")
        if not self._document.needs_the_end:
            raise NoDocumentError(f"The stream ended with no JSON in it.{self._advice()}")

    def _advice(self) -> str:
        dialect = self._transcript.dialect
        if dialect is None and self._document.position == 0:
            if not self._fed:
                return " It held no event: check the response's status, and that it is a stream."
            return (
                " The extractor picked no text. If the items are bytes, decode them with"
                " sse_json(), or use stream_deltas(), which takes any provider's bytes or events."
            )
        missed = {kind for kind, _, _ in self._channels - {self._picked}}
        for kind, label in (("tool", "a tool call"), ("text", "text")):
            if kind in missed:
                right = extractor_for(dialect, kind)
                return (
                    f" It holds {label} that this extractor does not read: use "
                    f"{f'{right} or ' if right else ''}stream_deltas()."
                )
        return f" {self._transcript.message}" if dialect and self._transcript.message else ""
