"""Account for every line of a saved stream, whatever a logger, a terminal or an editor did to it.

An event is a JSON object, wherever it starts on its line and however many lines it takes, so blank
lines and prefixes do not matter. What is left over is harmless unless it is a piece of an event.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, Final, Literal, NamedTuple

from stream_struct.wire.payloads import DONE

_LINE: Final = re.compile(r"\S.*")
_START: Final = re.compile(r'\{\s*+(?:["}]|$)|\[DONE\]')
_DATA: Final = re.compile(r"^[ \t]*+data:", re.MULTILINE)
_FIELD: Final = re.compile(r"(?:event|id|retry)?:")
_NAME: Final = re.compile(r"(?<![a-z_])event: ?[\w.-]+$")
_ERROR: Final = re.compile(r"(?<![a-z_])error(?:: ?|\t)$")  # llama.cpp's field, or a column
# A key, data that is not JSON, Python's bytes or repr, or word that lines were left out.
_PIECE: Final = re.compile(
    r"""\w\\?":|[{,] ?'\w++':|data: ?\{|\bb'|\w\(\w++=['\[]"""
    r"|^\W?(?:\.\.\.|…)\W?$|\b(?:omitted|truncated|suppressed)\b"
)
# A raw tab in a string does no harm, but a raw line break may be a terminal's wrapping.
_on_one_line: Final = json.JSONDecoder(strict=False).raw_decode
_over_lines: Final = json.JSONDecoder().raw_decode


class Entry(NamedTuple):
    """Something that begins on a line.

    | `kind` | Is |
    | --- | --- |
    | `object` | a JSON object |
    | `data` | anything else in an SSE data field |
    | `done` | `[DONE]` |
    | `broken` | an object that is cut or damaged |
    | `lost` | other text that seems to be a piece of an event |
    | `stray` | any other text |

    `before` is what precedes it on its line, and `fields` the SSE lines that belong to it.
    """

    line: int
    kind: Literal["object", "data", "done", "broken", "lost", "stray"]
    text: str
    before: str = ""
    fields: str = ""

    @property
    def value(self) -> dict[str, Any] | None:
        """The object, decoded at each use, since a large file's would take ten times its size."""
        return _on_one_line(self.text)[0] if self.kind == "object" else None

    @property
    def is_event(self) -> bool:
        """Whether it is whole, so that a reader could be given it."""
        return self.kind in ("object", "data")

    @property
    def is_severed(self) -> bool:
        """Whether it is surely damaged: it begins or ends inside an object, or is bad data."""
        if self.kind == "lost":
            return _is_unbalanced(self.text) or self.text.startswith("data:")
        return self.kind == "broken"

    @property
    def is_sse(self) -> bool:
        """Whether it was saved as a server-sent event."""
        return bool(self.fields) or self.before.rstrip().endswith("data:")


def scan(text: str, first_line: int = 1) -> Iterator[Entry]:
    r"""Yield what the lines hold, in order.

    >>> [entry.kind for entry in scan('10:02 data: {"a": 1}\n$ ls\n"a": 1}')]
    ['object', 'stray', 'lost']
    """
    fields: list[str] = []
    for entry in _entries(text.rstrip(), first_line):
        if entry.kind == "stray":
            if name := _NAME.search(entry.text):
                fields.append(f"{name[0]}\n")
                continue
            if _FIELD.match(entry.text):
                fields.append(f"{entry.text}\n")
                continue
            before, field, data = entry.text.partition("data:")
            if entry.text.startswith("error:"):
                before, field, data = entry.text.partition("error:")
            if field and (fields or not before):
                entry = Entry(entry.line, "data", data.strip(), field)
        if entry.kind not in ("stray", "lost"):
            if _ERROR.search(entry.before):
                fields.append("event: error\n")
            if fields:
                entry, fields = entry._replace(fields="".join(fields)), []
        yield entry


def _entries(text: str, line: int) -> Iterator[Entry]:
    # An event's data may be spread over several fields. Blanking their names keeps the offsets.
    bare = _DATA.sub(lambda field: " " * len(field[0]), text)
    position = counted = 0
    while found := _LINE.search(text, position):
        line += text.count("\n", counted, found.start())
        counted, position = found.span()
        row, end = found[0].rstrip(), 0
        while start := _START.search(row, end):
            before = row[end : start.start()]
            if _is_piece(before):
                yield Entry(line, "lost", before)
            if start[0] == DONE:
                end = start.end()
                yield Entry(line, "done", DONE, before)
                continue
            try:
                end = _on_one_line(row, start.start())[1]
            except (ValueError, RecursionError):
                whole, position = _spread_object(bare, counted + start.start())
                source = bare[counted + start.start() : position]
                source = " ".join(part.strip() for part in source.split("\n"))
                yield Entry(line, "object" if whole else "broken", source, before)
                break
            yield Entry(line, "object", row[start.start() : end], before)
        else:
            rest = row[end:]
            if _is_piece(rest):
                yield Entry(line, "lost", rest)
            elif not end or rest.strip(" ,") == "]":
                yield Entry(line, "stray", rest.strip())


def _is_piece(text: str) -> bool:
    return bool(text) and (_is_unbalanced(text) or _PIECE.search(text) is not None)


def _is_unbalanced(text: str) -> bool:
    return text.count("{") != text.count("}")


def _spread_object(text: str, start: int) -> tuple[bool, int]:
    """Return whether an object of several lines is whole, and where to go on reading.

    An error costs as much as the text that it is in, so the text is taken in growing pieces.
    """
    first_end = end = _line_end(text, start)
    while True:
        try:
            return True, start + _over_lines(text[start:end])[1]
        except json.JSONDecodeError as error:
            if start + error.pos == end < len(text):
                end = _line_end(text, 2 * end - start)
                continue
            fault = start + error.pos
            if _line_end(text, fault) == len(text):  # cut by the end of the input
                return False, len(text)
            return False, max(first_end, text.rfind("\n", start, fault))
        except (ValueError, RecursionError):
            return False, end


def _line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end
