"""Reduce a schema to the subset that Anthropic's structured output takes, as its SDK does.

Every object is closed. A rule outside the subset, such as a bound, moves into the description,
where the model may still heed it.
"""

from typing import Any, Final

from stream_struct.errors import SourceError

Schema = dict[str, Any]

_FORMATS: Final = (
    "date", "date-time", "duration", "email", "hostname", "ipv4", "ipv6", "time", "uri", "uuid",
)  # fmt: skip


def for_anthropic(schema: Any, path: str = "") -> Schema:
    """Return the schema to send. `path` is where this part stands in the whole.

    >>> for_anthropic({"type": "integer", "minimum": 1})
    {'type': 'integer', 'description': '{minimum: 1}'}
    """
    parts: Schema = schema if isinstance(schema, dict) else {}
    kept: Schema = {}
    if {"type", "$ref"} <= parts.keys() or any(_is_literal(*rule) for rule in parts.items()):
        parts = {key: value for key, value in parts.items() if key != "type"}
    kinds = parts.get("type", ())  # one name or a list; `in` suits both
    if "object" in kinds:
        parts = parts | {"properties": parts.get("properties", {}), "additionalProperties": False}
    spoken = []
    # The SDK words these two last.
    for key, value in sorted(parts.items(), key=lambda rule: rule[0] in ("format", "minItems")):
        if key in ("$defs", "definitions") or (key == "properties" and "object" in kinds):
            kept[key] = {name: for_anthropic(value[name], f"{path}/{key}/{name}") for name in value}
        elif "$ref" in parts and key not in ("$ref", "description"):
            continue
        elif key in ("anyOf", "oneOf", "allOf"):
            members = [for_anthropic(each, f"{path}/{key}/{n}") for n, each in enumerate(value)]
            kept[key.replace("one", "any")] = members
        elif key == "items" and "array" in kinds:
            kept[key] = for_anthropic(value, f"{path}/items")
        elif _is_taken(key, value, kinds):
            kept[key] = value
        else:
            spoken.append(f"{key}: {value}")
    if not kept.keys() & {"type", "$ref", "anyOf", "allOf", "enum", "const"}:
        raise SourceError(
            f"Anthropic's structured output needs a type at {path or 'the top'} of the JSON "
            "Schema. Give one, or ask for a tool call, which takes any schema."
        )
    if spoken:
        rules = "{" + ", ".join(spoken) + "}"
        kept["description"] = "\n\n".join(filter(None, [kept.get("description"), rules]))
    return kept


def _is_taken(key: str, value: Any, kinds: str | list[str]) -> bool:
    match key:
        case "required" | "additionalProperties":
            return "object" in kinds
        case "format":
            return "string" in kinds and value in _FORMATS
        case "minItems":
            return "array" in kinds and value <= 1
    return key in ("type", "$ref", "title", "description") or _is_literal(key, value)


def _is_literal(key: str, value: Any) -> bool:
    """Whether the rule lists the scalars that are allowed, which makes a type needless."""
    options = value if key == "enum" else [value] if key == "const" else []
    return bool(options) and not any(isinstance(option, dict | list) for option in options)
