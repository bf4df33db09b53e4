"""Tool calls that a provider sends as numbered blocks: a start, and then fragments."""

from itertools import count

from stream_struct.wire.signals import Delta


class Blocks:
    """Gives each call a channel of its own, though a later message may use its index again."""

    def __init__(self) -> None:
        self._calls: dict[int, int] = {}
        self._numbers = count()

    def start(
        self, index: int, text: str, name: str, call_id: str, *, hosted: bool = False
    ) -> Delta:
        """Return the first delta of a new call."""
        self.forget(index)
        return self.fragment(index, text)._replace(
            name=name or None, id=call_id or None, hosted=hosted
        )

    def forget(self, index: int) -> None:
        """End the call at an index, since another block has taken it."""
        self._calls.pop(index, None)

    def forget_all(self) -> None:
        """End every call, since the next message numbers its blocks from zero."""
        self._calls.clear()

    def fragment(self, index: int, text: str) -> Delta:
        """Return a delta of the latest call at that index."""
        if index not in self._calls:
            self._calls[index] = next(self._numbers)
        return Delta("tool", text, 0, self._calls[index], index)
