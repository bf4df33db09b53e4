from dataclasses import replace

from stream_struct.files.bundled import bundled_names, load_bundled
from stream_struct.player.topics import RECORDINGS_BY_TOPIC, what_to_watch


def test_every_bundled_recording_is_in_one_group_with_a_line_of_its_own():
    assert sorted(name for group in RECORDINGS_BY_TOPIC.values() for name in group) == sorted(
        bundled_names()
    )
    lines = {what_to_watch(load_bundled(name)) for name in bundled_names()}
    assert len(lines - {None}) == len(bundled_names())


def test_another_stream_has_no_line():
    assert what_to_watch(replace(load_bundled("growth"), title="Mine")) is None
