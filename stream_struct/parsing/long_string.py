"""A string that grows in small pieces, at a cost that does not grow with it."""


class LongString:
    """Keeps blocks apart until the text is read, and extends an earlier reading where it can."""

    __slots__ = ("_blocks", "_lag", "_latest", "_spare")

    def __init__(self) -> None:
        self._blocks: list[str] = []
        self._latest = ""  # the last reading, which is always `_spare + _lag`
        self._spare = ""
        self._lag = ""

    def add(self, block: str) -> None:
        """Append a block."""
        self._blocks.append(block)

    def read(self, tail: str) -> str:
        """Append `tail` and return the whole text."""
        if self._blocks:
            tail = "".join([*self._blocks, tail])
            self._blocks.clear()
        if tail:
            # CPython extends a string in place if nothing else refers to it. The caller still
            # holds the last reading, but has usually dropped the one before: so two take turns.
            text, self._spare = self._spare, self._latest
            text += self._lag + tail
            self._latest, self._lag = text, tail
        return self._latest
