"""Show one channel through a view, and raise where `read_stream` would report.

The channel is either plain deltas, or the answer in a provider's stream.
"""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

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
from stream_struct.streaming.reader import Reader
from stream_struct.streaming.stage import Stage
from stream_struct.streaming.views import View
from stream_struct.wire.signals import ChannelKey, Delta

AnswerKind = Literal["text", "tool"]


class Follower(Stage[Any]):
    """A stage over one channel, which supplies `.partial` for faults from any quarter."""

    _view: View
    _channel: ChannelReader | None = None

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


class Text(Follower):
    """Follows plain deltas, whose end is the end of the text."""

    _channel: ChannelReader

    def __init__(self, view: View) -> None:
        self._view = view
        self._channel = ChannelReader(Delta("text", ""), view.rules, alone=True)

    def feed(self, item: str | None) -> Iterable[Any]:
        """Consume a delta. `None`, which SDKs give for an event without text, is skipped."""
        if type(item) is not str:
            item = "" if item is None else require_text(item)
        channel = self._channel
        channel.document.feed(item)
        if channel.document.repairs:
            channel.report_repairs()
        return self._view.show(channel, item)

    def close(self) -> Iterator[Any]:
        """Yield what comes last, or raise the reason that there is no whole document."""
        document = self._channel.document
        yield from self._view.owed(document)
        document.close()
        self._channel.report_repairs()
        yield from self._view.finish(document)


class Answer(Follower):
    """Follows one channel of a provider's stream: the answer, or the call that `wanted` picks."""

    def __init__(
        self, view: View, wanted: str | int | None = None, kind: AnswerKind | None = None
    ) -> None:
        if kind not in (None, "text", "tool"):
            raise ValueError(f"kind must be 'text' or 'tool', not {kind!r}")
        if kind == "text" and wanted is not None:
            raise ValueError("channel picks a tool call, so it cannot go with kind='text'")
        self.begun = self.ended = False
        self._wanted = wanted
        self._kind = kind
        self.reader = Reader()
        self._decoder = self.reader.decoder
        self._transcript = self._decoder.transcript
        self._held: dict[ChannelKey, list[str]] = {}  # until some text of one channel is shown
        self.show_through(view)

    def show_through(self, view: View) -> None:
        """Set the view, before anything is read."""
        self._view = view
        self.reader.rules = view.rules

    def feed(self, item: object) -> Iterable[Any]:
        """Consume a chunk or an event."""
        self.begun = True
        deltas = self._decoder.feed_sole(item)
        if deltas is None:
            return self._follow(step.deltas for step in self._decoder.feed(item))
        if len(deltas) != 1 or self._transcript.failed or self._transcript.withdrawn:
            return self._follow([deltas])
        return self._show(deltas[0])

    def close(self) -> Iterator[Any]:
        """Yield what comes last, or raise what the ending calls for."""
        self.begun = self.ended = True
        yield from self._follow(step.deltas for step in self._decoder.close())
        if self._channel is not None:
            yield from self._view.owed(self._channel.document)
        self.reader.close_channels()
        yield from self._settle(last=True)
        channel = self._channel
        self._raise_failure()
        if channel is not None and channel.document.done:
            channel.report_repairs()
            yield from self._view.finish(channel.document)
            return
        reason = self.reader.outcome_of([channel] if channel else [])
        if reason.cause == "cut short" or self._document_has_begun():
            raise TruncatedError(f"The document did not arrive whole. {reason.message}")
        raise NoDocumentError(self._describe_absence())

    def _follow(self, events: Iterable[list[Delta]]) -> Iterator[Any]:
        for deltas in events:
            for delta in deltas:
                yield from self._show(delta)
            if self._transcript.withdrawn:
                yield from self._settle()
            if self._transcript.failed:
                self._raise_failure()
        self.finished = self._decoder.finished

    def _show(self, delta: Delta) -> Iterable[Any]:
        channel = self.reader.add(delta)
        if channel is self._channel:
            if channel.stopped:
                return self._show_each(channel, [delta.text])
            if channel.document.repairs:
                channel.report_repairs()
            return self._view.show(channel, delta.text)
        if self._channel is None and delta.text and delta.kind != "reasoning":
            self._held.setdefault(channel.key, []).append(delta.text)
            return self._settle()
        return ()

    def _show_each(self, channel: ChannelReader, texts: list[str]) -> Iterator[Any]:
        channel.report_repairs()
        for text in texts:
            yield from self._view.show(channel, text)
        if channel.stopped:
            self._raise_failure()

    def _settle(self, *, last: bool = False) -> Iterator[Any]:
        """Fix the channel once it has something to show. Until then it may be withdrawn freely."""
        if self._channel is not None:
            if reason := self._transcript.withdrawn.get(self._channel.key):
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
        channels = self.reader.channels.values()
        return (c for c in channels if not c.hosted and self._kind in (None, c.kind))

    def _calls(self) -> list[ChannelReader]:
        return [c for c in self.reader.channels.values() if c.kind == "tool" and not c.withdrawn]

    def _raise_failure(self) -> None:
        if self._channel is not None and self._channel.fault:
            raise self._channel.fault
        reason = self.reader.outcome_of(())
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
            self._transcript.message,
            *self.reader.notes,
            f"channel= picks one of its calls: {calls}." if calls else None,
        ]
        return " ".join(filter(None, sentences))
