"""Requests are compared with what the official SDKs send to the same server."""

import anthropic
import openai
import pydantic
import pytest

from stream_struct.live import PRESETS, Capture, LiveRequest, bodies
from stream_struct.live.strict import qualifies_as_strict
from tests.files.samples import KEY, SCHEMA
from tests.live.servers import replaying


class answer(pydantic.BaseModel):  # noqa: N801 (the SDKs name the schema after the class)
    model_config = pydantic.ConfigDict(extra="forbid")
    title: str


STRICT = answer.model_json_schema()
ASK = {"model": "m", "messages": [{"role": "user", "content": "Hi"}]}


def chat(url, tool):
    forced = {"type": "function", "function": {"name": "answer"}}
    shape = {"tools": [openai.pydantic_function_tool(answer)], "tool_choice": forced}
    return openai.OpenAI(base_url=url, api_key=KEY).chat.completions.stream(
        **ASK, max_completion_tokens=9, **(shape if tool else {"response_format": answer})
    )


def responses(url, tool):
    function = {"type": "function", "name": "answer"}
    shape = {"tools": [function | {"parameters": STRICT, "strict": True}], "tool_choice": function}
    return openai.OpenAI(base_url=url, api_key=KEY).responses.stream(
        model="m", input="Hi", max_output_tokens=9, **(shape if tool else {"text_format": answer})
    )


def messages(url, tool):
    tools = [{"name": "answer", "input_schema": STRICT, "eager_input_streaming": True}]
    shape = {"tools": tools, "tool_choice": {"type": "tool", "name": "answer"}}
    text = {"output_config": {"format": {"type": "json_schema", "schema": STRICT}}}
    client = anthropic.Anthropic(base_url=url, api_key=KEY)
    return client.messages.stream(**ASK, max_tokens=9, **(shape if tool else text))


@pytest.mark.parametrize("tool", [False, True])
@pytest.mark.parametrize(
    ("provider", "sdk"),
    [("openai-chat", chat), ("openai-responses", responses), ("anthropic", messages)],
)
def test_the_request_is_the_one_the_sdk_sends(provider, sdk, tool):
    with replaying("growth") as server:
        with sdk(server.url, tool):
            pass
        request = LiveRequest(provider, "m", "Hi", STRICT, tool, server.url, KEY, 9)
        capture = Capture(request, public=False)
        capture.start()
        assert capture.wait(60)
    theirs, ours = server.requests
    assert (ours.target, ours.body) == (theirs.target, theirs.body)
    for name in ("authorization", "x-api-key", "anthropic-version", "content-type"):
        assert ours.headers.get(name) == theirs.headers.get(name)


def test_strict_is_not_claimed_for_a_schema_that_would_be_refused():
    request = LiveRequest("openai-chat", "m", "Hi", SCHEMA)
    assert "strict" not in bodies.openai_chat(request)["response_format"]["json_schema"]
    assert bodies.openai_responses(request)["text"]["format"]["strict"] is False


@pytest.mark.parametrize(
    "title", [SCHEMA, {"type": "array"}, {"type": "string", "format": "uri"}, {}, True]
)
def test_one_loose_member_disqualifies_a_schema(title):
    assert not qualifies_as_strict(STRICT | {"properties": {"title": title}})


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_is_strict(name):
    assert qualifies_as_strict(PRESETS[name].schema)
