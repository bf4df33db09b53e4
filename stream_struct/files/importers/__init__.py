"""Turn any file that holds a stream into recordings, going by its content and not its name.

There are two layers. A container (`curl -i` output, a cassette, a HAR file) holds exchanges; each
response body, or the file itself if it is no container, is then read by `body`. Whatever no
provider module could read is dressed as OpenAI chat events, so one path reads every recording.
"""

import re
from typing import Final

from stream_struct.errors import SourceError
from stream_struct.files.importers import cassette, curl, har
from stream_struct.files.importers.body import import_stream
from stream_struct.files.importers.exchange import import_exchanges
from stream_struct.files.importers.json_values import decode
from stream_struct.files.importers.model_text import import_plain
from stream_struct.files.importers.pointer import resolve
from stream_struct.files.importers.wrapping import unwrap
from stream_struct.files.recording import FORMAT, Recording, parse_recording

_RECORDING: Final = re.compile(rf'^[ \t]*+\{{[^{{}}]*?"format"\s*:\s*"{FORMAT}"', re.MULTILINE)
_HEADLESS_RECORDING: Final = re.compile(
    r'\s*\{"time": [\d.]+, "(?:text": "(?:data|event):|base64")'
)


def import_text(text: str, name: str, pointer: str | None) -> list[Recording]:
    """Return the streams in a text whose lines end in LF."""
    if not text.strip():
        raise SourceError("The file is empty.")
    if "\0" in text:
        raise SourceError("The file is not UTF-8 text: it holds NUL bytes. Save it as UTF-8.")
    content = unwrap(text)
    if _is_recording(content):
        return [parse_recording(content)]
    for container in (curl, har, cassette):
        if (exchanges := container.read_exchanges(content)) is not None:
            return import_exchanges(exchanges, name, pointer)
    # Around a model's output, a fence is part of what the model wrote.
    return [import_stream(content, name, pointer) or import_plain(text, name)]


def _is_recording(text: str) -> bool:
    """Count a damaged recording as one too, so that the message is about the damage."""
    if _RECORDING.search(text) or _HEADLESS_RECORDING.match(text):
        return True
    return bool(resolve(decode(text.lstrip().partition("\n")[0]), "/format") == FORMAT)
