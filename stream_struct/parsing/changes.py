"""The steps of the parser, and the JSON Pointers (RFC 6901) that locate them."""

from dataclasses import dataclass
from typing import Any, Literal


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


def pointer_step(key: str | int) -> str:
    """Return what a key or an index adds to a JSON Pointer."""
    return "/" + str(key).replace("~", "~0").replace("/", "~1")


def pointer_keys(pointer: str) -> list[str]:
    """Split a JSON Pointer into its keys; raise `ValueError` if it is not one."""
    if pointer and not pointer.startswith("/"):
        raise ValueError(f"{pointer!r} is not a JSON Pointer: it must start with '/'")
    return [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]
