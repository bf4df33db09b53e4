import gc
import gzip
import json
import logging
import re
import socket
import time
from unittest.mock import Mock

import pytest
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from stream_struct.cli.inspection import inspect_recording
from stream_struct.files.limits import MAX_BYTES
from stream_struct.files.recording import Recording, TimedChunk, dump_recording
from stream_struct.live import Capture, LiveRequest, Patience
from stream_struct.live.call import Call
from tests.files.samples import EVENTS, FILES, KEY, SCHEMA, SSE, TEXT, WHOLE, load, result
from tests.live.servers import replayed, replaying, serving, wait_until

(STREAM,) = load(SSE)
HALF = len(SSE) // 2
QUICK = Patience(first_retry=0.01)


def start(url, *, key=KEY, patience=QUICK, **options):
    request = LiveRequest("openai-chat", "m", "Cook.", SCHEMA, base_url=url, api_key=key)
    capture = Capture(request, public=False, patience=patience, **options)
    capture.start()
    return capture


def finish(capture):
    assert capture.wait(60)
    assert capture.finished
    return capture.recording()


def fetch(*apps, **options):
    with serving(*apps) as server:
        return finish(start(server.url, **options)), server.requests


def refusal(status, message="No", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return JSONResponse({"error": {"message": message}}, status, headers)


def stream(body, **headers):
    return Response(body, media_type="text/event-stream", headers=headers)


def assert_keeps_half(recording, words):
    ending, (text,) = result(recording)
    assert ending == "truncated"
    assert TEXT.startswith(text) and "title" in text
    assert words in recording.failure.message


def test_a_stream_is_captured_with_its_times():
    recording, _ = fetch(replayed(STREAM, speed=4))
    times = [chunk.time for chunk in recording.chunks]
    assert b"".join(chunk.data for chunk in recording.chunks) == SSE.encode()
    assert times == sorted(times) and times[-1] >= STREAM.chunks[-1].time / 4
    assert (recording.origin, recording.schema, recording.failure) == ("captured", SCHEMA, None)


@pytest.mark.parametrize(
    "app",
    [
        stream(gzip.compress(SSE.encode()), **{"content-encoding": "gzip"}),
        Response(SSE, media_type="text/plain"),
        Response(FILES["array"], media_type="application/json"),
        replayed(STREAM, stall_after=len(SSE.encode())),
    ],
    ids=["gzip", "mislabelled", "array", "left open after DONE"],
)
def test_an_unusual_stream_is_still_whole(app):
    assert result(fetch(app)[0]) == WHOLE


@pytest.mark.parametrize(
    ("app", "words"),
    [
        (refusal(401, "Incorrect key"), "401 Unauthorized: Incorrect key. Check the key."),
        (refusal(404, "No model m"), "404 Not Found: No model m."),
        (RedirectResponse("/elsewhere"), "Redirects are not followed"),
        (HTMLResponse("<html><title>Sign in</title>"), 'an HTML page titled "Sign in"'),
        (JSONResponse({"object": "chat.completion"}), "a whole answer, not a stream"),
        (JSONResponse({"error": "Loading"}), "not a stream: Loading"),
        (stream(""), "an empty answer"),
        (stream("<html></html>"), "an HTML page"),
        (stream("junk", **{"content-encoding": "gzip"}), "damaged"),
        (stream("junk", **{"content-encoding": "gzip, gzip"}), "other than gzip"),
        (refusal(503, "Gone for good", x_should_retry="false"), "Gone for good"),
        (refusal(429, retry_after="3600"), "a wait of 3,600 s"),
        (refusal(503, retry_after="Fri, 01 Jan 2100 00:00:00 GMT"), "try later"),
        (replayed(STREAM, drop_after=0), "No answer came"),
    ],
)
def test_an_answer_that_is_no_stream_is_an_error_and_is_not_retried(app, words):
    recording, requests = fetch(app)
    assert words in recording.failure.message
    assert (result(recording), len(requests)) == (("error", []), 1)


def test_a_refused_connection_names_the_server():
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        server = f"127.0.0.1:{unlistening.getsockname()[1]}"
        failure = finish(start(f"http://{server}")).failure.message
    assert f"Cannot connect to {server}: Connection refused" in failure


@pytest.mark.parametrize(
    "refusals",
    [
        (refusal(429, retry_after="0"), refusal(529)),
        (refusal(408), refusal(409)),
        (refusal(400, x_should_retry="true"),),
    ],
)
def test_a_transient_status_is_retried(refusals):
    recording, _ = fetch(*refusals, replayed(STREAM))
    assert result(recording) == WHOLE


def test_a_bad_certificate_file_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "absent.pem"))
    recording, requests = fetch(replayed(STREAM))
    assert "SSL_CERT_FILE" in recording.failure.message and not requests


def test_retries_end_after_two():
    recording, requests = fetch(refusal(500, "Oops"))
    assert len(requests) == 3
    assert "Oops. It was tried 3 times." in recording.failure.message


def test_a_dropped_socket_keeps_what_arrived_and_is_not_retried():
    recording, requests = fetch(replayed(STREAM, drop_after=HALF))
    assert_keeps_half(recording, "was lost")
    assert len(requests) == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"patience": Patience(silence=1)}, "sent nothing for 1 s"),
        ({"patience": Patience(total=2)}, "past the limit of 2 s"),
    ],
)
@pytest.mark.slow
def test_a_stall_ends_and_keeps_what_arrived(options, words):
    assert_keeps_half(fetch(replayed(STREAM, stall_after=HALF), **options)[0], words)


def test_an_error_event_is_reported_in_the_providers_words():
    recording, _ = fetch(stream("".join(EVENTS[:4]) + 'data: {"error": "Overloaded"}\n\n'))
    inspection = inspect_recording(recording)
    assert (inspection.ending, inspection.message) == ("error", "Overloaded")
    assert inspection.documents


def test_stop_closes_a_stalled_connection():
    with replaying(STREAM, stall_after=HALF) as server:
        capture = start(server.url)
        wait_until(lambda: len(capture.chunks) > 3)
        assert (capture.phase, capture.finished) == ("receiving", False)
        capture.stop()
        assert server.closed.wait(30)
        assert_keeps_half(finish(capture), "it was stopped")


def test_stop_ends_a_wait_to_retry_and_keeps_the_refusal():
    with serving(refusal(429, "Slow down", retry_after="500")) as server:
        capture = start(server.url, patience=Patience(longest_retry=600))
        wait_until(lambda: capture.status.startswith("retrying in 500 s"))
        capture.stop()
        recording = finish(capture)
    assert result(recording) == ("error", [])
    assert re.search("429 .*Slow down.* it was stopped", recording.failure.message)


def test_the_status_says_for_how_long_nothing_has_come(monkeypatch):
    with replaying(STREAM, stall_after=1) as server:
        capture = start(server.url, patience=Patience(unwatched=600))
        wait_until(lambda: capture.phase == "receiving")
        later = time.monotonic() + 78
        monkeypatch.setattr("stream_struct.live.capture.time", Mock(monotonic=lambda: later))
        assert re.fullmatch(r"receiving; nothing has come for [789]\d s", capture.status)
        capture.stop("you left")
        assert "you left" in finish(capture).failure.message
    assert capture.status == "ended early"


def test_a_model_that_cannot_be_forced_to_call_gets_advice():
    words = 'tool_choice: type "tool" and "any" are not supported for this model.'
    with serving(refusal(400, words)) as server:
        capture = Capture(
            LiveRequest("anthropic", "m", "Hi", SCHEMA, True, server.url), public=False
        )
        capture.start()
        message = finish(capture).failure.message
    assert words in message and "Ask for structured text" in message


def test_the_connection_closes_once_it_is_no_longer_touched():
    with replaying(STREAM, stall_after=HALF) as server:
        capture = start(server.url, patience=Patience(unwatched=1))
        for _ in range(30):
            capture.touch()
            assert not capture.wait(0.05)
        assert server.closed.wait(30)
        assert_keeps_half(finish(capture), "no one was watching")


@pytest.mark.parametrize(
    ("piece", "words"),
    [(b": " + b"x" * 2**20 + b"\n", "64 MiB"), (b"x" * 2**20, "16 MiB")],
    ids=["comments", "one line"],
)
@pytest.mark.slow
def test_a_bomb_is_cut_off_at_a_limit_and_what_came_first_is_readable(piece, words):
    body = gzip.compress("".join(EVENTS[:4]).encode() + piece * 70)
    recording, _ = fetch(stream(body, **{"content-encoding": "gzip"}))
    assert words in recording.failure.message
    assert sum(len(chunk.data) for chunk in recording.chunks) <= MAX_BYTES
    assert inspect_recording(recording).documents


def echo_in_stream(secret):
    event = f"data: {json.dumps({'error': f'Bad {secret}.'})}\n\n".encode()
    return replayed(Recording("", None, "synthetic", (TimedChunk(0, event),)), chunk_size=3)


@pytest.mark.parametrize("echo", [echo_in_stream, lambda secret: refusal(401, f"Bad {secret}.")])
@pytest.mark.parametrize("place", ["key", "password", "query"])
def test_an_echoed_secret_reaches_no_recording_message_or_log(echo, place, caplog):
    secret = "secret-0123456789"
    with serving(echo(secret)) as server, caplog.at_level(logging.INFO):
        url = {
            "key": server.url,
            "password": server.url.replace("//", f"//ada:{secret}@"),
            "query": f"{server.url}?token={secret}",
        }[place]
        recording = finish(start(url, key=secret if place == "key" else None))
    assert "Bad [redacted]." in inspect_recording(recording).message
    assert secret not in dump_recording(recording).decode() + caplog.text


@pytest.mark.slow
def test_the_key_is_not_kept_after_the_request():
    key = "sk-held-by-this-test-only"

    def is_held():
        gc.collect()
        return any(type(each) is Call and key in each.secrets for each in gc.get_objects())

    with replaying(STREAM, stall_after=HALF) as server:
        capture = start(server.url, key=key)
        assert is_held()
        capture.stop()
        finish(capture)
    wait_until(lambda: not is_held())
