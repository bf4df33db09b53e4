"""Classify every line of a saved stream, whatever a logger, a terminal or an editor did to it.

An event is a JSON object, wherever it starts on its line and however many lines it takes, so blank
lines and prefixes do not matter. What is left over is harmless unless it is a piece of an event.
"""

import json
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Final, Literal

from stream_struct.wire.payloads import DONE

_LINE: Final = re.compile(r"\S.*")
_START: Final = re.compile(r'\{\s*+(?:["}]|$)|\[DONE\]')
_DATA: Final = re.compile(r"^[ \t]*+data:", re.MULTILINE)
_FIELD: Final = re.compile(r"^(?:event|id|retry)?:.*|(?<![a-z_])event: ?[\w.-]+$")
_ERROR: Final = re.compile(r"(?<![a-z_])error(?:: ?|\t)$")  # llama.cpp's field, or a column
# Signs that leftover text was part of an event: a JSON key, `data:` or a piece of it, a Python repr
# or bytes literal, or a remark such as "truncated" where lines were left out.
_PIECE: Final = re.compile(
    r"""\w\\?":|[{,] ?'\w++':|\bdata:(?! *$)|^d(?:a|at|ata)?$|\bb'|\w\(\w++=['\[]"""
    r"|^\W?(?:\.\.\.|…)\W?$|\b(?:omitted|truncated|suppressed)\b"
)
# A piece of an event shows itself early, and to search a line of megabytes would take seconds.
_PIECE_SEARCH_LENGTH: Final = 65_536
# A raw tab in a string does no harm, but a raw line break may be a terminal's wrapping.
_on_one_line: Final = json.JSONDecoder(strict=False).raw_decode
_over_lines: Final = json.JSONDecoder().raw_decode


@dataclass(slots=True)
class Entry:
    """One thing found in a saved stream, with the number of the line on which it begins.

    | `kind` | Is |
    | --- | --- |
    | `object` | a JSON object, which has a `value` |
    | `data` | a data field that need not be JSON: it is empty, or its event is no delta |
    | `done` | `[DONE]` |
    | `broken` | an object or data field that is cut or damaged |
    | `lost` | other text that seems to be a piece of an event |
    | `stray` | any other text |

    `before` is what precedes it on its line, and `fields` the SSE lines that belong to it.
    """

    line: int
    kind: Literal["object", "data", "done", "broken", "lost", "stray"]
    text: str
    before: str = ""
    value: Any = None
    fields: str = ""

    @property
    def is_sse(self) -> bool:
        """Whether it was saved as a server-sent event."""
        return "data:" in self.before or bool(self.fields)

    @property
    def is_unreadable(self) -> bool:
        """Whether it may have carried text, which cannot be read."""
        return self.kind in ("broken", "lost")


def scan(text: str, first_line: int = 1, keep: Callable[[Any], Any] = dict) -> Iterator[Entry]:
    r"""Yield what the lines hold, in order. An object's value is what `keep` makes of it.

    >>> [entry.kind for entry in scan('10:02 data: {"a": 1}\n$ ls\n"a": 1}')]
    ['object', 'stray', 'lost']
    """
    fields: list[str] = []
    name = ""  # the last `event:` among them
    for entry in _entries(text, first_line, keep):
        if entry.kind == "stray" and (field := _FIELD.search(entry.text)):
            if field[0].startswith("event:"):
                if "delta" in name:  # the previous delta event had no data line
                    yield Entry(entry.line - 1, "lost", name)
                name = field[0]
            fields.append(f"{field[0]}\n")
            continue
        if entry.kind in ("stray", "lost"):
            label = "error:" if entry.text.startswith("error:") else "data:"
            before, label, data = entry.text.partition(label)
            if not label or (before and not fields):
                yield entry
                continue
            is_whole = "delta" not in name and (name or label == "error:" or data in ("", " null"))
            entry = Entry(entry.line, "data" if is_whole else "broken", data.strip(), label)
        if "error" in entry.before and _ERROR.search(entry.before):
            fields.append("event: error\n")
        if fields:
            entry.fields, fields, name = "".join(fields), [], ""
        yield entry


def is_unbalanced(text: str) -> bool:
    """Whether the text begins or ends inside an object."""
    return text.count("{") != text.count("}")


def _entries(text: str, line: int, keep: Callable[[Any], Any]) -> Iterator[Entry]:
    position = counted = 0
    while found := _LINE.search(text, position):
        line += text.count("\n", counted, found.start())
        counted, position = found.span()
        row, end = found[0].rstrip(), 0
        while start := end < len(row) and _START.search(row, end):
            before = sys.intern(row[end : start.start()])
            if before != "data: " and is_unbalanced(before):
                yield Entry(line, "lost", before)
            if start[0] == DONE:
                end = start.end()
                yield Entry(line, "done", DONE, before)
                continue
            try:
                value, end = _on_one_line(row, start.start())
            except (ValueError, RecursionError):
                value, source = _multiline_object(text, counted + start.start())
                position = counted + start.start() + len(source)
                source = " ".join(part.strip() for part in source.split("\n"))
                if value is None:
                    yield Entry(line, "broken", source, before)
                else:
                    yield Entry(line, "object", source, before, keep(value))
                break
            yield Entry(line, "object", row[start.start() : end], before, keep(value))
        else:
            if rest := row[end:].lstrip(" ,"):
                if is_unbalanced(rest) or _PIECE.search(rest, 0, _PIECE_SEARCH_LENGTH):
                    yield Entry(line, "lost", rest)
                elif not end or rest == "]" or _FIELD.search(rest):
                    yield Entry(line, "stray", rest)


def _multiline_object(text: str, start: int) -> tuple[Any, str]:
    """Return an object of several lines, or `None` if it is not whole, and the text that it takes.

    A `JSONDecodeError` takes time in proportion to the whole text that it is given. So the object
    is decoded from a slice, which doubles until it is long enough.
    """
    first_end = end = _line_end(text, start)
    while True:
        # An event's data may be spread over several fields. Blanking their names keeps the offsets.
        piece = _DATA.sub(lambda field: " " * len(field[0]), text[start:end])
        try:
            value, length = _over_lines(piece)
        except json.JSONDecodeError as error:
            fault = start + error.pos
            if fault == end < len(text):
                end = _line_end(text, 2 * end - start)
            elif _LINE.search(text, _line_end(text, fault)):
                return None, piece[: max(first_end - start, piece.rfind("\n", 0, error.pos))]
            else:  # cut by the end of the input
                return None, piece
        except (ValueError, RecursionError):
            return None, piece
        else:
            return value, piece[:length]


def _line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end
