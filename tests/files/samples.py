"""One synthetic answer, saved in each kind of file that can be imported."""

import json

import yaml

from stream_struct.cli.inspection import inspect_recording
from stream_struct.files.loading import import_recordings
from tests.scripts import synthetic_wire as wire

VALUE = {"title": "Crème brûlée", "serves": 4, "tags": ["sweet", "{baked}"]}
TEXT = json.dumps(VALUE, ensure_ascii=False)
DELTAS = wire.tokens(TEXT, 3)
SCHEMA = {"type": "object", "properties": {"title": {"type": "string"}}}
KEY = "sk-synthetic/0123456789abcdef"

EVENTS = list(wire.openai_chat(DELTAS))
SSE = "".join(EVENTS)
NAMED_SSE = "".join(wire.anthropic(calls=[("cook", DELTAS)]))
JSON_LINES = "".join(event.removeprefix("data: ")[:-1] for event in EVENTS[:-1])
GEMINI_SSE = list(wire.gemini([{"text": delta} for delta in DELTAS]))
ARRAY = json.dumps([json.loads(event.removeprefix("data: ")) for event in GEMINI_SSE], indent=2)
UNKNOWN = [json.dumps({"id": f"e{n}", "out": [{"a/b": d}]}) for n, d in enumerate(DELTAS)]
UNKNOWN_SSE = "".join(f"data: {event}\n\n" for event in UNKNOWN)
POINTER = "/out/0/a~1b"
REQUEST = {"model": "m", "stream": True, "response_format": {"json_schema": {"schema": SCHEMA}}}
URL = "https://ada:url-password@api.example.test/v1/chat?key=query-secret"


def interaction(body=SSE, status=200, request=REQUEST):
    headers = {"Authorization": [f"Bearer {KEY}"]}
    return {
        "request": {"body": json.dumps(request), "headers": headers, "uri": URL},
        "response": {"body": {"string": body}, "headers": {}, "status": {"code": status}},
    }


def cassette(*interactions):
    return yaml.safe_dump({"interactions": list(interactions), "version": 1})


def entry(text=SSE, status=200, request=REQUEST, mime="text/event-stream", **content):
    headers = [{"name": "Authorization", "value": f"Bearer {KEY}"}]
    return {
        "request": {"url": URL, "headers": headers, "postData": {"text": json.dumps(request)}},
        "response": {"status": status, "content": {"mimeType": mime, "text": text} | content},
    }


def har(*entries):
    return json.dumps({"log": {"version": "1.2", "entries": list(entries)}}, indent=2)


FILES = {
    "sse": SSE,
    "named-sse": NAMED_SSE,
    "json-lines": JSON_LINES,
    "ollama": "".join(wire.ollama(DELTAS)),
    "array": ARRAY,
    "curl": f"HTTP/2 200 \ncontent-type: text/event-stream\n\n{NAMED_SSE}",
    "cassette": cassette(interaction()),
    "json-cassette": json.dumps({"version": 1, "interactions": [interaction()]}, indent=4),
    "har": har(entry()),
    "delta-lines": "".join(json.dumps(delta) + "\n" for delta in DELTAS),
    "delta-array": json.dumps(DELTAS),
    "bare-sse": "".join(f"data: {delta}\n\n" for delta in DELTAS),
    "plain": TEXT + "\n",
    "fenced": f"Here it is:\n```json\n{TEXT}\n```\nEnjoy!\n",
}


def load(content, pointer=None):
    data = content if isinstance(content, bytes) else content.encode()
    return import_recordings(data, "sample", pointer=pointer)


def result(recording):
    """Return the ending, and the value or the unfinished text of each document."""
    inspection = inspect_recording(recording)
    return inspection.ending, [d.value if d.done else d.text for d in inspection.documents]


def read(content, pointer=None):
    (recording,) = load(content, pointer)
    return result(recording)


WHOLE = ("complete", [VALUE])
