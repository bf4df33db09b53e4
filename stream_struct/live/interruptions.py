"""Turn Ctrl-C and its relatives into a call, so that they cannot lose what has arrived."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Final

_INTERRUPTIONS: Final = ("SIGINT", "SIGTERM", "SIGHUP")


@contextmanager
def on_interruption(handle: Callable[[], None]) -> Iterator[None]:
    """Within this block, an interruption calls `handle` and does not end the process."""
    before = {
        number: signal.signal(number, lambda *_: handle())
        for number in signal.Signals
        # One that is ignored, as `nohup` does, stays so.
        if number.name in _INTERRUPTIONS and signal.getsignal(number) is not signal.SIG_IGN
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
