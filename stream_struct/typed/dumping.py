"""Let a partial model be dumped although its fields hold `None`.

Pydantic lets `None` pass for most types. It does not for a discriminated union, or for a type with
a serializer function, such as a URL, a path or a field with a `field_serializer`.
"""

from functools import lru_cache
from typing import Any, Final

from pydantic import BaseModel
from pydantic_core import SchemaSerializer

_SPARING_NONE: Final = {"always": "unless-none", "json": "json-unless-none"}
_NOT_SCHEMAS: Final = ("default", "metadata")  # these hold the user's own data


@lru_cache(maxsize=256)
def lenient_serializer(cls: type[BaseModel]) -> SchemaSerializer | None:
    """Return a serializer for a model's partial frames, or `None` if its own will do."""
    if not cls.__pydantic_complete__:  # it names a class that only the model around it knows
        return None
    schema = _lenient(cls.__pydantic_core_schema__)
    if schema == cls.__pydantic_core_schema__:
        return None
    # Otherwise each class named in the schema would bring its own serializer back.
    return SchemaSerializer(schema, _use_prebuilt=False)


def _lenient(node: Any) -> Any:
    if isinstance(node, list):
        return [_lenient(item) for item in node]
    if not isinstance(node, dict):
        return node
    if not isinstance(node.get("type"), str):  # fields by name, or members by tag
        return {key: _lenient(value) for key, value in node.items()}
    schema = {key: value if key in _NOT_SCHEMAS else _lenient(value) for key, value in node.items()}
    if schema["type"] == "tagged-union":
        schema |= {"type": "union", "choices": list(schema["choices"].values())}
    if "function" in (serializer := schema.get("serialization", {})):
        when = serializer.get("when_used", "always")
        serializer["when_used"] = _SPARING_NONE.get(when, when)
    return schema
