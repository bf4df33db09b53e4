"""Turn any file that holds a stream into recordings, going by its content and not its name.

Two rules hold throughout:

1. If a line could have carried text and cannot be read, the stream is not `complete`.
2. A file that holds a provider's events, or is a container, is never played as model text.

A container (curl's output, a cassette, a HAR file) holds exchanges. Each response body, or the file
itself if it is not a container, is read by the module `body`. Text that came with no provider's
events is wrapped in made-up OpenAI chat events, so that every recording is read in the same way.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Final

from stream_struct.errors import SourceError
from stream_struct.files.importers import cassette, curl, har
from stream_struct.files.importers.body import import_body
from stream_struct.files.importers.exchange import Exchange, import_exchanges, interpret_response
from stream_struct.files.importers.pointer import check_pointer, decode, resolve
from stream_struct.files.importers.text import HEAD, decode_text, without_preamble, without_terminal
from stream_struct.files.importers.untimed import from_body
from stream_struct.files.recording import FORMAT, Recording, parse_recording

_RECORDING: Final = re.compile(rf'^[ \t]*+\{{[^{{}}]*?"format"\s*:\s*"{FORMAT}"', re.MULTILINE)
_HEADLESS_RECORDING: Final = re.compile(
    r'\s*\{"time": [\d.]+, "(?:text": "(?:data|event):|base64")'
)


def import_text(
    text: str, name: str, pointer: str | None, *, plain: bool, whole_run: bool = False
) -> list[Recording]:
    """Return the streams in a text whose lines end in LF."""
    if not text.strip():
        raise SourceError("The input is empty.")
    if plain and pointer:
        raise SourceError("Plain output has no events for a JSON Pointer. Give one or the other.")
    if pointer:
        check_pointer(pointer)
    read = partial(import_body, pointer=pointer, plain=plain)
    text = without_terminal(text)
    content = without_preamble(text)
    try:
        if _is_recording(content):
            saved = parse_recording(content)
            return [interpret_response(saved, read, reread=bool(pointer or plain))]
        if (exchanges := _exchanges(content)) is not None:
            return import_exchanges(exchanges, name, read, whole_run=whole_run)
    except SourceError:
        if not plain:  # with `plain`, this is the model's text, which only resembles a container
            raise
    streams = read(text, 1)
    return [
        replace(stream, title=f"{name}, response {n}" if streams[1:] else name)
        for n, stream in enumerate(streams, 1)
    ]


def import_raw(data: bytes, name: str, *, whole_run: bool) -> list[Recording]:
    """Return the response bodies in a file as they are, without reading their events."""
    if not data:
        raise SourceError("The input is empty.")
    try:
        content = without_preamble(without_terminal(decode_text(data)))
    except SourceError:  # it is not text, so it can only be a body
        content = ""
    if _is_recording(content):
        return [parse_recording(content)]
    if (exchanges := _exchanges(content)) is not None:
        return import_exchanges(exchanges, name, None, whole_run=whole_run)
    return [replace(from_body(data), title=name)]


def holds_requests(text: str) -> bool:
    """Whether a text that opens is a container, whose requests may hold keys and cookies."""
    try:
        content = without_preamble(without_terminal(decode_text(text.encode(errors="replace"))))
        return _exchanges(content) is not None
    except SourceError:  # it opens only as plain output, but is enough like a container
        return True


def _exchanges(text: str) -> Iterable[Exchange] | None:
    """Return the exchanges in a container, or `None` if the text is not one."""
    found = (container.read_exchanges(text) for container in (har, cassette, curl))
    return next((exchanges for exchanges in found if exchanges is not None), None)


def _is_recording(text: str) -> bool:
    """Whether the text is a recording. A damaged one counts, so that its error names the damage."""
    if _RECORDING.search(text, 0, HEAD) or _HEADLESS_RECORDING.match(text):
        return True
    return bool(resolve(decode(text[:HEAD].lstrip().partition("\n")[0]), "/format") == FORMAT)
