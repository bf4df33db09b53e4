"""Write to a terminal: text from a model or a server, made safe, and a line of progress."""

import re
from typing import Final, TextIO

# C0 and C1 controls but tab and newline, bidirectional overrides, and lone surrogates.
_UNSAFE: Final = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str, encoding: str = "utf-8") -> str:
    r"""Spell out what could command a terminal, and what its encoding lacks.

    >>> print(printable("\x1b[2J"))
    \u001b[2J
    """
    safe = _UNSAFE.sub(lambda char: f"\\u{ord(char[0]):04x}", text)
    return safe.encode(encoding, "backslashreplace").decode(encoding)


class ProgressLine:
    """Redraws one line on a terminal. A log gets a new line only when the status changes."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._status = ""
        self._width = 0

    def show(self, status: str, amount: str) -> None:
        """Say what is happening, and how far it has got."""
        if self._stream.isatty():
            self._draw(f"{status}: {amount}")
        elif status != self._status:
            print(status, file=self._stream, flush=True)
        self._status = status

    def close(self) -> None:
        """Clear the line."""
        if self._width:
            self._draw("")

    def _draw(self, line: str) -> None:
        print(line.ljust(self._width), end="\r", file=self._stream, flush=True)
        self._width = len(line)
