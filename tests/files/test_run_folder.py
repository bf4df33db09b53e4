import json
from dataclasses import replace

import pytest

from stream_struct import SourceError
from stream_struct.files.bundled import load_bundled
from stream_struct.files.loading import open_recordings
from stream_struct.files.run_folder import RunFolder

GROWTH = load_bundled("growth")


def test_numbers_go_on_after_the_files_that_are_there_and_open_in_order(tmp_path):
    RunFolder(tmp_path).save(999, replace(GROWTH, title="first"))
    (tmp_path / "notes.txt").write_text("This is no recording.")
    (tmp_path / "._999.jsonl").write_bytes(b"\0\5\x16\7")  # as macOS leaves beside a copy
    folder = RunFolder(tmp_path)
    saved = folder.save(folder.next_number(), replace(GROWTH, title="second"))
    assert saved.name == "1000.jsonl"
    assert [each.title for each in open_recordings(tmp_path)] == ["first", "second"]


def test_a_file_that_appears_meanwhile_is_not_replaced(tmp_path):
    folder = RunFolder(tmp_path)
    number = folder.next_number()
    (tmp_path / "001.jsonl").write_text("mine")
    assert folder.save(number, GROWTH).name == "002.jsonl"
    assert (tmp_path / "001.jsonl").read_text() == "mine"


def test_a_folder_says_which_of_its_files_is_wrong(tmp_path):
    with pytest.raises(SourceError, match="holds no recordings"):
        open_recordings(tmp_path)
    (tmp_path / "002.jsonl").write_text("")
    with pytest.raises(SourceError, match=r"002\.jsonl cannot be opened\. The input is empty"):
        open_recordings(tmp_path)
    with pytest.raises(SourceError, match="is a file"):
        RunFolder(tmp_path / "002.jsonl")


@pytest.mark.parametrize(
    "key", [{"status": 99}, {"status": True}, {"retry_after": "1\r\nx: y"}, {"content_type": "é"}]
)
def test_a_header_that_could_not_be_served_is_refused(tmp_path, key):
    header = {"format": "stream_struct recording", "version": 1} | key
    (tmp_path / "001.jsonl").write_text(json.dumps(header))
    with pytest.raises(SourceError, match=next(iter(key))):
        open_recordings(tmp_path)
