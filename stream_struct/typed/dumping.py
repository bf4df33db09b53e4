"""Let a partial model be dumped although its fields hold `None`.

Pydantic lets `None` pass for most types. It does not for a discriminated union, or for a type with
a serializer function, such as a URL, a path or a field with a `field_serializer`.
"""

from abc import ABCMeta
from collections.abc import Callable
from functools import lru_cache
from typing import Any, Final

from pydantic import BaseModel
from pydantic_core import SchemaSerializer

_SPARING_NONE: Final = {"always": "unless-none", "json": "json-unless-none"}
_NOT_SCHEMAS: Final = {"default", "metadata"}  # these hold the user's own data


@lru_cache(maxsize=256)
def lenient_serializer(cls: type[BaseModel]) -> SchemaSerializer | None:
    """Return a serializer for a model's partial frames, or `None` if its own will do."""
    if not cls.__pydantic_complete__:  # it names a class that only the model around it knows
        return None
    schema = _rewritten(cls.__pydantic_core_schema__, _spare_none)
    if schema == cls.__pydantic_core_schema__:
        return None
    return SchemaSerializer(_rewritten(schema, _hide_class))


def _rewritten(node: Any, edit: Callable[[dict[str, Any]], None]) -> Any:
    """Return a copy of a core schema, with `edit` applied to each schema in it."""
    if isinstance(node, list):
        return [_rewritten(item, edit) for item in node]
    if not isinstance(node, dict):
        return node
    if not isinstance(node.get("type"), str):  # fields by name, or members by tag
        return {key: _rewritten(value, edit) for key, value in node.items()}
    schema = node | {key: _rewritten(node[key], edit) for key in node.keys() - _NOT_SCHEMAS}
    edit(schema)
    return schema


def _hide_class(schema: dict[str, Any]) -> None:
    """Name a virtual base in place of a class, which would bring its own serializer back."""
    if schema["type"] in ("model", "dataclass"):
        base = ABCMeta(schema["cls"].__name__, (), {})
        base.register(schema["cls"])
        schema["cls"] = base


def _spare_none(schema: dict[str, Any]) -> None:
    if schema["type"] == "tagged-union":
        schema |= {"type": "union", "choices": list(schema["choices"].values())}
    if "function" in (serializer := schema.get("serialization", {})):
        when = serializer.get("when_used", "always")
        serializer["when_used"] = _SPARING_NONE.get(when, when)
