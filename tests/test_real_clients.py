"""The functions, fed by httpx and by the official SDKs over a mock transport."""

import asyncio

import anthropic
import httpx
import httpx2
import openai
import pytest
from pydantic import BaseModel

import stream_struct
from stream_struct import (
    RefusalError,
    TruncatedError,
    aio,
    anthropic_delta,
    anthropic_text_delta,
    anthropic_tool_delta,
    openai_delta,
    openai_tool_delta,
)
from tests.scripts import synthetic_wire
from tests.streaming.bodies import REFUSAL, body, chat
from tests.streaming.outcomes import chunkings, run

URL = "http://provider.invalid"
DELTAS = ['{"to": "Tro', 'msø", "days": 1', "2}"]
FRAMES = [{"to": "Tro"}, {"to": "Tromsø"}, {"to": "Tromsø", "days": 12}]
CALL = [("plan", DELTAS)]
MESSAGES = [{"role": "user", "content": "Plan a trip."}]


class Trip(BaseModel):
    to: str
    days: int


def transport(http, stream, failure=None):
    class Chunks(http.SyncByteStream, http.AsyncByteStream):
        def __iter__(self):
            yield from chunkings(body(stream))[2]
            if failure:
                raise failure

        async def __aiter__(self):
            for chunk in self:
                yield chunk

    headers = {"content-type": "text/event-stream"}
    return http.MockTransport(lambda _: http.Response(200, headers=headers, stream=Chunks()))


def test_httpx_bytes_and_lines_give_frames():
    with httpx.Client(transport=transport(httpx, chat(*DELTAS))) as client:
        with client.stream("POST", URL) as response:
            events = stream_struct.sse_json(response.iter_bytes())
            assert list(stream_struct.stream_partial_json_from(events, openai_delta)) == FRAMES
        with client.stream("POST", URL) as response:
            assert len(list(stream_struct.sse_data_from_lines(response.iter_lines()))) == 5


def test_httpx_async_bytes_give_typed_frames():
    async def main():
        async with (
            httpx.AsyncClient(transport=transport(httpx, chat(calls=CALL))) as client,
            client.stream("POST", URL) as response,
        ):
            deltas = aio.stream_deltas(response.aiter_bytes())
            return [trip async for trip in aio.stream_partial(deltas, Trip)]

    assert [trip.days for trip in asyncio.run(main())] == [None, None, 12, 12]


def test_a_transport_error_passes_through():
    mock = transport(httpx, chat(DELTAS[0], finish=None), httpx.ReadTimeout("stalled"))
    with httpx.Client(transport=mock) as client, client.stream("POST", URL) as response:
        updates = stream_struct.read_stream(response.iter_bytes())
        assert next(updates).channels[0].value == FRAMES[0]
        with pytest.raises(httpx.ReadTimeout, match="stalled"):
            next(updates)


def chat_request(client):
    return client.chat.completions.create(model="synthetic", messages=MESSAGES, stream=True)


def responses_request(client):
    return client.responses.create(model="synthetic", input=MESSAGES, stream=True)


def messages_request(client):
    return client.messages.create(model="synthetic", messages=MESSAGES, max_tokens=99, stream=True)


def connect(send, stream, *, asynchronous=False):
    """Return the SDK's stream of events, or an awaitable of it."""
    sync, twin = (
        (anthropic.Anthropic, anthropic.AsyncAnthropic)
        if send is messages_request
        else (openai.OpenAI, openai.AsyncOpenAI)
    )
    sdk, http = (twin, httpx2.AsyncClient) if asynchronous else (sync, httpx2.Client)
    client = http(transport=transport(httpx2, stream))
    return send(sdk(api_key="none", base_url=URL, http_client=client))


WITH_EXTRACTORS = [
    (chat_request, chat(*DELTAS), lambda: openai_delta),
    (chat_request, chat(calls=CALL), openai_tool_delta),
    (messages_request, list(synthetic_wire.anthropic(DELTAS)), lambda: anthropic_text_delta),
    (messages_request, list(synthetic_wire.anthropic(["Hm."], CALL)), lambda: anthropic_delta),
    (messages_request, list(synthetic_wire.anthropic(["Hm."], CALL)), anthropic_tool_delta),
]
EVERY_STREAM = [
    *(case[:2] for case in WITH_EXTRACTORS),
    (responses_request, list(synthetic_wire.openai_responses(DELTAS))),
    (responses_request, list(synthetic_wire.openai_responses(DELTAS, tool="plan"))),
]


@pytest.mark.parametrize(("send", "stream", "make_extractor"), WITH_EXTRACTORS)
def test_extractors_read_sdk_events(send, stream, make_extractor):
    async def main():
        events = await connect(send, stream, asynchronous=True)
        return [frame async for frame in aio.stream_partial_json_from(events, make_extractor())]

    events = connect(send, stream)
    assert list(stream_struct.stream_partial_json_from(events, make_extractor())) == FRAMES
    assert asyncio.run(main()) == FRAMES


@pytest.mark.parametrize(("send", "stream"), EVERY_STREAM)
def test_sdk_events_give_the_same_results_as_their_bytes(send, stream):
    async def main():
        events = await connect(send, stream, asynchronous=True)
        return [update async for update in aio.read_stream(events)]

    updates = list(stream_struct.read_stream(stream))
    assert updates[-1].ending == "complete"
    assert list(stream_struct.read_stream(connect(send, stream))) == updates
    assert asyncio.run(main()) == updates
    assert list(stream_struct.stream_deltas(connect(send, stream))) == DELTAS


@pytest.mark.parametrize(
    ("stream", "kind"),
    [(chat(*DELTAS[:2], finish="length"), TruncatedError), (chat(then=[REFUSAL]), RefusalError)],
)
def test_an_ending_that_the_sdk_lets_pass_is_raised(stream, kind):
    events = connect(chat_request, stream)
    assert type(run(stream_struct.stream_partial_from(events, openai_delta, Trip))[1]) is kind


def test_an_error_that_the_sdk_raises_passes_through():
    error = {"type": "overloaded_error", "message": "Busy"}
    events = connect(messages_request, list(synthetic_wire.anthropic(DELTAS[:1], error=error)))
    with pytest.raises(anthropic.APIError, match="Busy"):
        list(stream_struct.stream_deltas(events))


def test_anthropics_stream_helper_does_not_double_the_deltas():
    client = httpx2.Client(transport=transport(httpx2, list(synthetic_wire.anthropic(calls=CALL))))
    sdk = anthropic.Anthropic(api_key="none", base_url=URL, http_client=client)
    with sdk.messages.stream(model="synthetic", messages=MESSAGES, max_tokens=99) as events:
        assert list(stream_struct.stream_deltas(events)) == DELTAS
