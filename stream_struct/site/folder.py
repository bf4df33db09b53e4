"""Write a site's files into a folder that may hold an older site, and other people's files.

A ledger in the folder lists each file that was written, with its hash. Only a file that still has
that hash is ever replaced or deleted.
"""

import hashlib
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Final

from stream_struct.errors import SourceError
from stream_struct.files.disk import check_not_input, write_atomically

INDEX: Final = "index.html"
LEDGER: Final = ".stream-struct-site.json"

_LEDGER_VERSION: Final = 1
_HASH_DIGITS_IN_A_NAME: Final = 12

_Entries = set[tuple[str, str]]  # a file's name in the folder, and the hash of its content


def hashed_name(name: str, content: bytes) -> str:
    """Return a name that changes with the content, so that no cache can hold an older one.

    >>> hashed_name("data/growth.json", b"{}")
    'data/growth-44136fa355b3.json'
    """
    path = PurePosixPath(name)
    return str(path.with_stem(f"{path.stem}-{_digest(content)[:_HASH_DIGITS_IN_A_NAME]}"))


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Make `files` the site in `folder`. If that fails, the site that was there still works."""
    try:
        _write(folder, files)
    except OSError as error:
        place = error.filename or folder
        raise SourceError(f"{place} cannot be written: {error.strerror}.") from None


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    old = {entry for entry in _read_ledger(folder) if _is_intact(folder, *entry)}
    wanted = {(name, _digest(content)) for name, content in files.items()}
    missing = {entry for entry in wanted if not _is_intact(folder, *entry)}
    for name, _ in sorted(missing):
        if os.path.lexists(folder / name) and name not in dict(old):
            raise SourceError(
                f"{folder / name} would be replaced, but this command did not write it, or it was "
                "edited since. Move it away, or choose another folder."
            )

    for name, _ in old - wanted:
        check_not_input(folder / name)

    folder.mkdir(parents=True, exist_ok=True)
    # The new files are listed first, so that a build that is killed leaves none unaccounted for.
    _write_ledger(folder, old | missing)
    kept = old
    try:
        # The old page names only the old files, so the site changes in one step, with the page.
        for name in sorted(dict(missing), key=lambda name: name == INDEX):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(folder / name, files[name])
        kept = missing | (old & wanted)
    finally:
        for name, digest in (old | missing) - kept:
            if name not in dict(kept) and _is_intact(folder, name, digest):
                _remove(folder, name)
        _write_ledger(folder, {entry for entry in old | missing if _is_intact(folder, *entry)})


def _is_intact(folder: Path, name: str, digest: str) -> bool:
    """Whether the folder itself holds this very file. A symbolic link may lead anywhere."""
    path = folder.resolve() / name
    is_inside = path == path.resolve() and path.is_relative_to(folder.resolve())
    return is_inside and path.is_file() and _digest(path.read_bytes()) == digest


def _remove(folder: Path, name: str) -> None:
    """Delete a file, and the folders that this leaves empty."""
    (folder / name).unlink()
    with suppress(OSError):
        for parent in Path(name).parents[:-1]:
            (folder / parent).rmdir()


def _read_ledger(folder: Path) -> _Entries:
    path = folder / LEDGER
    if not path.exists():
        return set()
    try:
        ledger = json.loads(path.read_bytes())
        return {(str(name), str(digest)) for name, digest in ledger["files"]}
    except (ValueError, KeyError, TypeError):
        raise SourceError(
            f"{path} is damaged, so it is not known which files are the old site's. "
            "Empty the folder, or choose another."
        ) from None


def _write_ledger(folder: Path, entries: _Entries) -> None:
    ledger = {"version": _LEDGER_VERSION, "files": sorted(entries)}
    write_atomically(folder / LEDGER, json.dumps(ledger).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
