"""Join `stream_deltas` to the function that reads it, so that no delta is parsed twice.

`stream_deltas` returns a plain generator, and it parses in order to find the answer. If another
function here is handed that generator unread, it shows the provider's stream through its own view.
"""

from collections.abc import AsyncGenerator, AsyncIterable, Generator, Iterable
from contextlib import aclosing, closing, suppress
from dataclasses import dataclass, replace
from types import AsyncGeneratorType, GeneratorType
from typing import Any, Final, NamedTuple
from weakref import WeakKeyDictionary

from stream_struct.errors import TruncatedError
from stream_struct.streaming.channel import ChannelReader, Rules
from stream_struct.streaming.following import Answer, PlainText, Wanted
from stream_struct.streaming.reader import Reader
from stream_struct.streaming.transform import drive, drive_async
from stream_struct.streaming.views import Deltas, View


@dataclass(slots=True)
class Source:
    """What `stream_deltas` was given, and who has begun to read it."""

    events: Any
    wanted: Wanted
    rules: Rules
    is_begun: bool = False
    answer: Answer | None = None  # of the function that has joined it
    is_taken_back: bool = False  # whether the deltas were read even after that

    def joined_with(self, outer: Rules) -> Rules:
        """Return another function's rules, with the options that `stream_deltas` was given."""
        inner = self.rules
        if not (inner.lenient or inner.multiple or inner.on_repair is not None):
            return outer
        callbacks = [each for each in (inner.on_repair, outer.on_repair) if each is not None]
        callbacks = callbacks[:1] if inner.on_repair == outer.on_repair else callbacks
        return replace(
            outer,
            lenient=inner.lenient or outer.lenient,
            multiple=inner.multiple or outer.multiple,
            on_repair=(lambda repair: [each(repair) for each in callbacks]) if callbacks else None,
        )


_SOURCES: Final[WeakKeyDictionary[object, Source]] = WeakKeyDictionary()


def deltas_of(events: Iterable[Any], wanted: Wanted, rules: Rules) -> Generator[str, None, None]:
    """Return the generator of `stream_deltas`."""
    source = Source(events, wanted, rules)
    deltas = _deltas(source)
    _SOURCES[deltas] = source
    return deltas


def deltas_of_async(
    events: AsyncIterable[Any], wanted: Wanted, rules: Rules
) -> AsyncGenerator[str, None]:
    """Return the generator of `aio.stream_deltas`."""
    source = Source(events, wanted, rules)
    deltas = _deltas_async(source)
    _SOURCES[deltas] = source
    return deltas


def take_source(deltas: object) -> Source | None:
    """Return what is behind an unread result of `stream_deltas`, to the first caller that asks."""
    source = _SOURCES.pop(deltas, None) if _is_from_stream_deltas(deltas) else None
    return None if source is None or source.is_begun else source


def show(view: View, deltas: Iterable[str | None]) -> Generator[Any, None, None]:
    """Run a view over deltas."""
    if _is_from_stream_deltas(deltas):
        return _joined(view, deltas)
    return drive(PlainText(view), deltas)


def show_async(view: View, deltas: AsyncIterable[str | None]) -> AsyncGenerator[Any, None]:
    """Run a view over async deltas."""
    if _is_from_stream_deltas(deltas):
        return _joined_async(view, deltas)
    return drive_async(PlainText(view), deltas)


def _is_from_stream_deltas(deltas: object) -> bool:
    return isinstance(deltas, GeneratorType | AsyncGeneratorType) and deltas in _SOURCES


# A function that joins a generator of deltas takes its first item, which is then no delta, but the
# generator of that function's results. So closing either generator closes the events, and whoever
# reads the deltas after that gets the text that is still to come.


def _deltas(source: Source) -> Generator[Any, None, None]:
    source.is_begun = True
    if source.answer is None:
        yield from drive(Answer(Deltas(source.rules), wanted=source.wanted), source.events)
        return
    with closing(drive(source.answer, source.events)) as results:
        yield results
        _take_back(source, source.answer)
        yield from (result.text for result in results if type(result) is _RemainingDelta)


async def _deltas_async(source: Source) -> AsyncGenerator[Any, None]:
    source.is_begun = True
    answer = source.answer or Answer(Deltas(source.rules), wanted=source.wanted)
    async with aclosing(drive_async(answer, source.events)) as results:
        if source.answer is None:
            async for delta in results:
                yield delta
            return
        yield results
        _take_back(source, answer)
        async for result in results:
            if type(result) is _RemainingDelta:
                yield result.text


def _joined(view: View, deltas: Any) -> Generator[Any, None, None]:
    source = _join(view, deltas)
    if source is None:
        yield from drive(PlainText(view), deltas)
        return
    with closing(deltas):
        for result in next(deltas, ()):
            yield result
            if source.is_taken_back:
                break
    _check_end(source)


async def _joined_async(view: View, deltas: Any) -> AsyncGenerator[Any, None]:
    source = _join(view, deltas)
    if source is None:
        async with aclosing(drive_async(PlainText(view), deltas)) as results:
            async for result in results:
                yield result
        return
    async with aclosing(deltas):
        with suppress(StopAsyncIteration):  # the deltas were closed before they were read
            async for result in await anext(deltas):
                yield result
                if source.is_taken_back:
                    break
    _check_end(source)


def _join(view: View, deltas: object) -> Source | None:
    if source := take_source(deltas):
        reader = Reader(source.joined_with(view.rules))
        source.answer = Answer(view, reader, source.wanted)
    return source


def _take_back(source: Source, answer: Answer) -> None:
    source.is_taken_back = True
    answer.show_through(_RemainingDeltas(source.rules))


def _check_end(source: Source) -> None:
    if source.is_taken_back:
        raise TruncatedError("Other code has read some of the deltas, so they are missing here.")
    if not (source.answer and source.answer.is_closed):
        raise TruncatedError("The deltas were closed before the stream had ended.")


class _RemainingDelta(NamedTuple):
    """Tells a delta from the results that the earlier view had already made."""

    text: str


class _RemainingDeltas(View):
    def show(self, channel: ChannelReader, delta: str) -> Iterable[Any]:  # noqa: ARG002
        return (_RemainingDelta(delta),) if delta else ()
