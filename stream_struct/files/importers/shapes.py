"""Tell a provider's events from a document that happens to share a key with one."""

import re
from collections.abc import Sequence
from typing import Any, Final

from stream_struct.errors import ProviderError
from stream_struct.wire.providers import PROVIDERS, Provider
from stream_struct.wire.signals import Delta, Signal, Stop

SAMPLE: Final = 200
"""How many events are looked at to judge what a stream is."""

OPENERS: Final = (
    *("message_start", "response.created", "messageStart", "message-start", "start"),
    "interaction.created",
)
"""The names of the events that begin a response."""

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


def provider_of(value: Any) -> type[Provider] | None:
    """Return the provider that has events of this shape."""
    if not isinstance(value, dict):
        return None
    known = (kind for kind in PROVIDERS if kind.recognises(value))
    return next((kind for kind in known if not _is_lookalike(value, kind.dialect)), None)


def speaker_of(values: Sequence[Any]) -> type[Provider] | None:
    """Return the provider of the first value that is beyond doubt an event.

    Such a one holds a delta, or opens or stops a response in more words than its name.
    """
    for value in values:
        if kind := provider_of(value):
            said = signals(kind(), value)
            stops = any(isinstance(each, Stop) and each.ending != "error" for each in said)
            is_landmark = len(value) > 1 and (stops or name_of(value) in OPENERS)
            if is_landmark or any(map(says_something, said)):
                return kind
    return None


def name_of(event: dict[str, Any]) -> Any:
    """Return the type of an event that is not empty. Bedrock's is its only key."""
    return event.get("type") or event.get("event_type") or next(iter(event))


def signals(provider: Provider, event: dict[str, Any]) -> list[Signal]:
    """Return what an event says. One of the wrong shape is left for the reader to report."""
    try:
        return list(provider.read(event))
    except ProviderError:
        return []


def says_something(signal: Signal) -> bool:
    """Whether the signal brings text or names a call."""
    return isinstance(signal, Delta) and bool(signal.text or signal.name)


def is_error(value: Any) -> bool:
    """Whether the value is a provider's error and nothing else."""
    return isinstance(value, dict) and bool(value.get("error")) and value.keys() <= _ERROR_KEYS


def under_wire_names(event: dict[str, Any]) -> dict[str, Any]:
    """Undo google-genai's `model_dump`, which writes snake_case where the wire has camelCase."""
    is_geminis = event.keys() & {"candidates", "prompt_feedback"}
    return dict(_camel(event, _DEEPEST)) if is_geminis else event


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
    if dialect not in ("openai-chat", "gemini") or value.keys() & _ENVELOPE_KEYS:
        return False
    choices = value.get("choices", value.get("candidates"))
    return not (isinstance(choices, list) and any(map(_is_choice, choices)))


def _is_choice(choice: Any) -> bool:
    if not isinstance(choice, dict):
        return False
    content = choice.get("content")
    return bool(choice.keys() & _CHOICE_KEYS) or (isinstance(content, dict) and "parts" in content)
