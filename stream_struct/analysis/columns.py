"""Integers held in arrays, since a timeline has several for each character.

As objects they would take ten times the memory, and the garbage collector a fifth of the time.
"""

from array import array
from collections.abc import Iterable, Iterator, MutableSequence
from typing import Final

Integers = MutableSequence[int]

NONE: Final = -1
"""Stands for no number, where one counts from 0."""


def integers(numbers: Iterable[int] = ()) -> Integers:
    """Return a new column."""
    return array("i", numbers)


class Rows:
    """Tuples of one `width`, laid end to end.

    >>> rows = Rows(2)
    >>> rows.add((68, 3))
    >>> len(rows), rows[0], list(rows)
    (1, (68, 3), [(68, 3)])
    """

    def __init__(self, width: int) -> None:
        self._cells = integers()
        self.add = self._cells.extend
        self._width = width

    def __len__(self) -> int:
        return len(self._cells) // self._width

    def __getitem__(self, index: int) -> tuple[int, ...]:
        start = range(0, len(self._cells), self._width)[index]
        return tuple(self._cells[start : start + self._width])

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        return zip(*self.columns(), strict=True)

    def columns(self, first: int = 0) -> list[Integers]:
        """Return the rows from one on, by column."""
        start, width = first * self._width, self._width
        return [self._cells[start + column :: width] for column in range(width)]
