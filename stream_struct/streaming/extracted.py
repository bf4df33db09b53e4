"""Follow the channel that an extractor picks. The provider's events still give the ending."""

from collections.abc import Iterable, Iterator
from typing import Any, Final

from stream_struct.errors import ProviderError, TruncatedError
from stream_struct.parsing.parser import require_text
from stream_struct.streaming.channel import ChannelReader, Rules
from stream_struct.streaming.following import Answer
from stream_struct.streaming.reader import NOBODY, Listener, Reader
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


class ExtractorReader(Reader):
    """Reads events, with what an extractor picks in place of the deltas of that channel."""

    def __init__(self, rules: Rules, extractor: Extractor) -> None:
        if extractor in _FACTORIES:
            name = extractor.__name__
            raise TypeError(f"{name} makes an extractor for one stream: pass {name}(), not {name}")
        super().__init__()
        self._rules = rules
        self._extractor = extractor
        self._picked: ChannelKey | None = None
        self._has_picked_text = False

    @property
    def picked(self) -> ChannelReader | None:
        """The channel that the extractor reads, unless that was withdrawn."""
        channel = self._channels.get(self._picked) if self._picked else None
        return None if channel is None or channel.withdrawn else channel

    def feed(self, item: object, listener: Listener = NOBODY) -> Iterable[Any]:
        """Read an event."""
        if self._has_picked_text and self._transcript.withdrawn and self.picked is None:
            self._picked, self._has_picked_text = None, False
        deltas = self._transcript.read(as_event(item) or {})
        text = self._extractor(item)
        if text is not None:
            require_text(text)
        if not self._has_picked_text:
            text = self._pick(text, deltas)
        is_unchanged = len(deltas) == 1 and (deltas[0].text, deltas[0].key) == (text, self._picked)
        if not is_unchanged:
            deltas = [d._replace(text="") if d.key == self._picked else d for d in deltas]
            if text and self._picked:
                kind, choice, call = self._picked
                deltas.append(Delta(kind, text, choice, call))
        return self._read_events([(item, deltas)], listener)

    def flush(self, listener: Listener = NOBODY) -> Iterator[Any]:
        """Read what the end of the events settles."""
        if self.dialect is None:  # events of no known shape have no stop reason to give
            self._transcript.follow(Stop("complete"))
        return super().flush(listener)

    def _pick(self, text: str | None, deltas: list[Delta]) -> str | None:
        """Find the channel that the text is from. Return the text, unless it is to be skipped."""
        if not text:  # a call with no arguments may send no fragment to pick
            calls = (d for d in deltas if follows_call(self._extractor, d) or d.text == text)
            if self.picked is None:
                self._picked = next((d.key for d in calls if not self._is_skipped(d)), None)
            return None
        # An extractor joins the parts of an event, so the first part tells the channel.
        source = next((d for d in deltas if d.text and text.startswith(d.text)), _OWN)
        if self._is_skipped(source):
            return None
        known = self._channels.get(source.key)
        if source is _OWN or source.kind == "reasoning" or (known and known.text):
            source = _OWN
            self._channels[_OWN.key] = ChannelReader(_OWN, self._rules, {}, alone=True)
        self._picked, self._has_picked_text = source.key, True
        return text

    def _is_skipped(self, delta: Delta) -> bool:
        """Whether this is a provider's own tool, which an extractor with no state cannot tell."""
        known = self._channels.get(delta.key)
        return self._extractor is anthropic_delta and (known or delta).hosted


class Extracted(Answer):
    """Follows the channel that an extractor picks."""

    _reader: ExtractorReader

    def __init__(self, view: View, extractor: Extractor) -> None:
        super().__init__(view, ExtractorReader(view.rules, extractor))
        self._fed = False

    def feed(self, item: object) -> Iterable[Any]:
        """Consume an event."""
        self._fed = True
        return self._reader.feed(item, self)

    def abort(self, error: Exception) -> Iterator[Any]:
        """Yield the frame that is owed. A refusal outranks a body that ended inside an event."""
        yield from super().abort(error)
        if isinstance(error, TruncatedError):
            try:
                self._raise_failure()
            except ProviderError as failure:
                failure.partial = error.partial
                raise

    def _choose(self) -> ChannelReader | None:
        return self._reader.picked

    def _settle(self, *, last: bool = False) -> Iterator[Any]:
        if self._channel and self._channel.withdrawn and not self._channel.document.started:
            self._channel = None  # it held only prose, so nothing is taken back
        return super()._settle(last=last)

    def _is_under_way(self, channel: ChannelReader) -> bool:
        return channel.key in self._held  # the extractor has made the choice

    def _document_has_begun(self) -> bool:
        if self._channel is None:
            return False
        # A call that was picked but gave no text, in a whole stream, is one that it cannot read.
        is_unread = not self._channel.text and self._reader.outcome_of(()).ending == "complete"
        return not is_unread and super()._document_has_begun()

    def _describe_absence(self) -> str:
        sentences = ["The stream ended with no JSON in it.", self._advice(), *self._reader.notes]
        return " ".join(filter(None, sentences))

    def _advice(self) -> str | None:
        dialect = self._reader.dialect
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
            if c.choice == 0 and (c is not self._reader.picked or c.kind == "tool")
        )
        missed = {channel.kind for channel in others}
        for kind, label in (("tool", "a tool call"), ("text", "text")):
            if kind in missed:
                right = extractor_for(dialect, kind)
                return (
                    f"It holds {label} that this extractor does not read: use "
                    f"{f'{right} or ' if right else ''}stream_deltas()."
                )
        return self._reader.outcome_of(()).message
