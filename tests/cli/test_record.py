import signal

import pytest
from starlette.responses import JSONResponse

from stream_struct import replay
from stream_struct.files.loading import open_recordings
from stream_struct.files.recording import dump_recording
from stream_struct.live import PRESETS, SERVICES
from tests.cli.running import interruptible, refusal, run
from tests.files import samples
from tests.live.servers import replaying, serving


def test_the_help_names_every_provider_and_preset():
    text = "".join(run("record", "--help").stdout.split())
    assert all(name in text for name in [*SERVICES, *PRESETS])


def test_record_saves_the_stream_and_sends_the_named_key(tmp_path):
    path = tmp_path / "out.jsonl"
    with replaying("growth") as server:
        options = ["--base-url", server.url, "--preset", "recipe", "--key-env", "MINE"]
        result = run("record", *options, "-o", path, env={"MINE": samples.KEY})
    assert result.exit_code == 0
    assert server.requests[0].headers["authorization"] == f"Bearer {samples.KEY}"
    assert b"".join(replay(path)) == b"".join(replay("growth"))
    assert open_recordings(path)[0].schema == PRESETS["recipe"].schema


def test_record_finds_an_unwritable_output_before_it_asks(tmp_path):
    with replaying("growth") as server:
        result = run("record", "--base-url", server.url, "--prompt", "Hi", "-o", tmp_path / "a/b")
    assert (result.exit_code, server.requests) == (2, [])


def test_a_request_that_never_streams_leaves_an_earlier_file_alone(tmp_path):
    path = tmp_path / "out.jsonl"
    path.write_bytes(b"earlier")
    with serving(JSONResponse({"error": "Bad key"}, 401)) as server:
        result = run("record", "--base-url", server.url, "--prompt", "Hi", "-o", path)
    assert (result.exit_code, path.read_bytes()) == (2, b"earlier")
    assert "Bad key" in result.stderr


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.slow
def test_an_interruption_saves_what_arrived(interruption, tmp_path):
    path = tmp_path / "out.jsonl"
    with replaying("growth", stall_after=2000) as server:
        process = interruptible("record", "--base-url", server.url, "--prompt", "Hi", "-o", path)
        assert "receiving\n" in process.stdout
        process.send_signal(interruption)
        output, _ = process.communicate(timeout=60)
    assert process.returncode == 1
    assert "it was stopped" in output
    assert samples.result(open_recordings(path)[0])[0] == "truncated"


def test_an_interruption_while_saving_loses_nothing(tmp_path, monkeypatch):
    def dump_after_ctrl_c(recording):
        signal.raise_signal(signal.SIGINT)
        return dump_recording(recording)

    monkeypatch.setattr("stream_struct.files.saving.dump_recording", dump_after_ctrl_c)
    path, handler = tmp_path / "out.jsonl", signal.getsignal(signal.SIGINT)
    with replaying("growth") as server:
        assert run("record", "--base-url", server.url, "--prompt", "Hi", "-o", path).exit_code == 0
    assert b"".join(replay(path)) == b"".join(replay("growth"))
    assert signal.getsignal(signal.SIGINT) is handler


@pytest.mark.slow
def test_record_goes_on_when_no_one_reads_its_progress(tmp_path):
    path = tmp_path / "out.jsonl"
    with replaying("growth") as server:
        process = interruptible("record", "--base-url", server.url, "--prompt", "Hi", "-o", path)
        process.stdout.close()
        assert process.wait(60) == 0
    assert b"".join(replay(path)) == b"".join(replay("growth"))


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("record -o - --prompt Hi", "Name a file"),
        ("record -o out", "--prompt"),
        ("record -o out --preset other", "recipe"),
        ("record -o out --prompt Hi --schema nowhere", "cannot be read"),
        ("record -o out --prompt Hi --key-env NOT_SET_ANYWHERE", "not set"),
    ],
)
def test_an_error_is_one_line_and_exit_2(args, cause):
    assert cause in refusal(*args.split())
