"""Write one synthetic answer as the events of a dialect.

Each writer takes the text's deltas, calls as (name, id, fragments), the reasoning, and the
provider's own stop reason, which is `None` for a stream that just ends.
"""


def bedrock(deltas=(), calls=(), *, reasoning="", stop="end_turn"):
    def block(index, pieces, start=None):
        if start:
            yield {"contentBlockStart": {"start": start, "contentBlockIndex": index}}
        for piece in pieces:
            yield {"contentBlockDelta": {"delta": piece, "contentBlockIndex": index}}
        yield {"contentBlockStop": {"contentBlockIndex": index}}

    yield {"messageStart": {"role": "assistant"}}
    yield from block(0, [{"reasoningContent": {"text": reasoning}}])
    yield from block(1, [{"text": text} for text in deltas])
    for index, (name, call_id, fragments) in enumerate(calls, 2):
        pieces = [{"toolUse": {"input": text}} for text in fragments]
        yield from block(index, pieces, {"toolUse": {"toolUseId": call_id, "name": name}})
    if stop:
        yield {"messageStop": {"stopReason": stop}}


def cohere(deltas=(), calls=(), *, reasoning="", stop="COMPLETE"):
    def event(kind, index, **message):
        return {"type": kind, "index": index, "delta": {"message": message}}

    yield {"type": "message-start", "delta": {"message": {"role": "assistant", "content": []}}}
    if calls:
        yield {"type": "tool-plan-delta", "delta": {"message": {"tool_plan": reasoning}}}
    else:
        yield event("content-start", 0, content={"type": "thinking", "thinking": reasoning})
    for text in deltas:
        yield event("content-delta", 1, content={"text": text})
    for index, (name, call_id, fragments) in enumerate(calls):
        call = {"id": call_id, "type": "function", "function": {"name": name, "arguments": ""}}
        yield event("tool-call-start", index, tool_calls=call)
        for text in fragments:
            yield event("tool-call-delta", index, tool_calls={"function": {"arguments": text}})
        yield {"type": "tool-call-end", "index": index}
    if stop:
        yield {"type": "message-end", "delta": {"finish_reason": stop}}


def step(index, start, *deltas):
    yield {"event_type": "step.start", "index": index, "step": start}
    for delta in deltas:
        yield {"event_type": "step.delta", "index": index, "delta": delta}
    yield {"event_type": "step.stop", "index": index}


def interaction(event, status, **more):
    return {
        "event_type": f"interaction.{event}",
        "interaction": {"id": "i", "status": status, **more},
    }


def gemini_interactions(deltas=(), calls=(), *, reasoning="", stop="completed"):
    yield interaction("created", "in_progress")
    summary = {"type": "thought_summary", "content": {"type": "text", "text": reasoning}}
    yield from step(0, {"type": "thought"}, summary)
    yield from step(1, {"type": "model_output"}, *({"type": "text", "text": t} for t in deltas))
    for index, (name, call_id, fragments) in enumerate(calls, 2):
        call = {"type": "function_call", "id": call_id, "name": name, "arguments": {}}
        yield from step(
            index, call, *({"type": "arguments_delta", "arguments": t} for t in fragments)
        )
    if stop:
        yield interaction("completed", stop)


def ai_sdk_ui(deltas=(), calls=(), *, reasoning="", stop="stop"):
    yield {"type": "start"}
    yield {"type": "start-step"}
    yield {"type": "reasoning-delta", "id": "r", "delta": reasoning}
    yield {"type": "text-start", "id": "t"}
    yield from ({"type": "text-delta", "id": "t", "delta": text} for text in deltas)
    yield {"type": "text-end", "id": "t"}
    for name, call_id, fragments in calls:
        yield {"type": "tool-input-start", "toolCallId": call_id, "toolName": name}
        for text in fragments:
            yield {"type": "tool-input-delta", "toolCallId": call_id, "inputTextDelta": text}
        if stop and not fragments:
            yield {"type": "tool-input-available", "toolCallId": call_id, "input": {}}
    if stop:
        yield {"type": "finish", "finishReason": stop}


def message_chunk(content="", **more):
    return {"type": "AIMessageChunk", "content": content, **more}


def langchain(deltas=(), calls=(), *, reasoning="", stop="stop"):
    thought = {"type": "thinking", "thinking": reasoning, "index": 0}
    yield message_chunk([thought], response_metadata={"model_provider": "synthetic"})
    yield from map(message_chunk, deltas)
    for index, (name, call_id, fragments) in enumerate(calls):
        yield message_chunk(tool_call_chunks=[{"name": name, "id": call_id, "index": index}])
        for text in fragments:
            yield message_chunk(tool_call_chunks=[{"args": text, "index": index}])
    yield message_chunk(response_metadata={"finish_reason": stop}, chunk_position="last")


WRITERS = {
    "bedrock": bedrock,
    "cohere": cohere,
    "gemini-interactions": gemini_interactions,
    "ai-sdk-ui": ai_sdk_ui,
    "langchain": langchain,
}
