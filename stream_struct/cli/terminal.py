"""Write to a terminal: text from a model or a server, made safe, and a line of progress."""

import errno
import os
import re
import sys
from contextlib import suppress
from typing import Final, TextIO

from stream_struct.controls import IN_TERMINAL, reword
from stream_struct.errors import SourceError

# C0 and C1 controls but tab and newline, bidirectional overrides, and lone surrogates.
_UNSAFE: Final = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str, encoding: str = "utf-8") -> str:
    r"""Spell out what could command a terminal, and what its encoding lacks.

    >>> print(printable("\x1b[2J"))
    \u001b[2J
    """
    safe = _UNSAFE.sub(lambda char: f"\\u{ord(char[0]):04x}", text)
    return safe.encode(encoding, "backslashreplace").decode(encoding)


def report(text: str) -> None:
    """Print a command's result. A reader that has left, as `head` does, is no error."""
    try:
        _write(sys.stdout, text, "\n")
    except BrokenPipeError:
        pass
    except OSError as error:
        raise SourceError(f"Standard output cannot be written: {error.strerror}.") from None


def note(text: str, end: str = "\n") -> None:
    """Print a remark on standard error. If no one can read it, the work goes on."""
    with suppress(OSError):
        _write(sys.stderr, reword(text, IN_TERMINAL), end)


def _write(stream: TextIO | None, text: str, end: str) -> None:
    if stream is None:
        raise OSError(errno.EBADF, "it is closed")
    try:
        print(printable(text, stream.encoding), end=end, file=stream, flush=True)
    except OSError:
        # Or Python would try again at exit, and change the exit code.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise


class ProgressLine:
    """Redraws one line on a terminal. A log gets a new line only when the status changes."""

    def __init__(self) -> None:
        self._status = ""
        self._width = 0

    def show(self, status: str, amount: str) -> None:
        """Say what is happening, and how far it has got."""
        if sys.stderr and sys.stderr.isatty():
            self._draw(f"{status}: {amount}")
        elif status != self._status:
            note(status)
        self._status = status

    def close(self) -> None:
        """Clear the line."""
        if self._width:
            self._draw("")

    def _draw(self, line: str) -> None:
        note(line.ljust(self._width), end="\r")
        self._width = len(line)
