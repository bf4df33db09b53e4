"""Builders of small synthetic events in each provider's shape."""

from tests.wire.answers import WRITERS


def chat(finish=None, choice=0, **delta):
    return {"choices": [{"index": choice, "delta": delta, "finish_reason": finish}]}


def fragment(arguments, name=None, **labels):
    return {**labels, "function": {"name": name, "arguments": arguments}}


def chat_calls(*fragments):
    return chat(tool_calls=list(fragments))


def responses(kind, index=None, **fields):
    return {"type": f"response.{kind}", "output_index": index, **fields}


def block_start(index, kind, **block):
    return {"type": "content_block_start", "index": index, "content_block": {"type": kind, **block}}


def block_delta(index, kind, **delta):
    return {"type": "content_block_delta", "index": index, "delta": {"type": kind, **delta}}


def message_delta(reason, **delta):
    return {"type": "message_delta", "delta": {"stop_reason": reason, **delta}}


def gemini(*parts, **candidate):
    return {"candidates": [{"content": {"parts": list(parts)}, **candidate}]}


def ollama(done_reason=None, **message):
    return {"message": message, "done": done_reason is not None, "done_reason": done_reason}


# A short stream of each dialect that uses every field which its module reads for the answer.
STREAMS = {
    "openai-chat": [
        chat(reasoning_details=[{"text": "Hm"}], content=[{"type": "text", "text": "A"}]),
        chat(content="B", tool_calls=[fragment("{", "f", index=0, id="c1")]),
        chat("tool_calls", tool_calls=[fragment("}", index=0)]),
    ],
    "openai-responses": [
        responses("output_text.delta", 0, content_index=0, delta="A"),
        responses("output_item.done", 0, item={"type": "message", "content": [{"text": "A"}]}),
        responses("output_item.added", 1, item={"type": "function_call", "name": "f"}),
        responses("function_call_arguments.delta", 1, delta="{"),
        responses("completed", response={"output": [{"type": "function_call", "arguments": "{}"}]}),
    ],
    "anthropic": [
        {"type": "message_start", "message": {"content": [{"type": "text", "text": "A"}]}},
        block_delta(0, "text_delta", text="B"),
        block_start(1, "tool_use", id="c1", name="f", input={}),
        block_delta(1, "input_json_delta", partial_json="{}"),
        message_delta("tool_use", stop_details={"explanation": "Done"}),
    ],
    "gemini": [
        gemini({"text": "A"}, {"functionCall": {"name": "f", "args": {"a": 1}}}, index=0),
        gemini({"functionCall": {"name": "g", "willContinue": True}}),
        gemini({"functionCall": {"partialArgs": [{"jsonPath": "$.a[0]", "stringValue": "x"}]}}),
        {**gemini(finishReason="STOP"), "promptFeedback": {}},
    ],
    "ollama": [
        ollama(thinking="Hm", content="A"),
        ollama("stop", tool_calls=[fragment({"a": 1}, "f", id="c1")]),
    ],
    **{
        dialect: list(write(["A"], [("f", "c1", ["{}"])], reasoning="Hm"))
        for dialect, write in WRITERS.items()
    },
}


def replacements(value, replacement):
    """Yield copies of a value with one part, at any depth, replaced."""
    if isinstance(value, dict):
        for key, member in value.items():
            for changed in (replacement, *replacements(member, replacement)):
                yield {**value, key: changed}
    elif isinstance(value, list):
        for index, member in enumerate(value):
            for changed in (replacement, *replacements(member, replacement)):
                yield [*value[:index], changed, *value[index + 1 :]]
