"""What one call of someone else's parser came to, as plain data whatever it returned or raised."""

import dataclasses
import json
import re
import reprlib
import sys
import traceback
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from pathlib import PurePath
from typing import Any, Final, Literal, NamedTuple

Parse = Callable[[str], Any]

_LONGEST_ERROR: Final = 300
_LONGEST_OBJECT: Final = 60
_NOT_THE_PARSERS: Final = {"stream_struct", *sys.stdlib_module_names}


class Raised(NamedTuple):
    """An exception, such as `NameError: ...`, and its place in the parser's own file if known."""

    text: str
    line: int | None = None
    file: str = ""

    def __str__(self) -> str:
        of_file = f" of {self.file}" if self.file else ""
        place = f" (line {self.line}{of_file})" if self.line else ""
        text = " ".join(self.text[:_LONGEST_ERROR].split())
        return f"{text}{'…' * (len(self.text) > _LONGEST_ERROR)}{place}"


class Outcome(NamedTuple):
    """The result for the prefix of some `length`.

    `frame` is plain JSON, or `None` if the parser raised or returned nothing. `stopped` says that
    the call never came back, so that no other can follow it; `error` then says what happened.
    `seconds` is the time that the parser alone took, if it was timed.
    """

    length: int
    frame: Any = None
    error: Raised | None = None
    stopped: Literal["timeout", "crash"] | None = None
    seconds: float = 0.0


def attempt(parse: Parse, prefix: str) -> tuple[Any, BaseException | None]:
    """Return what a function, sync or async, makes of a prefix, or else what it raised."""
    try:
        value = parse(prefix)
        return _wait_for(value) if hasattr(type(value), "__await__") else value, None
    except (Exception, SystemExit) as error:
        return None, error


def call(parse: Parse, prefix: str) -> tuple[Any, Raised | None]:
    """Like `attempt`, with the exception as plain data."""
    value, error = attempt(parse, prefix)
    return value, None if error is None else describe_exception(error)


def outcomes_of(
    parse: Parse, text: str, lengths: Iterable[int], *, copy: bool = True
) -> Iterator[Outcome]:
    """Call a function in this process, with no time limit, on each prefix of the given lengths.

    Turn `copy` off only if each result is known to be new, plain JSON.

    >>> [outcome.frame for outcome in outcomes_of(json.loads, "[1]", [2, 3])]
    [None, [1]]
    """
    for length in lengths:
        value, error = call(parse, text[:length])
        frame = read_frame(write_frame(value)) if copy and value is not None else value
        yield Outcome(length, frame, error)


def describe_exception(error: BaseException) -> Raised:
    """Describe an exception by its text, and by the innermost line of the parser's own file."""
    steps = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] not in _NOT_THE_PARSERS
    ]
    text = type(error).__name__
    with suppress(Exception):  # the exception's own `__str__` may fail
        text = f"{text}: {error}".removesuffix(": ")
    if not steps:
        return Raised(text)
    file = steps[0][0]
    return Raised(text, dict(steps)[file], PurePath(file).name)


def write_frame(value: Any) -> str:
    """Write what a parser returned as JSON. What JSON cannot hold becomes text."""
    with suppress(Exception):  # a cycle, a key that is no scalar, or a fault in the object's code
        return _ENCODER.encode(value)
    with suppress(Exception):  # Python refuses to write an integer of over 4,300 digits
        return json.dumps(reprlib.repr(value))
    return json.dumps(f"<{type(value).__name__} that cannot be written>")


def read_frame(text: str) -> Any:
    """Read what `write_frame` wrote. NaN and the infinities become text."""
    return _DECODER.decode(text)


def _as_json(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        # A partial model fills what has not arrived with defaults, which are on screen too.
        return value.model_dump(mode="json", by_alias=True, warnings=False)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Decimal):
        return json.loads(str(value))
    if isinstance(value, Mapping):
        return dict(value)
    # The brackets keep it from passing for a string, and an address would look like a flicker.
    text = re.sub(r" at 0x\w+", "", repr(value)).removeprefix("<").removesuffix(">")
    return f"<{text[:_LONGEST_OBJECT]}{'…' * (len(text) > _LONGEST_OBJECT)}>"


def _wait_for(awaitable: Awaitable[Any]) -> Any:
    import asyncio  # it takes longer to import than a whole check does to run
    from concurrent.futures import ThreadPoolExecutor

    async def result() -> Any:
        return await awaitable

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # a notebook's loop is already running, and a thread can have only one
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, result()).result()
    return asyncio.run(result())


_ENCODER: Final = json.JSONEncoder(default=_as_json)
_DECODER: Final = json.JSONDecoder(parse_constant=str)
