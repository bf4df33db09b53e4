"""From the bytes of an OpenAI chat stream to frames, against the least that any reader must do."""

import json

import httpx2
import jiter
import openai

from stream_struct import read_stream, stream_deltas, stream_partial_json
from tests.benchmarks.documents import cut, document
from tests.benchmarks.tables import Table, at_most
from tests.benchmarks.timing import Job, drain, draining, microseconds

SIZES = ("150 B", "2 KB", "20 KB")
FLOOR = "json.loads of each event (the floor)"
FRAMES, UPDATES = "stream_partial_json(stream_deltas(chunks))", "read_stream(chunks)"
TARGETS = {FRAMES: 2, UPDATES: 3}


def run():
    costs = {size: microseconds(_jobs(document("report", size)), rounds=9) for size in SIZES}
    yield Table(
        "The whole path, in times the floor",
        ["Reader", *SIZES],
        [
            [name, *(_ratio(name, size, costs[size]) for size in SIZES)]
            for name in costs[SIZES[0]]
            if name != FLOOR
        ]
        + [["The floor, in microseconds per event", *(costs[size][FLOOR] for size in SIZES)]],
    )


def _ratio(name, size, cost):
    ratio = cost[name] / cost[FLOOR]
    return at_most(ratio, TARGETS[name]) if name in TARGETS and size != "150 B" else ratio


def _jobs(text):
    events = [_event({"role": "assistant", "content": ""})]
    events += [*(_event({"content": delta}) for delta in cut(text)), _event({}, "stop")]
    chunks = [f"data: {event}\n\n".encode() for event in [*events, "[DONE]"]]
    return {
        FLOOR: draining(lambda events: map(json.loads, events), events),
        FRAMES: draining(lambda chunks: stream_partial_json(stream_deltas(chunks)), chunks),
        UPDATES: draining(read_stream, chunks),
        "a hand-written loop over jiter": draining(_by_hand, chunks),
        "the OpenAI SDK's .stream() helper": Job(_by_sdk, len(chunks), lambda: _client(chunks)),
    }


def _event(delta, finish=None):
    """Return an event with the fields that OpenAI sends."""
    choice = {"index": 0, "delta": delta, "logprobs": None, "finish_reason": finish}
    header = {"id": "chatcmpl-synthetic", "object": "chat.completion.chunk", "created": 1781000000}
    return json.dumps(header | {"model": "synthetic", "choices": [choice]}, separators=(",", ":"))


def _by_hand(chunks):
    """Trust each chunk to be one event, and check for no error, refusal or ending."""
    buffer = b""
    for chunk in chunks[:-1]:
        if delta := json.loads(chunk[6:].decode())["choices"][0]["delta"].get("content"):
            buffer += delta.encode()
            yield jiter.from_json(buffer, partial_mode="trailing-strings")


def _client(chunks):
    transport = httpx2.MockTransport(lambda _: httpx2.Response(200, content=iter(chunks)))
    return openai.OpenAI(api_key="none", http_client=httpx2.Client(transport=transport))


def _by_sdk(client):
    """Ask for a class, as only then does the helper parse the text after each delta."""
    request = {"model": "synthetic", "messages": [], "response_format": Anything}
    with client.chat.completions.stream(**request) as events:
        drain(event.parsed for event in events if event.type == "content.delta")


class Anything(openai.BaseModel):
    pass
