"""Anthropic Messages. All text blocks form one channel; each tool block is a channel of its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Final

from stream_struct.wire import fields
from stream_struct.wire.fields import Event
from stream_struct.wire.providers.blocks import Blocks
from stream_struct.wire.providers.facts import Facts, LogFacts, ReplayFacts, RequestFacts
from stream_struct.wire.signals import CallEnd, Delta, Dialect, Resume, Signal, Stop, Withdrawal
from stream_struct.wire.stop_reasons import stop_for

_EVENT_PREFIXES: Final = ("message_", "content_block_", "ping", "error")
_ERROR_TYPES: Final = {
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    504: "timeout_error",
    529: "overloaded_error",
}
_HOSTED_TOOLS: Final = ("server_tool_use", "mcp_tool_use")
_REPLACED: Final = "was left incomplete and replaced, as by a fallback model, so it is left out."


def _error_body(status: int, message: str) -> Event:
    kind = _ERROR_TYPES.get(status, "api_error" if status >= 500 else "invalid_request_error")
    return {"type": "error", "error": {"type": kind, "message": message}}


@dataclass(slots=True)
class _Block:
    """The latest block. `text_before` counts the text deltas of the blocks before it."""

    text_before: int
    call: Delta | None = None
    closed: bool = False
    incomplete: bool = False


class Anthropic:
    """Reads message and content block events."""

    dialect: ClassVar[Dialect] = "anthropic"
    facts: ClassVar[Facts] = Facts(
        client_call="client.messages.create(..., stream=True)",
        is_whole_answer=lambda body: body.get("type") == "message" and "stop_reason" in body,
        request=RequestFacts(
            text_schema=("/output_config/format/schema", "/output_format/schema"),
            tools=("/tools/*",),
            tool_schema=("/input_schema",),
            forced_tool=("/tool_choice/name",),
        ),
        log=LogFacts(event_types=("content_block_delta", "message_start")),
        replay=ReplayFacts(deltas=("/delta/text", "/delta/partial_json"), error_body=_error_body),
    )

    def __init__(self) -> None:
        self._calls = Blocks()
        self._block: _Block | None = None
        self._text: list[str] = []
        self._text_channel = 0

    @staticmethod
    def recognises(event: Event) -> bool:
        """Whether only this provider would send the event."""
        kind = event.get("type")
        return isinstance(kind, str) and kind.startswith(_EVENT_PREFIXES)

    def read(self, event: Event) -> Iterator[Signal]:
        """Yield what the event says."""
        match event.get("type"):
            case "content_block_delta":
                yield from self._delta(fields.child(event, "delta"), _index(event))
            case "message_start":
                self._calls.forget_all()
                yield Resume()
                message = fields.child(event, "message")
                for index, block in enumerate(fields.children(message, "content")):
                    yield from self._start(block, index)
                yield from _stop(message)
            case "content_block_start":
                yield from self._start(fields.child(event, "content_block"), _index(event))
            case "content_block_stop" if self._block:
                self._block.incomplete = bool(event.get("incomplete"))
                self._block.closed = not self._block.incomplete
            case "message_delta":
                yield from _stop(fields.child(event, "delta"))
                yield from self._left_incomplete()
            case "message_stop":
                yield Stop("complete")
                yield from self._left_incomplete()

    def _start(self, block: Event, index: int) -> Iterator[Signal]:
        kind, last = block.get("type"), self._block
        if last and (last.incomplete or (kind == "fallback" and not last.closed)):
            yield from self._withdraw(last)
        elif last and last.call:
            yield CallEnd(last.call.call)
        self._block = _Block(len(self._text))
        self._calls.forget(index)
        if kind == "tool_use" or kind in _HOSTED_TOOLS:
            # `input` is an empty placeholder, except in a call made from code, which has no deltas.
            whole = fields.arguments(block, "input") if block.get("input") else ""
            name, call_id = fields.text(block, "name"), fields.text(block, "id")
            hosted = kind != "tool_use"
            self._block.call = self._calls.start(index, whole, name, call_id, hosted=hosted)
            yield self._block.call
        elif kind == "text" and (text := fields.text(block, "text")):
            yield self._text_delta(text)
        elif kind == "thinking":
            yield Delta("reasoning", fields.text(block, "thinking"))

    def _withdraw(self, block: _Block) -> Iterator[Signal]:
        if block.call:
            yield Withdrawal(block.call.key, f"A call of {block.call.name} {_REPLACED}")
        elif len(self._text) > block.text_before:
            yield Withdrawal(("text", 0, self._text_channel), f"A block of text {_REPLACED}")
            kept, self._text = "".join(self._text[: block.text_before]), []
            self._text_channel += 1
            yield self._text_delta(kept)

    def _delta(self, delta: Event, index: int) -> Iterator[Delta]:
        match delta.get("type"):
            case "input_json_delta" | None if "partial_json" in delta:
                yield self._calls.fragment(index, fields.text(delta, "partial_json"))
            case "text_delta" | None if "text" in delta:
                yield self._text_delta(fields.text(delta, "text"))
            case "thinking_delta":
                yield Delta("reasoning", fields.text(delta, "thinking"))

    def _text_delta(self, text: str) -> Delta:
        self._text.append(text)
        return Delta("text", text, 0, self._text_channel)

    def _left_incomplete(self) -> Iterator[Stop]:
        if self._block and self._block.incomplete:
            yield Stop("truncated", "its last block is marked incomplete", paused=True)


def _index(event: Event) -> int:
    return fields.number(event, "index") or 0


def _stop(message: Event) -> Iterator[Stop]:
    if reason := fields.text(message, "stop_reason"):
        stop = stop_for("stop_reason", reason)
        explanation = fields.text(fields.child(message, "stop_details"), "explanation")
        yield stop._replace(message=explanation or stop.message)
