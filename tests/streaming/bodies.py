"""Small synthetic response bodies."""

import json

from stream_struct import sse_json
from tests.scripts import synthetic_wire


def body(parts):
    return "".join(parts).encode()


def events_of(parts):
    return list(sse_json(parts))


def data(event):
    return f"data: {json.dumps(event)}\n\n"


def chat_event(choice=0, **delta):
    return data({"choices": [{"index": choice, "delta": delta}]})


def chat(*text, calls=(), finish="stop", then=()):
    """A chat stream with the events of `then` before its stop; no `finish` drops the connection."""
    *content, stop, done = synthetic_wire.openai_chat(text, calls, finish)
    return [*content, *then, *([stop, done] if finish else [])]


FAILURE = data({"error": {"message": "The kitchen is closed", "code": 503}})
REFUSAL = chat_event(refusal="I would rather not")
