"""Find the JSON Schema that a saved request asked the answer to fit."""

import json
from collections.abc import Iterator
from typing import Any, Final

from stream_struct.files.importers.pointer import decode, first_at, resolve
from stream_struct.files.redaction import Redactor
from stream_struct.wire.providers import FACTS
from stream_struct.wire.providers.facts import RequestFacts

_KEYWORDS: Final = frozenset(
    {"type", "properties", "required", "items", "enum", "const", "$ref", "anyOf", "oneOf", "allOf"}
)


def schema_and_model(request: Any, redactor: Redactor) -> tuple[dict[str, Any] | None, str | None]:
    """Return all that a recording keeps of its request, with any credential in it masked."""
    schema, model = request_schema(request), first_at(request, str, "/model")
    return decode(redactor.label(json.dumps(schema))), model and redactor.label(model)


def request_schema(request: Any) -> dict[str, Any] | None:
    """Return the schema of the text, or else of the one tool that could be called.

    Every dialect is tried, since a failed request has no events to show which one it is in.
    """
    dialects = [facts.request for facts in FACTS.values()]
    found = [each for d in dialects for at in d.text_schema for each in _all_at(request, at)]
    found += [schema for dialect in dialects for schema in _tool_schemas(request, dialect)]
    # Bedrock sends the schema as a string of JSON.
    schemas = (decode(each) if isinstance(each, str) else each for each in found)
    return next(filter(_is_json_schema, schemas), None)


def _tool_schemas(request: Any, dialect: RequestFacts) -> Iterator[Any]:
    forced = first_at(request, str, *dialect.forced_tool)
    for pointer in dialect.tools:
        tools = [t for t in _all_at(request, pointer) if forced in (None, resolve(t, "/name"))]
        if len(tools) == 1:
            yield first_at(tools[0], dict, *dialect.tool_schema)


def _all_at(value: Any, pointer: str) -> list[Any]:
    """Follow a pointer in which `*` is every item of a list, or a lone item in its place."""
    head, star, rest = pointer.partition("/*")
    found = resolve(value, head)
    if not star:
        return [found]
    items = found if isinstance(found, list) else [found]
    return [each for item in items for each in _all_at(item, rest)]


def _is_json_schema(value: Any) -> bool:
    """Rule out a wrapper with no schema in it, and Gemini's older form, with types in capitals."""
    if not isinstance(value, dict) or _KEYWORDS.isdisjoint(value):
        return False
    return not str(value.get("type", "")).isupper()
