"""Gemini `streamGenerateContent`. It has no terminal event, and numbers its calls by arrival."""

from collections.abc import Iterator
from typing import ClassVar, Final

from stream_struct.wire import fields
from stream_struct.wire.fields import Event
from stream_struct.wire.providers.gemini_partial_args import ArgumentWriter
from stream_struct.wire.signals import Delta, Dialect, Signal, Stop
from stream_struct.wire.stop_reasons import stop_for

_KEYS: Final = ("candidates", "promptFeedback", "usageMetadata")
_UNSPECIFIED: Final = "FINISH_REASON_UNSPECIFIED"
# Vertex can send the enum's number in place of its name.
_NUMBERED_REASONS: Final = {
    0: _UNSPECIFIED,
    1: "STOP",
    2: "MAX_TOKENS",
    3: "SAFETY",
    4: "RECITATION",
    5: "OTHER",
    6: "BLOCKLIST",
    7: "PROHIBITED_CONTENT",
    8: "SPII",
    9: "MALFORMED_FUNCTION_CALL",
    10: "MODEL_ARMOR",
    11: "IMAGE_SAFETY",
    12: "IMAGE_PROHIBITED_CONTENT",
    13: "IMAGE_RECITATION",
    14: "IMAGE_OTHER",
    15: "UNEXPECTED_TOOL_CALL",
    16: "NO_IMAGE",
}


class Gemini:
    """Reads `GenerateContentResponse` events."""

    dialect: ClassVar[Dialect] = "gemini"

    def __init__(self) -> None:
        self._last_call: dict[int, int] = {}
        self._open_call: dict[int, ArgumentWriter] = {}

    @staticmethod
    def recognises(event: Event) -> bool:
        """Whether only this provider would send the event."""
        error = event.get("error")
        if isinstance(error, dict) and isinstance(error.get("status"), str) and "code" in error:
            return True
        return any(key in event for key in _KEYS)

    def read(self, event: Event) -> Iterator[Signal]:
        """Yield what the event says."""
        feedback = fields.child(event, "promptFeedback")
        if blocked := feedback.get("blockReason"):
            detail = fields.text(feedback, "blockReasonMessage")
            yield Stop("refused", detail or f"the prompt was blocked: {blocked}")
        for candidate in fields.children(event, "candidates"):
            choice = fields.number(candidate, "index") or 0
            for part in fields.children(fields.child(candidate, "content"), "parts"):
                if part.get("functionCall") is not None:
                    yield from self._call(fields.child(part, "functionCall"), choice)
                elif part.get("text") is not None:
                    text = fields.text(part, "text")
                    yield Delta("reasoning" if part.get("thought") else "text", text, choice)
            yield from _stop(candidate, choice)

    def _call(self, call: Event, choice: int) -> Iterator[Delta]:
        name, entries = fields.text(call, "name"), fields.children(call, "partialArgs")
        writer = self._open_call.pop(choice, None)
        if name or (writer is None and (entries or call.get("args"))):
            self._last_call[choice] = self._last_call.get(choice, -1) + 1
            writer = ArgumentWriter()
        if writer is None:
            return
        if call.get("args") and not entries:
            text = fields.arguments(call, "args")
        else:
            text = "".join(writer.write(entry) for entry in entries)
            if call.get("willContinue"):
                self._open_call[choice] = writer
            else:
                text += writer.close()
        number = self._last_call[choice]
        call_id = fields.text(call, "id") or None
        yield Delta("tool", text, choice, number, number, name or None, call_id)


def _stop(candidate: Event, choice: int) -> Iterator[Stop]:
    if type(code := candidate.get("finishReason")) is int:
        reason = _NUMBERED_REASONS.get(code, str(code))
    else:
        reason = fields.text(candidate, "finishReason")
    if reason and reason != _UNSPECIFIED:
        detail = fields.text(candidate, "finishMessage")
        # Every other reason, such as MALFORMED_RESPONSE or OTHER, says that something went wrong.
        yield stop_for("finishReason", reason, choice, detail, unknown="error")
