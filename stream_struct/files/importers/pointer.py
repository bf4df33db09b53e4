"""Look into JSON of any shape, with JSON Pointers (RFC 6901)."""

import json
import re
from collections.abc import Iterator
from functools import reduce
from typing import Any, Final

from stream_struct.errors import SourceError
from stream_struct.parsing.pointers import member, pointer_keys, pointer_step
from stream_struct.parsing.policies import NOTHING

_POINTER: Final = re.compile(r"(?:/(?:[^/~]|~[01])*+)*+")
_decode: Final = json.JSONDecoder(strict=False).decode
_DEEPEST: Final = 8  # no event buries its delta deeper


def check_pointer(pointer: str) -> None:
    """Refuse a text that is not a JSON Pointer."""
    if not _POINTER.fullmatch(pointer):
        raise SourceError(
            f"{pointer!r} is not a JSON Pointer. Put / before each key or index, as in /delta/text."
        )


def resolve(value: Any, pointer: str) -> Any:
    """Return what the pointer leads to, or `None` if it leads nowhere."""
    found = reduce(member, pointer_keys(pointer), value)
    return None if found is NOTHING else found


def members_of(value: Any, pointer: str = "") -> Iterator[tuple[str, Any]]:
    """Yield the pointer and the value of everything in a value, down to a limited depth."""
    yield pointer, value
    if isinstance(value, dict | list) and pointer.count("/") < _DEEPEST:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from members_of(inner, pointer + pointer_step(key))


def decode(text: str) -> Any:
    """Return the value of a JSON text, or `None` if it is not one."""
    try:
        return _decode(text)
    except (ValueError, RecursionError):
        return None


def first_at(value: Any, kind: type | tuple[type, ...], *pointers: str) -> Any:
    """Return the first thing of that kind that one of the pointers leads to, if any."""
    found = (resolve(value, pointer) for pointer in pointers)
    return next((each for each in found if isinstance(each, kind)), None)
