"""Whatever `write_form` is given, read to its end on the script's own thread, and then closed."""

import asyncio
import inspect
import json
import re
from collections.abc import AsyncIterable, Callable, Iterable, Mapping
from contextlib import AsyncExitStack, ExitStack, suppress
from functools import partial
from typing import Any, Final

from pydantic_core import to_json, to_jsonable_python

from stream_struct.errors import StreamStructError
from stream_struct.streaming.reader import Reader

Take = Callable[[Any], bool]
"""Is given each item, and says whether more are wanted."""

_LOOKS_SENT: Final = re.compile(r'\A\s*(?:[{\[]|data:|event:)|\{\s*"|```json')
_LABELLED: Final = re.compile(r"\[[\w ]+\](?: \w|\()")  # as in `[1] Smith` or `[docs](url)`
_PULSE_SECONDS: Final = 0.1


def is_finished_value(source: object) -> bool:
    """Tell a value from a stream. A list or a string could be either, so its content decides."""
    if isinstance(source, str):
        return not _LOOKS_SENT.search(source)
    if isinstance(source, list | tuple):
        if all(isinstance(item, str | None) for item in source):
            texts = list(filter(None, source))
            return all(map(_LABELLED.match, texts)) or is_finished_value("".join(texts))
        return not (isinstance(source[0], bytes | bytearray) or read_as_events(source[:8]).dialect)
    if isinstance(source, Mapping | set | frozenset) or hasattr(source, "model_dump"):
        return True
    flows = isinstance(source, Iterable | AsyncIterable) or inspect.isawaitable(source)
    return not (flows or inspect.isroutine(source))


def as_json(value: object) -> str:
    """Write a finished value as JSON, with the names under which Pydantic would dump it."""
    try:
        dump = partial(to_jsonable_python, by_alias=True, fallback=list)  # as for a deque
        return json.dumps(value, ensure_ascii=False, allow_nan=False, default=dump)
    except (TypeError, ValueError):  # JSON has no infinity, and no key that is a date
        return to_json(value, by_alias=True, inf_nan_mode="strings").decode()


def read_as_events(items: Iterable[object]) -> Reader:
    """Try items as a provider's chunks or events, to see what a reader finds in them."""
    reader = Reader()
    with suppress(StreamStructError, TypeError):
        reader.read(items)
    return reader


def pour(source: Any, take: Take, pulse: Callable[[], None]) -> None:
    """Hand over each item. While an async source is silent, `pulse` is called, and may raise."""
    if inspect.isroutine(source):
        source = source()
    if isinstance(source, str | bytes | bytearray):
        take(source)
    elif isinstance(source, Iterable) and not inspect.isawaitable(source):
        _pour(source, take)
    else:
        _run(_watch(_pour_async(source, take), pulse))


def discard(source: Any) -> None:
    """Close a source that was never read."""
    if (close := _closer(source)) and inspect.isawaitable(closing := close()):
        _run(_call(lambda: closing))


def _closer(source: Any) -> Callable[[], object] | None:
    return getattr(source, "aclose", None) or getattr(source, "close", None)


def _pour(source: Iterable[Any], take: Take) -> None:
    with ExitStack() as closing:
        items = iter(source)
        for each in (source, items):
            if close := getattr(each, "close", None):
                closing.callback(close)
        for item in items:
            if not take(item):
                break


async def _pour_async(source: Any, take: Take) -> None:
    if inspect.isawaitable(source):
        source = await source
    async with AsyncExitStack() as closing:
        items = aiter(source)
        for each in (source, items):
            if close := _closer(each):
                closing.push_async_callback(_call, close)
        async for item in items:
            if not take(item):
                break


async def _call(function: Callable[[], object]) -> None:
    if inspect.isawaitable(result := function()):
        await result


async def _watch(pouring: Any, pulse: Callable[[], None]) -> None:
    """Read in one task from first to last, as a source that holds a task group requires."""
    task = asyncio.create_task(pouring)
    try:
        while not (await asyncio.wait([task], timeout=_PULSE_SECONDS))[0]:
            pulse()
    finally:
        task.cancel()
        await asyncio.wait([task])
    task.result()


def _run(coroutine: Any) -> None:
    """Prefer the loop that Streamlit keeps for the session, to which a client may be bound."""
    try:
        loop = asyncio.get_event_loop()
    except RuntimeError:  # an earlier `asyncio.run` in this script has cleared it
        loop = None
    if loop is None or loop.is_running():  # an interrupted run may not have left it yet
        asyncio.run(coroutine)
    else:
        loop.run_until_complete(coroutine)
