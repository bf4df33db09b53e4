"""Walk JSON values that follow one another, as JSON Lines or as the items of one array."""

import json
import re
from collections.abc import Iterator
from typing import Any, Final

_DECODER: Final = json.JSONDecoder(strict=False)
_SEPARATORS: Final = re.compile(r"[\s,]*")


class JsonValues:
    """Iterates over a text's values, each with its own text, as far as they are whole."""

    def __init__(self, text: str) -> None:
        self._text = text.strip()
        self._first_line = text.count("\n", 0, len(text) - len(text.lstrip())) + 1
        self.in_array = self._text.startswith("[")
        self._end = 0

    def __iter__(self) -> Iterator[tuple[Any, str]]:
        self._end = 0
        start = int(self.in_array)
        while gap := _SEPARATORS.match(self._text, start):
            try:
                value, start = _DECODER.raw_decode(self._text, gap.end())
            except (ValueError, RecursionError):
                return
            if self._text.startswith("\n", start):
                start += 1
            source, self._end = self._text[self._end : start], start
            yield value, source

    @property
    def rest(self) -> str:
        """The text after the last value that was yielded."""
        return self._text[self._end :]

    @property
    def whole(self) -> bool:
        """Whether the values yielded are all there is."""
        return self.rest.strip(" \t\n,") == ("]" if self.in_array else "")

    @property
    def rest_line(self) -> int:
        """The number of the line on which the rest begins."""
        start = len(self._text) - len(self.rest.lstrip())
        return self._first_line + self._text.count("\n", 0, start)


def decode(text: str) -> Any:
    """Return the value of a JSON text, or `None` if it is not one."""
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError):
        return None
