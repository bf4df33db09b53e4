"""Open what the user names, uploads or pastes, as recordings."""

import os
import re
from functools import partial
from pathlib import Path
from typing import Final

from stream_struct.controls import USE_STREAM
from stream_struct.errors import SourceError, StreamStructError
from stream_struct.files.bundled import bundled_names, load_bundled
from stream_struct.files.compression import gunzip
from stream_struct.files.disk import read_bytes
from stream_struct.files.hard_documents import HARD, hard_document
from stream_struct.files.importers import import_raw, import_text
from stream_struct.files.importers.aws_frames import describe_frames, is_framed
from stream_struct.files.importers.text import decode_text
from stream_struct.files.limits import check_size
from stream_struct.files.recording import Recording

STANDARD_INPUT: Final = "-"


def open_recordings(
    source: str | os.PathLike[str],
    *,
    pointer: str | None = None,
    plain: bool = False,
    raw: bool = False,
    whole_run: bool = False,
) -> list[Recording]:
    """Return the streams in a bundled recording, a file, a folder or standard input (`-`).

    `hard:NAME` is one of the documents of the check.

    >>> [recording.provider for recording in open_recordings("growth")]
    ['openai-chat']
    """
    read = partial(import_recordings, pointer=pointer, plain=plain, raw=raw, whole_run=whole_run)
    if source == STANDARD_INPUT:
        return read(read_bytes(None), "standard input")
    names = bundled_names()
    if isinstance(source, str) and source in names:
        return [load_bundled(source)]
    if isinstance(source, str) and source.startswith(HARD) and not os.path.lexists(source):
        # It is not read as a file is, which would change its line ends and so its positions.
        return import_text(hard_document(source.removeprefix(HARD)), source, None, plain=True)
    if not os.path.lexists(source):
        raise SourceError(
            f"There is no file or bundled recording called {os.fspath(source)!r}. "
            f"The bundled ones are {', '.join(names)}."
        )
    path = Path(source)
    if not path.is_dir():
        return read(read_bytes(path), path.name)
    recordings = []
    for file in recording_files(path):
        data = read_bytes(file)
        try:
            recordings += read(data, file.name)
        except StreamStructError as error:
            raise SourceError(f"{file} cannot be opened. {error}") from None
    if not recordings:
        raise SourceError(f"The folder {path} holds no recordings, which are files named *.jsonl.")
    return recordings


def recording_files(folder: Path) -> list[Path]:
    """Return a folder's recordings by name, so ordered that `999.jsonl` precedes `1000.jsonl`."""
    try:
        files = [file for file in folder.iterdir() if file.suffix == ".jsonl"]
    except OSError as error:
        raise SourceError(f"{folder} cannot be read: {error.strerror}.") from None
    visible = (file for file in files if not file.name.startswith("."))
    return sorted(visible, key=lambda file: re.sub("[0-9]+", lambda n: n[0].zfill(20), file.name))


def import_recordings(
    data: bytes,
    name: str,
    *,
    pointer: str | None = None,
    plain: bool = False,
    raw: bool = False,
    whole_run: bool = False,
) -> list[Recording]:
    """Return the streams in a file's content, at least one, or raise the reason there is none.

    `pointer` is the JSON Pointer of the delta in each event, for a stream of an unknown shape.
    `plain` takes the content as the model's own text, whatever it looks like. `raw` keeps each
    body as it was saved, to be sent again and not to be read. `whole_run` also keeps the responses
    in a HAR file or a cassette that are no streams, but that a replay in order must give.

    >>> import_recordings(b'{"title": "Lem', "pasted")[0].note
    'Read as plain model output, cut into deltas of 4 characters.'
    """
    check_size(len(data), "The input")
    data = gunzip(data)
    if raw:
        return import_raw(data, name, whole_run=whole_run)
    recordings = import_text(
        decode_text(data), name, pointer or None, plain=plain, whole_run=whole_run
    )
    if is_framed(data):
        recordings[-1] = recordings[-1].with_note(describe_frames(data))
    return recordings


def choose_stream(recordings: list[Recording], number: int | None = None) -> Recording:
    """Return the stream with that number, from 1, or else the first, noting if there are more."""
    count = len(recordings)
    if number is None and count > 1:
        return recordings[0].with_note(
            f"The input holds {count} streams; this is the first. Choose another {USE_STREAM}."
        )
    if number is not None and not 1 <= number <= count:
        raise SourceError(f"There is no stream {number}: the input holds only {count}.")
    return recordings[(number or 1) - 1]
