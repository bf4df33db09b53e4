"""Bytes to text, with no BOM and with LF line ends."""

import codecs
import io

from stream_struct.errors import SourceError


def decode_text(data: bytes) -> str:
    """Return UTF-8 as text. A capture that was cut inside its last character loses only that."""
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")(), True)
    try:
        return decoder.decode(data)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise SourceError(f"The file is not UTF-8 text (line {line}). Save it as UTF-8.") from None
