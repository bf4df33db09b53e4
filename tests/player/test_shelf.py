from dataclasses import replace

from stream_struct.files.bundled import bundled_names, load_bundled
from stream_struct.player.shelf import SHELF, what_to_watch


def test_every_bundled_recording_is_in_one_group_with_a_line_of_its_own():
    assert sorted(name for group in SHELF.values() for name in group) == sorted(bundled_names())
    lines = {what_to_watch(load_bundled(name)) for name in bundled_names()}
    assert len(lines - {None}) == len(bundled_names())


def test_another_stream_has_no_line():
    assert what_to_watch(replace(load_bundled("growth"), title="Mine")) is None
