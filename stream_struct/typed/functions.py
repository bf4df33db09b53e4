"""The streaming functions that take a builder. Pydantic is loaded only once a schema is given."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import is_dataclass
from typing import Any, NewType, TypeVar, get_origin

from stream_struct.parsing.document import Document
from stream_struct.parsing.machine import NOTHING, Policy
from stream_struct.streaming.channel import ChannelReader
from stream_struct.streaming.extracted import Extracted
from stream_struct.streaming.functions import Stream
from stream_struct.streaming.joining import show
from stream_struct.streaming.stage import drive
from stream_struct.streaming.views import Frames
from stream_struct.wire.extractors import Extractor

_T = TypeVar("_T")


def stream_partial(
    deltas: Iterable[str | None],
    builder: Callable[..., _T],
    *,
    policy: Policy = "growing",
    min_interval: float = 0,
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
    return show(built_frames(builder, policy, min_interval), deltas)


def stream_partial_from(
    events: Iterable[Any],
    extractor: Extractor,
    builder: Callable[..., _T],
    *,
    policy: Policy = "growing",
    min_interval: float = 0,
) -> Stream[_T]:
    """Yield typed frames from a provider's events.

    >>> from stream_struct import openai_delta, replay, sse_json
    >>> events = sse_json(replay("growth"))
    >>> max(stream_partial_from(events, openai_delta, lambda frame: len(frame)))
    7
    """
    return drive(Extracted(built_frames(builder, policy, min_interval), extractor), events)


class TypedFrames(Frames):
    """Hands out instances of a schema, and a validated one once the input has ended well."""

    def __init__(self, schema: Any, policy: Policy, min_interval: float) -> None:
        from stream_struct.typed.builder import TypedBuilder

        super().__init__(policy, min_interval)
        self._builder = TypedBuilder(schema)

    def show(self, channel: ChannelReader, delta: str) -> Iterable[Any]:  # noqa: ARG002
        """Look after any delta, since a closing quote alone can reveal a date."""
        return self._paced(channel.document)

    def owed(self, document: Document) -> tuple[Any, ...]:
        """Return a frame if it would differ from the last."""
        frame = self._builder.partial(document)
        return () if frame is NOTHING else (frame,)

    def finish(self, document: Document) -> Iterator[Any]:
        """Yield the last partial frame, then the validated one."""
        yield from self.owed(document)
        yield self._builder.final(document.frame())


def built_frames(builder: Callable[..., Any], policy: Policy, min_interval: float) -> Frames:
    """Make the view for a schema, or for any other callable."""
    if is_schema(builder):
        return TypedFrames(builder, policy, min_interval)
    if not callable(builder):
        raise TypeError(f"builder must be a class or a function, not {type(builder).__name__}")
    return Frames(policy, min_interval, lambda document: builder(document.frame()))


def is_schema(builder: object) -> bool:
    """Whether this describes a type, as a model, a dataclass, an alias or `list[Recipe]` does."""
    if isinstance(builder, type):
        marks = ("__pydantic_fields__", "__required_keys__", "_fields")
        return is_dataclass(builder) or any(hasattr(builder, mark) for mark in marks)
    # By name, since `typing` and `typing_extensions` may each have their own.
    is_alias = type(builder).__name__ == "TypeAliasType"
    return is_alias or isinstance(builder, NewType) or get_origin(builder) is not None
