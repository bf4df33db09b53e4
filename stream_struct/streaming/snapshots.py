"""Frames together with the state of every field."""

from collections.abc import Callable
from dataclasses import KW_ONLY, InitVar, dataclass
from typing import Any, Generic, TypeVar

from stream_struct.parsing.machine import Machine
from stream_struct.parsing.states import State, States
from stream_struct.streaming.channel import Rules
from stream_struct.streaming.views import PacedView

T_co = TypeVar("T_co", covariant=True)


@dataclass(frozen=True)
class Snapshot(Generic[T_co]):
    """A document at one moment. `value` is `None` while the policy shows nothing.

    `done` says that the document has ended and, if it has a schema, that it is validated.
    """

    value: T_co
    done: bool
    _: KW_ONLY
    _states: InitVar[States | None] = None  # no field, so that `asdict` gives plain data

    def __post_init__(self, states: States | None) -> None:
        vars(self)["_states"] = states

    def state(self, pointer: str) -> State:
        """Return `waiting`, `arriving`, `final` or `absent` for the value at a JSON Pointer."""
        return (vars(self)["_states"] or States()).state(pointer)


class Snapshots(PacedView):
    """Hands out a snapshot after each delta that changed the value or a state."""

    def __init__(
        self, rules: Rules, min_interval: float, builder: Callable[[Any], Any] | None = None
    ) -> None:
        super().__init__(rules, min_interval)
        self._builder = builder
        self._frame: Any = None
        self._value: Any = None
        self._states: States | None = None

    def owed(self, document: Machine) -> tuple[Any, ...]:
        """Return a snapshot if it would differ from the last."""
        if (document.changed or self._skipped) and (document.depth or document.has_value):
            document.changed = self._skipped = False
            self._value = self._frame = document.frame()
            if self._builder is not None:
                self._value = self._builder(self._frame)
            states = document.states(self._frame)
        elif document.start is None or (states := document.states(self._frame)) is self._states:
            return ()
        # Made as `copy` would make it, since a frozen class's `__init__` costs as much as a frame.
        snapshot = object.__new__(Snapshot)
        fields = snapshot.__dict__
        fields["value"], fields["done"] = self._value, document.done
        fields["_states"] = self._states = states
        return (snapshot,)
