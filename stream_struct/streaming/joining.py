"""Join `stream_deltas` to the function that reads it, so that no delta is parsed twice.

`stream_deltas` returns a plain generator, and it parses in order to find the answer. If another
function here is handed that generator unread, the generator's reader takes on that function's view.
"""

from collections.abc import AsyncGenerator, AsyncIterable, Generator, Iterable
from contextlib import aclosing
from dataclasses import replace
from types import AsyncGeneratorType, GeneratorType
from typing import Any, Final, TypeVar
from weakref import WeakKeyDictionary

from stream_struct.errors import TruncatedError
from stream_struct.streaming.following import Answer, Text
from stream_struct.streaming.stage import drive, drive_async
from stream_struct.streaming.views import View

_T = TypeVar("_T")
_ANSWERS: Final[WeakKeyDictionary[object, Answer]] = WeakKeyDictionary()


def offer(answer: Answer, deltas: _T) -> _T:
    """Note the reader behind a generator of deltas, and return the generator."""
    _ANSWERS[deltas] = answer
    return deltas


def show(view: View, deltas: Iterable[str | None]) -> Generator[Any, None, None]:
    """Run a view over deltas."""
    if isinstance(deltas, GeneratorType) and deltas in _ANSWERS:
        return _joined(view, deltas)
    return drive(Text(view), deltas)


def show_async(view: View, deltas: AsyncIterable[str | None]) -> AsyncGenerator[Any, None]:
    """Run a view over async deltas."""
    if isinstance(deltas, AsyncGeneratorType) and deltas in _ANSWERS:
        return _joined_async(view, deltas)
    return drive_async(Text(view), deltas)


def _joined(view: View, deltas: Generator[Any, None, None]) -> Generator[Any, None, None]:
    answer = _claim(view, deltas)
    yield from deltas if answer else drive(Text(view), deltas)
    _check_end(answer)


async def _joined_async(view: View, deltas: AsyncGenerator[Any, None]) -> AsyncGenerator[Any, None]:
    answer = _claim(view, deltas)
    async with aclosing(deltas if answer else drive_async(Text(view), deltas)) as results:
        async for result in results:
            yield result
    _check_end(answer)


def _claim(view: View, deltas: object) -> Answer | None:
    answer = _ANSWERS.pop(deltas, None)
    if answer is None or answer.begun:
        return None
    inner, outer = answer.reader.rules, view.rules
    listeners = [each for each in (inner.on_repair, outer.on_repair) if each is not None]
    listeners = listeners[:1] if inner.on_repair == outer.on_repair else listeners
    view.rules = replace(
        outer,
        lenient=inner.lenient or outer.lenient,
        multiple=inner.multiple or outer.multiple,
        on_repair=(lambda repair: [each(repair) for each in listeners]) if listeners else None,
    )
    answer.show_through(view)
    return answer


def _check_end(answer: Answer | None) -> None:
    if answer and not answer.ended:
        raise TruncatedError("The deltas were closed before the stream had ended.")
