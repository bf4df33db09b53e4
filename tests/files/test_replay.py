import subprocess
import sys
from dataclasses import replace

import pytest

from stream_struct import read_stream, replay
from stream_struct.cli.inspection import inspect_recording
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
