"""The bundled recordings by what they teach, each with a line on what to watch for."""

from functools import cache
from typing import Final

from stream_struct.files.bundled import load_bundled
from stream_struct.files.recording import Recording

RECORDINGS_BY_TOPIC: Final = {
    "How a form fills": {
        "growth": "json.loads must wait for the last character, while a partial parser fills this "
        "form as they come. Watch the rating at its decimal point.",
        "invoice": "Watch the total read 4, then 42, on its way to 420. Choose growing to hold it.",
        "escapes": "Half an escape or half an emoji is never shown: watch each one arrive whole.",
        "report": "The first hut can be read long before json.loads would give anything at all.",
    },
    "Finding the answer": {
        "prose-then-calls": "Prose comes first, then two calls. Each is a channel, with a tab.",
        "parallel-calls": "Three calls share one stream, and each needs a parser of its own.",
        "night-sky": "The model thinks first. Its thoughts are never searched for the document.",
        "garden-call": "No JSON text is sent, only paths and values. Open Wire to see them.",
    },
    "When it goes wrong": {
        "rate-limit": "The verdict reads like a whole sentence. Only the ending shows it is half.",
        "token-limit": "The amount stops at 12. Was it 12, 120 or 12,000? Nothing can tell.",
        "rejected": "The priority reads “high”, which the schema allows, and then keeps growing.",
        "messy": "Stray quotes, a comment, Python’s True: strict JSON stops at the first of them.",
    },
    "A real small model": {
        "llama-recipe": "Real tokens from a model held to a schema. Set the pace to as recorded.",
        "llama-ticket": "The error code is wrong until its last digit: 5, then 50, then 502.",
        "llama-no-schema": "With no schema, the model adds a remark after the number of moons.",
    },
}
_LINES: Final = {
    name: line for group in RECORDINGS_BY_TOPIC.values() for name, line in group.items()
}


@cache
def bundled_title(name: str) -> str:
    """Return a bundled recording's title."""
    return load_bundled(name).title


def bundled_name(recording: Recording) -> str | None:
    """Return the name of a bundled recording or a copy of one, known by its title."""
    return next((name for name in _LINES if bundled_title(name) == recording.title), None)


def what_to_watch(recording: Recording) -> str | None:
    """Return the line for a recording, if it is a bundled one."""
    return _LINES.get(bundled_name(recording) or "")
