"""Decompress a body a block at a time, so that a small bomb cannot fill the memory."""

import zlib
from collections.abc import Iterator
from typing import Final

from stream_struct.errors import SourceError
from stream_struct.files.limits import check_size

GZIP_MAGIC: Final = b"\x1f\x8b"

_BLOCK: Final = 1 << 16
_GZIP_OR_ZLIB: Final = 32 + zlib.MAX_WBITS


class Inflater:
    """Takes gzip or deflate bytes cut anywhere. The caller decides when it has had enough."""

    def __init__(self) -> None:
        self._member = zlib.decompressobj(_GZIP_OR_ZLIB)

    def feed(self, chunk: bytes) -> Iterator[bytes]:
        """Yield what the chunk expands to, in blocks."""
        # zlib copies the input that it leaves over, so that is kept short too.
        for start in range(0, len(chunk), _BLOCK):
            yield from self._expand(chunk[start : start + _BLOCK])

    def _expand(self, data: bytes) -> Iterator[bytes]:
        block = b""
        while data or len(block) == _BLOCK:
            if self._member.eof:  # gzip allows one member after another
                self._member = zlib.decompressobj(_GZIP_OR_ZLIB)
            try:
                block = self._member.decompress(data, _BLOCK)
            except zlib.error as error:
                raise SourceError(f"The compressed data is damaged ({error}).") from None
            data = self._member.unused_data if self._member.eof else self._member.unconsumed_tail
            if block:
                yield block


def gunzip(data: bytes) -> bytes:
    """Return the bytes that gzip data holds, or any other data as it is."""
    if not data.startswith(GZIP_MAGIC):
        return data
    whole = bytearray()
    for block in Inflater().feed(data):
        whole += block
        check_size(len(whole), "The decompressed data")
    return bytes(whole)
