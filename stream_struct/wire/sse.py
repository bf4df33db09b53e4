"""Server-sent events, by the WHATWG rules, from bytes cut anywhere.

Lines are split as bytes and decoded whole: CR and LF never occur inside a UTF-8 sequence, so a cut
character needs no care, and U+2028 cannot be mistaken for a line end.
"""

import re
from collections.abc import Iterator
from typing import Final

from stream_struct.errors import ProviderError
from stream_struct.wire.payloads import BOM, Payload, check_event_size

# Event names of our own, for lines that the standard would ignore. No real name holds a newline.
BARE: Final = "\nbare"  # a JSON object outside `data:`, which is how Gemini reports errors
ERROR_LINE: Final = "\nerror"  # the value of an `error:` field, which is how llama.cpp does

_FIELDS: Final = (b"data", b"event", b"id", b"retry", b"error", b"")
_ONE_EVENT: Final = re.compile(rb"(?:event: (.*+)\n)?data: (.*+)\n\n")
_LINES_RUN_TOGETHER: Final = re.compile(rb'(?:event|id|):.*data: ?\{"|data:.*\}(?:data|event):')
_FIELD_NAME_ALLOWANCE: Final = len(BOM + b"data: ")


class EventStream:
    """Turns the chunks or lines of an event stream into payloads."""

    def __init__(self) -> None:
        self._line = bytearray()
        self._after_cr = False
        self._first_line = True
        self._name = ""
        self._data = bytearray()  # each line with a newline after it, as the standard describes
        self._bare = bytearray()

    def feed(self, chunk: bytes) -> Iterator[Payload]:
        """Yield the payloads that this chunk finishes."""
        if not chunk:
            return
        if self._after_cr:
            chunk = chunk.removeprefix(b"\n")
        self._after_cr = chunk.endswith(b"\r")
        pos = 0
        if self.is_between_events() and b"\r" not in chunk:
            while whole := _ONE_EVENT.match(chunk, pos):  # a usual event needs no splitting
                name, data = whole.groups(b"")
                check_event_size(max(len(name), len(data)))
                yield Payload(data.decode(errors="replace"), name.decode(errors="replace"))
                pos = whole.end()
        for part in chunk[pos:].splitlines(keepends=True):
            line = part.rstrip(b"\r\n")
            self._line += line
            check_event_size(len(self._data) + len(self._line) - _FIELD_NAME_ALLOWANCE)
            if len(line) < len(part):
                yield from self._end_line()

    def close(self) -> Iterator[Payload]:
        """Yield a last event that has no closing blank line, as saved bodies often lack it."""
        if self._first_line and _LINES_RUN_TOGETHER.match(self._line):
            raise ProviderError(
                "The event stream has no line breaks, as when it comes from iter_lines(). Pass "
                "iter_bytes() instead, or map(json.loads, sse_data_from_lines(lines))."
            )
        if self._line:
            yield from self._end_line()
        yield from self._dispatch(delimited=False)

    def is_between_events(self) -> bool:
        """Whether the next byte begins an event, and nothing of an earlier one is pending."""
        return not (
            self._first_line
            or self._after_cr
            or self._line
            or self._name
            or self._data
            or self._bare
        )

    def _end_line(self) -> Iterator[Payload]:
        line = bytes(self._line)
        self._line.clear()
        if self._first_line:
            self._first_line = False
            line = line.removeprefix(BOM)
        if not line:
            yield from self._dispatch(delimited=True)
            return
        field, _, value = line.partition(b":")
        if field not in _FIELDS:
            start = 0 if self._bare or line.startswith(b"{") else line.find(b'{"')
            if start >= 0:
                self._bare += line[start:] + b"\n"
                check_event_size(len(self._bare))
            return
        if self._bare:
            yield self._take_bare(delimited=True)
        if field == b"data":
            self._data += value.removeprefix(b" ") + b"\n"
            check_event_size(len(self._data) - 1)
        elif field == b"event":
            self._name = value.removeprefix(b" ").decode(errors="replace")
        elif field == b"error":
            yield Payload(value.decode(errors="replace"), ERROR_LINE)

    def _dispatch(self, *, delimited: bool) -> Iterator[Payload]:
        name, data = self._name, self._data
        self._name, self._data = "", bytearray()
        if data:
            yield Payload(data[:-1].decode(errors="replace"), name, delimited)
        if self._bare:
            yield self._take_bare(delimited=delimited)

    def _take_bare(self, *, delimited: bool) -> Payload:
        bare, self._bare = self._bare, bytearray()
        return Payload(bare.decode(errors="replace"), BARE, delimited)
