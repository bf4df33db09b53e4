"""The UI message stream of Vercel's AI SDK, which a web app's own server sends to its page."""

from collections.abc import Iterator
from itertools import count
from typing import ClassVar, Final

from stream_struct.wire import fields
from stream_struct.wire.fields import Event
from stream_struct.wire.providers.ai_sdk_text import JoinedText
from stream_struct.wire.providers.facts import Facts, LogFacts, ReplayFacts
from stream_struct.wire.providers.repeats import check_validated
from stream_struct.wire.signals import (
    CallEnd,
    CallOpen,
    Delta,
    Dialect,
    Note,
    Resume,
    Signal,
    Withdrawal,
)
from stream_struct.wire.stop_reasons import stop_for

# Types such as `start` and `text-delta` are in many home-made streams, so each needs its keys.
_REQUIRED_KEYS: Final = {
    "text-start": ("id",),
    "text-delta": ("id", "delta"),
    "reasoning-start": ("id",),
    "reasoning-delta": ("id", "delta"),
    "tool-input-start": ("toolCallId",),
    "tool-input-delta": ("toolCallId",),
    "tool-input-available": ("toolCallId",),
    "tool-input-error": ("toolCallId",),
    "message-metadata": ("messageMetadata",),
    "error": ("errorText",),
}
# These types have no required key, so an event counts only if it has no keys besides these.
_ALLOWED_KEYS: Final = {
    "start": {"type", "messageId", "messageMetadata"},
    "start-step": {"type"},
    "reset-step": {"type"},
    "abort": {"type", "reason"},
}
_RESET: Final = "A step was reset to be tried again, so what it had sent is left out."


class AISDKUI:
    """Reads the parts of a message. Text parts that follow one another form one channel."""

    dialect: ClassVar[Dialect] = "ai-sdk-ui"
    facts: ClassVar[Facts] = Facts(
        client_call="response.iter_bytes() of your app's chat route",
        log=LogFacts(event_types=("text-delta", "tool-input-delta"), resumes_each_step=True),
        replay=ReplayFacts(deltas=("/delta", "/inputTextDelta")),
    )

    def __init__(self) -> None:
        self._has_begun = False
        self._texts: list[JoinedText] = []  # more than one if merged streams interleave their parts
        self._text_numbers = count()
        self._open_parts: dict[str, int] = {}  # each text part's place in `_texts`, by its id
        self._commentary: set[str] = set()  # the text parts that only lead up to the answer
        self._calls: dict[str, Delta] = {}  # the first delta of each, by id
        self._call_numbers = count()
        self._arguments: dict[int, list[str]] = {}  # what each call has received
        self._step_calls: list[Delta] = []  # the calls of the current step
        self._closed_calls: list[int] = []  # closed calls that no later call or step has followed
        self._rejected: dict[str | None, Delta] = {}  # by the tool's name

    @staticmethod
    def recognises(event: Event) -> bool:
        """Whether only this provider would send the event."""
        if not isinstance(kind := event.get("type"), str):
            return False
        if kind in _ALLOWED_KEYS:
            return event.keys() <= _ALLOWED_KEYS[kind]
        keys = ("data",) if kind.startswith("data-") else _REQUIRED_KEYS.get(kind)
        return keys is not None and all(key in event for key in keys)

    def read(self, event: Event) -> Iterator[Signal]:
        """Yield what the event says."""
        kind, has_begun, self._has_begun = event.get("type"), self._has_begun, True
        if kind == "start" and not has_begun:
            return  # with no signal yet, a home-made stream is not taken for this dialect
        if kind != "text-delta":
            for text in self._texts:
                yield from text.release()
        yield from self._read(event)

    def _read(self, event: Event) -> Iterator[Signal]:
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
                yield from self._text_of(fields.text(event, "id")).add(text)
            case "text-end":
                self._open_parts.pop(fields.text(event, "id"), None)
            case "reasoning-delta":
                yield Delta("reasoning", fields.text(event, "delta"))
            case str(kind) if kind.startswith("tool-input-"):
                yield from self._input(event, kind.removeprefix("tool-input-"))
            case str(kind) if kind.startswith("data-"):
                yield Note("The app's own data parts are not the model's text, and are left out.")
            case "start" | "start-step":
                yield from self._begin_step()
            case "reset-step":
                yield from self._reset_step()
            case "finish":
                yield stop_for("finishReason", fields.text(event, "finishReason") or "stop")
            case "abort":
                yield stop_for("the last event", "abort", detail=fields.text(event, "reason"))

    def _text_of(self, part: str) -> JoinedText:
        if part not in self._open_parts:
            place = self._open_parts[part] = max(self._open_parts.values(), default=-1) + 1
            if place == len(self._texts):
                self._texts.append(JoinedText(self._text_numbers))
            self._texts[place].begin_part()
        return self._texts[self._open_parts[part]]

    def _begin_step(self) -> Iterator[Signal]:
        yield from self._end_closed_calls()
        self._open_parts.clear()
        self._step_calls.clear()
        for text in self._texts:
            text.begin_step()
        yield Resume()

    def _reset_step(self) -> Iterator[Signal]:
        self._open_parts.clear()
        for text in self._texts:
            yield from text.withdraw_step(_RESET)
        while self._step_calls:
            call = self._step_calls.pop()
            self._calls.pop(call.id or "", None)
            self._rejected.pop(call.name, None)
            yield Withdrawal(call.key, _RESET)

    def _end_closed_calls(self) -> Iterator[CallEnd]:
        """Accept blank arguments as `{}`, now that the model has gone on to something else.

        The SDK also closes a call, with an input of `{}`, when its upstream broke off.
        """
        yield from map(CallEnd, self._closed_calls)
        self._closed_calls.clear()

    def _input(self, event: Event, phase: str) -> Iterator[Signal]:
        call_id = fields.text(event, "toolCallId")
        if phase == "start" or call_id not in self._calls:
            yield from self._end_closed_calls()
            call = self._calls[call_id] = self._begin(event, call_id, phase)
            self._step_calls.append(call)
            if old := self._rejected.pop(call.name, None):
                yield Withdrawal(old.key, f"A rejected call of {old.name} was made again.")
            yield call
        call = self._calls[call_id]
        received = self._arguments.setdefault(call.call, [])
        # The closing event repeats the input, which is the only copy if it was not streamed.
        whole = "" if received or event.get("input") == {} else fields.arguments(event, "input")
        if text := fields.text(event, "inputTextDelta") or whole:
            received.append(text)
            yield Delta("tool", text, 0, call.call, call.index)
        if phase != "delta":
            yield CallOpen(call.call, is_open=phase == "start")
        if phase == "available":
            self._closed_calls.append(call.call)
            if not whole and "input" in event:
                yield from check_validated(call, "".join(received), event["input"])
        elif phase == "error":
            self._rejected[call.name] = call
            yield Note(f"The app rejected a call of {call.name}: {fields.text(event, 'errorText')}")

    def _begin(self, event: Event, call_id: str, phase: str) -> Delta:
        number, name = next(self._call_numbers), fields.text(event, "toolName") or None
        is_string = phase == "available" and isinstance(event.get("input"), str)
        free_text = is_string or event.get("inputEncoding") == "text"
        hosted = bool(event.get("providerExecuted"))
        return Delta("tool", "", 0, number, number, name, call_id or None, hosted, free_text)
