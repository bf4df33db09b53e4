"""Follow one stream's events: find the provider, pass on its deltas and work out how it stopped."""

from collections.abc import Iterator

from stream_struct.errors import ProviderError, RefusalError
from stream_struct.wire import fields
from stream_struct.wire.fields import Event
from stream_struct.wire.providers import PROVIDERS, Provider
from stream_struct.wire.signals import ChannelKey, Delta, Dialect, Ending, Refusal, Signal, Stop


class Transcript:
    """What the provider has said so far, apart from the documents themselves."""

    def __init__(self) -> None:
        self._provider: Provider | None = None
        self._settled = False  # whether the provider has read anything, which fixes the choice
        self._messages: dict[Ending, str] = {}  # the first reason given for each ending
        self._refusal: list[str] = []
        self._running: set[int | None] = set()  # choices with no stop reason yet
        self._stopped: set[int | None] = set()
        self._blank_calls: dict[ChannelKey, Delta] = {}
        self._filled_calls: set[ChannelKey] = set()
        self._last_call: ChannelKey | None = None

    @property
    def dialect(self) -> Dialect | None:
        """The provider's shape, once an event has shown it."""
        return self._provider.dialect if self._provider else None

    def read(self, event: Event) -> Iterator[Delta]:
        """Yield an event's deltas. Raise `ProviderError` if it has the wrong shape."""
        if not self._settled:
            self._recognise(event)
        if fields.reports_error(event):
            self.stop(Stop("error", fields.error_message(event.get("error") or event)))
        if self._provider is not None:
            for signal in self._provider.read(event):
                self._settled = True
                yield from self._follow(signal)

    def stop(self, stop: Stop) -> None:
        """Note a reason for stopping."""
        self._messages.setdefault(stop.ending, stop.message)
        self._stopped.add(stop.choice)
        self._running.discard(stop.choice)

    def close(self) -> list[Delta]:
        """Return `{}` for each call with no arguments, unless the stream may have cut it short."""
        calls = list(self._blank_calls.values())
        if self.ending != "complete":
            # Only Anthropic ends each call before the next. The others may interleave them.
            in_turn = self.dialect == "anthropic"
            calls = [call for call in calls if in_turn and call.key != self._last_call]
        return [Delta("tool", "{}", call.choice, call.call, call.index) for call in calls]

    @property
    def ending(self) -> Ending:
        """How the stream stopped by the provider's account, if it is over."""
        if "error" in self._messages:
            return "error"
        if "refused" in self._messages or self._refusal:
            return "refused"
        stopped = None in self._stopped or (self._stopped and not self._running)
        return "complete" if stopped and not self.cut_short else "truncated"

    @property
    def cut_short(self) -> bool:
        """Whether the provider said that it stopped early, as at a token limit."""
        return "truncated" in self._messages

    @property
    def message(self) -> str | None:
        """Why the ending is not `complete`, in the provider's words where it gave any."""
        match self.ending:
            case "error":
                return self._messages["error"]
            case "refused":
                return "".join(self._refusal) or self._messages.get("refused", "no reason given")
            case "truncated" if self.cut_short:
                return f"The answer was cut short: {self._messages['truncated']}."
            case "truncated" if self._provider is None:
                return "The stream ended with no stop reason, and held no provider's event."
            case "truncated":
                return "The stream ended with no stop reason; the connection may have dropped."
            case "complete":
                return None

    def raise_failure(self) -> None:
        """Raise for an error or a refusal, if there was one."""
        if self.ending == "error":
            raise ProviderError(f"The stream failed: {self.message}")
        if self.ending == "refused":
            raise RefusalError(f"The provider refused to answer: {self.message}")

    def _recognise(self, event: Event) -> None:
        """Choose the provider. A proxy's `ping` looks like Anthropic's, so a choice may change."""
        chosen = self._provider
        if chosen is None or not (chosen.recognises(event) or fields.reports_error(event)):
            self._provider = next((kind() for kind in PROVIDERS if kind.recognises(event)), chosen)

    def _follow(self, signal: Signal) -> Iterator[Delta]:
        if isinstance(signal, Stop):
            self.stop(signal)
        elif isinstance(signal, Refusal):
            self._refusal.append(signal.text)
        else:
            if signal.choice not in self._stopped:
                self._running.add(signal.choice)
            if signal.kind == "tool":
                self._follow_call(signal)
            if signal.text or signal.kind == "tool":
                yield signal

    def _follow_call(self, delta: Delta) -> None:
        key = delta.key
        if key in self._filled_calls:
            return
        if key not in self._blank_calls:
            self._blank_calls[key] = delta
            self._last_call = key
        if delta.text.strip():
            del self._blank_calls[key]
            self._filled_calls.add(key)
