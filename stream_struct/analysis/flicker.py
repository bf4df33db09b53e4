"""How one frame differs from the next, and which of those differences take something back."""

import marshal
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Literal

from stream_struct.parsing.pointers import pointer_step
from stream_struct.parsing.policies import NOTHING

Keys = tuple[str | int, ...]
Difference = tuple[Keys, Any, Any]
"""A place, with what it held and what it holds. Either may be `NOTHING`."""


@dataclass(frozen=True, slots=True)
class Flicker:
    """A value that the frame at `index` took back. `after` is `None` if it `vanished`."""

    index: int
    path: str
    kind: Literal["vanished", "replaced"]
    before: Any
    after: Any


def flickers(frames: Iterable[Any]) -> list[Flicker]:
    """Return each value that one frame shows and the next does not. A string that grows is none.

    The frames may be any parser's. One that is `None` leaves the last frame on screen. An object
    or an array that goes is one flicker, whatever it held.

    >>> flickers([{"name": "Te"}, {"name": "Tea", "price": 4}, {"name": "Tea", "price": 42}])
    [Flicker(index=2, path='/price', kind='replaced', before=4, after=42)]
    """
    found, shown = [], NOTHING
    for index, frame in enumerate(frames):
        if frame is not None:
            previous, shown = shown, _copy(frame)
            for keys, before, after in taken_back(previous, shown):
                path = "".join(map(pointer_step, keys))
                if after is NOTHING:
                    found.append(Flicker(index, path, "vanished", before, None))
                else:
                    found.append(Flicker(index, path, "replaced", before, after))
    return found


def taken_back(old: Any, new: Any) -> Iterator[Difference]:
    """Yield the differences that are neither a new value nor a string that has grown."""
    for keys, before, after in differences(old, new):
        if before is not NOTHING and not grows(before, after):
            yield keys, before, after


def differences(old: Any, new: Any, keys: Keys = ()) -> Iterator[Difference]:
    """Yield the outermost places that differ, looking inside two objects or two arrays."""
    if old is new:
        return
    if type(old) is type(new) is dict:
        last = next(reversed(old), None)  # as a rule only this changes, so it is not compared twice
        for key, before in old.items():
            after = new.get(key, NOTHING)
            if key is last or not same(before, after):
                yield from differences(before, after, (*keys, key))
        yield from (((*keys, key), NOTHING, after) for key, after in new.items() if key not in old)
    elif type(old) is type(new) is list:
        # Likewise, and the elements before the last are compared in one go.
        rest = max(len(old) - 1, 0)
        for index in range(rest if same(old[:rest], new[:rest]) else 0, max(len(old), len(new))):
            before = old[index] if index < len(old) else NOTHING
            after = new[index] if index < len(new) else NOTHING
            yield from differences(before, after, (*keys, index))
    elif not same(old, new) and not (old != old and new != new):
        yield keys, old, new


def grows(before: Any, after: Any) -> bool:
    """Whether `after` is the string `before`, with or without more text."""
    return isinstance(before, str) and isinstance(after, str) and after.startswith(before)


def same(old: Any, new: Any) -> bool:
    """Compare types too, at any depth: 1, 1.0 and `True` are equal, yet look different."""
    if type(old) is not type(new) or old != new:
        return False
    try:
        return type(old) not in (dict, list) or marshal.dumps(old, 2) == marshal.dumps(new, 2)
    except ValueError:  # it holds something that is not JSON, so each member is looked at
        return False


def _copy(value: Any) -> Any:
    """Copy a frame into dicts and lists, since its parser may go on to change it in place."""
    if hasattr(value, "model_fields_set"):
        value = dict(value)
    elif is_dataclass(value):
        value = {field.name: getattr(value, field.name, None) for field in fields(value)}
    if isinstance(value, Mapping):
        return {key: _copy(member) for key, member in value.items()}
    return [_copy(member) for member in value] if isinstance(value, list | tuple) else value
