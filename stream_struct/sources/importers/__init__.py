"""Turn any file that holds a stream into recordings, going by its content and not its name.

There are two layers. A container (`curl -i` output, a cassette, a HAR file) holds exchanges; each
response body, or the file itself if it is no container, is then read by `body`. Whatever no
provider module could read is dressed as OpenAI chat events, so one path reads every recording.
"""

import re
from typing import Final

from stream_struct.errors import SourceError
from stream_struct.sources.importers import cassette, curl, har
from stream_struct.sources.importers.body import import_body
from stream_struct.sources.importers.exchange import import_exchanges
from stream_struct.sources.recording import FORMAT, Recording, parse_recording

_RECORDING: Final = re.compile(rf'"format"\s*:\s*"{FORMAT}"')
_HEADLESS_RECORDING: Final = re.compile(
    r'\s*\{"time": [\d.]+, "(?:text": "(?:data|event):|base64")'
)


def import_text(text: str, name: str, pointer: str | None) -> list[Recording]:
    """Return the streams in a text whose lines end in LF."""
    if not text.strip():
        raise SourceError("The file is empty.")
    if "\0" in text:
        raise SourceError("The file is not UTF-8 text: it holds NUL bytes. Save it as UTF-8.")
    if _RECORDING.search(text) or _HEADLESS_RECORDING.match(text):
        return [parse_recording(text)]
    for container in (curl, har, cassette):
        if (exchanges := container.read_exchanges(text)) is not None:
            return import_exchanges(exchanges, name, pointer)
    return [import_body(text, name, pointer)]
