"""A parser that says what it shows and why, for `policy_ways`."""

from contextlib import suppress
from typing import Any, Final

from stream_struct.errors import StreamStructError
from stream_struct.parsing.changes import Change
from stream_struct.parsing.machine import NOTHING, Machine, Policy

HELD: Final = {
    "element": "{name} is held: stable waits for an array element to close, "
    "since until then it may still change.",
    "string": "{name} is held: stable waits for the closing quote.",
    "number": "{name} is held: one more digit would make it another number, "
    "so it waits for a delimiter.",
    "unparsable": "{name} is not shown: a number that ends in a point, a sign or an exponent "
    "does not parse.",
    "literal": "{name} is held: true, false and null are values only when their last letter "
    "arrives.",
    "escape": "{name} is shown without its last escape: half an escape, or half an emoji, "
    "is no character yet.",
}


class Twin(Machine):
    """Labels each change with its last key alone, and keeps a fault instead of raising it."""

    def __init__(self, policy: Policy) -> None:
        super().__init__(policy, strict=False, log_changes=True)
        self._kept = 0

    def feed(self, text: str) -> bool:
        """Consume a delta."""
        with suppress(StreamStructError):
            super().feed(text)
        if self.changes:
            self._kept = self.changes[-1].offset
        return self.changed

    def finish(self, *, whole: bool) -> None:
        """End the text."""
        if whole:
            self.close()

    def path(self) -> str:
        """Return the last key."""
        return "" if self.key is None else str(self.key)

    @property
    def depth(self) -> int:
        """How many containers are open."""
        return self._depth

    @property
    def key(self) -> str | int | None:
        """The key or index of the value being read."""
        return len(self._container) if self._depth and self._key is None else self._key

    @property
    def open_type(self) -> Any:
        """The type of the scalar being read."""
        if self.in_string or self._carry[:1] in ("", "\\"):
            return "string" if self.in_string else None
        return {"t": "boolean", "f": "boolean", "n": "null"}.get(self._carry[0], "number")

    @property
    def shown(self) -> int:
        """How many of the open values are shown."""
        leaf = not self.done and (self._grows or self._draft is not NOTHING)
        return min(self._depth, self._shown_depth) + leaf

    @property
    def kept(self) -> int:
        """How much of the text a repair keeps."""
        return self._kept if self._draft is NOTHING else self.position

    @property
    def why(self) -> str | None:
        """Why something that has been read is not shown."""
        kind = self.open_type
        if self._depth + (kind is not None) > self._shown_depth:
            return "element"
        if kind == "string":
            return ("escape" if self._carry else None) if self._grows else "string"
        if kind == "number" and self._draft is NOTHING:
            return "unparsable" if self.policy == "eager" else "number"
        return "literal" if kind in ("boolean", "null") else None


def last_key(change: Change) -> str:
    """Return the key of the value that changed."""
    return change.path
