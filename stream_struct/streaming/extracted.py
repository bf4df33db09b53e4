"""Follow the channel that an extractor picks. The provider's events still give the ending."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Final

from stream_struct.errors import ProviderError, TruncatedError
from stream_struct.parsing.parser import require_text
from stream_struct.streaming.channel import ChannelReader
from stream_struct.streaming.following import Answer
from stream_struct.streaming.views import View
from stream_struct.wire.extractors import (
    Extractor,
    anthropic_delta,
    anthropic_tool_delta,
    extractor_for,
    follows_call,
    openai_tool_delta,
)
from stream_struct.wire.fields import as_event
from stream_struct.wire.signals import ChannelKey, Delta, Stop

_FACTORIES: Final[tuple[object, ...]] = (openai_tool_delta, anthropic_tool_delta)
_OWN: Final = Delta("text", "", call=-1)  # the channel of text that is no provider's delta


class Extracted(Answer):
    """Puts what an extractor picks in place of the deltas of the channel that it reads."""

    def __init__(self, view: View, extractor: Extractor) -> None:
        if extractor in _FACTORIES:
            name = extractor.__name__
            raise TypeError(f"{name} makes an extractor for one stream: pass {name}(), not {name}")
        super().__init__(view)
        self._extractor = extractor
        self._fed = False
        self._picked: ChannelKey | None = None

    def feed(self, item: Any) -> Iterator[Any]:
        """Consume an event."""
        self._fed = True
        deltas = self._transcript.read(as_event(item) or {})
        text = self._extractor(item)
        if text is not None:
            require_text(text)
        if self._channel is None:
            text = self._pick(text, deltas)
        if len(deltas) == 1 and deltas[0].text == text and deltas[0].key == self._picked:
            return self._follow([deltas])  # the usual event, with nothing to put in place
        deltas = [d._replace(text="") if d.key == self._picked else d for d in deltas]
        if text and self._picked:
            kind, choice, call = self._picked
            deltas.append(Delta(kind, text, choice, call))
        return self._follow([deltas])

    def close(self) -> Iterator[Any]:
        """Yield the last frames, or raise what the ending calls for."""
        if self.reader.dialect is None:  # events of no known shape have no stop reason to give
            self._transcript.follow(Stop("complete"))
        if self._channel and not self._channel.document.started:
            self._accept_lone_string(self._channel.text)
        return super().close()

    def abort(self, error: Exception) -> Iterator[Any]:
        """Yield the frame that is owed. A refusal outranks a body that ended inside an event."""
        yield from super().abort(error)
        if isinstance(error, TruncatedError):
            try:
                self._raise_failure()
            except ProviderError as failure:
                failure.partial = error.partial
                raise

    def _pick(self, text: str | None, deltas: list[Delta]) -> str | None:
        """Find the channel that the text is from. Return the text, unless it is to be skipped."""
        if not text:  # a call with no arguments may send no fragment to pick
            calls = (d for d in deltas if follows_call(self._extractor, d) or d.text == text)
            if self._choose() is None:
                self._picked = next((d.key for d in calls if not self._is_skipped(d)), None)
            return None
        # An extractor joins the parts of an event, so the first part tells the channel.
        source = next((d for d in deltas if d.text and text.startswith(d.text)), _OWN)
        if self._is_skipped(source):
            return None
        known = self.reader.channels.get(source.key)
        if source is _OWN or source.kind == "reasoning" or (known and known.text):
            source = _OWN
            self.reader.channels[_OWN.key] = ChannelReader(_OWN, self._view.rules, alone=True)
        self._picked = source.key
        return text

    def _is_skipped(self, delta: Delta) -> bool:
        """Whether this is a provider's own tool, which an extractor with no state cannot tell."""
        known = self.reader.channels.get(delta.key)
        return self._extractor is anthropic_delta and (known or delta).hosted

    def _choose(self) -> ChannelReader | None:
        channel = self.reader.channels.get(self._picked) if self._picked else None
        return None if channel is None or channel.withdrawn else channel

    def _settle(self, *, last: bool = False) -> Iterator[Any]:
        if self._channel and self._channel.withdrawn and not self._channel.document.started:
            self._channel = self._picked = None  # it held only prose, so nothing is taken back
        return super()._settle(last=last)

    def _is_under_way(self, channel: ChannelReader) -> bool:
        return channel.key in self._held  # the extractor has made the choice

    def _accept_lone_string(self, text: str) -> None:
        """Take a text that is one string for the document, though a leading quote is prose."""
        with suppress(ValueError, RecursionError):
            if isinstance(json.loads(text, strict=False), str):
                self._channel = ChannelReader(_OWN, self._view.rules, alone=True)
                self._channel.add(text)
                self.reader.channels[_OWN.key] = self._channel

    def _document_has_begun(self) -> bool:
        if self._channel is None:
            return False
        # A call that was picked but gave no text, in a whole stream, is one that it cannot read.
        is_unread = not self._channel.text and self._transcript.ending == "complete"
        return not is_unread and super()._document_has_begun()

    def _describe_absence(self) -> str:
        return f"The stream ended with no JSON in it. {self._advice()}".rstrip()

    def _advice(self) -> str:
        dialect = self.reader.dialect
        if dialect is None and self._channel is None:
            if not self._fed:
                return "It held no event: check the response's status, and that it is a stream."
            return (
                "The extractor picked no text. If the items are bytes, decode them with"
                " sse_json(), or use stream_deltas(), which takes any provider's bytes or events."
            )
        others = (
            c
            for c in self._candidates()
            if c.choice == 0 and (c.key != self._picked or c.kind == "tool")
        )
        missed = {channel.kind for channel in others}
        for kind, label in (("tool", "a tool call"), ("text", "text")):
            if kind in missed:
                right = extractor_for(dialect, kind)
                return (
                    f"It holds {label} that this extractor does not read: use "
                    f"{f'{right} or ' if right else ''}stream_deltas()."
                )
        return self._transcript.message or ""
