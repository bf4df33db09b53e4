"""Run a visitor's Python. Only the sandboxed worker calls this, and it is thrown away afterwards.

Each event is one answer, as `player/web/engine/sandbox.js` describes it. The first is for the code
as a whole, and one follows for each prefix.
"""

import linecache
import sys
from collections.abc import Callable, Coroutine, Iterator, Sequence
from types import ModuleType
from typing import Any, Final

from stream_struct.analysis.outcomes import Raised, describe_exception, write_frame

_FILE: Final = "your_code.py"
_NO_PARSE: Final = "The code must define a function called parse, which takes the text so far."
_NO_MEMORY: Final = "MemoryError: the code asked for more memory than it may have here"


def run(
    code: str, jobs: Sequence[dict[str, Any]] | None, on_event: Callable[[object], object]
) -> None:
    """Run the code, then call its `parse` on each job's prefixes. With no jobs it is a program."""
    stdout = sys.stdout
    for answer in _answers(code, jobs):
        stdout.flush()
        on_event(answer)
        if answer.get("stopped"):
            return


def _answers(code: str, jobs: Sequence[dict[str, Any]] | None) -> Iterator[dict[str, Any]]:
    # A parser is loaded as a module would be, so its `if __name__ == "__main__"` does not run.
    module = ModuleType("__main__" if jobs is None else "your_code")
    sys.modules[module.__name__] = module
    linecache.cache[_FILE] = (len(code), None, code.splitlines(keepends=True), _FILE)
    try:
        exec(compile(code, _FILE, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        is_clean_exit = jobs is None and isinstance(error, SystemExit) and not error.code
        yield {} if is_clean_exit else _failure(error) | {"stopped": "crash"}
        return
    parse: Any = getattr(module, "parse", None)
    is_ready = jobs is None or callable(parse)
    yield {} if is_ready else {"error": Raised(_NO_PARSE), "stopped": "crash"}
    for job in jobs or ():
        for length in job["lengths"]:
            try:
                answer = {"frame": write_frame(_finished(parse(job["text"][:length])))}
            except (Exception, SystemExit) as error:
                answer = _failure(error)
            yield answer


def _finished(value: Any) -> Any:
    """Return what an `async def` returns. Nothing here could wake one that waits."""
    if not isinstance(value, Coroutine):
        return value
    try:
        while value.send(None) is None:
            pass
    except StopIteration as end:
        return end.value
    raise RuntimeError("an async parser cannot wait for anything in the editor")


def _failure(error: BaseException) -> dict[str, Any]:
    text, line, _ = describe_exception(error)
    if isinstance(error, SyntaxError) and error.filename == _FILE:
        text, line = f"{type(error).__name__}: {error.msg}", error.lineno
    if isinstance(error, MemoryError):  # each later prefix would fill the memory again
        return {"error": Raised(_NO_MEMORY, line), "stopped": "crash"}
    return {"error": Raised(text, line)}
