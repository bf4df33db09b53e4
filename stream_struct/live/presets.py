"""Prompts to start from, each with a schema that OpenAI's strict mode accepts."""

from dataclasses import dataclass
from typing import Any, Final

Schema = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Preset:
    """A prompt and the JSON Schema of its answer."""

    prompt: str
    schema: Schema


def _object(**properties: Schema) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _array(items: Schema) -> Schema:
    return {"type": "array", "items": items}


_STRING: Final = {"type": "string"}
_INTEGER: Final = {"type": "integer"}
_NUMBER: Final = {"type": "number"}
_BOOLEAN: Final = {"type": "boolean"}

PRESETS: Final[dict[str, Preset]] = {
    "recipe": Preset(
        "Write a short recipe for tomato soup, as JSON.",
        _object(
            title=_STRING,
            serves=_INTEGER,
            minutes=_INTEGER,
            vegetarian=_BOOLEAN,
            ingredients=_array(_object(name=_STRING, amount=_STRING)),
            steps=_array(_STRING),
        ),
    ),
    "planets": Preset(
        "List the four inner planets as JSON, each with its radius in km, its number of moons and "
        "one short fact.",
        _object(
            planets=_array(_object(name=_STRING, radius_km=_NUMBER, moons=_INTEGER, fact=_STRING))
        ),
    ),
    "ticket": Preset(
        'Turn this message into a support ticket, as JSON: "Since Monday the export button gives '
        'error 502, and our invoices are due on Friday. Please help!"',
        _object(
            title=_STRING,
            summary=_STRING,
            priority={"type": "string", "enum": ["low", "normal", "urgent"]},
            error_code={"type": ["integer", "null"]},
            tags=_array(_STRING),
            reply=_STRING,
        ),
    ),
    "story": Preset(
        "Write a story of about 150 words about a lighthouse keeper, as JSON.",
        _object(title=_STRING, story=_STRING, moral=_STRING),
    ),
}
