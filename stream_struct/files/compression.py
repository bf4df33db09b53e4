"""Undo gzip, within the size limit."""

import gzip
import io
import zlib
from contextlib import suppress

from stream_struct.errors import SourceError
from stream_struct.files.limits import check_size


def gunzip(data: bytes) -> bytes:
    """Return the bytes that gzip data holds, or any other data as it is."""
    if not data.startswith(b"\x1f\x8b"):
        return data
    whole = bytearray()
    try:
        # A capture that was cut keeps what came before the cut.
        with suppress(EOFError), gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            while block := file.read1():
                whole += block
                check_size(len(whole), "The decompressed data")
    except (gzip.BadGzipFile, zlib.error) as error:
        raise SourceError(f"The compressed data is damaged ({error}).") from None
    return bytes(whole)
