"""Ollama's own `/api/chat` and `/api/generate`. A tool call always arrives whole."""

from collections.abc import Iterator
from typing import ClassVar

from stream_struct.wire import fields
from stream_struct.wire.fields import Event
from stream_struct.wire.providers.facts import Facts, LogFacts, ReplayFacts, RequestFacts
from stream_struct.wire.signals import Delta, Dialect, Signal
from stream_struct.wire.stop_reasons import stop_for


def _is_lookalike(value: Event) -> bool:
    # A model may well write a "done" flag beside a "message".
    return "model" not in value and not isinstance(value.get("message"), dict)


def _separate(event: Event) -> Iterator[Event]:
    """Give the text a line of its own, ahead of any calls and of the end."""
    line = {key: event[key] for key in ("model", "created_at") if key in event} | {"done": False}
    message = fields.child(event, "message")
    holder, key = (message, "content") if message else (event, "response")
    if not holder.get(key) or not (event.get("done") or holder.keys() & {"thinking", "tool_calls"}):
        yield event
    elif message:
        yield {**line, "message": {"role": "assistant", "content": message["content"]}}
        yield {**event, "message": {**message, "content": ""}}
    else:
        yield {**line, "response": event["response"]}
        yield {**event, "response": ""}


class Ollama:
    """Reads Ollama's lines."""

    dialect: ClassVar[Dialect] = "ollama"
    facts: ClassVar[Facts] = Facts(
        client_call="response.iter_bytes() of /api/chat",
        request=RequestFacts(
            text_schema=("/format",), tools=("/tools/*/function",), tool_schema=("/parameters",)
        ),
        log=LogFacts(
            event_patterns=(
                r"done_reason\W{2}",
                r"model\W{1,9}[\w./:-]{1,80}+\W{1,40}created_at\W{1,9}[\w:.+-]{1,40}+\W{1,40}"
                r"(?:message|response|done)\W",
                r"ChatResponse\(\s*\w+=",
            ),
            is_lookalike=_is_lookalike,
        ),
        replay=ReplayFacts(
            deltas=("/message/content", "/response"),
            separate=_separate,
            error_body=lambda _, message: {"error": message},
            sends_json_lines=True,
        ),
    )

    def __init__(self) -> None:
        self._calls = 0

    @staticmethod
    def recognises(event: Event) -> bool:
        """Whether only this provider would send the event."""
        return isinstance(event.get("done"), bool) and ("message" in event or "response" in event)

    def read(self, event: Event) -> Iterator[Signal]:
        """Yield what the event says."""
        message = fields.child(event, "message")
        yield Delta("reasoning", fields.text(message, "thinking") or fields.text(event, "thinking"))
        yield Delta("text", fields.text(message, "content") or fields.text(event, "response"))
        for call in fields.children(message, "tool_calls"):
            function = fields.child(call, "function")
            yield Delta(
                "tool",
                fields.arguments(function, "arguments") or "{}",
                call=self._calls,
                index=self._calls,
                name=fields.text(function, "name") or None,
                id=fields.text(call, "id") or None,
            )
            self._calls += 1
        if event.get("done"):
            yield stop_for("done_reason", fields.text(event, "done_reason") or "stop")
