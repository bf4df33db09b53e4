"""Checked access to an event's fields: absent is empty, and the wrong type is a clear error."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Final, TypeVar

from stream_struct.errors import LimitError, ProviderError

Event = Mapping[str, Any]

_T = TypeVar("_T")
_encode_json: Final = json.JSONEncoder(ensure_ascii=False).encode
# The SDKs' helpers put the whole answer so far in each event. Copying it would be quadratic.
_ACCUMULATED: Final = {"snapshot", "parsed", "parsed_arguments"}


def as_event(item: object) -> Event | None:
    """Return a dict, or an SDK's Pydantic event under its wire names; `None` for anything else."""
    if isinstance(item, Mapping):
        return _unwrapped(item) if "chunk" in item else item
    dump = getattr(item, "model_dump", None)
    if not callable(dump):
        return None
    event: Event = dump(mode="json", by_alias=True, warnings=False, exclude=_ACCUMULATED)
    return event


def _unwrapped(event: Event) -> Event:
    """Return the model's own event, which boto3's `invoke_model_with_response_stream` wraps."""
    match event["chunk"]:
        case {"bytes": bytes() as payload}:
            with suppress(ValueError, RecursionError):
                if isinstance(inner := json.loads(payload), dict):
                    return inner
            return {"error": "The bytes of a Bedrock chunk are not a JSON object."}
    return event


def get(event: Event, key: str, kind: type[_T], description: str) -> _T | None:
    """Return a field of the given type, or `None` if it is absent or null."""
    value = event.get(key)
    if value is None or isinstance(value, kind):
        return value
    raise wrong_shape(key, description, value)


def text(event: Event, key: str) -> str:
    """Return a string field."""
    return get(event, key, str, "a string") or ""


def number(event: Event, key: str) -> int | None:
    """Return an integer field."""
    if isinstance(value := event.get(key), bool):
        raise wrong_shape(key, "an integer", value)
    return get(event, key, int, "an integer")


def child(event: Event, key: str) -> Event:
    """Return an object field."""
    return get(event, key, dict, "an object") or {}


def children(event: Event, key: str) -> list[Event]:
    """Return a field that is a list of objects."""
    items = get(event, key, list, "a list") or []
    for item in items:
        if not isinstance(item, dict):
            raise wrong_shape(key, "a list of objects", item)
    return items


def json_text(value: object) -> str:
    """Write a value that the provider sent already parsed as the text a model would have sent."""
    try:
        return _encode_json(value)
    except RecursionError:
        raise LimitError("An event nests too deeply.") from None
    except (TypeError, ValueError) as error:  # only an event that was not read from bytes
        raise ProviderError(f"An event holds something that is not JSON: {error}.") from None


def arguments(event: Event, key: str) -> str:
    """Return tool arguments, which come as JSON text or as a whole object."""
    value = event.get(key)
    if value is None:
        return ""
    return value if isinstance(value, str) else json_text(value)


def reports_error(event: Event) -> bool:
    """Whether the event is an error, in any provider's form."""
    if event.get("error"):
        return True
    return event.get("type") == "error" or event.get("object") == "error"


def error_message(error: object) -> str:
    """Return the provider's own words from an `error` field, with its code."""
    if not isinstance(error, Mapping):
        return error if isinstance(error, str) else json_text(error)
    code = error.get("status") or error.get("code") or error.get("type")
    message = error.get("message") or error.get("errorText")
    if not isinstance(message, str) or not message:
        return json_text(dict(error))
    has_code = isinstance(code, str | int) and code not in ("", "error")
    return f"{message} ({code})" if has_code else message


def wrong_shape(key: str, description: str, value: object) -> ProviderError:
    """Describe a field of the wrong type."""
    return ProviderError(
        f"An event has the wrong shape: {key!r} should be {description}, "
        f"but holds a value of type {type(value).__name__}."
    )
