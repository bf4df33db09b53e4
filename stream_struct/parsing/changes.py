"""What the parser reports: changes and repairs."""

from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from stream_struct.errors import Habit
from stream_struct.parsing.pointers import Location, keys_to, pointer_to

_T = TypeVar("_T")


def _path_on_demand(cls: type[_T]) -> type[_T]:
    """Let the field `path` be given as a location, which is written as a pointer when it is read.

    Places share their parents. Pointers would repeat a long key for every element under it.
    """
    slot = vars(cls)["path"]

    def read(self: _T) -> str:
        location = slot.__get__(self)
        return location if isinstance(location, str) else pointer_to(location)

    for name, member in (("location", slot), ("path", property(read, slot.__set__))):
        setattr(cls, name, member)
    return cls


@_path_on_demand
@dataclass(frozen=True, slots=True)
class Change:
    """One step of the parser, at the JSON Pointer `path`.

    `opened` begins an object, array or string, and `value` is the empty one. `appended` carries a
    string's new text. `completed` carries any final value. `offset` counts the characters of the
    input up to the end of what the change describes.
    """

    kind: Literal["opened", "appended", "completed"]
    path: str
    offset: int
    value: Any


@_path_on_demand
@dataclass(frozen=True, slots=True)
class Repair:
    """One habit that lenient reading mended.

    `offset` counts the characters of the input before it. `path` is the JSON Pointer of the value
    that it concerns, or of the object or array if it lies between members.

    >>> from stream_struct import parse_partial_json
    >>> parse_partial_json('{"ok": True}', lenient=True, on_repair=print)
    Repair(kind='python-literal', offset=7, path='/ok')
    {'ok': True}
    """

    kind: Habit
    offset: int
    path: str


_set_kind, _set_location, _set_offset, _set_value = (
    vars(Change)[name].__set__ for name in ("kind", "location", "offset", "value")
)


def change_at(kind: str, location: Location, offset: int, value: Any) -> Change:
    """Make a change in half the time that a frozen dataclass's own `__init__` takes."""
    change = object.__new__(Change)
    _set_kind(change, kind)
    _set_location(change, location)
    _set_offset(change, offset)
    _set_value(change, value)
    return change


_set_habit, _set_repair_offset, _set_repair_location = (
    vars(Repair)[name].__set__ for name in ("kind", "offset", "location")
)


def repair_at(kind: Habit, offset: int, location: Location) -> Repair:
    """Make a repair in the same way."""
    repair = object.__new__(Repair)
    _set_habit(repair, kind)
    _set_repair_offset(repair, offset)
    _set_repair_location(repair, location)
    return repair


def keys_of(report: Change | Repair) -> list[str | int]:
    """Return the keys and indexes in the path of what the parser reported, copying none."""
    return keys_to(report.location)  # type: ignore[union-attr]


def last_key(report: Change | Repair) -> str | int | None:
    """Return the last of `keys_of`, or `None` for the root."""
    location: Location = report.location  # type: ignore[union-attr]
    return location[1] if location else None
