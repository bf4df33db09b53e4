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

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Iterable
from typing import Any, TypeVar

from stream_struct.files.replay import RecordingName, schedule
from stream_struct.parsing.changes import Change
from stream_struct.parsing.policies import Policy
from stream_struct.streaming.channel import OnRepair, Rules
from stream_struct.streaming.events import SseData, SseDataFromLines, SseJson
from stream_struct.streaming.extracted import Extracted
from stream_struct.streaming.following import AnswerKind, Wanted
from stream_struct.streaming.joining import deltas_of_async, show_async
from stream_struct.streaming.patches import Operation, Patches
from stream_struct.streaming.snapshots import Snapshot
from stream_struct.streaming.transform import drive_async
from stream_struct.streaming.updates import Update, Updates
from stream_struct.streaming.views import Changes, Frames, Items
from stream_struct.typed.views import built_frames, built_snapshots
from stream_struct.wire.extractors import Extractor
from stream_struct.wire.payloads import Chunk

__all__ = [
    "read_stream",
    "replay",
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
    "stream_patches",
    "stream_snapshots",
]

_T = TypeVar("_T")
_Stream = AsyncGenerator[_T, None]


def stream_partial_json(
    deltas: AsyncIterable[str | None],
    *,
    policy: Policy = "growing",
    min_interval: float = 0,
    lenient: bool = False,
    multiple: bool = False,
    on_repair: OnRepair | None = None,
) -> _Stream[Any]:
    """Yield a frame after each delta that changed the value."""
    rules = Rules(policy, lenient, multiple, on_repair)
    return show_async(Frames(rules, min_interval), deltas)


def stream_partial_json_from(
    events: AsyncIterable[Any],
    extractor: Extractor,
    *,
    policy: Policy = "growing",
    min_interval: float = 0,
    lenient: bool = False,
    multiple: bool = False,
    on_repair: OnRepair | None = None,
) -> _Stream[Any]:
    """Yield frames from a provider's events."""
    rules = Rules(policy, lenient, multiple, on_repair)
    return drive_async(Extracted(Frames(rules, min_interval), extractor), events)


def stream_partial(
    deltas: AsyncIterable[str | None],
    builder: Callable[..., _T],
    *,
    policy: Policy = "growing",
    min_interval: float = 0,
    lenient: bool = False,
    multiple: bool = False,
    on_repair: OnRepair | None = None,
) -> _Stream[_T]:
    """Yield typed frames."""
    rules = Rules(policy, lenient, multiple, on_repair)
    return show_async(built_frames(builder, rules, min_interval), deltas)


def stream_partial_from(
    events: AsyncIterable[Any],
    extractor: Extractor,
    builder: Callable[..., _T],
    *,
    policy: Policy = "growing",
    min_interval: float = 0,
    lenient: bool = False,
    multiple: bool = False,
    on_repair: OnRepair | None = None,
) -> _Stream[_T]:
    """Yield typed frames from a provider's events."""
    rules = Rules(policy, lenient, multiple, on_repair)
    return drive_async(Extracted(built_frames(builder, rules, min_interval), extractor), events)


def stream_changes(
    deltas: AsyncIterable[str | None],
    *,
    lenient: bool = False,
    multiple: bool = False,
    on_repair: OnRepair | None = None,
) -> _Stream[Change]:
    """Yield each step of the parser."""
    rules = Rules("growing", lenient, multiple, on_repair)
    return show_async(Changes(rules), deltas)


def stream_items(
    deltas: AsyncIterable[str | None],
    pattern: str,
    *,
    lenient: bool = False,
    multiple: bool = False,
    on_repair: OnRepair | None = None,
) -> _Stream[Any]:
    """Yield each value at a JSON Pointer, once, when it is final."""
    rules = Rules("growing", lenient, multiple, on_repair)
    return show_async(Items(rules, pattern), deltas)


def stream_patches(
    deltas: AsyncIterable[str | None],
    *,
    append: bool = True,
    policy: Policy = "growing",
    min_interval: float = 0,
    lenient: bool = False,
    multiple: bool = False,
    on_repair: OnRepair | None = None,
) -> _Stream[list[Operation]]:
    """Yield, for each frame, the JSON Patch operations that make it from the one before."""
    rules = Rules(policy, lenient, multiple, on_repair)
    return show_async(Patches(rules, min_interval, append=append), deltas)


def stream_snapshots(
    deltas: AsyncIterable[str | None],
    builder: Callable[..., _T] | None = None,
    *,
    policy: Policy = "growing",
    min_interval: float = 0,
    lenient: bool = False,
    multiple: bool = False,
    on_repair: OnRepair | None = None,
) -> _Stream[Snapshot[_T | Any]]:
    """Yield the value and the state of every field, whenever either has changed."""
    rules = Rules(policy, lenient, multiple, on_repair)
    return show_async(built_snapshots(builder, rules, min_interval), deltas)


def stream_deltas(
    events: AsyncIterable[Any],
    *,
    channel: str | int | None = None,
    kind: AnswerKind | None = None,
    lenient: bool = False,
    multiple: bool = False,
    on_repair: OnRepair | None = None,
) -> _Stream[str]:
    """Yield the deltas of the answer, or of one tool call."""
    rules = Rules("growing", lenient, multiple, on_repair)
    return deltas_of_async(events, Wanted(channel, kind), rules)


def read_stream(
    chunks: AsyncIterable[Any],
    *,
    policy: Policy = "growing",
    min_interval: float = 0,
    lenient: bool = False,
    multiple: bool = False,
    on_repair: OnRepair | None = None,
) -> _Stream[Update]:
    """Yield the state of every channel, and at last the ending."""
    rules = Rules(policy, lenient, multiple, on_repair)
    return drive_async(Updates(rules, min_interval), chunks)


def sse_data(chunks: AsyncIterable[Chunk]) -> _Stream[str]:
    """Yield the data of each server-sent event."""
    return drive_async(SseData(), chunks)


def sse_data_from_lines(lines: AsyncIterable[Chunk]) -> _Stream[str]:
    """Yield the data of each server-sent event, from lines."""
    return drive_async(SseDataFromLines(), lines)


def sse_json(chunks: AsyncIterable[Chunk]) -> _Stream[Any]:
    """Yield each server-sent event as decoded JSON."""
    return drive_async(SseJson(), chunks)


def replay(
    recording: RecordingName,
    *,
    speed: float | None = None,
    stream: int | None = None,
    pointer: str | None = None,
) -> _Stream[bytes]:
    """Return the chunks of a recording, at their recorded times divided by `speed` or at once."""
    return _play(schedule(recording, speed, stream, pointer))


async def _play(chunks: Iterable[tuple[float, bytes]]) -> _Stream[bytes]:
    for wait, chunk in chunks:
        if wait > 0:
            await asyncio.sleep(wait)
        yield chunk
