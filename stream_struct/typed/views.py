"""The views that take a builder. Pydantic is loaded only once a schema is given."""

from collections.abc import Callable, Iterator
from dataclasses import is_dataclass
from typing import Any, NewType, get_origin

from stream_struct.parsing.machine import Machine
from stream_struct.parsing.policies import NOTHING
from stream_struct.parsing.states import States
from stream_struct.streaming.channel import Rules
from stream_struct.streaming.snapshots import Snapshot, Snapshots
from stream_struct.streaming.views import Frames, PacedView, View


class TypedFrames(PacedView):
    """Hands out instances of a schema, and a validated one once the input has ended well."""

    def __init__(self, schema: Any, rules: Rules, min_interval: float) -> None:
        from stream_struct.typed.builder import TypedBuilder

        super().__init__(rules, min_interval)
        self._builder = TypedBuilder(schema)

    def owed(self, document: Machine) -> tuple[Any, ...]:
        """Return a frame if it would differ, as it may when a closing quote reveals a date."""
        frame = self._builder.partial(document)
        return () if frame is NOTHING else (frame,)

    def finish(self, document: Machine) -> Iterator[Any]:
        """Yield the last partial frame, then the validated one."""
        yield from self.owed(document)
        yield self._builder.final(document.frame())


class TypedSnapshots(TypedFrames):
    """Hands out snapshots of instances. Only the validated one is `done`."""

    _value: Any = None
    _states: States | None = None

    def owed(self, document: Machine) -> tuple[Any, ...]:
        """Return a snapshot if it would differ from the last."""
        states = document.states() if document.started else None
        if frames := super().owed(document):
            (self._value,) = frames
        elif states is self._states:
            return ()
        self._states = states
        return (Snapshot(self._value, False, _states=states),)

    def finish(self, document: Machine) -> Iterator[Any]:
        """Yield the last partial snapshot, then the validated one."""
        yield from self.owed(document)
        yield Snapshot(self._builder.final(document.frame()), True, _states=document.states())


def built_frames(builder: Callable[..., Any], rules: Rules, min_interval: float) -> View:
    """Make the view of frames for a schema, or for any other callable."""
    if is_schema(builder):
        return TypedFrames(builder, rules, min_interval)
    _require_callable(builder)
    return Frames(rules, min_interval, lambda document: builder(document.frame()))


def built_snapshots(builder: Callable[..., Any] | None, rules: Rules, min_interval: float) -> View:
    """Make the view of snapshots for a schema, for any other callable, or for plain values."""
    if is_schema(builder):
        return TypedSnapshots(builder, rules, min_interval)
    if builder is not None:
        _require_callable(builder)
    return Snapshots(rules, min_interval, builder)


def _require_callable(builder: object) -> None:
    if not callable(builder):
        raise TypeError(f"builder must be a class or a function, not {type(builder).__name__}")


def is_schema(builder: object) -> bool:
    """Whether this describes a type, as a model, a dataclass, an alias or `list[Recipe]` does."""
    if isinstance(builder, type):
        marks = ("__pydantic_fields__", "__required_keys__", "_fields")
        return is_dataclass(builder) or any(hasattr(builder, mark) for mark in marks)
    # By name, since `typing` and `typing_extensions` may each have their own.
    is_alias = type(builder).__name__ == "TypeAliasType"
    return is_alias or isinstance(builder, NewType) or get_origin(builder) is not None
