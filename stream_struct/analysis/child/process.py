"""A child process that answers in lines, and that is ended if an answer takes too long.

It needs only pipes and threads, which work alike on Linux, macOS and Windows.
"""

import math
import signal
import subprocess
import time
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from threading import Thread
from typing import IO, Final, Literal

OnPrint = Callable[[str], object]

_MOST_PRINTED_LINES: Final = 40
_LONGEST_PRINTED_LINE: Final = 1000  # in bytes
_LONGEST_ANSWER: Final = 32 * 2**20  # in bytes; many times the longest document that is played
_WATCH_INTERVAL_SECONDS: Final = 0.1
_EXIT_SECONDS: Final = 1.0


class ChildStoppedError(Exception):
    """The process gave no answer, and will give no more."""

    def __init__(self, kind: Literal["timeout", "crash"], message: str) -> None:
        super().__init__(message)
        self.kind = kind


@dataclass(slots=True)
class _Deadline:
    """When the awaited answer is overdue, by the monotonic clock."""

    time: float = math.inf
    was_missed: bool = False


class ChildProcess:
    """Starts a command, and passes the first lines of its standard error to `on_print`."""

    def __init__(self, command: Sequence[str], on_print: OnPrint) -> None:
        pipe = subprocess.PIPE
        self._popen = popen = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)
        assert popen.stdin and popen.stdout and popen.stderr
        self._input, self._output = popen.stdin, popen.stdout
        self._deadline = _Deadline()
        printer = Thread(target=_pass_on, args=[popen.stderr, on_print], daemon=True)
        printer.start()
        Thread(target=_watch, args=[popen, self._deadline], daemon=True).start()
        # A finalizer also runs when this object is dropped, and when Python exits.
        self.close = weakref.finalize(self, _end, popen, printer)

    def send(self, line: str) -> None:
        """Write a line. If the process has ended, the next `receive` says so."""
        with suppress(OSError):
            self._input.write(f"{line}\n".encode())
            self._input.flush()

    def receive(self, seconds: float) -> bytes:
        """Return the next line, or raise `ChildStoppedError`."""
        self._deadline.time = time.monotonic() + seconds
        line = self._output.readline(_LONGEST_ANSWER)
        if line.endswith(b"\n"):
            self._deadline.time = math.inf
            return line
        if len(line) == _LONGEST_ANSWER:
            raise ChildStoppedError("crash", f"its frame is over {_LONGEST_ANSWER >> 20} MiB")
        code = self._popen.wait()
        if self._deadline.was_missed:
            raise ChildStoppedError("timeout", f"it did not return within {seconds:g} seconds")
        cause = f"exit code {code}" if code >= 0 else f"the signal {signal.strsignal(-code)!r}"
        raise ChildStoppedError("crash", f"its process ended with {cause}")


def _watch(popen: subprocess.Popen[bytes], deadline: _Deadline) -> None:
    """End the process when it misses a deadline, which also ends the read that is waiting."""
    while popen.returncode is None:
        time.sleep(_WATCH_INTERVAL_SECONDS)
        if time.monotonic() > deadline.time:
            deadline.was_missed = True
            popen.kill()


def _pass_on(printed: IO[bytes], on_print: OnPrint) -> None:
    with printed:
        lines = iter(partial(printed.readline, _LONGEST_PRINTED_LINE), b"")
        for number, line in enumerate(lines):
            if number == _MOST_PRINTED_LINES:
                on_print("The parser printed more, which is not shown.")
                break
            on_print(line.decode(errors="replace").rstrip("\r\n"))
        while printed.read(2**16):  # or else the process would block on a full pipe
            pass


def _end(popen: subprocess.Popen[bytes], printer: Thread) -> None:
    popen.kill()
    popen.wait()
    printer.join(_EXIT_SECONDS)  # a process of the parser's own may still hold the pipe
    for pipe in filter(None, (popen.stdin, popen.stdout)):
        with suppress(OSError):
            pipe.close()
