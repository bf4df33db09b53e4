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
from stream_struct.streaming.events import SseData, SseDataFromLines, SseJson
from stream_struct.streaming.extracted import Extracted
from stream_struct.streaming.following import Answer, AnswerKind
from stream_struct.streaming.joining import offer, show_async
from stream_struct.streaming.stage import drive_async
from stream_struct.streaming.updates import Update, Updates
from stream_struct.streaming.views import Changes, Deltas, Frames, Items
from stream_struct.typed.functions import built_frames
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


def stream_partial_json(
    deltas: AsyncIterable[str | None], *, policy: Policy = "growing", min_interval: float = 0
) -> _Stream[Any]:
    """Yield a frame after each delta that changed the value."""
    return show_async(Frames(policy, min_interval), deltas)


def stream_partial_json_from(
    events: AsyncIterable[Any],
    extractor: Extractor,
    *,
    policy: Policy = "growing",
    min_interval: float = 0,
) -> _Stream[Any]:
    """Yield frames from a provider's events."""
    return drive_async(Extracted(Frames(policy, min_interval), extractor), events)


def stream_partial(
    deltas: AsyncIterable[str | None],
    builder: Callable[..., _T],
    *,
    policy: Policy = "growing",
    min_interval: float = 0,
) -> _Stream[_T]:
    """Yield typed frames."""
    return show_async(built_frames(builder, policy, min_interval), deltas)


def stream_partial_from(
    events: AsyncIterable[Any],
    extractor: Extractor,
    builder: Callable[..., _T],
    *,
    policy: Policy = "growing",
    min_interval: float = 0,
) -> _Stream[_T]:
    """Yield typed frames from a provider's events."""
    return drive_async(Extracted(built_frames(builder, policy, min_interval), extractor), events)


def stream_changes(deltas: AsyncIterable[str | None]) -> _Stream[Change]:
    """Yield each step of the parser."""
    return show_async(Changes(), deltas)


def stream_items(deltas: AsyncIterable[str | None], pattern: str) -> _Stream[Any]:
    """Yield each value at a JSON Pointer, once, when it is final."""
    return show_async(Items(pattern), deltas)


def stream_deltas(
    events: AsyncIterable[Any], *, channel: str | int | None = None, kind: AnswerKind | None = None
) -> _Stream[str]:
    """Yield the deltas of the answer, or of one tool call."""
    answer = Answer(Deltas(), channel, kind)
    return offer(answer, drive_async(answer, events))


def read_stream(
    chunks: AsyncIterable[Any], *, policy: Policy = "growing", min_interval: float = 0
) -> _Stream[Update]:
    """Yield the state of every channel, and at last the ending."""
    return drive_async(Updates(policy, min_interval), chunks)


def sse_data(chunks: AsyncIterable[Chunk]) -> _Stream[str]:
    """Yield the data of each server-sent event."""
    return drive_async(SseData(), chunks)


def sse_data_from_lines(lines: AsyncIterable[Chunk]) -> _Stream[str]:
    """Yield the data of each server-sent event, from lines."""
    return drive_async(SseDataFromLines(), lines)


def sse_json(chunks: AsyncIterable[Chunk]) -> _Stream[Any]:
    """Yield each server-sent event as decoded JSON."""
    return drive_async(SseJson(), chunks)
