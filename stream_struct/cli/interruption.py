"""Let a command that is told to stop clean up first, as it does after Ctrl-C."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def exiting_on_sigterm() -> Iterator[None]:
    """Turn SIGTERM into `SystemExit`, so that a browser is closed and temporary files are removed.

    The exit code is the one that a shell reports for the signal.
    """

    def stop(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_IGN)  # a second signal must not interrupt the cleaning
        sys.exit(128 + number)

    before = signal.signal(signal.SIGTERM, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
