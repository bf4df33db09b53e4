"""Split a saved event stream into events, whatever a terminal or an editor did to its blank lines.

The standard ends an event at a blank line, but copying drops and doubles those. Here an event ends
where the brackets of its data balance, and is written out again in the standard form.
"""

import re
from collections.abc import Iterator
from typing import Final

_FIELD: Final = re.compile(r"(?:data|event|id|retry)?:")
_LINE: Final = re.compile(r"^[^\S\n]*+(\S.*)", re.MULTILINE)
_DATA: Final = re.compile(r"^data: ?(.*)", re.MULTILINE)
_STRING: Final = re.compile(r'"(?:[^"\\]++|\\.)*+"?')


class SavedSse:
    """Iterates over the events of a text, and counts the lines that belong to none."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.stray_lines = 0

    def __iter__(self) -> Iterator[str]:
        lines: list[str] = []
        depth = 0
        for match in _LINE.finditer(self._text):
            line = match[1]
            if depth > 0 and line.startswith(("event:", 'data: {"', "data: [DONE]")):
                yield _join(lines) + "\n\n"  # a damaged event must not swallow the next
                lines, depth = [], 0
            is_data = line.startswith("data:")
            if not is_data and _FIELD.match(line):
                lines.append(line)
            elif is_data or depth > 0 or line.startswith("{"):  # Gemini's errors have no field
                lines.append(line)
                depth += _opened(line)
                if depth <= 0:
                    yield _join(lines) + "\n\n"
                    lines, depth = [], 0
            else:
                self.stray_lines += 1
        if lines:
            yield _join(lines)  # with no closing blank line, it reads as cut short


def data_of(event: str) -> str:
    """Return an event's data lines, joined."""
    return "\n".join(_DATA.findall(event))


def _join(lines: list[str]) -> str:
    return "\n".join(line.rstrip() for line in lines)


def _opened(line: str) -> int:
    bare = _STRING.sub("", line)
    return bare.count("{") + bare.count("[") - bare.count("}") - bare.count("]")
