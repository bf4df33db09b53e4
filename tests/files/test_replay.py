import asyncio
import subprocess
import sys
from dataclasses import replace
from importlib import import_module
from types import SimpleNamespace

import pytest

from stream_struct import SourceError, aio, read_stream, replay
from stream_struct.cli.inspection import inspect_recording
from stream_struct.files.loading import open_recordings
from stream_struct.files.recording import dump_recording
from stream_struct.wire.ending import Failure, broke_off
from tests.files.samples import FILES, SSE, load
from tests.support import ROOT


@pytest.mark.parametrize(
    "failure", [broke_off("it was stopped"), Failure("The server answered 401.")]
)
@pytest.mark.parametrize("kept", [0, 3, None])
@pytest.mark.parametrize("kind", ["sse", "named-sse", "ollama", "array"])
def test_a_failure_is_never_complete_and_replay_agrees_with_inspect(tmp_path, kind, kept, failure):
    (whole,) = load(FILES[kind])
    recording = replace(whole, chunks=whole.chunks[:kept], failure=failure)
    path = tmp_path / "failed.jsonl"
    path.write_bytes(dump_recording(recording))
    *_, last = read_stream(replay(path))
    inspection = inspect_recording(recording)
    assert last.ending == inspection.ending != "complete"
    assert inspection.message == failure.message


@pytest.mark.parametrize("speed", [None, 1, 4])
def test_chunks_come_at_their_times_divided_by_the_speed_however_long_each_takes(
    monkeypatch, speed
):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)

    def sleep(seconds):
        clock.now += seconds

    async def sleep_async(seconds):
        sleep(seconds)

    def use(chunk):
        arrival = clock.now - 100
        clock.now += 0.0001
        return chunk, arrival

    async def read_async(chunks):
        return [use(chunk) async for chunk in chunks]

    clock.sleep = sleep
    monkeypatch.setattr(import_module("stream_struct.files.replay"), "time", clock)
    monkeypatch.setattr(aio, "asyncio", SimpleNamespace(sleep=sleep_async))
    recorded = open_recordings("growth")[0].chunks
    expected = [
        (chunk.data, pytest.approx(chunk.time / speed if speed else number * 0.0001, abs=0.0005))
        for number, chunk in enumerate(recorded)
    ]
    chunks, chunks_async = replay("growth", speed=speed), aio.replay("growth", speed=speed)
    clock.now = 100  # the time runs from the first read
    assert list(map(use, chunks)) == expected
    clock.now = 100
    assert asyncio.run(read_async(chunks_async)) == expected


@pytest.mark.parametrize("function", [replay, aio.replay])
def test_a_bad_speed_or_name_is_refused_at_the_call(function):
    for speed in (0, -1, float("nan")):
        with pytest.raises(ValueError, match="speed"):
            function("growth", speed=speed)
    with pytest.raises(SourceError):
        function("no-such-recording")


def test_replay_needs_only_the_standard_library(tmp_path):
    (tmp_path / "a.sse").write_text(SSE, encoding="utf-8")
    (tmp_path / "a.yaml").write_text(FILES["cassette"], encoding="utf-8")
    code = (
        "import sys, stream_struct as s\nfor name in sys.argv[1:]: print(next(s.replay(name))[:4])"
    )
    names = ["growth", tmp_path / "a.sse", tmp_path / "a.yaml"]
    run = subprocess.run(
        [sys.executable, "-S", "-c", code, *names], cwd=ROOT, capture_output=True, text=True
    )
    assert run.stdout.split() == ["b'data'"] * 2
    assert "SourceError: Reading a cassette needs PyYAML" in run.stderr
