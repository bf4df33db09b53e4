"""Read a file within the size limit, and write one all at once or not at all.

Every command reads and writes through this module, so this is the one place that keeps a command
from replacing one of its own inputs.
"""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Final

from stream_struct.errors import SourceError
from stream_struct.files.limits import MAX_BYTES, check_size

# The name of each file that the running command has read, by its device and inode.
_INPUTS: Final[ContextVar[dict[tuple[int, int], str] | None]] = ContextVar("inputs", default=None)


@contextmanager
def protecting_inputs() -> Iterator[None]:
    """Within this block, refuse to write any file that has been read in it."""
    token = _INPUTS.set({})
    try:
        yield
    finally:
        _INPUTS.reset(token)


def protect_input(path: Path | None) -> None:
    """Count a file, or standard input, as an input. `read_bytes` does this by itself."""
    if (inputs := _INPUTS.get()) is not None:
        with suppress(OSError):  # standard input may be no file at all
            inputs[_identity(path or sys.stdin.fileno())] = str(path or "-")


def check_not_input(path: str | os.PathLike[str]) -> None:
    """Refuse to replace or delete an input, also through a symbolic or a hard link."""
    with suppress(OSError):  # a file that is not there is no input
        if name := (_INPUTS.get() or {}).get(_identity(path)):
            what = "an input" if name == os.fspath(path) else f"the same file as the input {name}"
            raise SourceError(f"{path} is {what}, which would be lost. Choose another output.")


def _identity(file: str | os.PathLike[str] | int) -> tuple[int, int]:
    status = os.stat(file)  # noqa: PTH116
    return status.st_dev, status.st_ino


def read_bytes(path: Path | None) -> bytes:
    """Return the content of a file, or of standard input if `path` is `None`."""
    name = "Standard input" if path is None else str(path)
    if path is None and sys.stdin is None:
        raise SourceError("Standard input is closed.")
    try:
        if path is None:
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            with path.open("rb") as file:
                data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise SourceError(f"{name} cannot be read: {error.strerror}.") from None
    check_size(len(data), name)
    protect_input(path)
    return data


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Replace the file with `data`. If that fails, what was there before is untouched."""
    with _draft_beside(path) as (draft, target):
        _write_through(draft, data)
        draft.replace(target)


def write_new(path: Path, data: bytes) -> None:
    """Write a file all at once, or raise `FileExistsError` if the name is taken."""
    if not os.path.lexists(path):
        with _draft_beside(path) as (draft, target), suppress(FileExistsError):
            _write_through(draft, data)
            target.touch(exist_ok=False)  # of two writers, only one can do this
            draft.replace(target)
            return
    raise FileExistsError(path)


def _write_through(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def check_writable(path: str | os.PathLike[str]) -> None:
    """Raise what `write_atomically` would, before work is spent on the content."""
    with _draft_beside(path):
        pass


@contextmanager
def _draft_beside(path: str | os.PathLike[str]) -> Iterator[tuple[Path, Path]]:
    if os.fspath(path) == "-":
        raise SourceError("Name a file to write: - stands only for standard input.")
    check_not_input(path)
    target = Path(os.path.realpath(path))  # write through a link, not over it
    draft = target.parent / f".stream-struct-{secrets.token_hex(8)}"
    try:
        exists = target.exists()
        if exists and not target.is_file():
            raise SourceError(f"{path} cannot be written: it is not a regular file.")
        if exists and not os.access(target, os.W_OK):
            raise SourceError(f"{path} cannot be written: it is read-only.")
        draft.touch(exist_ok=False)
        try:
            if exists:
                shutil.copymode(target, draft)
            yield draft, target
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SourceError(f"{path} cannot be written: {error.strerror}.") from None
