"""Mask short secrets in a stream's errors, and leave the answer as it is.

Local servers take placeholder keys such as "x" or "EMPTY". Masking those everywhere would change
the model's text, so only the lines that report an error are masked.
"""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Final

from stream_struct.errors import StreamStructError
from stream_struct.wire.transcript import Transcript

# An SSE event that is named as an error, llama.cpp's `error:` field, or the start of an error
# object that is printed over several lines, as Gemini's are.
_OPENS_ERROR: Final = re.compile(r'event: ?error\b|error:|\s{0,4}"error"\s*:')
_JSON_STRING: Final = re.compile(r'("(?:[^"\\]|\\.)*+")(\s*:)?')  # with a colon, it is a key
_LINE: Final = re.compile(rb"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class ErrorMasker:
    """Takes a body in chunks. A line that may hold a secret is held back until it is whole.

    `mask` replaces the secrets in a text. If the request `failed`, the whole body is an error.
    """

    def __init__(self, secrets: list[str], mask: Callable[[str], str], *, failed: bool) -> None:
        self._secrets = [secret.encode() for secret in secrets]
        self._beginnings = tuple(each[:n] for each in self._secrets for n in range(1, len(each)))
        self._mask = mask
        self._failed = failed
        self._in_error = False  # until the blank line that ends the event
        self._line = bytearray()  # the current line so far
        self._released = 0  # how much of it has been returned
        self._after_cr = False

    def feed(self, chunk: bytes) -> bytes:
        """Return what can be passed on, masked."""
        pieces = []
        for piece in _LINE.findall(chunk):
            is_rest_of_crlf, self._after_cr = self._after_cr and piece == b"\n", piece[-1:] == b"\r"
            if is_rest_of_crlf:
                pieces.append(piece)
                continue
            self._line += piece
            if piece.endswith((b"\r", b"\n")):
                pieces.append(self.close())
        pending = bytes(self._line[self._released :])
        if not (pending.endswith(self._beginnings) or self._holds_secret(pending)):
            pieces.append(pending)
            self._released = len(self._line)
        return b"".join(pieces)

    def close(self) -> bytes:
        """End the current line, and return the rest of it."""
        line, released = bytes(self._line), self._released
        self._line, self._released = bytearray(), 0
        text = line.decode(errors="surrogateescape")
        self._in_error = bool(text.strip() and (self._in_error or _OPENS_ERROR.match(text)))
        if self._holds_secret(line) and (self._failed or self._in_error or _is_error_event(text)):
            # The part that was released holds no secret, so masking leaves it as it was.
            line = self._masked(text).encode(errors="surrogateescape")
        return line[released:]

    def _holds_secret(self, data: bytes) -> bool:
        return any(secret in data for secret in self._secrets)

    def _masked(self, line: str) -> str:
        """In JSON, mask only string values, so that a key such as "0" leaves the event readable."""
        if '":' not in line:
            field = re.match("(?:event:.*|data:|error:)?", line)
            start = field.end() if field else 0
            return line[:start] + self._mask(line[start:])
        return _JSON_STRING.sub(
            lambda string: string[0] if string[2] else self._mask(string[1]), line
        )


def _is_error_event(line: str) -> bool:
    """Ask the providers' modules, which know every form that an error takes."""
    transcript = Transcript()
    with suppress(ValueError, RecursionError, StreamStructError):
        event, _ = json.JSONDecoder(strict=False).raw_decode(line, line.index("{"))
        transcript.read(event)
    return transcript.failed
