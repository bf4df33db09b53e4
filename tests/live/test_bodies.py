"""Requests are compared with what the official SDKs send to the same server."""

import datetime
import json
from typing import Literal

import anthropic
import openai
import pydantic
import pytest
from google import genai
from starlette.responses import Response

from stream_struct import SourceError
from stream_struct.live import PRESETS, Capture, LiveRequest, bodies
from stream_struct.live.anthropic_schema import for_anthropic
from stream_struct.live.call import prepare
from stream_struct.live.strict import qualifies_as_strict
from tests.files.samples import KEY, SCHEMA
from tests.live.servers import serving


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
    client = anthropic.Anthropic(base_url=url, api_key=KEY)
    return client.messages.stream(
        **ASK, max_tokens=9, **(shape if tool else {"output_format": answer})
    )


def generate_content(url, tool):
    shape = {
        "tools": [
            {"function_declarations": [{"name": "answer", "parameters_json_schema": STRICT}]}
        ],
        "tool_config": {
            "function_calling_config": {"mode": "ANY", "allowed_function_names": ["answer"]}
        },
    }
    text = {"response_mime_type": "application/json", "response_json_schema": STRICT}
    config = {"max_output_tokens": 9} | (shape if tool else text)
    where = {"base_url": url, "api_version": "v1beta"}
    client = genai.Client(api_key=KEY, vertexai=False, http_options=where)
    list(client.models.generate_content_stream(model="m", contents="Hi", config=config))
    return client


@pytest.mark.parametrize("tool", [False, True])
@pytest.mark.parametrize(
    ("provider", "sdk"),
    [
        ("openai-chat", chat),
        ("openai-responses", responses),
        ("anthropic", messages),
        ("gemini", generate_content),
    ],
)
def test_the_request_is_the_one_the_sdk_sends(provider, sdk, tool):
    with serving(Response(media_type="text/event-stream")) as server:
        with sdk(server.url, tool):
            pass
        request = LiveRequest(provider, "m", "Hi", STRICT, tool, server.url, KEY, 9)
        capture = Capture(request, public=False)
        capture.start()
        assert capture.wait(60)
    theirs, ours = server.requests
    assert ours.body == theirs.body
    assert ours.target == theirs.target
    for name in (
        "authorization",
        "x-api-key",
        "x-goog-api-key",
        "anthropic-version",
        "content-type",
    ):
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


def test_naming_the_draft_leaves_strict_mode_on():
    rules = STRICT | {"definitions": {"a": {"type": "string"}}}
    schema = {"$schema": "http://json-schema.org/draft-07/schema#"} | rules
    call = prepare(LiveRequest("openai-chat", "m", "Hi", schema, api_key=KEY), public=False)
    sent = json.loads(call.request.content)["response_format"]["json_schema"]
    assert sent == {"name": "answer", "strict": True, "schema": rules}


class Cat(pydantic.BaseModel):
    kind: Literal["cat"]
    lives: int = pydantic.Field(9, ge=1, le=9, description="Those left")


class Dog(pydantic.BaseModel):
    kind: Literal["dog", "puppy"]
    friend: "Dog | None" = None


class Household(pydantic.BaseModel):
    """Who lives here."""

    pet: Cat | Dog = pydantic.Field(discriminator="kind")
    first: Cat = pydantic.Field(description="The eldest", title="First")
    names: list[str] = pydantic.Field(min_length=1, max_length=3)
    rooms: set[float] = pydantic.Field(min_length=2)
    since: datetime.date
    secret: pydantic.SecretStr = pydantic.Field(min_length=4)
    ages: dict[str, int]
    place: tuple[int, int]


@pytest.mark.parametrize(
    "schema",
    [
        Household.model_json_schema(),
        Dog.model_json_schema(),
        {"allOf": [SCHEMA], "default": {}},
        {"type": ["object", "null"], "enum": [{}, None]},
        *(preset.schema for preset in PRESETS.values()),
    ],
)
def test_anthropic_gets_the_schema_that_its_sdk_would_send(schema):
    body = bodies.anthropic(LiveRequest("anthropic", "m", "Hi", schema))
    assert body["output_config"]["format"]["schema"] == anthropic.transform_schema(schema)


@pytest.mark.parametrize("anything", [{}, True])
def test_a_part_that_anthropic_cannot_take_is_named(anything):
    with pytest.raises(SourceError, match="a type at /properties/a/items of"):
        for_anthropic({"type": "object", "properties": {"a": {"type": "array", "items": anything}}})
