"""Follow one stream's events: find the provider, pass on its deltas and keep what else it said."""

from collections.abc import Iterator
from typing import Final

from stream_struct.wire import fields
from stream_struct.wire.ending import EndReason, decide
from stream_struct.wire.fields import Event
from stream_struct.wire.providers import PROVIDERS, Provider
from stream_struct.wire.signals import (
    CallEnd,
    CallOpen,
    ChannelKey,
    Delta,
    Dialect,
    Ending,
    Note,
    Refusal,
    Resume,
    Signal,
    Stop,
    Withdrawal,
)

_CALL_WAS_SPLIT: Final = (
    "A call has no arguments, and the next has no name: a proxy may have split one."
)
_INDEX_COUNTS: Final = (
    "The text came as {} choices of one chunk each. The server seems to count its chunks in the "
    "choice's index, which must be 0 in every chunk of one answer."
)
_IF_PLAIN_TEXT: Final = (
    " If these strings are the model's own text, pass them to stream_partial_json."
)


class Transcript:
    """What the provider has said so far, apart from the documents themselves."""

    def __init__(self) -> None:
        self.failed = False  # whether there has been an error
        self.may_be_deltas = False  # whether the input is strings, which may be the model's text
        self.notes: dict[str, None] = {}  # an ordered set
        self.withdrawn: dict[ChannelKey, str] = {}  # with the reason for each
        self._provider: Provider | None = None
        self._provider_is_fixed = False  # true once the provider has yielded a signal
        # The first message for each kind of stop. The key's flag says whether it is a pause.
        self._stops: dict[tuple[Ending, bool], str] = {}
        self._stop_is_in_doubt = False
        self._refusal: list[str] = []
        self._events_with_deltas = 0
        self._begun: set[int] = set()  # the choices that have had a delta
        self._stopped: set[int | None] = set()
        self._blank_calls: dict[ChannelKey, Delta | None] = {}  # None once a call has arguments
        self._named: dict[ChannelKey, bool] = {}  # whether each call has a name
        self._is_open: dict[ChannelKey, bool] = {}
        self._ended_calls: set[ChannelKey] = set()

    @property
    def dialect(self) -> Dialect | None:
        """The stream's dialect, once an event has shown it."""
        return self._provider.dialect if self._provider else None

    @property
    def ending(self) -> Ending:
        """The ending according to the provider alone, if the stream ended now."""
        return decide(self.reasons()).ending

    @property
    def message(self) -> str | None:
        """Why that ending is not `complete`, in the provider's words where it gave any."""
        return decide(self.reasons()).message

    def read(self, event: Event) -> list[Delta]:
        """Return an event's deltas. Raise `ProviderError` if it has the wrong shape."""
        if not self._provider_is_fixed:
            self._recognise(event)
        if fields.reports_error(event):
            self.follow(Stop("error", fields.error_message(event.get("error") or event)))
        deltas = []
        for signal in self._provider.read(event) if self._provider else ():
            self._provider_is_fixed = True
            if type(signal) is not Delta:
                self.follow(signal)
                continue
            self._begun.add(signal.choice)
            if signal.kind == "tool":
                self._follow_call(signal)
            elif not signal.text:
                continue
            deltas.append(signal)
        if deltas:
            self._events_with_deltas += 1
        return deltas

    def follow(self, signal: Signal) -> None:
        """Take in a signal that is not a delta."""
        match signal:
            case Stop(ending, message, choice, doubt, paused):
                self._stops.setdefault((ending, paused), message)
                self._stopped.add(choice)
                self.failed |= ending == "error"
                if doubt:
                    self._stop_is_in_doubt = True
                    self.follow(Note(doubt))
            case Resume():
                self._stops.pop(("truncated", True), None)
                self._stopped.clear()
            case Refusal(text):
                self._refusal.append(text)
            case Note(text):
                self.notes[text] = None
            case CallOpen(call, is_open):
                self._is_open["tool", 0, call] = is_open
            case CallEnd(call, choice):
                self._ended_calls.add(("tool", choice, call))
            case Withdrawal(key, reason):
                self.withdrawn[key] = reason
                self._blank_calls[key] = None
                self.follow(Note(reason))

    def close(self) -> list[Delta]:
        """Return `{}` for each call with no arguments, unless they may have been lost."""
        whole = self.ending == "complete" and not self._stop_is_in_doubt
        deltas = []
        for key, call in self._blank_calls.items():
            if call is None or self._is_open.get(key):
                continue
            was_split = self._named.get(("tool", call.choice, call.call + 1)) is False
            if key in self._ended_calls or (whole and not was_split):
                deltas.append(Delta("tool", "{}", call.choice, call.call, call.index))
            elif was_split:
                self.follow(Note(_CALL_WAS_SPLIT))
        return deltas

    def reasons(self) -> Iterator[EndReason]:
        """Yield every reason why the stream would not be `complete` if it ended now."""
        advice = _IF_PLAIN_TEXT if self.may_be_deltas and not self._provider_is_fixed else ""
        if self._refusal:
            yield EndReason("refused", "".join(self._refusal) or "no reason given")
        for (ending, _), message in self._stops.items():
            if ending == "truncated":
                yield EndReason("cut short", f"The answer was cut short: {message}.{advice}")
            elif ending != "complete":
                yield EndReason(ending, message + advice)
        if self._index_counts_chunks():
            yield EndReason("error", _INDEX_COUNTS.format(len(self._begun)))
        elif None in self._stopped:
            return
        elif self._stopped and (unstopped := sorted(self._begun - self._stopped)):
            which = f"choice {unstopped[0]}, of {len(self._begun | self._stopped)} choices"
            yield EndReason("dropped", f"The stream ended with no stop reason for {which}.")
        elif not self._stopped:
            hint = "; the connection may have dropped"
            hint = hint if self._provider else ", and held no provider's event"
            yield EndReason("dropped", f"The stream ended with no stop reason{hint}.{advice}")

    def _index_counts_chunks(self) -> bool:
        """Whether every delta came as a new choice, and only the last choice has stopped."""
        if not 1 < self._events_with_deltas <= len(self._begun):
            return False
        stopped = {choice for choice in self._stopped if choice is not None}
        choices = self._begun | stopped
        return len(choices) > 2 and bool(self._stopped) and stopped <= {max(choices)}

    def _recognise(self, event: Event) -> None:
        """Choose the provider again at each event, until one of them yields a signal.

        A proxy's `ping` looks like Anthropic's, and many home-made streams open as the AI SDK's do.
        """
        chosen = self._provider
        is_error = self.failed or fields.reports_error(event)
        if chosen is None or not (is_error or chosen.recognises(event)):
            self._provider = next((kind() for kind in PROVIDERS if kind.recognises(event)), None)

    def _follow_call(self, delta: Delta) -> None:
        self._named[delta.key] = bool(delta.name or self._named.get(delta.key))
        if delta.text.strip() or delta.free_text:
            self._blank_calls[delta.key] = None
        else:
            self._blank_calls.setdefault(delta.key, delta)
