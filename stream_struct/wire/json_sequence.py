"""Events framed by JSON itself: one object after another (JSON Lines), or one array of objects."""

import re
from collections.abc import Iterator
from typing import Final

from stream_struct.errors import InvalidJSONError, TruncatedError
from stream_struct.wire.payloads import Payload, check_event_size

_NOT_A_SEPARATOR: Final = re.compile(rb"[^\s,]")
_STRUCTURE: Final = re.compile(rb'[{}"]')
_STRING_END: Final = re.compile(rb'["\\\n]')


class JsonSequence:
    """Finds where each top-level object ends by counting braces, reading every byte once."""

    def __init__(self) -> None:
        self._event = bytearray()
        self._depth = 0
        self._in_string = False
        self._escaped = False
        self._in_array = False

    def feed(self, chunk: bytes) -> Iterator[Payload]:
        """Yield the objects that this chunk finishes."""
        pos = 0
        while pos < len(chunk):
            if not self._event:
                pos = self._find_object(chunk, pos)
            end = self._scan(chunk, pos)
            self._event += chunk[pos:end]
            check_event_size(len(self._event))
            if self._event and not self._depth:
                yield self._take(delimited=True)
            pos = end

    def close(self) -> Iterator[Payload]:
        """Yield an object that the end of the body cut short."""
        if self._event:
            yield self._take(delimited=False)
        if self._in_array:
            raise TruncatedError("The stream ended before its array of events was closed.")

    def _find_object(self, chunk: bytes, pos: int) -> int:
        while found := _NOT_A_SEPARATOR.search(chunk, pos):
            if found[0] == b"{":
                return found.start()
            if found[0] != (b"]" if self._in_array else b"["):
                raise InvalidJSONError(
                    f"Expected an event, which is a JSON object, but found {found[0]!r}.",
                    expected="'{'",
                )
            self._in_array = not self._in_array
            pos = found.end()
        return len(chunk)

    def _scan(self, chunk: bytes, pos: int) -> int:
        """Return where the open object ends, or the end of the chunk."""
        while pos < len(chunk):
            if self._escaped:
                self._escaped = False
                pos += 1
            found = (_STRING_END if self._in_string else _STRUCTURE).search(chunk, pos)
            if not found:
                break
            pos = found.end()
            if found[0] == b'"':
                self._in_string = not self._in_string
            elif found[0] == b"\\":
                self._escaped = True
            elif found[0] == b"\n":  # a line cut inside a string must not swallow the next ones
                self._depth, self._in_string = 0, False
            else:
                self._depth += 1 if found[0] == b"{" else -1
            if not self._depth:
                return pos
        return len(chunk)

    def _take(self, *, delimited: bool) -> Payload:
        text = self._event.decode(errors="replace")
        self._event.clear()
        return Payload(text, delimited=delimited)
