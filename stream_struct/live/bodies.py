"""Spell a request the way each provider's own SDK does."""

from typing import Any, Final

from stream_struct.live.anthropic_schema import for_anthropic
from stream_struct.live.request import LiveRequest
from stream_struct.live.strict import qualifies_as_strict

Body = dict[str, Any]

NAME: Final = "answer"
"""What the schema or the tool is called."""


def openai_chat(request: LiveRequest) -> Body:
    """Return the body for `/chat/completions`."""
    return _chat(request) | {"max_completion_tokens": request.max_tokens}


def openai_compatible(request: LiveRequest) -> Body:
    """Return the same with the older name for the token limit, which imitators all know."""
    return _chat(request) | {"max_tokens": request.max_tokens}


def openai_responses(request: LiveRequest) -> Body:
    """Return the body for `/responses`."""
    body: Body = {
        "model": request.model,
        "input": request.prompt,
        "max_output_tokens": request.max_tokens,
        "stream": True,
    }
    if request.schema is None:
        return body
    # Said even when false, because here a tool is strict by default.
    named = {"name": NAME, "strict": qualifies_as_strict(request.schema)}
    if request.tool:
        tool = {"type": "function", "parameters": request.schema} | named
        return body | {"tools": [tool], "tool_choice": {"type": "function", "name": NAME}}
    return body | {"text": {"format": {"type": "json_schema", "schema": request.schema} | named}}


def anthropic(request: LiveRequest) -> Body:
    """Return the body for `/v1/messages`."""
    body = _messages(request) | {"max_tokens": request.max_tokens}
    if request.schema is None:
        return body
    if request.tool:
        # Without eager streaming, each argument is held back until it is whole.
        tool = {"name": NAME, "input_schema": request.schema, "eager_input_streaming": True}
        return body | {"tools": [tool], "tool_choice": {"type": "tool", "name": NAME}}
    schema = for_anthropic(request.schema)
    return body | {"output_config": {"format": {"type": "json_schema", "schema": schema}}}


def gemini(request: LiveRequest) -> Body:
    """Return the body for `streamGenerateContent`."""
    config: Body = {"maxOutputTokens": request.max_tokens}
    body: Body = {"contents": [{"role": "user", "parts": [{"text": request.prompt}]}]}
    if request.tool:
        declaration = {"name": NAME, "parameters_json_schema": request.schema}
        forced = {"mode": "ANY", "allowedFunctionNames": [NAME]}
        body["tools"] = [{"functionDeclarations": [declaration]}]
        body["toolConfig"] = {"functionCallingConfig": forced}
    elif request.schema is not None:
        config |= {"responseMimeType": "application/json", "responseJsonSchema": request.schema}
    return body | {"generationConfig": config}


def _messages(request: LiveRequest) -> Body:
    message = {"role": "user", "content": request.prompt}
    return {"model": request.model, "messages": [message], "stream": True}


def _chat(request: LiveRequest) -> Body:
    body = _messages(request)
    if request.schema is None:
        return body
    named: Body = {"name": NAME} | ({"strict": True} if qualifies_as_strict(request.schema) else {})
    if request.tool:
        tool = {"type": "function", "function": named | {"parameters": request.schema}}
        forced = {"type": "function", "function": {"name": NAME}}
        return body | {"tools": [tool], "tool_choice": forced}
    schema = named | {"schema": request.schema}
    return body | {"response_format": {"type": "json_schema", "json_schema": schema}}
