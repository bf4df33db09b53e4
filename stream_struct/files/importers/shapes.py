"""Tell a provider's event from a document that happens to share a key with one."""

from collections.abc import Iterable
from typing import Any, Final

from stream_struct.wire.providers import PROVIDERS
from stream_struct.wire.signals import Dialect

SAMPLE: Final = 200
"""How many events are looked at to judge what a stream is."""

_ERROR_KEYS: Final = frozenset({"error", "type", "request_id"})
_ENVELOPE_KEYS: Final = frozenset({"object", "usageMetadata", "modelVersion", "promptFeedback"})
_CHOICE_KEYS: Final = frozenset({"delta", "finish_reason", "finishReason"})


def first_dialect(values: Iterable[Any]) -> Dialect | None:
    """Return the dialect of the first value that is beyond doubt a provider's event."""
    for value in values:
        if isinstance(value, dict):
            for provider in PROVIDERS:
                if provider.recognises(value) and not _is_lookalike(value, provider.dialect):
                    return provider.dialect
    return None


def is_error(value: Any) -> bool:
    """Whether the value is a provider's error and nothing else."""
    return isinstance(value, dict) and bool(value.get("error")) and value.keys() <= _ERROR_KEYS


def _is_lookalike(value: dict[str, Any], dialect: Dialect) -> bool:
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
