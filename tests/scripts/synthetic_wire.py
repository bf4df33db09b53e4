"""Dress deltas as each provider's events, for the synthetic recordings."""

import json
import re


def tokens(text, per_delta=1):
    """Cut text about where a tokenizer would, with each digit apart as many tokenizers have it."""
    parts = re.findall(r' ?[A-Za-z]{1,7}|[0-9]|[{\[]?"[:,]?| ?"|\\u[0-9a-f]{2}|.', text, re.DOTALL)
    return ["".join(parts[i : i + per_delta]) for i in range(0, len(parts), per_delta)]


def _json(event):
    return json.dumps(event, ensure_ascii=False, separators=(",", ":"))


def _data(event, end="\n\n"):
    return f"data: {_json(event)}{end}"


def _named(event):
    return f"event: {event['type']}\n{_data(event)}"


def openai_chat(text=(), calls=(), finish="stop"):
    def chunk(delta, reason=None):
        head = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 0}
        choice = {"index": 0, "delta": delta, "finish_reason": reason}
        return _data(head | {"model": "synthetic", "choices": [choice]})

    yield chunk({"role": "assistant", "content": ""})
    for delta in text:
        yield chunk({"content": delta})
    for index, (name, deltas) in enumerate(calls):
        call = {"index": index, "id": f"call_{index}", "type": "function"}
        yield chunk({"tool_calls": [call | {"function": {"name": name, "arguments": ""}}]})
        for delta in deltas:
            yield chunk({"tool_calls": [{"index": index, "function": {"arguments": delta}}]})
    yield chunk({}, finish)
    yield "data: [DONE]\n\n"


def openai_responses(deltas, tool=None):
    whole = "".join(deltas)
    response = {"id": "resp_1", "object": "response", "created_at": 0, "model": "synthetic"}
    place = {"item_id": "item_1", "output_index": 0}
    if tool:
        item = {"type": "function_call", "id": "item_1", "call_id": "call_1", "name": tool}
        empty, full = item | {"arguments": ""}, item | {"arguments": whole}
        body = [("function_call_arguments.delta", place | {"delta": delta}) for delta in deltas]
        body.append(("function_call_arguments.done", place | {"arguments": whole, "name": tool}))
    else:
        item = {"type": "message", "id": "item_1", "role": "assistant"}
        part = {"type": "output_text", "text": "", "annotations": []}
        empty, full = item | {"content": []}, item | {"content": [part | {"text": whole}]}
        place |= {"content_index": 0}
        body = [("content_part.added", place | {"part": part})]
        body += [("output_text.delta", place | {"delta": d, "logprobs": []}) for d in deltas]
    full["status"] = "completed"
    events = [
        ("created", {"response": response | {"status": "in_progress", "output": []}}),
        ("output_item.added", {"output_index": 0, "item": empty}),
        *body,
        ("output_item.done", {"output_index": 0, "item": full}),
        ("completed", {"response": response | {"status": "completed", "output": [full]}}),
    ]
    for number, (kind, event) in enumerate(events):
        yield _named({"type": f"response.{kind}", "sequence_number": number} | event)


def anthropic(text=(), calls=(), error=None):
    usage = {"input_tokens": 0, "output_tokens": 0}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "synthetic"}
    yield _named({"type": "message_start", "message": message | {"content": [], "usage": usage}})
    blocks = []
    if text:
        blocks.append(
            ({"type": "text", "text": ""}, [{"type": "text_delta", "text": d} for d in text])
        )
    for number, (name, deltas) in enumerate(calls):
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": name, "input": {}}
        blocks.append((block, [{"type": "input_json_delta", "partial_json": d} for d in deltas]))
    for index, (block, deltas) in enumerate(blocks):
        yield _named({"type": "content_block_start", "index": index, "content_block": block})
        for delta in deltas:
            yield _named({"type": "content_block_delta", "index": index, "delta": delta})
        if error and index == len(blocks) - 1:
            yield _named({"type": "error", "error": error})
            return
        yield _named({"type": "content_block_stop", "index": index})
    stop = {"stop_reason": "tool_use" if calls else "end_turn"}
    yield _named({"type": "message_delta", "delta": stop, "usage": usage})
    yield _named({"type": "message_stop"})


def gemini(parts):
    for number, part in enumerate(parts, 1):
        candidate = {"content": {"role": "model", "parts": [part]}, "index": 0}
        if number == len(parts):
            candidate["finishReason"] = "STOP"
        yield _data({"candidates": [candidate], "modelVersion": "synthetic"}, end="\r\n\r\n")


def gemini_streamed_call(name, values):
    """Send a call as `partialArgs`; `values` maps each JSONPath to a scalar."""
    entries = []
    for path, value in values.items():
        if isinstance(value, str):
            more = {"jsonPath": path, "willContinue": True}
            entries += [more | {"stringValue": piece} for piece in tokens(value, 3)]
            entries.append({"jsonPath": path, "stringValue": ""})
        else:
            kind = "boolValue" if isinstance(value, bool) else "numberValue"
            entries.append({"jsonPath": path, kind: value})
    calls = [{"name": name}, *({"partialArgs": [entry]} for entry in entries)]
    parts = [{"functionCall": call | {"willContinue": True}} for call in calls]
    return gemini([*parts, {"functionCall": {}}])


def ollama(deltas):
    for delta in [*deltas, ""]:
        message = {"role": "assistant", "content": delta}
        ending = {"done": False} if delta else {"done": True, "done_reason": "stop"}
        yield _json({"model": "synthetic", "message": message} | ending) + "\n"
