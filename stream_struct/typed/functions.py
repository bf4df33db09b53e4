"""The streaming functions that take a builder."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from stream_struct.parsing.policies import Policy
from stream_struct.streaming.channel import OnRepair, Rules
from stream_struct.streaming.extracted import Extracted
from stream_struct.streaming.functions import Stream
from stream_struct.streaming.joining import show
from stream_struct.streaming.snapshots import Snapshot
from stream_struct.streaming.transform import drive
from stream_struct.typed.views import built_frames, built_snapshots
from stream_struct.wire.extractors import Extractor

_T = TypeVar("_T")


def stream_partial(
    deltas: Iterable[str | None],
    builder: Callable[..., _T],
    *,
    policy: Policy = "growing",
    min_interval: float = 0,
    lenient: bool = False,
    multiple: bool = False,
    on_repair: OnRepair | None = None,
) -> Stream[_T]:
    """Yield typed frames.

    A Pydantic model, dataclass or TypedDict is a schema: partial frames are unvalidated instances
    with `None` for what has not arrived, and one last frame is validated. Any other callable is
    given each plain frame.

    >>> from dataclasses import dataclass
    >>> @dataclass
    ... class Dish:
    ...     name: str
    ...     serves: int = 2
    >>> list(stream_partial(['{"name": "Soup', '"}'], Dish))
    [Dish(name='Soup', serves=None), Dish(name='Soup', serves=2)]
    """
    rules = Rules(policy, lenient, multiple, on_repair)
    return show(built_frames(builder, rules, min_interval), deltas)


def stream_partial_from(
    events: Iterable[Any],
    extractor: Extractor,
    builder: Callable[..., _T],
    *,
    policy: Policy = "growing",
    min_interval: float = 0,
    lenient: bool = False,
    multiple: bool = False,
    on_repair: OnRepair | None = None,
) -> Stream[_T]:
    """Yield typed frames from a provider's events.

    >>> from stream_struct import openai_delta, replay, sse_json
    >>> events = sse_json(replay("growth"))
    >>> max(stream_partial_from(events, openai_delta, lambda frame: len(frame)))
    7
    """
    rules = Rules(policy, lenient, multiple, on_repair)
    return drive(Extracted(built_frames(builder, rules, min_interval), extractor), events)


def stream_snapshots(
    deltas: Iterable[str | None],
    builder: Callable[..., _T] | None = None,
    *,
    policy: Policy = "growing",
    min_interval: float = 0,
    lenient: bool = False,
    multiple: bool = False,
    on_repair: OnRepair | None = None,
) -> Stream[Snapshot[_T | Any]]:
    """Yield the value and the state of every field, whenever either has changed.

    A `builder` types the value as for `stream_partial`. Pointers keep the document's own keys.

    >>> [(each.value, each.state("/n")) for each in stream_snapshots(["{", '"n": 1', "2}"])]
    [({}, 'waiting'), ({}, 'arriving'), ({'n': 12}, 'final')]
    """
    rules = Rules(policy, lenient, multiple, on_repair)
    return show(built_snapshots(builder, rules, min_interval), deltas)
