import asyncio
import errno
import gzip
import json
import os
import socket
import threading
from contextlib import ExitStack

import httpx
import pytest
from starlette.responses import JSONResponse, RedirectResponse, Response, StreamingResponse

from stream_struct import SourceError
from stream_struct.cli.inspection import inspect_recording
from stream_struct.files import limits
from stream_struct.files.loading import open_recordings
from stream_struct.live import proxy as proxy_module
from stream_struct.live.proxy import read_upstream
from stream_struct.testing import serve
from tests.files.samples import SSE, VALUE
from tests.live.proxying import proxying
from tests.live.servers import replayed, serving, wait_until

KEY = "sk-test-0123456789abcdefghij"
BODY = SSE.encode()
FIRST = BODY[: BODY.index(b"\n\n") + 2]
SCHEMA = {"type": "object", "properties": {"title": {"type": "string"}}}


@pytest.fixture
def through(tmp_path):
    """Start a proxy before the given responses, and return a client, the server and the proxy."""
    with ExitStack() as stack:

        def start(*responses, path=""):
            server = stack.enter_context(serving(*responses))
            proxied = stack.enter_context(proxying(server.url + path, tmp_path))
            return stack.enter_context(httpx.Client(base_url=proxied.url)), server, proxied

        yield start


def events(*chunks, **headers):
    return StreamingResponse(iter(chunks), media_type="text/event-stream", headers=headers)


def held(release):
    """Send the first event, and the rest only when the test says so."""

    async def chunks():
        yield FIRST
        while not release.is_set():
            await asyncio.sleep(0.005)
        yield BODY[len(FIRST) :]

    return StreamingResponse(chunks(), media_type="text/event-stream")


def names(folder):
    return sorted(file.name for file in folder.iterdir())


def endings(folder):
    return [inspect_recording(recording).ending for recording in open_recordings(folder)]


def test_the_request_and_the_response_go_through_unchanged(through):
    answer = JSONResponse({"ok": True}, 201, {"x-request-id": "7", "keep-alive": "timeout=1"})
    answer.raw_headers += [(b"set-cookie", b"a=1"), (b"set-cookie", b"b=2")]
    client, server, _ = through(answer, path="/v1/")
    headers = {"authorization": f"Bearer {KEY}", "connection": "x-hop", "x-hop": "1"}
    response = client.put("/files/a%2Fb?x=1&x=%20", json={"n": 1}, headers=headers)
    (seen,) = server.requests
    assert (seen.method, seen.target, seen.body) == ("PUT", "/v1/files/a%2Fb?x=1&x=%20", {"n": 1})
    sent = {k: v for k, v in response.request.headers.items() if k not in ("connection", "x-hop")}
    sent |= {"host": server.url.removeprefix("http://"), "accept-encoding": "gzip, deflate"}
    assert seen.headers == sent
    assert (response.status_code, response.json()) == (201, {"ok": True})
    assert response.headers.get_list("set-cookie") == ["a=1", "b=2"]
    assert set(response.headers) == {"content-length", "content-type", "set-cookie", "x-request-id"}


def test_a_redirect_is_passed_back(through):
    client, server, _ = through(RedirectResponse("/elsewhere"))
    assert client.get("/").headers["location"] == "/elsewhere"
    assert len(server.requests) == 1


def test_chunks_pass_as_they_come_and_files_are_numbered_by_arrival(through, tmp_path):
    release = threading.Event()
    client, _, _ = through(held(release), JSONResponse({"error": "No."}, 400))
    with client.stream("POST", "/") as slow:
        chunks = slow.iter_raw()
        assert next(chunks) == FIRST
        client.post("/")
        assert names(tmp_path) == ["002.jsonl"]
        release.set()
        assert FIRST + b"".join(chunks) == BODY
    assert endings(tmp_path) == ["complete", "error"]


def test_the_file_has_the_schema_and_nothing_secret(through, tmp_path):
    other = "AIza0123456789abcdefghijk"
    echo = f": {KEY} {other}\n\n".encode()
    client, _, _ = through(events(echo[:12], echo[12:], BODY))
    request = {"model": "small", "response_format": {"json_schema": {"schema": SCHEMA}}}
    headers = {"authorization": f"Bearer {KEY}", "x-team": "private-header"}
    response = client.post(f"/private-path?key={other}&q=private", json=request, headers=headers)
    assert response.content == echo + BODY
    (recording,) = open_recordings(tmp_path)
    assert (recording.schema, recording.model, recording.provider) == (
        SCHEMA,
        "small",
        "openai-chat",
    )
    assert (
        b"".join(chunk.data for chunk in recording.chunks) == b": [redacted] [redacted]\n\n" + BODY
    )
    assert "private" not in (tmp_path / "001.jsonl").read_text()


@pytest.mark.parametrize("status", [200, 401])
def test_a_short_key_is_masked_in_an_error(through, tmp_path, status):
    body = b'data: {"error": {"message": "The key hunter2 is wrong."}}\n\n'
    client, _, _ = through(Response(body, status, media_type="text/event-stream"))
    client.post("/", headers={"x-api-key": "hunter2"})
    assert "The key [redacted] is wrong" in (tmp_path / "001.jsonl").read_text()
    assert "hunter2" not in (tmp_path / "001.jsonl").read_text()


def test_a_compressed_response_passes_as_it_is_and_is_saved_plain(through, tmp_path):
    client, server, _ = through(events(gzip.compress(BODY), **{"content-encoding": "gzip"}))
    response = client.post("/", headers={"accept-encoding": "br, gzip;q=0.5"})
    assert server.requests[0].headers["accept-encoding"] == "gzip;q=0.5"
    assert (response.headers["content-encoding"], response.content) == ("gzip", BODY)
    assert inspect_recording(open_recordings(tmp_path)[0]).documents[0].value == VALUE


def test_a_run_replays_whole_whatever_its_responses_were(through, tmp_path):
    responses = [
        JSONResponse({"error": {"message": "Slow down."}}, 429, {"retry-after": "3"}),
        JSONResponse({"object": "chat.completion", "choices": [{"message": {"content": "{}"}}]}),
        JSONResponse({"data": [{"id": "small"}]}),
        Response(status_code=204),
        events(b'data: {"t": "[1"}\n\n', b'data: {"t": "]"}\n\n'),
        events(BODY),
    ]
    client, _, proxied = through(*responses)

    def run(url):
        answers = [client.post(url) for _ in responses]
        return [(a.status_code, a.headers.get("retry-after"), a.content) for a in answers]

    live = run(proxied.url)
    wait_until(lambda: len(proxied.news) == len(responses))
    with serve(tmp_path, in_order=True) as url:
        assert run(url) == live
    assert endings(tmp_path) == ["error"] * 5 + ["complete"]
    own = open_recordings(tmp_path, pointer="/t")[4]
    assert inspect_recording(own).documents[0].value == [1]


def test_a_client_that_leaves_closes_the_upstream_request(through, tmp_path):
    client, server, proxied = through(held(threading.Event()))
    with client.stream("POST", "/") as response:
        next(response.iter_raw())
    assert server.closed.wait(30)
    wait_until(lambda: proxied.news)
    assert "the app closed" in open_recordings(tmp_path)[0].failure.message
    assert endings(tmp_path) == ["truncated"]


def test_a_client_that_leaves_after_the_last_event_has_cut_nothing(through, tmp_path):
    size = sum(len(chunk.data) for chunk in open_recordings("growth")[0].chunks)
    client, _, proxied = through(replayed("growth", stall_after=size))
    with client.stream("POST", "/") as response:
        next(line for line in response.iter_lines() if "[DONE]" in line)
    wait_until(lambda: proxied.news)
    assert endings(tmp_path) == ["complete"]


def test_an_upstream_that_drops_is_a_dropped_connection_and_is_replayed_as_one(through, tmp_path):
    client, _, _ = through(replayed("growth", drop_after=900))
    with pytest.raises(httpx.RemoteProtocolError):
        client.post("/")
    assert endings(tmp_path) == ["truncated"]
    with serve(tmp_path) as url, pytest.raises(httpx.RemoteProtocolError):
        client.post(url)


def test_an_upstream_that_cannot_be_reached_is_a_bad_gateway(tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with proxying(f"http://127.0.0.1:{unused.getsockname()[1]}", tmp_path) as proxied:
            response = httpx.post(proxied.url)
    assert response.status_code == 502
    assert "cannot connect to 127.0.0.1" in response.json()["error"]["message"]
    assert open_recordings(tmp_path)[0].status == 502


def test_a_foreign_page_or_host_reaches_nothing(through, tmp_path):
    client, server, _ = through(events(BODY))
    assert client.post("/", headers={"origin": "https://example.test"}).status_code == 403
    assert client.post("/", headers={"host": "example.test"}).status_code == 400
    assert client.post("/", extensions={"target": f"{server.url}/".encode()}).status_code == 400
    assert (server.requests, names(tmp_path)) == ([], [])


def test_a_preflight_goes_through_and_is_no_turn_of_the_run(through, tmp_path):
    client, server, _ = through(Response())
    headers = {"origin": "http://localhost:5173", "access-control-request-method": "POST"}
    client.options("/", headers=headers)
    assert ([seen.method for seen in server.requests], names(tmp_path)) == (["OPTIONS"], [])


def test_a_full_disk_does_not_break_the_request_or_an_earlier_file(through, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    client, _, proxied = through(events(BODY), events(BODY))
    client.post("/")
    monkeypatch.setattr(os, "fsync", full)
    assert client.post("/").content == BODY
    assert "Response 2 was passed on, but not saved" in proxied.news[1]
    assert (names(tmp_path), endings(tmp_path)) == (["001.jsonl"], ["complete"])


@pytest.mark.parametrize("is_compressed", [False, True])
def test_a_response_past_the_limit_goes_through_and_its_start_is_saved(
    through, tmp_path, monkeypatch, is_compressed
):
    monkeypatch.setattr(limits, "MAX_BYTES", 20_000)
    chunks = [FIRST, *[b": " + b"x" * 998 + b"\n\n"] * 50, BODY[len(FIRST) :]]
    compressed = events(gzip.compress(b"".join(chunks)), **{"content-encoding": "gzip"})
    client, _, _ = through(compressed if is_compressed else events(*chunks))
    assert client.post("/").content == b"".join(chunks)
    assert "limit" in open_recordings(tmp_path)[0].failure.message
    assert endings(tmp_path) != ["complete"]


def test_after_a_stop_a_stalled_response_is_cut_and_saved(through, tmp_path, monkeypatch):
    monkeypatch.setattr(proxy_module, "SILENCE_AFTER_STOP", 0.0)
    client, _, proxied = through(held(threading.Event()))
    with client.stream("POST", "/") as response, pytest.raises(httpx.RemoteProtocolError):
        for _ in response.iter_raw():
            proxied.proxy.stop()
    assert [chunk.data for chunk in open_recordings(tmp_path)[0].chunks] == [FIRST]


@pytest.mark.parametrize(
    "url",
    [
        "api.example.test",
        "ftp://example.test",
        "http://me:secret@example.test",
        "http://example.test/?key=secret",
    ],
)
def test_an_upstream_is_a_plain_base_url_and_is_never_quoted(url):
    with pytest.raises(SourceError) as refusal:
        read_upstream(url)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("body", [SSE + f": {KEY}\n\n", json.dumps({"key": KEY})])
def test_a_key_is_masked_in_the_schema_too_and_a_changed_answer_gets_a_note(
    through, tmp_path, body
):
    client, _, _ = through(Response(body, media_type="text/plain"))
    request = {"response_format": {"json_schema": {"schema": {"const": KEY}}}}
    client.post("/", json=request, headers={"authorization": f"Bearer {KEY}"})
    (recording,) = open_recordings(tmp_path)
    assert recording.schema == {"const": "[redacted]"}
    assert "replaced by [redacted]" in recording.note
    assert KEY not in (tmp_path / "001.jsonl").read_text()
