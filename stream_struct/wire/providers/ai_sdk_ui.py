"""The UI message stream of Vercel's AI SDK, which a web app's own server sends to its page."""

from collections.abc import Iterator
from itertools import count
from typing import ClassVar, Final

from stream_struct.wire import fields
from stream_struct.wire.fields import Event
from stream_struct.wire.providers.facts import Facts, LogFacts, ReplayFacts
from stream_struct.wire.signals import CallEnd, Delta, Dialect, Note, Resume, Signal, Withdrawal
from stream_struct.wire.stop_reasons import stop_for

# Types such as `start` and `text-delta` are in many home-made streams, so each needs its keys.
_MARKS: Final = {
    "text-delta": ("id", "delta"),
    "reasoning-delta": ("id", "delta"),
    "tool-input-start": ("toolCallId",),
    "tool-input-delta": ("toolCallId",),
    "tool-input-available": ("toolCallId",),
    "tool-input-error": ("toolCallId",),
    "error": ("errorText",),
}


class AISDKUI:
    """Reads the parts of a message. Text parts that follow one another form one channel."""

    dialect: ClassVar[Dialect] = "ai-sdk-ui"
    facts: ClassVar[Facts] = Facts(
        client_call="response.iter_bytes() of your app's chat route",
        log=LogFacts(event_types=("text-delta", "tool-input-delta"), resumes_each_step=True),
        replay=ReplayFacts(deltas=("/delta", "/inputTextDelta")),
    )

    def __init__(self) -> None:
        self._open_texts: dict[str, int] = {}  # the channel of each; merged streams may interleave
        self._commentary: set[str] = set()  # the text parts that only lead up to the answer
        self._calls: dict[str, Delta] = {}  # the first delta of each, by id
        self._numbers = count()
        self._streamed: set[int] = set()  # the calls that have had text
        self._rejected: dict[str | None, Delta] = {}  # by the tool's name

    @staticmethod
    def recognises(event: Event) -> bool:
        """Whether only this provider would send the event."""
        keys = _MARKS.get(kind) if isinstance(kind := event.get("type"), str) else None
        return all(key in event for key in keys) if keys else event == {"type": "start-step"}

    def read(self, event: Event) -> Iterator[Signal]:
        """Yield what the event says."""
        match event.get("type"):
            case "text-start":
                notes = fields.child(event, "providerMetadata").values()  # one for each provider
                if any(
                    isinstance(each, dict) and each.get("phase") == "commentary" for each in notes
                ):
                    self._commentary.add(fields.text(event, "id"))
                else:
                    self._commentary.discard(fields.text(event, "id"))
            case "text-delta" if fields.text(event, "id") in self._commentary:
                yield Delta("reasoning", fields.text(event, "delta"))
            case "text-delta":
                if not isinstance(text := event.get("delta"), str):
                    raise fields.wrong_shape("delta", "a string", text)
                yield Delta("text", text, 0, self._channel(fields.text(event, "id")))
            case "text-end":
                self._open_texts.pop(fields.text(event, "id"), None)
            case "reasoning-delta":
                yield Delta("reasoning", fields.text(event, "delta"))
            case str(kind) if kind.startswith("tool-input-"):
                yield from self._input(event, kind.removeprefix("tool-input-"))
            case str(kind) if kind.startswith("data-"):
                yield Note("The app's own data parts are not the model's text, and are left out.")
            case "start" | "start-step":
                self._open_texts.clear()
                yield Resume()
            case "finish":
                yield stop_for("finishReason", fields.text(event, "finishReason") or "stop")
            case "abort":
                yield stop_for("the last event", "abort", detail=fields.text(event, "reason"))

    def _channel(self, part: str) -> int:
        if part not in self._open_texts:
            self._open_texts[part] = max(self._open_texts.values(), default=-1) + 1
        return self._open_texts[part]

    def _input(self, event: Event, phase: str) -> Iterator[Signal]:
        call_id = fields.text(event, "toolCallId")
        if phase == "start" or call_id not in self._calls:
            call = self._calls[call_id] = self._begin(event, call_id, phase)
            if old := self._rejected.pop(call.name, None):
                yield Withdrawal(old.key, f"A rejected call of {old.name} was made again.")
            yield call
        call = self._calls[call_id]
        # The closing event repeats the input, which is the only copy if it was not streamed.
        whole = "" if call.call in self._streamed else fields.arguments(event, "input")
        if text := fields.text(event, "inputTextDelta") or whole:
            self._streamed.add(call.call)
            yield Delta("tool", text, 0, call.call, call.index)
        if phase == "available":
            yield CallEnd(call.call)
        elif phase == "error":
            self._rejected[call.name] = call
            yield Note(f"The app rejected a call of {call.name}: {fields.text(event, 'errorText')}")

    def _begin(self, event: Event, call_id: str, phase: str) -> Delta:
        number, name = next(self._numbers), fields.text(event, "toolName") or None
        is_string = phase == "available" and isinstance(event.get("input"), str)
        free_text = is_string or event.get("inputEncoding") == "text"
        hosted = bool(event.get("providerExecuted"))
        return Delta("tool", "", 0, number, number, name, call_id or None, hosted, free_text)
