"""Fuzz the provider modules with well-formed events, reordered and with parts replaced.

python -m tests.fuzz.fuzz_providers -max_total_time=180
"""

import sys
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["stream_struct"]):
    import stream_struct

from tests.wire.reading import sse
from tests.wire.synthetic import STREAMS

# What the modules read beyond the keys and words of the synthetic streams.
KEYS = (
    "error", "message", "code", "status", "type", "object", "index", "id", "name", "text", "delta",
    "content", "refusal", "reasoning", "thinking", "function_call", "x_groq", "arguments", "args",
    "input", "output", "output_index", "incomplete_details", "reason", "stop_reason", "response",
    "blockReason", "finishMessage", "thought", "willContinue", "numberValue", "boolValue",
    "errorText", "providerExecuted", "inputEncoding", "steps", "summary", "phase", "extras",
    "value", "additional_kwargs", "tool_calls", "throttlingException",
)  # fmt: skip
WORDS = (
    "", " ", "{", "}", "[", '"', "12", '{"a": ', "true", "</think>", "\ud83d", "error", "length",
    "refusal", "thinking", "message", "tool_use", "message_stop", "thinking_delta", "incomplete",
    "response.failed", "response.refusal.delta", "response.refusal.done", "response.incomplete",
    "response.output_text.done", "response.function_call_arguments.done", "$.a", "$.a[1].b", "$[0]",
    "tool-input-available", "tool-input-error", "abort", "data-a", "google_search_call", "ai",
    "user_input", "requires_continuation", "commentary", "reasoning", "non_standard",
)  # fmt: skip
SCALARS = (None, True, False, 0, 1, 2, -1, 2**70, 1.5, float("nan"), *WORDS)


def any_value(source, depth=0):
    kind = source.ConsumeIntInRange(0, 3 if depth < 3 else 1)
    if kind < 2:
        return source.PickValueInList(list(SCALARS))
    members = [any_value(source, depth + 1) for _ in range(source.ConsumeIntInRange(0, 2))]
    return members if kind == 2 else {source.PickValueInList(list(KEYS)): m for m in members}


def mutated(source, value):
    """Copy a value with one part of it replaced, or one field added."""
    if not value or not isinstance(value, dict | list) or source.ConsumeIntInRange(0, 7) == 7:
        return any_value(source)
    copy = value.copy()
    if isinstance(value, dict) and source.ConsumeIntInRange(0, 3) == 3:
        copy[source.PickValueInList(list(KEYS))] = any_value(source)
    else:
        place = source.PickValueInList(
            list(value if isinstance(value, dict) else range(len(value)))
        )
        copy[place] = mutated(source, value[place])
    return copy


def any_events(source):
    templates = source.PickValueInList(list(STREAMS.values()))
    while source.remaining_bytes():
        event = source.PickValueInList(templates)
        for _ in range(source.ConsumeIntInRange(0, 3)):
            event = mutated(source, event)
        if isinstance(event, dict):
            yield event


def check(data):
    source = atheris.FuzzedDataProvider(data)
    channel = source.PickValueInList([None, 0, "f"])
    extractor = source.PickValueInList(
        [
            stream_struct.openai_delta,
            stream_struct.anthropic_delta,
            stream_struct.anthropic_text_delta,
            stream_struct.gemini_delta,
            stream_struct.openai_tool_delta(),
            stream_struct.anthropic_tool_delta(index=1),
        ]
    )
    events = list(any_events(source))

    *earlier, last = stream_struct.read_stream([sse(*events)])
    assert last.ending is not None and not any(update.ending for update in earlier)
    assert (last.message is None) == (last.ending == "complete")
    with suppress(stream_struct.StreamStructError):
        list(
            stream_struct.stream_partial_json(stream_struct.stream_deltas(events, channel=channel))
        )
    with suppress(stream_struct.StreamStructError):
        list(stream_struct.stream_partial_json_from(events, extractor))


if __name__ == "__main__":
    atheris.Setup([sys.argv[0], "-max_len=64", "-len_control=10", *sys.argv[1:]], check)
    atheris.Fuzz()
