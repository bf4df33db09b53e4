"""Decode a file, and remove what a terminal or copying and pasting added to it."""

import codecs
import io
import re
from typing import Final

from stream_struct.errors import SourceError
from stream_struct.files.importers.aws_frames import unframe
from stream_struct.files.importers.event_summary import PROVIDER_EVENT

HEAD: Final = 100_000
"""How many characters at the top of a text are looked at to judge its kind."""

_PACKED: Final = "Unpack it first; of these, only gzip is read."
_CAPTURED: Final = "Save the response's body, or export a HAR file."
_OTHER_FORMATS: Final = {
    rb"\xff\xfe|\xfe\xff": "not UTF-8 but UTF-16, as PowerShell's > writes. Save it as UTF-8.",
    rb"PK\x03\x04": f"a zip archive. {_PACKED}",
    rb"(?s:.{257})ustar[\0 ][0 ]": f"a tar archive. {_PACKED}",
    rb"7z\xbc\xaf": f"a 7z archive. {_PACKED}",
    rb"Rar!\x1a": f"a RAR archive. {_PACKED}",
    rb"BZh\d1AY": f"compressed with bzip2. {_PACKED}",
    rb"\xfd7zXZ": f"compressed with xz. {_PACKED}",
    rb"\x28\xb5\x2f\xfd": f"compressed with zstd. {_PACKED}",
    rb"\x04\x22\x4d\x18": f"compressed with lz4. {_PACKED}",
    rb"\x78[\x01\x9c\xda]": f"compressed with zlib (deflate). {_PACKED}",
    rb"\xd4\xc3\xb2\xa1|\xa1\xb2\xc3\xd4|\n\r\r\n.\0": f"a pcap packet capture. {_CAPTURED}",
    rb"\d+:\d+:[a-z_]+[;,]\d": f"a mitmproxy flow file. {_CAPTURED}",
    rb"SQLite format 3\0": f"an SQLite database. {_CAPTURED}",
    rb"%PDF-|\{\\rtf": "a PDF or RTF document. Save the stream as plain text.",
}

_PREAMBLE: Final = re.compile(r"(?:\s*+(?:#|//|\$ |```).*+)++")
_FENCE: Final = "\n```"
# With `2>&1`, curl writes these wherever a chunk happens to end, even inside an event. The meter
# begins with a carriage return, and its last column is five wide.
_TERMINAL: Final = (  # each begins with a literal, which makes the search quick
    r"\n[ \d]{2}\d [ \d.kMGT]{30,50}?(?: [ \d-]{2}:[\d-]{2}:[\d-]{2}){3} [ \d.kMGT]{5}",
    r"\{ \[\d+ bytes data\](?:\n|\Z)",
    r"\} \[\d+ bytes data\](?:\n|\Z)",
    r"\x1b\[[\d;]*[mK]",
)


def decode_text(data: bytes) -> str:
    """Return UTF-8 as text, with LF line ends. A cut inside the last character loses only that."""
    for signature, kind in _OTHER_FORMATS.items():
        if re.match(signature, data):
            raise SourceError(f"This is {kind}")
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")(), True)
    try:
        text = decoder.decode(unframe(data))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise SourceError(f"The input is not UTF-8 text (line {line}). Save it as UTF-8.") from None
    if "\0" in text:
        raise SourceError("The input is not UTF-8 text: it holds NUL bytes. Save it as UTF-8.")
    return text


def without_terminal(text: str) -> str:
    """Remove colours and curl's progress."""
    for noise in _TERMINAL:
        text = re.sub(noise, "", text)
    return text


def without_preamble(text: str) -> str:
    r"""Blank out a fence, comments or a shell prompt at the top. Lines keep their numbers.

    >>> without_preamble("```json\n[1]\n```\n")
    '\n[1]'
    """
    above = _PREAMBLE.match(text)
    if above is None or "data:" in above[0] or PROVIDER_EVENT.search(above[0]):
        return text
    return "\n" * above[0].count("\n") + text[above.end() :].rstrip().removesuffix(_FENCE)
