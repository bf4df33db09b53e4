"""Run a user's parser in a child process, where it can hang, print or exit without harm.

The child first says whether the function loaded. Then, for each request
`{"text": ..., "lengths": [...], "timed": ...}` on its standard input, it writes one reply for each
length. A reply is the line `SECONDS value JSON` or `SECONDS raised [TEXT, LINE, FILE]`. A request
leaves `text` null if it is the last one's. What the parser prints goes to standard error.
"""

import json
import shutil
import sys
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final

from stream_struct.analysis.check import TIME_LIMIT_SECONDS
from stream_struct.analysis.child.process import ChildProcess, ChildStoppedError, OnPrint
from stream_struct.analysis.foreign import FunctionParser
from stream_struct.analysis.outcomes import Outcome, Raised, read_frame
from stream_struct.analysis.pacing import Clock
from stream_struct.errors import SourceError

_NODE_SUFFIXES: Final = (".mjs", ".js", ".cjs", ".mts", ".ts")
CODE_SUFFIXES: Final = (".py", *_NODE_SUFFIXES)

_LOAD_LIMIT_SECONDS: Final = 30.0  # importing a framework can take several
_FOLDER: Final = Path(__file__).resolve().parent
_START_PYTHON: Final = (
    "import sys; sys.path.append(sys.argv[1]); "
    "from stream_struct.analysis.child.python_side import main; main(*sys.argv[2:])"
)


class ChildParser(FunctionParser):
    """The function `attribute` of a Python file or module, or of a JavaScript file.

    The process starts at once, so that a function which cannot be loaded raises `SourceError`.
    After a call that hangs or crashes, the next call starts a new one.
    """

    def __init__(self, place: str, attribute: str, on_print: OnPrint = lambda _: None) -> None:
        self.name = f"{Path(place).name}:{attribute}"  # with no folders, since it may be published
        self._way = f"{place}:{attribute}"
        self._command = [*_interpreter(place), place, attribute]
        self._on_print = on_print
        self._lock = threading.Lock()  # each visitor of the app has a thread
        self._text: str | None = None  # the one that the process has
        self._process: ChildProcess | None = None
        self._start()

    def run(self, text: str, lengths: Sequence[int], *, timed: bool = False) -> Iterator[Outcome]:
        """Yield the outcome of each prefix, up to the first call that does not come back."""
        with self._lock:
            process, answered = self._process or self._start(), 0
            request = {"text": None if text == self._text else text, "lengths": list(lengths)}
            self._text = text
            try:
                process.send(json.dumps(request | {"timed": timed}))
                last_reply, outcome = b"", Outcome(0)
                for length in lengths:
                    reply = process.receive(TIME_LIMIT_SECONDS)
                    # Many prefixes give the frame of the one before, which need not be read again.
                    outcome = outcome if reply == last_reply else _read_reply(reply)
                    last_reply, answered = reply, answered + 1
                    yield Outcome(length, *outcome[1:])
                return
            except ChildStoppedError as stop:
                stopped = Outcome(lengths[answered], None, Raised(str(stop)), stop.kind)
            finally:
                if answered < len(lengths):  # its remaining replies would answer the next request
                    self.close()
        yield stopped

    def time(self, text: str, length: int, clock: Clock) -> Outcome:  # noqa: ARG002
        """Time one call by the child's own CPU clock, so that the pipe does not count."""
        (outcome,) = self.run(text, [length], timed=True)
        return outcome

    def close(self) -> None:
        """End the process, once what it printed has been passed on."""
        process, self._process, self._text = self._process, None, None
        if process is not None:
            process.close()

    def _start(self) -> ChildProcess:
        process = self._process = ChildProcess(self._command, self._on_print)
        try:
            problem: object = _read_reply(process.receive(_LOAD_LIMIT_SECONDS)).error
        except ChildStoppedError as stop:
            problem = stop
        if problem is not None:
            self.close()
            raise SourceError(f"{self._way} cannot be loaded: {problem}")
        return process


def _interpreter(place: str) -> list[str]:
    if not place.endswith(_NODE_SUFFIXES):
        # With -P, a `json.py` in the working folder cannot pass for the library's.
        return [sys.executable, "-P", "-B", "-c", _START_PYTHON, str(_FOLDER.parents[2])]
    if (node := shutil.which("node")) is None:
        raise SourceError(
            f"{place} is JavaScript, which needs Node.js, but `node` is not on PATH. "
            "Install it from https://nodejs.org."
        )
    return [node, str(_FOLDER / "node_side.mjs")]


def _read_reply(reply: bytes) -> Outcome:
    try:
        seconds, kind, content = reply.decode().split(" ", 2)
        value = read_frame(content)
        if kind == "raised":
            return Outcome(0, None, Raised(*value), seconds=float(seconds))
        return Outcome(0, value, seconds=float(seconds))
    except (ValueError, RecursionError):
        raise ChildStoppedError("crash", "its process sent a frame that cannot be read") from None
