"""Cohere's v2 chat. The plan that it writes before calling tools is reasoning."""

from collections.abc import Iterator
from typing import ClassVar, Final

from stream_struct.wire import fields
from stream_struct.wire.fields import Event
from stream_struct.wire.providers.blocks import Blocks
from stream_struct.wire.providers.facts import Facts, LogFacts, ReplayFacts, RequestFacts
from stream_struct.wire.signals import Delta, Dialect, Resume, Signal
from stream_struct.wire.stop_reasons import stop_for

_EVENTS: Final = (
    "message-start", "content-start", "content-delta", "tool-plan-delta", "tool-call-start",
    "tool-call-delta", "message-end",
)  # fmt: skip


class Cohere:
    """Reads message, content and tool call events. All text blocks form one channel."""

    dialect: ClassVar[Dialect] = "cohere"
    facts: ClassVar[Facts] = Facts(
        client_call="client.chat_stream(...)",
        is_whole_answer=lambda body: body.keys() >= {"id", "message", "finish_reason", "usage"},
        request=RequestFacts(
            text_schema=("/response_format/json_schema",),
            tools=("/tools/*/function",),
            tool_schema=("/parameters",),
        ),
        log=LogFacts(event_types=("content-delta", "tool-call-delta")),
        replay=ReplayFacts(
            deltas=("/delta/message/content/text", "/delta/message/tool_calls/function/arguments"),
            error_body=lambda _, message: {"message": message},
        ),
    )

    def __init__(self) -> None:
        self._blocks = Blocks()

    @staticmethod
    def recognises(event: Event) -> bool:
        """Whether only this provider would send the event."""
        return event.get("type") in _EVENTS and isinstance(event.get("delta"), dict)

    def read(self, event: Event) -> Iterator[Signal]:
        """Yield what the event says."""
        if (kind := event.get("type")) not in _EVENTS:
            return
        delta, index = fields.child(event, "delta"), fields.number(event, "index") or 0
        message = fields.child(delta, "message")
        match kind:
            case "content-start" | "content-delta":
                content = fields.child(message, "content")
                yield Delta("reasoning", fields.text(content, "thinking"))
                yield Delta("text", fields.text(content, "text"))
            case "tool-plan-delta":
                yield Delta("reasoning", fields.text(message, "tool_plan"))
            case "tool-call-start" | "tool-call-delta":
                call = fields.child(message, "tool_calls")  # one call, despite its name
                function = fields.child(call, "function")
                text, name = fields.arguments(function, "arguments"), fields.text(function, "name")
                if kind == "tool-call-start":
                    yield self._blocks.start(index, text, name, fields.text(call, "id"))
                else:
                    yield self._blocks.fragment(index, text)
            case "message-start":
                yield Resume()
            case "message-end":
                error = fields.text(delta, "error")
                reason = "ERROR" if error else fields.text(delta, "finish_reason") or "COMPLETE"
                yield stop_for("finish_reason", reason, detail=error)
