"""Read the values in a tour's tables, and say which key holds a mistake."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from textwrap import dedent
from typing import Any, Final

from stream_struct.controls import IN_LESSON, reword
from stream_struct.errors import SourceError, StreamStructError

_TYPE_NAMES: Final = {
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false",
    list: """a list of texts in quotes, such as ["4", "42"]""",
    dict: "a table, which begins with a line such as [lesson.exercise]",
}


def typed(table: Mapping[str, Any], types: Mapping[str, type]) -> dict[str, Any]:
    """Return those of the keys that are there. A list must be one of texts."""
    values = {key: table[key] for key in types if key in table}
    for key, value in values.items():
        items = value if isinstance(value, list) else []
        if type(value) is not types[key] or not all(isinstance(item, str) for item in items):
            raise SourceError(f"{key} cannot be {value!r:.80}. Use {_TYPE_NAMES[types[key]]}.")
    return values


def require(table: Mapping[str, Any], keys: Sequence[str], owner: str) -> None:
    """Refuse a table that lacks one of the keys."""
    if missing := [key for key in keys if key not in table]:
        raise SourceError(f"{missing[0]} is missing. {owner} needs {', '.join(keys)}.")


def code_of(text: str) -> str:
    """Return code without the indentation and the blank lines that TOML put around it."""
    return dedent(text).strip("\n")


@contextmanager
def within(place: str) -> Iterator[None]:
    """Put the place before the message of any mistake."""
    try:
        yield
    except StreamStructError as error:
        raise SourceError(f"{place}: {reword(str(error), IN_LESSON)}") from None
