"""Take a chat chunk apart, so that `serve --delta-size` can cut each of its deltas.

The SDKs join the strings of successive chunks, a call's id and name included. So whatever comes
beside a delta gets a chunk of its own, and is sent only once.
"""

from collections.abc import Iterator

from stream_struct.wire import fields
from stream_struct.wire.fields import Event


def separate_chunk(event: Event) -> Iterator[Event]:
    """Yield a chunk for each part of each choice, and a last one for stop reasons and usage."""
    envelope = {key: value for key, value in event.items() if key != "usage"}
    choices, rests = fields.children(event, "choices"), []
    for choice in choices:
        index = fields.number(choice, "index") or 0
        for delta in _parts(fields.child(choice, "delta")):
            yield {**envelope, "choices": [{"index": index, "delta": delta, "finish_reason": None}]}
        if any(value for key, value in choice.items() if key not in ("index", "delta")):
            rests.append({**choice, "delta": {}} if "delta" in choice else choice)
    if rests or event.get("usage") or not choices:
        yield {**event, "choices": rests} if choices else event


def _parts(delta: Event) -> Iterator[Event]:
    opening = {k: v for k, v in delta.items() if k not in ("tool_calls", "function_call")}
    text = opening.get("content")
    if has_text := isinstance(text, str) and text:
        opening["content"] = ""
    if any(opening.values()):
        yield opening
    if has_text:
        yield {"content": text}
    for call in fields.children(delta, "tool_calls"):
        function = fields.child(call, "function")
        if not _has_arguments(function):
            yield {"tool_calls": [call]}
            continue
        if call.get("id") or function.get("name"):
            yield {"tool_calls": [{**call, "function": {**function, "arguments": ""}}]}
        index = {"index": call["index"]} if "index" in call else {}
        yield {"tool_calls": [{**index, "function": {"arguments": function["arguments"]}}]}
    if function := fields.child(delta, "function_call"):
        if _has_arguments(function) and function.get("name"):
            yield {"function_call": {**function, "arguments": ""}}
            function = {"arguments": function["arguments"]}
        yield {"function_call": function}


def _has_arguments(function: Event) -> bool:
    return isinstance(function.get("arguments"), str) and bool(function["arguments"])
