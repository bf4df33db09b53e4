"""Deltas to the parser's changes, or to the finished values at a pattern. No frame is built."""

from collections.abc import Iterator
from typing import Any

from stream_struct.parsing.changes import Change, pointer_keys
from stream_struct.parsing.document import Document
from stream_struct.parsing.parser import require_text
from stream_struct.streaming.frames import DocumentStage


class Changes(DocumentStage):
    """Hands out every change."""

    def __init__(self) -> None:
        super().__init__(Document("growing", log_changes=True))

    def feed(self, item: str | None) -> list[Any]:
        """Consume a delta, or skip `None`."""
        if item is not None:
            self.document.feed(require_text(item))
        return self.owed()

    def close(self) -> Iterator[Any]:
        """Yield a top-level number, which only the end of the input completes."""
        self.document.close()
        yield from self.owed()

    def owed(self) -> list[Any]:
        """Return the changes logged since the last call."""
        return self.document.take_changes()


class Items(Changes):
    """Hands out each final value whose path matches a pattern."""

    def __init__(self, pattern: str) -> None:
        super().__init__()
        pointer_keys(pattern)
        self._steps = pattern.split("/")

    def owed(self) -> list[Any]:
        """Return the matching values completed since the last call."""
        return [change.value for change in super().owed() if self._matches(change)]

    def _matches(self, change: Change) -> bool:
        if change.kind != "completed":
            return False
        steps = change.path.split("/")
        return len(steps) == len(self._steps) and all(
            wanted in ("*", step) for wanted, step in zip(self._steps, steps, strict=True)
        )
