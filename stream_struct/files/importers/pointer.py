"""Look into JSON of any shape, with JSON Pointers (RFC 6901)."""

import json
import re
from collections.abc import Iterator
from typing import Any, Final

from stream_struct.errors import SourceError
from stream_struct.parsing.changes import pointer_keys, pointer_step

_POINTER: Final = re.compile(r"(?:/(?:[^/~]|~[01])*+)*+")
_INDEX: Final = re.compile(r"0|[1-9][0-9]{0,8}")
_DEEPEST: Final = 8  # no event buries its delta deeper


def check_pointer(pointer: str) -> None:
    """Refuse a text that is not a JSON Pointer."""
    if not _POINTER.fullmatch(pointer):
        raise SourceError(
            f"{pointer!r} is not a JSON Pointer. Put / before each key or index, as in /delta/text."
        )


def resolve(value: Any, pointer: str) -> Any:
    """Return what the pointer leads to, or `None` if it leads nowhere."""
    for token in pointer_keys(pointer):
        if isinstance(value, dict):
            value = value.get(token)
        elif isinstance(value, list) and _INDEX.fullmatch(token) and int(token) < len(value):
            value = value[int(token)]
        else:
            return None
    return value


def members_of(value: Any, pointer: str = "") -> Iterator[tuple[str, Any]]:
    """Yield the value and all that is near its top, each after its pointer."""
    yield pointer, value
    if isinstance(value, dict | list) and pointer.count("/") < _DEEPEST:
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from members_of(member, pointer + pointer_step(key))


def decode(text: str) -> Any:
    """Return the value of a JSON text, or `None` if it is not one."""
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


def first_at(value: Any, kind: type | tuple[type, ...], *pointers: str) -> Any:
    """Return the first thing of that kind that one of the pointers leads to, if any."""
    found = (resolve(value, pointer) for pointer in pointers)
    return next((each for each in found if isinstance(each, kind)), None)
