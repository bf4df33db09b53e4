"""What `serve` does with a run of several responses, with saved statuses and with raw bodies."""

import json

import httpx
import pytest

from stream_struct import SourceError, replay
from stream_struct.files.loading import open_recordings
from stream_struct.files.recording import Recording, TimedChunk, dump_recording
from stream_struct.testing import serve
from tests.files import samples
from tests.files.samples import FILES, NAMED_SSE, SSE

OWN_EVENTS = (
    b'\xef\xbb\xbfevent: token\r\ndata: {"t": "{\\"a\\""}\r\n\r\ndata: {"t": ": 1}"}\r\n\r\n'
)
SLOW_DOWN = '{"error": {"message": "Slow down."}}'


def har(*responses):
    entries = [
        {
            "request": {
                "url": "https://api.example.test/v1",
                "postData": {"text": '{"stream": true}'},
            },
            "response": {
                "status": status,
                "headers": [{"name": name, "value": value} for name, value in headers.items()],
                "content": {"text": body},
            },
        }
        for status, headers, body in responses
    ]
    return json.dumps({"log": {"entries": entries}})


LIMITED = {
    "har": har((429, {"Retry-After": "7", "Content-Type": "application/json"}, SLOW_DOWN)),
    "curl": f"HTTP/2 429\ncontent-type: application/json\nretry-after: 7\n\n{SLOW_DOWN}",
    "cassette": f"""interactions:
- request: {{uri: "https://api.example.test/v1", body: '{{"stream": true}}'}}
  response:
    status: {{code: 429}}
    headers: {{Retry-After: ["7"], Content-Type: [application/json]}}
    body: {{string: '{SLOW_DOWN}'}}
""",
}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "saved").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return tmp_path / "saved"

    return save


def post(url, times=1):
    with httpx.Client() as client:
        return [client.post(url) for _ in range(times)]


def test_in_order_each_request_gets_the_next_stream_and_a_failure_uses_none(saved):
    stream = {"Content-Type": "text/event-stream"}
    with serve(
        saved(har((200, stream, SSE), (200, stream, NAMED_SSE))), in_order=True, fail=["2:529"]
    ) as url:
        first, failed, second, gone = post(url, 4)
    assert (first.text, second.text) == (SSE, NAMED_SSE)
    assert (failed.status_code, failed.json()["error"]["type"]) == (529, "overloaded_error")
    assert gone.status_code == 410
    assert "no stream left for request 4" in gone.json()["error"]["message"]


@pytest.mark.parametrize("is_saved_again", [False, True])
@pytest.mark.parametrize("kind", LIMITED)
def test_a_saved_status_is_served_with_its_wait_and_its_body(saved, kind, is_saved_again):
    file = saved(LIMITED[kind])
    if is_saved_again:
        saved(dump_recording(open_recordings(file)[0]))
    with serve(file) as url:
        (response,) = post(url)
    assert (response.status_code, response.headers["retry-after"]) == (429, "7")
    assert (response.headers["content-type"], response.json()) == (
        "application/json",
        json.loads(SLOW_DOWN),
    )


def test_a_failure_saved_without_a_status_is_served_as_an_error_event(saved):
    header = {"format": "stream_struct recording", "version": 1, "failure": "It answered 429."}
    with serve(saved(json.dumps(header))) as url:
        (response,) = post(url)
    assert response.status_code == 200
    assert "event: error" in response.text


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        (OWN_EVENTS, "text/event-stream"),
        (b'{"t": "a"}\n{"t": "b"}', "application/x-ndjson"),
        (b"\n\xff\xfe\x00 no JSON at all\n\n", "text/plain"),
    ],
)
def test_raw_sends_every_byte_of_a_file(saved, body, content_type):
    with serve(saved(body), raw=True) as url:
        (response,) = post(url)
    assert response.content == body
    assert response.headers["content-type"].startswith(content_type)


def test_raw_sends_the_body_in_a_har_file_with_its_type(saved):
    body = OWN_EVENTS.decode("utf-8-sig")
    with serve(saved(har((200, {"Content-Type": "text/event-stream"}, body))), raw=True) as url:
        (response,) = post(url)
    assert (response.text, response.headers["content-type"]) == (body, "text/event-stream")


def test_a_pointer_and_a_stream_number_reach_any_turn(saved):
    stream = {"Content-Type": "text/event-stream"}
    file = saved(har((200, stream, SSE), (200, stream, OWN_EVENTS.decode("utf-8-sig"))))
    assert b'"content":": 1}"' in b"".join(replay(file, stream=2, pointer="/t"))
    with pytest.raises(SourceError, match="no stream 3"):
        replay(file, stream=3, pointer="/t")


@pytest.mark.parametrize(
    ("kind", "key"), [("sse", "param"), ("named-sse", "type"), ("array", "status")]
)
def test_an_error_is_written_in_the_streams_dialect(saved, kind, key):
    with serve(saved(FILES[kind]), fail={1: 429}) as url:
        assert key in post(url)[0].json()["error"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"fail": "0:429"}, "as in 2:429"),
        ({"fail": {2: 200}}, "from 400 to 599"),
        ({"fail": ["2:429", "2:500"]}, "two statuses"),
        ({"delta_size": 0}, "at least 1"),
        ({"raw": True, "delta_size": 1}, "cannot be cut"),
        ({"raw": True, "pointer": "/t"}, "takes no pointer"),
    ],
)
def test_options_that_make_no_sense_are_refused(options, cause):
    with pytest.raises(SourceError, match=cause), serve("growth", **options):
        pass


def test_a_stream_of_whole_calls_has_no_deltas_to_cut(saved):
    part = {"functionCall": {"name": "add", "args": {"a": 1}}}
    event = {"candidates": [{"content": {"parts": [part]}, "finishReason": "STOP"}]}
    file = saved(f"data: {json.dumps(event)}\n\n")
    with pytest.raises(SourceError, match="no deltas to cut"), serve(file, delta_size=1):
        pass


@pytest.mark.parametrize("raw", [False, True])
@pytest.mark.parametrize("container", ["har", "cassette"])
@pytest.mark.parametrize(
    "answer",
    [
        {"object": "chat.completion", "choices": [{"message": {"content": "Hi"}}]},
        {"candidates": [{"content": {"parts": [{"text": "Hi"}]}, "finishReason": "STOP"}]},
    ],
)
def test_in_order_a_container_gives_its_turns_that_were_not_streams(saved, answer, container, raw):
    whole = json.dumps(answer)
    turns = [(SLOW_DOWN, 429), (whole, 200), (SSE, 200)]
    if container == "har":
        entries = [samples.entry(*turn, request={}, mime="application/json") for turn in turns]
        elsewhere = samples.entry('{"ok": true}', request={}, mime="application/json")
        elsewhere["request"]["url"] = "https://analytics.example.test/"
        file = saved(samples.har(elsewhere, samples.entry("", 0, {}, "x-unknown"), *entries))
    else:
        file = saved(samples.cassette(*(samples.interaction(*turn, request={}) for turn in turns)))
    with serve(file, in_order=True, raw=raw) as url:
        *answers, after = post(url, 4)
    assert [(each.text, each.status_code) for each in answers] == turns
    assert (answers[1].headers["content-type"], after.status_code) == ("application/json", 410)


def save_run(folder, *bodies):
    for number, body in enumerate(bodies, 1):
        chunks = (TimedChunk(0, body.encode()),)
        recording = Recording("", None, "captured", chunks, content_type="application/json")
        (folder / f"{number}.jsonl").write_bytes(dump_recording(recording))
    return folder


@pytest.mark.parametrize(
    "answer",
    [
        {"candidates": [{"content": {"parts": [{"text": "[1, 2]"}]}, "finishReason": "STOP"}]},
        {"model": "m", "message": {"role": "assistant", "content": "[1, 2]"}, "done": True},
    ],
)
def test_an_answer_that_was_not_streamed_is_not_cut_into_events(tmp_path, answer):
    with serve(save_run(tmp_path, json.dumps(answer), SSE), in_order=True, delta_size=1) as url:
        whole, stream = post(url, 2)
    assert whole.json() == answer
    assert stream.text.count("data:") > SSE.count("data:")


def test_a_run_is_dropped_in_the_streams_that_are_long_enough(tmp_path):
    with serve(save_run(tmp_path, "{}", SSE), in_order=True, drop_after=50) as url:
        assert httpx.post(url).text == "{}"
        with pytest.raises(httpx.RemoteProtocolError):
            httpx.post(url)
    with (
        pytest.raises(SourceError, match="longest stream ends"),
        serve(tmp_path, in_order=True, drop_after=len(SSE) * 9),
    ):
        pass
