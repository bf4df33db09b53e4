"""Follow a JSON Pointer (RFC 6901) into a value, and list the pointers that lead to strings."""

import re
from collections.abc import Iterator
from typing import Any, Final

from stream_struct.errors import SourceError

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
    for token in pointer.split("/")[1:]:
        if isinstance(value, dict):
            value = value.get(token.replace("~1", "/").replace("~0", "~"))
        elif isinstance(value, list) and _INDEX.fullmatch(token) and int(token) < len(value):
            value = value[int(token)]
        else:
            return None
    return value


def strings_in(value: Any, pointer: str = "") -> Iterator[tuple[str, str]]:
    """Yield each string near the top of the value, after its pointer."""
    if isinstance(value, str):
        yield pointer, value
    elif isinstance(value, dict | list) and pointer.count("/") < _DEEPEST:
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            token = str(key).replace("~", "~0").replace("/", "~1")
            yield from strings_in(member, f"{pointer}/{token}")
