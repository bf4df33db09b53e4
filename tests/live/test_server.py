import json

import anthropic
import httpx
import openai
import pytest

from stream_struct import SourceError, read_stream, replay
from stream_struct.files.recording import Recording, TimedChunk
from stream_struct.testing import serve
from tests.files.samples import DELTAS, FILES, NAMED_SSE, VALUE, load
from tests.live.servers import replaying
from tests.scripts import synthetic_wire as wire

BODY = b"".join(replay("growth"))
ASK = {"model": "m", "messages": [{"role": "user", "content": "Hi"}]}


def test_the_body_is_the_recordings_in_chunks_of_the_size_asked_for():
    with replaying("growth", chunk_size=50) as server, httpx.stream("POST", server.url) as response:
        chunks = list(response.iter_raw())
    assert response.headers["content-type"].startswith("text/event-stream")
    assert b"".join(chunks) == BODY
    assert max(map(len, chunks)) == 50


@pytest.mark.parametrize(("speed", "body"), [(1, b"a"), (1e6, b"ab")])
def test_a_chunk_waits_for_its_time_divided_by_the_speed(speed, body):
    recording = Recording("", None, "synthetic", (TimedChunk(0, b"a"), TimedChunk(3600, b"b")))
    with replaying(recording, speed=speed) as server:
        assert received(server.url)[0] == body


def received(url):
    body = b""
    try:
        with httpx.stream("GET", url, timeout=httpx.Timeout(30, read=1)) as response:
            for chunk in response.iter_raw():
                body += chunk
    except httpx.HTTPError as error:
        return body, type(error)
    return body, None


@pytest.mark.parametrize(
    ("option", "error"),
    [("drop_after", httpx.RemoteProtocolError), ("stall_after", httpx.ReadTimeout)],
)
def test_the_stream_can_be_dropped_or_stalled_at_a_byte(option, error):
    with replaying("growth", **{option: 777}) as server:
        assert received(server.url) == (BODY[:777], error)


@pytest.mark.parametrize("kind", ["sse", "json-lines", "plain"])
def test_the_openai_sdk_reads_a_chat_stream(kind):
    with replaying(load(FILES[kind])[0], chunk_size=7) as server:
        client = openai.OpenAI(base_url=f"{server.url}/v1", api_key="none")
        chunks = client.chat.completions.create(**ASK, stream=True)
        assert json.loads("".join(c.choices[0].delta.content or "" for c in chunks)) == VALUE


def test_the_openai_sdk_reads_a_responses_stream():
    with replaying(load("".join(wire.openai_responses(DELTAS)))[0]) as server:
        client = openai.OpenAI(base_url=f"{server.url}/v1", api_key="none")
        with client.responses.stream(model="m", input="Hi") as stream:
            assert json.loads(stream.get_final_response().output_text) == VALUE


@pytest.mark.parametrize("as_lines", [False, True])
def test_the_anthropic_sdk_reads_a_stream(as_lines):
    lines = [line[6:] for line in NAMED_SSE.split("\n") if line.startswith("data: ")]
    with replaying(load("\n".join(lines) if as_lines else NAMED_SSE)[0]) as server:
        client = anthropic.Anthropic(base_url=server.url, api_key="none")
        with client.messages.stream(**ASK, max_tokens=9) as stream:
            assert stream.get_final_message().content[0].input == VALUE


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        (FILES["ollama"], "complete"),
        (FILES["array"], "complete"),
        (FILES["array"][:-1], "truncated"),
        (FILES["json-lines"] + "{oops", "error"),
    ],
)
def test_serving_keeps_the_ending(text, ending):
    with replaying(load(text)[0]) as server:
        *_, last = read_stream([httpx.post(server.url).content])
    assert (last.ending, last.channels[0].value) == (ending, VALUE)


def test_only_pages_from_this_machine_may_read_it():
    with replaying("growth") as server, httpx.Client(base_url=server.url) as client:
        local = client.get("/", headers={"origin": "http://localhost:5173"})
        foreign = client.get("/", headers={"origin": "https://example.test"})
        rebound = client.get("/", headers={"host": "example.test"})
    assert "access-control-allow-origin" in local.headers
    assert "access-control-allow-origin" not in foreign.headers
    assert foreign.status_code == 403
    assert rebound.status_code == 400


def test_a_busy_port_is_a_clear_error():
    with serve("growth") as url, pytest.raises(SourceError, match="already in use"):
        serve("growth", port=httpx.URL(url).port).__enter__()


def test_plain_json_satisfies_the_openai_helper():
    with replaying(load(FILES["plain"])[0]) as server:
        client = openai.OpenAI(base_url=server.url, api_key="none")
        with client.chat.completions.stream(**ASK) as stream:
            deltas = [event.delta for event in stream if event.type == "content.delta"]
            (choice,) = stream.get_final_completion().choices
    assert json.loads("".join(deltas)) == json.loads(choice.message.content) == VALUE
    assert (choice.message.role, choice.finish_reason) == ("assistant", "stop")
