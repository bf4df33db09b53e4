"""Anthropic Messages. All text blocks form one channel; each tool block is a channel of its own."""

from collections.abc import Iterator
from typing import ClassVar, Final

from stream_struct.wire import fields
from stream_struct.wire.fields import Event
from stream_struct.wire.signals import Delta, Dialect, Ending, Signal, Stop

_EVENT_PREFIXES: Final = ("message_", "content_block_", "ping", "error")
_TOOL_BLOCKS: Final = ("tool_use", "server_tool_use", "mcp_tool_use")
_ENDINGS: Final[dict[str, Ending]] = {
    "max_tokens": "truncated",
    "model_context_window_exceeded": "truncated",
    "server_timeout": "truncated",
    "refusal": "refused",
    "schema_enforcement_failed": "error",
}


class Anthropic:
    """Reads message and content block events."""

    dialect: ClassVar[Dialect] = "anthropic"

    def __init__(self) -> None:
        # A log may hold several messages of one turn, and each numbers its blocks from zero.
        self._first_call = 0
        self._next_call = 0

    @staticmethod
    def recognises(event: Event) -> bool:
        """Whether only this provider would send the event."""
        kind = event.get("type")
        return isinstance(kind, str) and kind.startswith(_EVENT_PREFIXES)

    def read(self, event: Event) -> Iterator[Signal]:
        """Yield what the event says."""
        match event.get("type"):
            case "message_start":
                self._first_call = self._next_call
                message = fields.child(event, "message")
                for index, block in enumerate(fields.children(message, "content")):
                    yield from self._start(block, index)
                yield from _stop(message)
            case "content_block_start":
                yield from self._start(fields.child(event, "content_block"), _index(event))
            case "content_block_delta":
                yield from self._delta(fields.child(event, "delta"), _index(event))
            case "message_delta":
                yield from _stop(fields.child(event, "delta"))
            case "message_stop":
                yield Stop("complete")

    def _start(self, block: Event, index: int) -> Iterator[Delta]:
        if block.get("type") in _TOOL_BLOCKS:
            # `input` is an empty placeholder, except in a call made from code, which has no deltas.
            whole = fields.arguments(block, "input") if block.get("input") else ""
            yield self._call(block, index, whole)
        elif block.get("type") == "text" and (text := fields.text(block, "text")):
            yield Delta("text", text)
        elif block.get("type") == "thinking":
            yield Delta("reasoning", fields.text(block, "thinking"))

    def _delta(self, delta: Event, index: int) -> Iterator[Delta]:
        match delta.get("type"):
            case "input_json_delta" | None if "partial_json" in delta:
                yield self._call({}, index, fields.text(delta, "partial_json"))
            case "text_delta" | None if "text" in delta:
                yield Delta("text", fields.text(delta, "text"))
            case "thinking_delta":
                yield Delta("reasoning", fields.text(delta, "thinking"))

    def _call(self, block: Event, index: int, text: str) -> Delta:
        call = self._first_call + index
        self._next_call = max(self._next_call, call + 1)
        name, call_id = fields.text(block, "name") or None, fields.text(block, "id") or None
        return Delta("tool", text, call=call, index=index, name=name, id=call_id)


def _index(event: Event) -> int:
    return fields.number(event, "index") or 0


def _stop(message: Event) -> Iterator[Stop]:
    if reason := fields.text(message, "stop_reason"):
        explanation = fields.text(fields.child(message, "stop_details"), "explanation")
        yield Stop(_ENDINGS.get(reason, "complete"), explanation or f"stop_reason is {reason}")
