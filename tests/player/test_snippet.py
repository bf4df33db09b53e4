import pytest

from stream_struct.analysis.timeline import build_timeline
from stream_struct.files.bundled import bundled_names, load_bundled
from stream_struct.files.recording import dump_recording
from stream_struct.player.snippet import SAVED_RECORDING, snippet


@pytest.mark.parametrize("name", [name for name in bundled_names() if name != "report"])
def test_the_snippet_prints_the_channels_frames_and_a_bad_ending(name, capsys):
    timeline = build_timeline(load_bundled(name))
    channel = timeline.channel()
    exec(snippet(name, timeline.dialect, "eager", channel.number), {})
    printed = capsys.readouterr().out
    assert f"{channel.ways['eager'].frame(channel.length)}\n" in printed
    assert ("Not finished" in printed) == (timeline.ending != "complete")


def test_the_snippet_for_ones_own_stream_reads_the_downloaded_recording(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / SAVED_RECORDING).write_bytes(dump_recording(load_bundled("growth")))
    exec(snippet(None, None, "stable", 0), {})
    assert capsys.readouterr().out.startswith("{}\n")
