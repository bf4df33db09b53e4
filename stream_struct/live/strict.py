"""Whether a schema keeps to the subset that OpenAI's strict mode accepts.

Strict mode refuses any other schema outright, so the test errs towards no.
"""

from typing import Any, Final

_KEYWORDS: Final = frozenset({
    "$defs", "$ref", "additionalProperties", "anyOf", "const", "definitions", "description",
    "enum", "exclusiveMaximum", "exclusiveMinimum", "format", "items", "maxItems", "maximum",
    "minItems", "minimum", "multipleOf", "pattern", "properties", "required", "title", "type",
})  # fmt: skip
_FORMATS: Final = (
    None, "date", "date-time", "duration", "email", "hostname", "ipv4", "ipv6", "time", "uuid",
)  # fmt: skip


def qualifies_as_strict(schema: dict[str, Any]) -> bool:
    """Whether the root is an object, and every object is closed and requires all its properties.

    >>> qualifies_as_strict({"type": "object", "properties": {"a": {"type": "string"}}})
    False
    """
    return schema.get("type") == "object" and "anyOf" not in schema and _qualifies(schema)


def _qualifies(schema: Any) -> bool:
    if not isinstance(schema, dict) or not schema.keys() <= _KEYWORDS:
        return False
    if "$ref" in schema:
        return len(schema) == 1 and schema["$ref"].startswith("#")
    if not schema.keys() & {"type", "anyOf"} or schema.get("format") not in _FORMATS:
        return False
    kinds = schema.get("type", ())  # one name or a list; `in` suits both
    properties = schema.get("properties", {})
    if "object" in kinds and (
        schema.get("additionalProperties") is not False
        or set(schema.get("required", ())) != set(properties)
    ):
        return False
    definitions = {**schema.get("$defs", {}), **schema.get("definitions", {})}
    items = [schema.get("items")] if "array" in kinds else []
    members = [*properties.values(), *definitions.values(), *schema.get("anyOf", ()), *items]
    return all(map(_qualifies, members))
