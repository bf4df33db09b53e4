"""The one reader of a stream. Every streaming function, and the app, is a view of what it holds."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from types import MappingProxyType
from typing import Any, Final

from stream_struct.errors import NoDocumentError, TruncatedError
from stream_struct.parsing.document import Document
from stream_struct.parsing.fragments import ONLY_IN_REASONING
from stream_struct.streaming.channel import ChannelReader, Rules
from stream_struct.streaming.repeated_calls import FinishedCalls
from stream_struct.wire.decoder import Decoder
from stream_struct.wire.ending import EndReason, Failure, decide
from stream_struct.wire.framing import Framing
from stream_struct.wire.signals import ChannelKey, Delta, Dialect, Stop, Withdrawal

_PLAIN_TEXT: Final = Delta("text", "")
_DEFAULT_RULES: Final = Rules()


class Listener:
    """Is told what a reader has read, and returns the results that this makes ready."""

    def on_delta(
        self, _channel: ChannelReader, _text: str, _event: Any, _is_whole_event: bool, /
    ) -> Iterable[Any]:
        """Look at a channel that has just read a delta.

        Most events bring one delta and nothing else. Then the last argument is true, and no call of
        `on_event` follows.
        """
        return ()

    def on_event(self, _event: Any, /) -> Iterable[Any]:
        """Look at the reader after all of an event's deltas.

        The event is `None` for what the end of the stream implies, as `[DONE]` does.
        """
        return ()


NOBODY: Final = Listener()


class Reader:
    """Reads each channel of one stream, and decides how the stream ended.

    A provider's chunks or events go to `feed`, `flush` and `close`, or all at once to `read`. A
    model's own deltas go to `begin_text`, `feed_text` and `close_text`. Only these methods and
    `abort` change the reader.

    >>> from stream_struct import replay
    >>> reader = Reader()
    >>> reader.read(replay("token-limit")).ending
    'truncated'
    """

    _plain_text: ChannelReader

    def __init__(self, rules: Rules = _DEFAULT_RULES) -> None:
        self._rules = rules
        self._decoder = Decoder()
        self._transcript = self._decoder.transcript
        self._channels: dict[ChannelKey, ChannelReader] = {}
        self._is_flushed = False
        self._failure: Failure | None = None
        self._aborted: list[EndReason] = []
        self._finished_calls = FinishedCalls()

    # What it holds

    @property
    def rules(self) -> Rules:
        """How documents are read."""
        return self._rules

    @property
    def channels(self) -> Mapping[ChannelKey, ChannelReader]:
        """Every channel so far, in order of first appearance."""
        return MappingProxyType(self._channels)

    @property
    def dialect(self) -> Dialect | None:
        """The provider's shape, once an event has shown it."""
        return self._transcript.dialect

    @property
    def framing(self) -> Framing | None:
        """How the bytes are framed, once any have arrived."""
        return self._decoder.framing

    @property
    def failed(self) -> bool:
        """Whether the provider has reported an error, or sent an event that cannot be read."""
        return self._transcript.failed

    @property
    def has_withdrawn(self) -> bool:
        """Whether any channel has turned out to be no part of the answer."""
        return bool(self._transcript.withdrawn)

    @property
    def finished(self) -> bool:
        """Whether further input is pointless, as it is after `[DONE]`."""
        return self._decoder.finished

    @property
    def outcome(self) -> EndReason:
        """The ending and its message, once the reader is closed or aborted."""
        return decide(chain(self._aborted, self._reasons(self._channels.values())), self._failure)

    def outcome_of(self, channels: Iterable[ChannelReader]) -> EndReason:
        """Return the outcome for someone who reads only these channels."""
        return decide(self._reasons(channels), self._failure)

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on what was passed over, once the reader is closed."""
        kept = [channel for channel in self._channels.values() if not channel.withdrawn]
        notes = list(chain(self._transcript.notes, *(channel.notes() for channel in kept)))
        if any(c.is_reasoning_with_json for c in kept) and not any(c.holds_document for c in kept):
            notes.append(ONLY_IN_REASONING)
        return tuple(dict.fromkeys(notes))

    # A provider's stream

    def read(self, items: Iterable[object], failure: Failure | None = None) -> EndReason:
        """Read a whole stream, and return its outcome."""
        for item in items:
            exhaust(self.feed(item))
        self.close(failure)
        return self.outcome

    def feed(self, item: object, listener: Listener = NOBODY) -> Iterable[Any]:
        """Read a chunk or an event, and return what the listener makes of it.

        The result must be iterated, because a chunk of several events is read as that happens.
        """
        # This is the only choice between the two paths. Nearly every chunk is one event with one
        # delta, and the fast path spares it the generators and calls that any other needs.
        decoded = self._decoder.feed_sole(item)
        if decoded is None:
            return self._read_events(self._decoder.feed(item), listener)
        event, deltas = decoded
        if len(deltas) != 1 or self._transcript.failed or self._transcript.withdrawn:
            return self._read_events([decoded], listener)
        kind, text, choice, call = deltas[0][:4]
        channel = self._channels.get((kind, choice, call))
        if channel is None or kind == "tool":
            channel = self._add(deltas[0])
        else:
            channel.add(text)
        return listener.on_delta(channel, text, event, True)

    def flush(self, listener: Listener = NOBODY) -> Iterator[Any]:
        """Read what the end of the input settles, such as a last event with no closing mark."""
        if self._is_flushed:
            return
        self._is_flushed = True
        yield from self._read_events(self._decoder.close(), listener)
        empty = [channel for channel in self._channels.values() if not channel.document.started]
        if empty and self.outcome_of(()).ending == "complete" and not self._has_call():
            for channel in empty:
                channel.accept_lone_string()

    def close(self, failure: Failure | None = None) -> None:
        """End every channel. `failure` is why the request broke off, and is never `complete`."""
        self._failure = failure
        exhaust(self.flush())
        whole = self.outcome_of(()).ending == "complete"
        has_call = self._has_call()
        for channel in self._channels.values():
            if has_call and isinstance(channel.document, Document):
                channel.document.note_tool_call()
            was_done = channel.document.done
            channel.close(whole=whole)
            if channel.document.done and not was_done:
                self._check_for_repeat(channel)

    # A model's own deltas

    def begin_text(self) -> ChannelReader:
        """Return the one channel of a stream that has no provider."""
        self._plain_text = ChannelReader(_PLAIN_TEXT, self._rules, {}, alone=True)
        self._channels[_PLAIN_TEXT.key] = self._plain_text
        return self._plain_text

    def feed_text(self, text: str) -> None:
        """Read a delta. Unlike `feed`, this raises a fault of the document."""
        self._plain_text.document.feed(text)

    def close_text(self) -> None:
        """End the deltas, and raise the reason if they hold no whole document."""
        self._transcript.follow(Stop("complete"))  # there is no provider to say otherwise
        document = self._plain_text.document
        try:
            document.close()
        except (TruncatedError, NoDocumentError):
            document.error = None  # these are endings, and no fault in the text
            raise

    # Either

    def abort(self, reason: EndReason) -> None:
        """Stop where the stream stands, for a reason that arose outside the reader."""
        self._aborted.append(reason)

    def _reasons(self, channels: Iterable[ChannelReader]) -> Iterator[EndReason]:
        return chain(self._transcript.reasons(), *(channel.reasons() for channel in channels))

    def _has_call(self) -> bool:
        calls = (c for c in self._channels.values() if c.kind == "tool" and not c.hosted)
        return any(call.holds_document for call in calls)

    def _read_events(
        self, events: Iterable[tuple[Any, list[Delta]]], listener: Listener
    ) -> Iterator[Any]:
        for event, deltas in events:
            for delta in deltas:
                yield from listener.on_delta(self._add(delta), delta.text, event, False)
            yield from listener.on_event(event)
        if self._decoder.finished:
            yield from listener.on_event(None)

    def _add(self, delta: Delta) -> ChannelReader:
        """Give a delta to its channel, and return that."""
        channel = self._channels.get((delta.kind, delta.choice, delta.call))
        if channel is None:
            channel = ChannelReader(delta, self._rules, self._transcript.withdrawn)
            self._channels[channel.key] = channel
        if channel.kind != "tool":
            channel.add(delta.text)
            return channel
        channel.name, channel.id = delta.name or channel.name, channel.id or delta.id
        was_done = channel.document.done
        channel.add(delta.text)
        if channel.document.done and not was_done:
            self._check_for_repeat(channel)
        return channel

    def _check_for_repeat(self, call: ChannelReader) -> None:
        """If a finished call came before, mark it. Lenient reading keeps only one of the two."""
        repeat = self._finished_calls.add(call)
        if repeat is None:
            return
        original, copy = repeat
        original.mark_repeated()
        if self._rules.lenient:
            reason = f"The call of {original.name} was sent twice with one id, and is given once."
            self._transcript.follow(Withdrawal(copy.key, reason))
        else:
            copy.mark_repeated()


def exhaust(results: Iterable[object]) -> None:
    """Iterate what `feed` or `flush` returns, for a listener that makes no results."""
    if results:
        deque(results, maxlen=0)
