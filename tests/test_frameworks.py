"""What frameworks and SDK helpers yield, from the real packages reading `serve`."""

import asyncio
import json
import re

import httpx
import openai
import pytest
from langchain_openai import ChatOpenAI
from mistralai.client import Mistral
from pydantic_ai import Agent
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from stream_struct import (
    StreamStructError,
    aio,
    openai_delta,
    read_stream,
    replay,
    sse_data_from_lines,
    sse_json,
    stream_deltas,
    stream_partial_json_from,
)
from stream_struct.wire.fields import as_event
from tests.files.samples import FILES, VALUE, load
from tests.live.servers import replaying
from tests.support import ROOT

ASK = {"model": "m", "messages": [{"role": "user", "content": "Hi"}]}


def chat_helper(url):
    with openai.OpenAI(base_url=url, api_key="none").chat.completions.stream(**ASK) as events:
        yield from events


def responses_helper(url):
    client = openai.OpenAI(base_url=url, api_key="none")
    with client.responses.stream(model="m", input="Hi") as events:
        yield from events


def langchain(url, **options):
    return ChatOpenAI(base_url=url, api_key="none", model="m", **options).stream("Hi")


def langchain_responses(url):
    return langchain(url, use_responses_api=True)


def langchain_blocks(url):
    return langchain(url, use_responses_api=True, output_version="v1")


def mistral(url):
    with Mistral(api_key="none", server_url=url) as client, client.chat.stream(**ASK) as events:
        yield from events


def outcome(items):
    *_, last = read_stream(items)
    channels = [each for each in last.channels if each.kind != "reasoning"]
    return last.ending, [(each.kind, each.name, each.value) for each in channels]


def assert_reads_as_its_bytes(framework, recording):
    with replaying(recording) as server:
        events = list(framework(server.url))
    assert outcome(events) == outcome(replay(recording))


@pytest.mark.parametrize("framework", [chat_helper, langchain, mistral])
def test_plain_json_is_served_to_each_and_read_back(framework):
    with replaying(load(FILES["plain"])[0]) as server:
        assert json.loads("".join(stream_deltas(framework(server.url)))) == VALUE


@pytest.mark.parametrize("recording", ["growth", "parallel-calls", "token-limit"])
@pytest.mark.parametrize("framework", [chat_helper, langchain])
def test_a_chat_stream_reads_as_its_bytes_do(framework, recording):
    assert_reads_as_its_bytes(framework, recording)


@pytest.mark.parametrize(
    ("framework", "path"),
    [
        (chat_helper, "streams/openai-chat-three-choices.sse"),
        (chat_helper, "streams/openai-chat-refusal.sse"),
        (mistral, "streams/mistral-chat-parallel-tools-no-index.sse"),
        (mistral, "streams/mistral-chat-content-as-list.jsonl"),
        *(
            (framework, path)
            for framework in (responses_helper, langchain_responses, langchain_blocks)
            for path in (
                "streams/openai-responses-two-tools.sse",
                "streams/openai-responses-incomplete-mid-number.sse",
                "streams/openai-responses-refusal.sse",
                "more-streams/openai-responses-json-in-commentary.jsonl",
            )
        ),
    ],
)
def test_a_public_stream_reads_as_its_bytes_do(framework, path, shared):
    assert_reads_as_its_bytes(framework, shared / path)


def test_the_helpers_events_work_with_an_extractor_and_asynchronously():
    async def main(url):
        client = openai.AsyncOpenAI(base_url=url, api_key="none")
        async with client, client.chat.completions.stream(**ASK) as events:
            return [delta async for delta in aio.stream_deltas(events)]

    with replaying(load(FILES["plain"])[0]) as server:
        *_, last = stream_partial_json_from(chat_helper(server.url), openai_delta)
        assert json.loads("".join(asyncio.run(main(server.url)))) == last == VALUE


def example(name):
    """Return a function that the providers page defines."""
    page, names = (ROOT / "docs/reference/providers.md").read_text(encoding="utf-8"), {}
    (code,) = [code for code in re.findall(r"```python\n(.*?)```", page, re.S) if name in code]
    exec(code, names)
    return names[name]


def test_the_examples_in_the_docs_give_frames():
    async def main(url):
        model = OpenAIChatModel("m", provider=OpenAIProvider(base_url=url, api_key="none"))
        return [frame async for frame in example("from_pydantic_ai")(Agent(model), "Hi")]

    with replaying(load(FILES["plain"])[0]) as server:
        frames = asyncio.run(main(server.url))
        model = ChatOpenAI(base_url=server.url, api_key="none", model="m")
        assert frames == list(example("from_langchain")(model, "Hi"))
    assert len(frames) > 3 and frames[-1] == VALUE


def test_the_answer_so_far_is_not_copied_from_each_of_the_helpers_events():
    with replaying(load(json.dumps(["word"] * 500))[0]) as server:
        sizes = [len(str(as_event(event))) for event in chat_helper(server.url)]
    assert sorted(sizes)[-2] < 1000  # the largest is `content.done`


@pytest.mark.parametrize("recording", ["growth", "prose-then-calls", "invoice"])
@pytest.mark.parametrize("function", [stream_deltas, sse_json])
def test_lines_get_an_error_that_names_a_way_that_works(function, recording):
    with replaying(recording) as server:
        lines = list(httpx.post(server.url).iter_lines())
    for given in lines, map(str.encode, lines):  # requests gives bytes
        with pytest.raises(StreamStructError, match=r"iter_bytes.*sse_data_from_lines"):
            list(function(given))
    assert "sse_data_from_lines" in list(read_stream(lines))[-1].message
    assert outcome(map(json.loads, sse_data_from_lines(lines))) == outcome(replay(recording))


def test_the_lines_of_json_lines_just_work():
    assert json.loads("".join(stream_deltas(FILES["ollama"].splitlines()))) == VALUE


@pytest.mark.parametrize(
    "text",
    [
        '{"a": 1}',
        '{"a": 1',
        "[1, 2]",
        '[{"a": 1}]',
        "```json\n[1]\n```",
        "No.",
        '{"choices": ["a"]}',
    ],
)
def test_plain_deltas_get_an_error_that_names_their_function(text):
    advice = "pass them to stream_partial_json."
    with pytest.raises(StreamStructError, match=advice):
        list(stream_deltas(list(text)))
    assert advice in list(read_stream(list(text)))[-1].message
    assert advice not in list(read_stream([text.encode()]))[-1].message
