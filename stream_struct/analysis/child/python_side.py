"""The child process of a Python parser. The package's docstring gives the protocol."""

import json
import os
import signal
import sys
from importlib import import_module, util
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO

from stream_struct.analysis.outcomes import Parse, attempt, describe_exception, write_frame
from stream_struct.analysis.pacing import FINE_CLOCK


def main(place: str, attribute: str) -> None:
    """Load the function, and answer requests until there are no more."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C reaches this process too
    requests, replies = _take_standard_streams()
    try:
        parse = _load(place, attribute)
    except (Exception, SystemExit) as error:
        _reply(replies, None, error)
        return
    _reply(replies, None, None)
    text = ""
    for request in map(json.loads, requests):
        text = text if request["text"] is None else request["text"]
        clock = FINE_CLOCK if request["timed"] else lambda: 0
        for length in request["lengths"]:
            prefix, start = text[:length], clock()
            value, raised = attempt(parse, prefix)
            _reply(replies, value, raised, clock() - start)


def _take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keep the two pipes for the protocol. The parser reads nothing and prints to stderr."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr = os.fdopen(2, "w", 1, "utf-8", "backslashreplace", closefd=False)
    return requests, replies


def _reply(replies: BinaryIO, value: Any, error: BaseException | None, seconds: float = 0) -> None:
    if error is None:
        content = f"value {write_frame(value)}"
    else:
        content = f"raised {json.dumps(describe_exception(error))}"
    replies.write(f"{seconds} {content}\n".encode())
    replies.flush()  # so that the parent knows which prefix a call hangs on


def _load(place: str, attribute: str) -> Parse:
    function: Any = _import(place)
    for name in attribute.split("."):
        if (function := getattr(function, name, None)) is None:
            raise AttributeError(f"{place} has no attribute {name!r}")
    if not callable(function):
        raise TypeError(f"{attribute} must be a function, not {type(function).__name__}")
    return function  # type: ignore[no-any-return]


def _import(place: str) -> ModuleType:
    """Import as `python file.py` or `python -m module` would, so that its neighbours are found."""
    is_file = place.endswith(".py")
    sys.argv[:] = [place]
    sys.path.insert(0, str(Path(place).resolve().parent if is_file else Path.cwd()))
    # A file called `json.py` must not take the name of the library that it imports.
    spec = util.spec_from_file_location(f"{Path(place).stem}_py", place) if is_file else None
    if spec is None or spec.loader is None:
        return import_module(place)
    module = sys.modules[spec.name] = util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
