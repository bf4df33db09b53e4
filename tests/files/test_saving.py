from dataclasses import replace

import pytest

from stream_struct import LimitError
from stream_struct.files import limits
from stream_struct.files.bundled import load_bundled
from stream_struct.files.loading import open_recordings
from stream_struct.files.recording import dump_recording
from stream_struct.files.saving import save_recording
from tests.cli.running import run
from tests.live.servers import replaying

GROWTH = load_bundled("growth")
SIZE = len(dump_recording(GROWTH))


def test_a_recording_of_exactly_the_limit_is_saved_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", SIZE)
    assert save_recording(tmp_path / "out", GROWTH) == GROWTH


@pytest.mark.parametrize("limit", [SIZE - 1, SIZE // 2])
def test_a_larger_one_keeps_what_fits_and_says_so(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, "MAX_BYTES", limit)
    saved = save_recording(tmp_path / "out", GROWTH)
    assert [saved] == open_recordings(tmp_path / "out")
    assert saved.chunks == GROWTH.chunks[: len(saved.chunks)]
    assert limit - (tmp_path / "out").stat().st_size < 400
    assert "reached the limit" in saved.failure.message


def test_nothing_is_saved_if_not_even_the_header_fits(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", SIZE)
    with pytest.raises(LimitError, match="header"):
        save_recording(tmp_path / "out", replace(GROWTH, title="x" * SIZE))
    assert not list(tmp_path.iterdir())


def test_record_reports_the_ending_of_what_it_saved(tmp_path, monkeypatch):
    """The response itself is within the limit, and only its file would not be."""
    monkeypatch.setattr(limits, "MAX_BYTES", sum(len(chunk.data) for chunk in GROWTH.chunks))
    with replaying("growth") as server:
        recorded = run("record", "--base-url", server.url, "--prompt", "Hi", "-o", tmp_path / "out")
    inspected = run("inspect", tmp_path / "out")
    assert (recorded.exit_code, inspected.exit_code) == (1, 1)
    assert "its recording reached the limit" in recorded.stderr
    assert "its recording reached the limit" in inspected.stdout
