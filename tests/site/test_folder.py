import hashlib
import json

import pytest

from stream_struct.errors import SourceError
from stream_struct.files.disk import protecting_inputs, read_bytes
from stream_struct.site import folder
from stream_struct.site.folder import LEDGER, write_folder

OLD = {"index.html": b"old page", "data/a-1.json": b"a", "engine/x-1.bin": b"x"}
NEW = {"index.html": b"new page", "data/a-1.json": b"a", "data/b-2.json": b"b", "data/c": b"c"}


def content_of(path):
    files = (file for file in path.rglob("*") if file.is_file() and file.name != LEDGER)
    return {file.relative_to(path).as_posix(): file.read_bytes() for file in files}


def test_a_new_build_removes_the_old_files_and_keeps_those_of_others(tmp_path):
    write_folder(tmp_path, OLD)
    theirs = {"CNAME": b"example.org", "data/notes.txt": b"mine"}
    for name, content in theirs.items():
        (tmp_path / name).write_bytes(content)
    write_folder(tmp_path, NEW)
    assert content_of(tmp_path) == NEW | theirs
    assert not (tmp_path / "engine").exists()


@pytest.mark.parametrize("built_before", [False, True])
def test_a_page_that_someone_else_wrote_or_edited_is_not_replaced(built_before, tmp_path):
    if built_before:
        write_folder(tmp_path, OLD)
    (tmp_path / "index.html").write_text("mine")
    before = content_of(tmp_path)
    with pytest.raises(SourceError, match=r"index\.html would be replaced"):
        write_folder(tmp_path, NEW)
    assert content_of(tmp_path) == before


@pytest.mark.parametrize("name", ["index.html", "engine/x-1.bin"])
def test_an_old_file_that_the_command_has_read_is_neither_replaced_nor_deleted(name, tmp_path):
    write_folder(tmp_path, OLD)
    with protecting_inputs():
        read_bytes(tmp_path / name)
        with pytest.raises(SourceError, match="is an input"):
            write_folder(tmp_path, NEW)
    assert content_of(tmp_path) == OLD


def test_an_old_file_that_was_edited_is_not_deleted(tmp_path):
    write_folder(tmp_path, OLD)
    (tmp_path / "engine/x-1.bin").write_text("edited")
    write_folder(tmp_path, NEW)
    assert content_of(tmp_path) == NEW | {"engine/x-1.bin": b"edited"}


def test_a_file_that_was_there_already_with_the_same_content_is_never_deleted(tmp_path):
    (tmp_path / "same.txt").write_text("a")
    write_folder(tmp_path, OLD | {"same.txt": b"a"})
    write_folder(tmp_path, NEW)
    assert content_of(tmp_path) == NEW | {"same.txt": b"a"}


@pytest.mark.parametrize("failing", ["b-2.json", "c", "index.html"])
def test_a_failed_build_leaves_the_old_site_whole(failing, tmp_path, monkeypatch):
    write_folder(tmp_path, OLD)
    write = folder.write_atomically

    def until_the_disk_is_full(path, data):
        if path.name == failing:
            raise OSError(28, "No space left on device")
        write(path, data)

    with monkeypatch.context() as patch:
        patch.setattr(folder, "write_atomically", until_the_disk_is_full)
        with pytest.raises(SourceError, match="No space left"):
            write_folder(tmp_path, NEW)
    assert content_of(tmp_path) == OLD
    write_folder(tmp_path, NEW)
    assert content_of(tmp_path) == NEW


def test_a_ledger_cannot_name_a_file_outside_the_folder(tmp_path):
    site, outside = tmp_path / "site", tmp_path / "outside.txt"
    site.mkdir()
    outside.write_text("mine")
    (site / "link").symlink_to(tmp_path)
    digest = hashlib.sha256(b"mine").hexdigest()
    names = ["../outside.txt", str(outside), "link/outside.txt"]
    (site / LEDGER).write_text(json.dumps({"files": [[name, digest] for name in names]}))
    write_folder(site, NEW)
    assert outside.read_text() == "mine"


def test_a_damaged_ledger_or_a_file_in_place_of_the_folder_is_refused(tmp_path):
    (tmp_path / LEDGER).write_text("[")
    with pytest.raises(SourceError, match="is damaged"):
        write_folder(tmp_path, NEW)
    with pytest.raises(SourceError, match="cannot be written"):
        write_folder(tmp_path / LEDGER, NEW)
