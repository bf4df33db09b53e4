"""Open what the user names, uploads or pastes, as recordings."""

import os
from pathlib import Path
from typing import Final

from stream_struct.controls import USE_STREAM
from stream_struct.errors import SourceError
from stream_struct.files.bundled import bundled_names, load_bundled
from stream_struct.files.compression import gunzip
from stream_struct.files.disk import read_bytes
from stream_struct.files.importers import import_text
from stream_struct.files.importers.text import decode_text
from stream_struct.files.limits import check_size
from stream_struct.files.recording import Recording

STANDARD_INPUT: Final = "-"


def open_recordings(
    source: str | os.PathLike[str], *, pointer: str | None = None, plain: bool = False
) -> list[Recording]:
    """Return the streams in a bundled recording, a file or standard input (`-`).

    >>> [recording.provider for recording in open_recordings("growth")]
    ['openai-chat']
    """
    if source == STANDARD_INPUT:
        return import_recordings(read_bytes(None), "standard input", pointer=pointer, plain=plain)
    names = bundled_names()
    if isinstance(source, str) and source in names:
        return [load_bundled(source)]
    if not os.path.lexists(source):
        raise SourceError(
            f"There is no file or bundled recording called {os.fspath(source)!r}. "
            f"The bundled ones are {', '.join(names)}."
        )
    path = Path(source)
    return import_recordings(read_bytes(path), path.name, pointer=pointer, plain=plain)


def import_recordings(
    data: bytes, name: str, *, pointer: str | None = None, plain: bool = False
) -> list[Recording]:
    """Return the streams in a file's content, at least one, or raise the reason there is none.

    `pointer` is the JSON Pointer of the delta in each event, for a stream of an unknown shape.
    `plain` takes the content as the model's own text, whatever it looks like.

    >>> import_recordings(b'{"title": "Lem', "pasted")[0].note
    'Read as plain model output, cut into deltas of 4 characters.'
    """
    check_size(len(data), "The input")
    return import_text(decode_text(gunzip(data)), name, pointer or None, plain=plain)


def choose_stream(recordings: list[Recording], number: int | None = None) -> Recording:
    """Return the stream with that number, from 1, or else the first, noting if there are more."""
    count = len(recordings)
    if number is None and count > 1:
        return recordings[0].with_note(
            f"The file holds {count} streams; this is the first. Choose another {USE_STREAM}."
        )
    if number is not None and not 1 <= number <= count:
        raise SourceError(f"There is no stream {number}: the file holds only {count}.")
    return recordings[(number or 1) - 1]
