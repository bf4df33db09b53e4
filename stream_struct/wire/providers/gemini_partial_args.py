"""Gemini's `partialArgs`, which set values at paths, rewritten as the JSON text they stand for.

Entries come in document order, so moving from one path to the next only closes and opens
containers. That lets these calls go through the same parser and policies as any other.
"""

import re
from typing import Final

from stream_struct.errors import ProviderError
from stream_struct.wire import fields
from stream_struct.wire.fields import Event

_STEP: Final = re.compile(
    r"""\.(?P<name>[^.\[]+)|\[(?P<index>[0-9]{1,9})\]"""
    r"""|\[(?P<quote>['"])(?P<quoted>(?:\\.|(?!(?P=quote))[^\\])*)(?P=quote)\]"""
)

Path = list[str | int]


class ArgumentWriter:
    """Turns the entries of one call into deltas of JSON text."""

    def __init__(self) -> None:
        self._path: Path = []
        self._used: list[set[str | int]] = []  # the keys or indexes of each open container
        self._in_string = False

    def write(self, entry: Event) -> str:
        """Return the text that an entry adds."""
        source = fields.text(entry, "jsonPath")
        path = _parse_path(source)
        value = _value(entry)
        text = ""
        if not (self._in_string and path == self._path and isinstance(value, str | None)):
            text = self._end_string() + self._move(path, source)
            if not isinstance(value, str):
                return text + fields.json_text(value)
            text += '"'
            self._in_string = True
        text += fields.json_text(value or "")[1:-1]
        return text if entry.get("willContinue") else text + self._end_string()

    def close(self) -> str:
        """Return the text that ends the arguments."""
        return self._end_string() + _closers(self._path) if self._path else "{}"

    def _end_string(self) -> str:
        was_open, self._in_string = self._in_string, False
        return '"' if was_open else ""

    def _move(self, path: Path, source: str) -> str:
        shared = 0
        while shared < min(len(path), len(self._path)) - 1 and path[shared] == self._path[shared]:
            shared += 1
        if self._path and type(path[shared]) is not type(self._path[shared]):
            raise _out_of_order(source)
        text = _closers(self._path[shared + 1 :])
        del self._used[shared + 1 :]
        for depth, step in enumerate(path[shared:], shared):
            if depth < len(self._used):
                text += ", "
            else:
                self._used.append(set())
                text += "[" if isinstance(step, int) else "{"
            used = self._used[depth]
            if step in used or (isinstance(step, int) and step != len(used)):
                raise _out_of_order(source)
            used.add(step)
            if isinstance(step, str):
                text += f"{fields.json_text(step)}: "
        self._path = path
        return text


def _value(entry: Event) -> str | float | bool | None:
    number = entry.get("numberValue")
    if number is not None and type(number) not in (int, float):
        raise fields.wrong_shape("numberValue", "a number", number)
    string = fields.get(entry, "stringValue", str, "a string")
    flag = fields.get(entry, "boolValue", bool, "true or false")
    return next((value for value in (string, number, flag) if value is not None), None)


def _closers(path: Path) -> str:
    return "".join("]" if isinstance(step, int) else "}" for step in reversed(path))


def _parse_path(source: str) -> Path:
    path: Path = []
    pos = 1
    while step := _STEP.match(source, pos):
        pos = step.end()
        if step["index"]:
            path.append(int(step["index"]))
        else:
            path.append(step["name"] or re.sub(r"\\(.)", r"\1", step["quoted"]))
    if not source.startswith("$") or not path or pos < len(source):
        raise ProviderError(f"A partialArgs entry has a jsonPath that cannot be read: {source!r}.")
    return path


def _out_of_order(source: str) -> ProviderError:
    return ProviderError(f"The partialArgs entry for {source!r} is out of document order.")
