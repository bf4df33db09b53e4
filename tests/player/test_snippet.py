import pytest

from stream_struct.analysis.timeline import build_timeline
from stream_struct.files.bundled import bundled_names, load_bundled
from stream_struct.files.loading import open_recordings
from stream_struct.files.recording import dump_recording
from stream_struct.player.snippet import snippet
from tests.support import ROOT


@pytest.mark.parametrize("name", [name for name in bundled_names() if name != "report"])
def test_the_snippet_prints_each_channel_and_a_bad_ending(name, capsys):
    timeline = build_timeline(load_bundled(name))
    for channel in timeline.channels:
        exec(snippet(name, timeline, {"policy": "eager", "channel": channel.number}), {})
        printed = capsys.readouterr().out
        frame = channel.ways["eager"].frame(channel.length)
        assert (f"{frame}\n" if channel.length else channel.reader.text) in printed
        assert ("Not finished" in printed) == (timeline.ending != "complete")


def test_the_snippet_has_the_players_policy_unless_another_was_chosen():
    timeline = build_timeline(load_bundled("growth"))
    assert 'read_stream(stream, policy="eager"):' in snippet("growth", timeline, {})
    assert 'policy="stable"' in snippet("growth", timeline, {"policy": "stable"})


def test_the_snippet_prints_the_channel_on_screen_when_one_is_withdrawn(capsys):
    path = ROOT / "tests" / "fixtures" / "odd-streams" / "incomplete-then-fallback.sse"
    timeline = build_timeline(open_recordings(path)[0])
    withdrawn, answer = timeline.channels
    assert withdrawn.reader.withdrawn
    for settings in ({}, {"channel": answer.number}):
        exec(snippet(str(path), timeline, settings), {})
        assert capsys.readouterr().out.endswith(f"{answer.reader.document.frame()}\n")


def test_the_snippet_for_ones_own_stream_reads_the_downloaded_recording(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    recording = load_bundled("growth")
    (tmp_path / "café.jsonl").write_bytes(dump_recording(recording))
    exec(snippet("café.jsonl", build_timeline(recording), {"policy": "stable"}), {})
    assert capsys.readouterr().out.startswith("{}\n")
