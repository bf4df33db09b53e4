"""The streaming functions for async iterables. Each behaves as its namesake in `stream_struct`.

>>> import asyncio
>>> async def deltas():
...     yield '{"dish": "So'
...     yield 'up"}'
>>> async def frames():
...     return [frame async for frame in stream_partial_json(deltas())]
>>> asyncio.run(frames())
[{'dish': 'So'}, {'dish': 'Soup'}]
"""

from collections.abc import AsyncGenerator, AsyncIterable, Callable
from typing import Any, TypeVar

from stream_struct.parsing.changes import Change
from stream_struct.parsing.machine import Policy
from stream_struct.streaming.changes import Changes, Items
from stream_struct.streaming.deltas import Deltas
from stream_struct.streaming.events import SseData, SseDataFromLines, SseJson
from stream_struct.streaming.extracted import Extracted
from stream_struct.streaming.frames import Frames, built_frames
from stream_struct.streaming.stage import Stage
from stream_struct.streaming.updates import Update, Updates
from stream_struct.wire.extractors import Extractor
from stream_struct.wire.payloads import Chunk

__all__ = [
    "read_stream",
    "sse_data",
    "sse_data_from_lines",
    "sse_json",
    "stream_changes",
    "stream_deltas",
    "stream_items",
    "stream_partial",
    "stream_partial_from",
    "stream_partial_json",
    "stream_partial_json_from",
]

_T = TypeVar("_T")
_Stream = AsyncGenerator[_T, None]


async def _drive(stage: Stage[_T], source: AsyncIterable[Any]) -> _Stream[_T]:
    """Run a stage. A source that is a generator is closed afterwards, on cancellation too."""
    items = aiter(source)
    try:
        async for item in items:
            for result in stage.feed(item):
                yield result
            if stage.finished:
                break
        for result in stage.close():
            yield result
    except Exception as error:
        for result in stage.abort(error):
            yield result
        raise
    finally:
        if isinstance(items, AsyncGenerator):
            await items.aclose()


def stream_partial_json(
    deltas: AsyncIterable[str | None], *, policy: Policy = "growing", min_interval: float = 0
) -> _Stream[Any]:
    """Yield a frame after each delta that changed the value."""
    return _drive(Frames(policy, min_interval), deltas)


def stream_partial_json_from(
    events: AsyncIterable[Any],
    extractor: Extractor,
    *,
    policy: Policy = "growing",
    min_interval: float = 0,
) -> _Stream[Any]:
    """Yield frames from a provider's events."""
    return _drive(Extracted(extractor, Frames(policy, min_interval)), events)


def stream_partial(
    deltas: AsyncIterable[str | None],
    builder: Callable[..., _T],
    *,
    policy: Policy = "growing",
    min_interval: float = 0,
) -> _Stream[_T]:
    """Yield typed frames."""
    return _drive(built_frames(builder, policy, min_interval), deltas)


def stream_partial_from(
    events: AsyncIterable[Any],
    extractor: Extractor,
    builder: Callable[..., _T],
    *,
    policy: Policy = "growing",
    min_interval: float = 0,
) -> _Stream[_T]:
    """Yield typed frames from a provider's events."""
    return _drive(Extracted(extractor, built_frames(builder, policy, min_interval)), events)


def stream_changes(deltas: AsyncIterable[str | None]) -> _Stream[Change]:
    """Yield each step of the parser."""
    return _drive(Changes(), deltas)


def stream_items(deltas: AsyncIterable[str | None], pattern: str) -> _Stream[Any]:
    """Yield each value at a JSON Pointer, once, when it is final."""
    return _drive(Items(pattern), deltas)


def stream_deltas(events: AsyncIterable[Any], *, channel: str | int | None = None) -> _Stream[str]:
    """Yield the deltas of the first channel that holds a document, or of one tool call."""
    return _drive(Deltas(channel), events)


def read_stream(
    chunks: AsyncIterable[Any], *, policy: Policy = "growing", min_interval: float = 0
) -> _Stream[Update]:
    """Yield the state of every channel, and at last the ending."""
    return _drive(Updates(policy, min_interval), chunks)


def sse_data(chunks: AsyncIterable[Chunk]) -> _Stream[str]:
    """Yield the data of each server-sent event."""
    return _drive(SseData(), chunks)


def sse_data_from_lines(lines: AsyncIterable[Chunk]) -> _Stream[str]:
    """Yield the data of each server-sent event, from lines."""
    return _drive(SseDataFromLines(), lines)


def sse_json(chunks: AsyncIterable[Chunk]) -> _Stream[Any]:
    """Yield each server-sent event as decoded JSON."""
    return _drive(SseJson(), chunks)
