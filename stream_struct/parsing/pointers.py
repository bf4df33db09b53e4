"""Where a value is in a document: as a cheap location, or as a JSON Pointer (RFC 6901)."""

import re
from typing import Any, Final

from stream_struct.parsing.policies import NOTHING

Location = Any
"""`()` for the root, or else the parent's location and the value's own key or index."""

_INDEX: Final = re.compile("0|[1-9][0-9]{0,17}")


def keys_to(location: Location) -> list[str | int]:
    """Return the keys and indexes that lead from the root to a location."""
    keys = []
    while location:
        location, key = location
        keys.append(key)
    return keys[::-1]


def pointer_to(location: Location) -> str:
    """Write a location as a JSON Pointer."""
    return "".join(map(pointer_step, keys_to(location)))


def pointer_step(key: str | int) -> str:
    """Return what a key or an index adds to a JSON Pointer."""
    return "/" + str(key).replace("~", "~0").replace("/", "~1")


def pointer_keys(pointer: str) -> list[str]:
    """Split a JSON Pointer into its keys; raise `ValueError` if it is not one."""
    if pointer and not pointer.startswith("/"):
        raise ValueError(f"{pointer!r} is not a JSON Pointer: it must start with '/'")
    return [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]


def member(value: Any, key: str | int) -> Any:
    """Return what one step of a pointer leads to, or `NOTHING`."""
    if isinstance(value, list) and (isinstance(key, int) or _INDEX.fullmatch(key)):
        return value[int(key)] if int(key) < len(value) else NOTHING
    return value.get(key, NOTHING) if isinstance(value, dict) else NOTHING
