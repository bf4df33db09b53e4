"""Real clients run through the proxy, and then against the replay, with the same results."""

import asyncio

import anthropic
import openai
import pytest
from google import genai
from pydantic import TypeAdapter
from pydantic_ai import Agent
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider
from starlette.responses import JSONResponse, StreamingResponse

from stream_struct.testing import serve
from tests.live.proxying import proxying
from tests.live.servers import serving
from tests.scripts import synthetic_wire as wire

pytestmark = pytest.mark.slow

KEY = "sk-test-0123456789abcdefghij"
ASK = {"model": "m", "messages": [{"role": "user", "content": "Hi"}]}
PROSE, ARGUMENTS, ANSWER = ["Let me ", "look."], ['{"item": "t', 'ea"}'], ['{"total": ', "42.5}"]
CALLS = [("price", ARGUMENTS), ("price", ['{"item": "jam"}'])]


def chat(url, key):
    with (
        openai.OpenAI(base_url=url, api_key=key) as client,
        client.chat.completions.stream(**ASK) as stream,
    ):
        (choice,) = stream.get_final_completion().choices
    calls = [(c.id, c.function.name, c.function.arguments) for c in choice.message.tool_calls or ()]
    return choice.message.role, choice.message.content, calls, choice.finish_reason


def responses(url, key):
    with (
        openai.OpenAI(base_url=url, api_key=key) as client,
        client.responses.stream(model="m", input="Hi") as stream,
    ):
        events = list(stream)
    assert [event.sequence_number for event in events] == list(range(len(events)))
    return [event.snapshot for event in events if event.type.endswith(".delta")][-1]


def messages(url, key):
    with (
        anthropic.Anthropic(base_url=url, api_key=key) as client,
        client.messages.stream(**ASK, max_tokens=9) as stream,
    ):
        return stream.get_final_message().to_dict()


def gemini(url, key):
    options = {"base_url": url, "retry_options": {"attempts": 2, "initial_delay": 0.01}}
    with genai.Client(api_key=key, http_options=options) as client:
        chunks = list(client.models.generate_content_stream(model="m", contents="Hi"))
    reasons = [chunk.candidates[0].finish_reason for chunk in chunks]
    return "".join(chunk.text or "" for chunk in chunks), list(filter(None, reasons)), reasons[-1]


def agent(url, key):
    model = OpenAIChatModel("m", provider=OpenAIProvider(base_url=url, api_key=key))
    shop, asked = Agent(model), []

    @shop.tool_plain
    def price(item: str) -> float:
        asked.append(item)
        return 21.25

    async def run():
        async with shop.run_stream("Hi") as result:
            return await result.get_output()

    return asyncio.run(run()), asked


def twice(ask):
    return lambda url, key: [ask(url, key), ask(url, key)]


APPS = {
    "openai-chat": (
        twice(chat),
        [[*wire.openai_chat(PROSE, CALLS, "tool_calls")], [*wire.openai_chat(ANSWER)]],
    ),
    "openai-responses": (
        twice(responses),
        [[*wire.openai_responses(ARGUMENTS, "price")], [*wire.openai_responses(ANSWER)]],
    ),
    "anthropic": (twice(messages), [[*wire.anthropic(PROSE, CALLS)], [*wire.anthropic(ANSWER)]]),
    "gemini": (
        twice(gemini),
        [[*wire.gemini([{"text": text} for text in texts])] for texts in (PROSE, ANSWER)],
    ),
    "pydantic-ai": (
        agent,
        [
            *([*wire.openai_chat((), [call], "tool_calls")] for call in CALLS),
            [*wire.openai_chat(ANSWER)],
        ],
    ),
}


def record(app, turns, folder):
    with serving(*turns) as server, proxying(server.url, folder) as proxied:
        result = app(proxied.url, KEY)
    assert all(KEY in str(seen.headers) for seen in server.requests)
    assert len(server.requests) == len(turns) == len(list(folder.iterdir()))
    assert not any(KEY in file.read_text() for file in folder.iterdir())
    return result


def streamed(events):
    return StreamingResponse(iter(events), media_type="text/event-stream")


@pytest.mark.parametrize("name", APPS)
def test_the_replay_gives_what_the_proxy_gave_also_after_a_retry_and_with_other_deltas(
    name, tmp_path
):
    app, turns = APPS[name]
    live = record(app, list(map(streamed, turns)), tmp_path)
    assert "42.5" in str(live)
    for options in [{}, {"fail": "2:429"}, {"delta_size": 1}, {"delta_size": 5}]:
        with serve(tmp_path, in_order=True, **options) as url:
            assert app(url, "none") == live, options


def test_a_recorded_429_runs_the_sdks_own_retry(tmp_path):
    limited = JSONResponse({"error": {"message": "Slow down."}}, 429, {"retry-after": "0"})
    live = record(chat, [limited, streamed(wire.openai_chat(ANSWER))], tmp_path)
    with serve(tmp_path, in_order=True) as url:
        assert chat(url, "none") == live
        with pytest.raises(openai.APIStatusError, match="no stream left for request 3"):
            chat(url, "none")


def test_the_sdks_own_types_accept_every_cut_event_and_the_error(tmp_path):
    app, turns = APPS["openai-chat"]
    record(app, list(map(streamed, turns)), tmp_path)
    with (
        serve(tmp_path, delta_size=1) as url,
        openai.OpenAI(base_url=url, api_key="none") as client,
    ):
        for chunk in client.chat.completions.create(**ASK, stream=True):
            assert type(chunk).model_validate(chunk.to_dict()).id == "chatcmpl-1"
    with (
        serve("prose-then-calls", fail="1:429") as url,
        pytest.raises(anthropic.RateLimitError) as refusal,
    ):
        anthropic.Anthropic(base_url=url, api_key="none", max_retries=0).messages.create(
            **ASK, max_tokens=9
        )
    body = TypeAdapter(anthropic.types.ErrorResponse).validate_python(refusal.value.body)
    assert body.error.type == "rate_limit_error"
