"""Gemini `streamGenerateContent`. It has no terminal event, and numbers its calls by arrival."""

import re
from collections.abc import Iterator
from typing import Any, ClassVar, Final

from stream_struct.wire import fields
from stream_struct.wire.fields import Event
from stream_struct.wire.providers.facts import Facts, LogFacts, ReplayFacts, RequestFacts
from stream_struct.wire.providers.gemini_partial_args import ArgumentWriter
from stream_struct.wire.signals import Delta, Dialect, Signal, Stop
from stream_struct.wire.stop_reasons import stop_for

_KEYS: Final = ("candidates", "promptFeedback", "usageMetadata")
_DEEPEST_KEY: Final = 9  # how deep the keys of an entry of `partial_args` are
_ERROR_STATUSES: Final = {
    400: "INVALID_ARGUMENT",
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
    503: "UNAVAILABLE",
    504: "DEADLINE_EXCEEDED",
}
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


def _is_lookalike(value: Event) -> bool:
    # A model may well write a list of "candidates".
    if value.keys() & {"usageMetadata", "modelVersion", "promptFeedback"}:
        return False
    candidates = value.get("candidates")
    return not (isinstance(candidates, list) and any(map(_is_candidate, candidates)))


def _is_candidate(value: object) -> bool:
    match value:
        case {"finishReason": _} | {"content": {"parts": _}}:
            return True
    return False


def _from_dump(event: Event) -> Event:
    """Undo google-genai's `model_dump`, which writes snake_case where the wire has camelCase."""
    if "candidates" not in event and "prompt_feedback" not in event:
        return event
    renamed: Event = _in_camel_case(event, _DEEPEST_KEY)
    return renamed


def _in_camel_case(value: Any, depth: int) -> Any:
    if isinstance(value, list) and depth:
        return [_in_camel_case(item, depth - 1) for item in value]
    if not isinstance(value, dict) or not depth:
        return value
    return {
        re.sub("_([a-z])", lambda letter: letter[1].upper(), key): (
            member if key == "args" else _in_camel_case(member, depth - 1)  # the model's keys stay
        )
        for key, member in value.items()
        if member is not None or key == "nullValue"
    }


def _separate(event: Event) -> Iterator[Event]:
    """Give each part an event of its own, and leave a candidate's stop reason for the last."""
    candidates = fields.children(event, "candidates")
    if not candidates:
        yield event
    for candidate in candidates:
        content = fields.child(candidate, "content")
        index = {"index": candidate["index"]} if "index" in candidate else {}
        parts: list[Event] = []
        for part in fields.children(content, "parts"):
            if part.get("text") and len(part) > 1 and not part.get("thought"):
                parts += [{"text": part["text"]}, {**part, "text": ""}]  # a signature comes once
            else:
                parts.append(part)
        for part in parts:
            yield {**event, "candidates": [{**index, "content": {**content, "parts": [part]}}]}
        if not parts or candidate.keys() - {"content", "index"}:
            rest = {**candidate, "content": {**content, "parts": [{"text": ""}]}}
            yield {**event, "candidates": [rest if parts else candidate]}


def _error_body(status: int, message: str) -> Event:
    name = _ERROR_STATUSES.get(status, "UNKNOWN")
    return {"error": {"code": status, "message": message, "status": name}}


class Gemini:
    """Reads `GenerateContentResponse` events."""

    dialect: ClassVar[Dialect] = "gemini"
    facts: ClassVar[Facts] = Facts(
        client_call="response.iter_bytes() of :streamGenerateContent?alt=sse",
        # Gemini takes a request's fields in either camelCase or snake_case.
        request=RequestFacts(
            stream_url="streamGenerateContent",
            text_schema=(
                "/generationConfig/responseJsonSchema",
                "/generationConfig/response_json_schema",
                "/generationConfig/responseSchema",
                "/generationConfig/response_schema",
            ),
            tools=("/tools/*/functionDeclarations/*", "/tools/*/function_declarations/*"),
            tool_schema=("/parameters", "/parametersJsonSchema", "/parameters_json_schema"),
            forced_tool=("/toolConfig/functionCallingConfig/allowedFunctionNames/0",),
        ),
        log=LogFacts(
            event_patterns=(
                r"candidates\W{2,40}(?:Candidate\W{1,40})?content\W{2,40}"
                r"(?:Content\W{1,40})?(?:parts|role)",
                r"finishReason\W{2,9}[A-Z]{4}",
                r"(?:usageMetadata|promptFeedback)\W{2}",
                r"GenerateContentResponse\(\s*\w+=",
            ),
            is_lookalike=_is_lookalike,
            from_dump=_from_dump,
            id_key="responseId",
            id_is_reliable=True,
            text_after_stop="until the document ends",
        ),
        replay=ReplayFacts(
            deltas=("/candidates/0/content/parts/0/text",),
            separate=_separate,
            error_body=_error_body,
        ),
    )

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
