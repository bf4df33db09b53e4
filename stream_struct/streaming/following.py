"""Show one channel through a view, and raise where `read_stream` would report.

The channel is either plain deltas, or the answer in a provider's stream.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Final, Literal

from stream_struct.errors import (
    InvalidJSONError,
    LimitError,
    NoDocumentError,
    ProviderError,
    RefusalError,
    StreamStructError,
    TruncatedError,
)
from stream_struct.parsing.parser import require_text
from stream_struct.streaming.channel import ChannelReader
from stream_struct.streaming.reader import Listener, Reader
from stream_struct.streaming.transform import Transform
from stream_struct.streaming.views import View
from stream_struct.wire.signals import ChannelKey

AnswerKind = Literal["text", "tool"]


class Follower(Transform[Any]):
    """Shows one of a reader's channels, and supplies `.partial` for a fault from anywhere.

    The reader must be new, and have the view's rules. If none is given, one is made.
    """

    def __init__(self, view: View, reader: Reader | None = None) -> None:
        self._view = view
        self._reader = reader or Reader(view.rules)
        self._channel: ChannelReader | None = None

    def abort(self, error: Exception) -> Iterator[Any]:
        """Yield what is owed, and complete the error, whether it arose here or upstream."""
        if self._channel is None:
            return
        document, fault = self._channel.document, self._channel.fault
        self._channel.report_repairs()
        yield from self._view.owed(document)
        if not isinstance(error, StreamStructError):
            return
        # After prose, a fault waits for the end of the input, and then outranks what ended it.
        gravest = error if isinstance(error, LimitError) or fault is None else fault
        if gravest is fault or gravest.partial is None:
            gravest.partial = self._view.partial(document)
        if isinstance(fault, InvalidJSONError):
            fault.text = document.text
        if gravest is not error:
            raise gravest from error


class PlainText(Follower):
    """Follows a model's own deltas, whose end is the end of the text."""

    _channel: ChannelReader

    def __init__(self, view: View, reader: Reader | None = None) -> None:
        super().__init__(view, reader)
        self._channel = self._reader.begin_text()

    def feed(self, item: str | None) -> Iterable[Any]:
        """Consume a delta. `None`, which SDKs give for an event without text, is skipped."""
        if type(item) is not str:
            item = "" if item is None else require_text(item)
        self._reader.feed_text(item)
        channel = self._channel
        if channel.document.repairs:
            channel.report_repairs()
        return self._view.show(channel, item)

    def close(self) -> Iterator[Any]:
        """Yield what comes last, or raise the reason that there is no whole document."""
        channel = self._channel
        yield from self._view.owed(channel.document)
        self._reader.close_text()
        channel.report_repairs()
        yield from self._view.finish(channel.document)


@dataclass(frozen=True, slots=True)
class Wanted:
    """Which channel to follow: a tool call by its name or number, or else the answer of a kind."""

    call: str | int | None = None
    kind: AnswerKind | None = None

    def __post_init__(self) -> None:
        if self.kind not in (None, "text", "tool"):
            raise ValueError(f"kind must be 'text' or 'tool', not {self.kind!r}")
        if self.kind == "text" and self.call is not None:
            raise ValueError("channel picks a tool call, so it cannot go with kind='text'")


THE_ANSWER: Final = Wanted()


class Answer(Follower, Listener):
    """Follows the channel of a provider's stream that is `wanted`."""

    def __init__(
        self, view: View, reader: Reader | None = None, wanted: Wanted = THE_ANSWER
    ) -> None:
        super().__init__(view, reader)
        self.is_closed = False
        self._wanted = wanted.call
        self._kind = wanted.kind
        self._held: dict[ChannelKey, list[str]] = {}  # until some text of one channel is shown

    def show_through(self, view: View) -> None:
        """Use another view from now on. The reader keeps its rules."""
        self._view = view

    def feed(self, item: object) -> Iterable[Any]:
        """Consume a chunk or an event."""
        return self._reader.feed(item, self)

    def close(self) -> Iterator[Any]:
        """Yield what comes last, or raise what the ending calls for."""
        self.is_closed = True
        yield from self._reader.flush(self)
        if self._channel is not None:
            yield from self._view.owed(self._channel.document)
        self._reader.close()
        yield from self._settle(last=True)
        channel = self._channel
        self._raise_failure()
        if channel is not None and channel.document.done:
            channel.report_repairs()
            yield from self._view.finish(channel.document)
            return
        reason = self._reader.outcome_of([channel] if channel else [])
        if reason.cause == "cut short" or self._document_has_begun():
            raise TruncatedError(f"The document did not arrive whole. {reason.message}")
        raise NoDocumentError(self._describe_absence())

    def on_delta(
        self, channel: ChannelReader, text: str, _event: Any, _is_whole_event: bool, /
    ) -> Iterable[Any]:
        """Show a delta of the followed channel. Until there is one, hold every delta back."""
        if channel is self._channel:
            if channel.stopped:
                return self._show_each(channel, [text])
            if channel.document.repairs:
                channel.report_repairs()
            return self._view.show(channel, text)
        if self._channel is None and text and channel.kind != "reasoning":
            self._held.setdefault(channel.key, []).append(text)
            return self._settle()
        return ()

    def on_event(self, _event: Any, /) -> Iterator[Any]:
        """Raise if the event withdrew the followed channel, or reported an error."""
        self.finished = self._reader.finished
        if self._reader.has_withdrawn:
            yield from self._settle()
        if self._reader.failed:
            self._raise_failure()

    def _show_each(self, channel: ChannelReader, texts: list[str]) -> Iterator[Any]:
        channel.report_repairs()
        for text in texts:
            yield from self._view.show(channel, text)
        if channel.stopped:
            self._raise_failure()

    def _settle(self, *, last: bool = False) -> Iterator[Any]:
        """Fix the channel once it has something to show. Until then it may be withdrawn freely."""
        if self._channel is not None:
            if reason := self._channel.why_withdrawn:
                raise TruncatedError(
                    f"The document did not arrive whole. {reason} "
                    "read_stream goes on to what follows it."
                )
            return
        channel = self._choose()
        if channel is None or not (last or self._is_under_way(channel)):
            return
        self._channel, channel.document.changed = channel, True
        texts, self._held = self._held.get(channel.key, []), {}
        yield from self._show_each(channel, texts)

    def _is_under_way(self, channel: ChannelReader) -> bool:
        """Whether there is text, other than a `{}` that lenient reading may yet find resent."""
        has_begun = channel.document.started or channel.stopped or channel.free_text
        return has_begun and channel.key in self._held

    def _choose(self) -> ChannelReader | None:
        if self._wanted is None:
            found = (c for c in self._candidates() if c.holds_document)
        else:
            found = (c for n, c in enumerate(self._calls()) if self._wanted in (n, c.name))
        return next(found, None)

    def _candidates(self) -> Iterator[ChannelReader]:
        channels = self._reader.channels.values()
        return (c for c in channels if not c.hosted and self._kind in (None, c.kind))

    def _calls(self) -> list[ChannelReader]:
        return [c for c in self._reader.channels.values() if c.kind == "tool" and not c.withdrawn]

    def _raise_failure(self) -> None:
        if self._channel is not None and self._channel.fault:
            raise self._channel.fault
        reason = self._reader.outcome_of(())
        if reason.cause == "error":
            raise ProviderError(f"The stream failed: {reason.message}")
        if reason.cause == "refused":
            raise RefusalError(f"The provider refused to answer: {reason.message}")

    def _document_has_begun(self) -> bool:
        if self._channel is not None:
            return self._channel.holds_document or self._channel.document.needs_the_end
        return self._wanted is None and any(c.document.needs_the_end for c in self._candidates())

    def _describe_absence(self) -> str:
        calls = ", ".join(f"{number} {call.name!r}" for number, call in enumerate(self._calls()))
        if self._wanted is not None and self._channel is None:
            return f"The stream has no tool call {self._wanted!r}. It has: {calls or 'none'}."
        place = {None: "it", "text": "its text", "tool": "a client's tool call"}[self._kind]
        if self._channel is not None:  # its document was disowned, and another may be the answer
            place = self._channel.label
        sentences = [
            f"The stream ended with no JSON in {place}.",
            self._reader.outcome_of(()).message,
            *self._reader.notes,
            f"channel= picks one of its calls: {calls}." if calls else None,
        ]
        return " ".join(filter(None, sentences))
