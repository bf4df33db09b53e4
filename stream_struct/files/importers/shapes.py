"""Tell a provider's events from a document that happens to share a key with one."""

import json
import re
import sys
from dataclasses import dataclass
from typing import Any, Final, Literal

from stream_struct.errors import ProviderError
from stream_struct.wire.providers import PROVIDERS, Provider
from stream_struct.wire.signals import Delta, Dialect, Resume, Stop

_MARKS: Final = (
    r"(?:object|type|event_type)\W{1,9}(?:chat\.completion\.chunk|content_block_delta|message_start"
    r"|response\.(?:created|\w+\.delta)|(?:text|content|tool-input|tool-call)-delta|step\.delta)\b",
    r"choices\W{2,40}(?:index\W{1,9}\d\W{1,40})?delta\W{2}",
    r"finish_reason\W{1,9}(?:null|None)",
    r"candidates\W{2,40}(?:Candidate\W{1,40})?content\W{2,40}(?:Content\W{1,40})?(?:parts|role)",
    r"finishReason\W{2,9}[A-Z]{4}",
    r"(?:usageMetadata|promptFeedback|contentBlockDelta|done_reason)\W{2}",
    r"model\W{1,9}[\w./:-]{1,80}+\W{1,40}created_at\W{1,9}[\w:.+-]{1,40}+\W{1,40}"
    r"(?:message|response|done)\W",
    r"(?:ChatCompletionChunk|AIMessageChunk|GenerateContentResponse|ChatResponse)\(\s*\w+=",
    r"b'(?:data: |event: |\Z)",
)
MARKS: Final = re.compile(rf"\b(?:{'|'.join(_MARKS)})")
"""What gives a provider's events away, however they were quoted or printed."""

_ERROR_KEYS: Final = frozenset({"error", "type", "request_id"})
_ENVELOPE_KEYS: Final = frozenset({"object", "usageMetadata", "modelVersion", "promptFeedback"})
_CHOICE_KEYS: Final = frozenset({"delta", "finish_reason", "finishReason"})
_UNDERSCORE: Final = re.compile(r"_([a-z])")
_DEEPEST: Final = 9  # the keys of an entry of a call's `partial_args`


@dataclass(slots=True)
class Role:
    """The part that an object plays in a stream. It is all that is kept of the object's value.

    `id` is the response's and `number` the event's, in the dialects that put one in every event.
    `says` is the text, or `None` for a call or reasoning. What `may` open a response can also come
    in the middle of one. `renamed` is the event as the wire has it, if that differs.
    """

    dialect: Dialect | None = None
    id: str | None = None
    number: Any = None
    says: str | None = ""
    opens: Literal["surely", "may"] | None = None
    stop: Stop | None = None
    is_error: bool = False
    renamed: str | None = None

    @property
    def speaks(self) -> bool:
        """Whether it brings text or names a call."""
        return self.says != ""

    @property
    def is_certain(self) -> bool:
        """Whether it is beyond doubt an event: it holds a delta, or opens or stops a response."""
        stops = self.stop is not None and self.stop.ending != "error"
        return self.dialect is not None and (self.speaks or stops or bool(self.opens))


class Roles:
    """Gives the objects of one file their roles, by what the providers' modules make of them."""

    def __init__(self) -> None:
        self._provider: Provider | None = None  # the latest, since not all its events show it
        self._had_role = False

    def __call__(self, event: dict[str, Any]) -> Role:
        """Return the role of the file's next object."""
        renamed = None
        if "candidates" in event or "prompt_feedback" in event:
            # google-genai's `model_dump` writes snake_case where the wire has camelCase.
            dumped, event = event, _camel(event, _DEEPEST)
            renamed = json.dumps(event, ensure_ascii=False) if event != dumped else None
        dialect = self._recognise(event)
        says: str | None = ""
        opens: Any = "surely" if event.get("type") == "response.created" else None
        stop = None
        try:
            for signal in self._provider.read(event) if self._provider else ():
                if type(signal) is Delta and not signal.choice and (signal.text or signal.name):
                    says = (says or "") + signal.text if signal.kind == "text" else says or None
                elif type(signal) is Stop and not signal.choice:
                    stop = stop or signal
                elif type(signal) is Resume:  # the AI SDK sends one for each step
                    opens = "surely" if dialect not in (None, "ai-sdk-ui") else "may"
        except ProviderError:
            pass  # an event of the wrong shape is left for the reader to report
        if dialect == "openai-chat":
            had_role, self._had_role = self._had_role, not stop and _has_role(event)
            opens = "may" if self._had_role and not had_role else None
        own = event.get("id" if dialect == "openai-chat" else "responseId")
        own = sys.intern(own) if dialect and own and isinstance(own, str) else None
        is_error = bool(event.get("error")) and event.keys() <= _ERROR_KEYS
        return Role(
            dialect, own, event.get("sequence_number"), says, opens, stop, is_error, renamed
        )

    def _recognise(self, event: dict[str, Any]) -> Dialect | None:
        for kind in PROVIDERS:
            if kind.recognises(event) and not _is_lookalike(event, kind.dialect):
                if type(self._provider) is not kind:
                    self._provider = kind()
                return kind.dialect
        return None


def _has_role(event: dict[str, Any]) -> bool:
    """Whether it is like the first chunk of an OpenAI chat response, which has no other mark."""
    match event.get("choices"):
        case [{"delta": {"role": str()}} as choice, *_]:
            return not (choice.get("index") or event.get("usage"))
    return False


def _camel(value: Any, depth: int) -> Any:
    if isinstance(value, list) and depth:
        return [_camel(item, depth - 1) for item in value]
    if not isinstance(value, dict) or not depth:
        return value
    return {
        _UNDERSCORE.sub(lambda letter: letter[1].upper(), key): (
            member if key == "args" else _camel(member, depth - 1)  # the model's keys stay
        )
        for key, member in value.items()
        if member is not None or key == "nullValue"
    }


def _is_lookalike(value: dict[str, Any], dialect: str) -> bool:
    # A model may well write a quiz with "choices", a list of "candidates" or a "done" flag.
    if dialect == "ollama":
        return "model" not in value and not isinstance(value.get("message"), dict)
    if dialect not in ("openai-chat", "gemini") or not _ENVELOPE_KEYS.isdisjoint(value):
        return False
    choices = value.get("choices", value.get("candidates"))
    return not (isinstance(choices, list) and any(map(_is_choice, choices)))


def _is_choice(choice: Any) -> bool:
    if not isinstance(choice, dict):
        return False
    content = choice.get("content")
    return bool(choice.keys() & _CHOICE_KEYS) or (isinstance(content, dict) and "parts" in content)
