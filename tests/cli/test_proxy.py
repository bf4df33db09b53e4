import signal
import threading

import httpx
import pytest
from starlette.responses import JSONResponse

from tests.cli.running import interruptible, refusal
from tests.live.servers import replayed, serving
from tests.live.test_proxy import BODY, endings, events, held


def start(server, folder):
    process = interruptible("record", "--proxy", server.url, "--port", "0", "-o", str(folder))
    url = process.stdout.readline().split()[1]
    process.stdout.readline()
    return process, url


@pytest.mark.slow
def test_each_response_gets_a_line_and_ctrl_c_lets_an_open_one_finish(tmp_path):
    release = threading.Event()
    with serving(replayed("garden-call"), held(release)) as server:
        process, url = start(server, tmp_path / "run")
        httpx.post(url)
        line = process.stdout.readline()
        with httpx.stream("POST", url) as response:
            process.send_signal(signal.SIGINT)
            assert "Waiting for the open responses" in process.stdout.readline()
            release.set()
            assert response.read() == BODY
        output, _ = process.communicate(timeout=60)
    assert line.startswith("001.jsonl  Status 200. Calls: ")
    assert (output, process.returncode) == (
        "002.jsonl  Status 200. No calls. Ending: complete\n",
        0,
    )


@pytest.mark.slow
def test_a_second_interruption_saves_what_has_arrived(tmp_path):
    with serving(held(threading.Event())) as server:
        process, url = start(server, tmp_path)
        with httpx.stream("POST", url) as response:
            chunks = response.iter_raw()
            next(chunks)
            process.send_signal(signal.SIGTERM)
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            output, _ = process.communicate(timeout=60)
    assert "the proxy was stopped" in output
    assert endings(tmp_path) == ["truncated"]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("--proxy http://127.0.0.1:8600", "would call itself"),
        ("--proxy http://127.0.0.1:1 --prompt Hi", "--prompt does not go with --proxy"),
        ("--port 1 --prompt Hi", "--port needs --proxy"),
    ],
)
def test_a_mistake_is_one_line_and_makes_no_folder(args, cause, tmp_path):
    assert cause in refusal("record", *args.split(), "-o", tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.slow
def test_a_response_that_does_not_play_is_explained_by_the_proxy_and_the_check(tmp_path):
    whole = JSONResponse({"object": "chat.completion", "choices": []})
    with serving(whole, events(b'data: {"t": "[1"}\n\n', b'data: {"t": "]"}\n\n')) as server:
        process, url = start(server, tmp_path)
        httpx.post(url)
        httpx.post(url)
        process.send_signal(signal.SIGINT)
        output, _ = process.communicate(timeout=60)
    assert "001.jsonl  Status 200. The answer was not streamed." in output
    assert "with --pointer" in output
    assert "with --pointer" in refusal("check", "eager", tmp_path / "002.jsonl")
