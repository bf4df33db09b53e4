"""The value that the machine is building, and how much of it each policy shows.

An open container holds only its finished members, and joins its parent when it closes. So a
finished value is never touched again, and a frame is a shallow copy of each open container.
"""

from typing import Any, Final, Literal, get_args

from stream_struct.parsing.changes import Change, pointer_step
from stream_struct.parsing.grammar import MAX_DEPTH
from stream_struct.parsing.long_string import LongString

Policy = Literal["eager", "growing", "stable"]
POLICIES: Final[tuple[Policy, ...]] = get_args(Policy)

# An open dict with the key being filled, or an open list with None.
Level = tuple[Any, str | None]

NOTHING: Final[Any] = object()
"""Stands for no value, since `None` is a JSON value."""

# A string grows by `+=` up to this size, then in blocks: neither quadratic nor a list of crumbs.
_BLOCK: Final = 1024
_EVERY_LEVEL: Final = MAX_DEPTH + 1


def require_policy(policy: Policy) -> Policy:
    """Return `policy` if it is one of the three."""
    if policy not in POLICIES:
        raise ValueError(f"policy must be 'eager', 'growing' or 'stable', not {policy!r}")
    return policy


class Tree:
    """A value under construction. It knows nothing of syntax: a subclass says what it has read.

    The machine inherits this rather than holding it, which saves a call on every delta. An `end`
    is the offset just after what was read, and only labels the change.
    """

    # Without slots, the machine has too many attributes for CPython's fast attribute access.
    __slots__ = (
        "_container", "_depth", "_draft", "_grows", "_key", "_long", "_outer", "_shown_depth",
        "_string_path", "_tail", "changed", "changes", "done", "policy",
    )  # fmt: skip

    def __init__(self, policy: Policy, *, log_changes: bool) -> None:
        self.policy = require_policy(policy)
        self.changed = False  # whether the last `feed` changed what is shown, even if it raised
        self.changes: list[Change] | None = [] if log_changes else None
        self._reset()

    def _reset(self) -> None:
        self.done = False
        self._container: Any = None  # the innermost level is kept out of the stack, for speed
        self._key: str | None = None
        self._outer: list[Level] = []
        self._depth = 0
        self._shown_depth = _EVERY_LEVEL  # `stable` hides what is open inside an array
        self._draft: Any = NOTHING  # the number that `eager` shows early, or the final document
        self._long: LongString | None = None  # the open string or key is this, then the tail
        self._tail = ""
        self._grows = False  # whether a string is open and shown
        self._string_path: str | None = None  # set while an open string's changes are logged

    # What is shown

    @property
    def has_value(self) -> bool:
        """Whether the policy shows anything yet."""
        return self._depth > 0 or self._grows or self._draft is not NOTHING

    def levels(self) -> list[Level]:
        """Return the open containers that are shown, outermost first. They are live: read only."""
        return [*self._outer, (self._container, self._key)][1 : self._shown_depth + 1]

    def leaf(self) -> Any:
        """Return the open scalar if it is shown, the document once done, or else `NOTHING`."""
        return self._text() if self._grows else self._draft

    def frame(self) -> Any:
        """Build the value that the policy shows now, or `None` if there is none."""
        value = self._text() if self._grows else self._draft
        depth = self._depth
        if depth == 0:
            return None if value is NOTHING else value
        if depth <= self._shown_depth:
            container, key = self._container, self._key
        else:
            depth = self._shown_depth
            container, key = self._outer[depth]
        while depth:
            if key is None:
                # `+` allocates the list once, at its final size; unpacking would grow it.
                value = container.copy() if value is NOTHING else container + [value]  # noqa: RUF005
            else:
                container = container.copy()
                if value is not NOTHING:
                    container[key] = value
                value = container
            depth -= 1
            container, key = self._outer[depth]
        return value

    def take_changes(self) -> list[Change]:
        """Return the changes logged since the last call."""
        if not self.changes:
            return []
        changes, self.changes = self.changes, []
        return changes

    def path(self) -> str:
        """Return the JSON Pointer of the value being read."""
        return _pointer([*self._outer, (self._container, self._key)])

    def _container_path(self) -> str:
        return _pointer(self._outer)

    # Strings and keys

    def _open_string(self, end: int) -> None:
        if self.policy != "stable":
            self._grows = self.changed = True
        if self.changes is not None:
            self._string_path = self.path()
            self.changes.append(Change("opened", self._string_path, end, ""))

    def _append(self, run: str, end: int) -> None:
        self._tail += run
        if len(self._tail) > _BLOCK:
            self._long = self._long or LongString()
            self._long.add(self._tail)
            self._tail = ""
        if self._grows:
            self.changed = True
        if self.changes is not None and self._string_path is not None:
            self.changes.append(Change("appended", self._string_path, end, run))

    def _text(self) -> str:
        if self._long is None:
            return self._tail
        tail, self._tail = self._tail, ""
        return self._long.read(tail)

    def _take_text(self) -> str:
        text = self._tail if self._long is None else self._long.read(self._tail)
        self._long, self._tail = None, ""
        return text

    def _close_string(self, end: int) -> None:
        if self._grows:
            self._grows = False
        elif self._depth <= self._shown_depth:
            self.changed = True
        self._string_path = None
        self._store(self._take_text(), end)

    # Numbers and literals

    def _show_draft(self, value: Any) -> None:
        # The type matters because 4 == 4.0, yet they are shown differently.
        if type(value) is not type(self._draft) or value != self._draft:
            self._draft = value
            self.changed = True

    def _finish_scalar(self, value: Any, end: int) -> None:
        if self._draft is not NOTHING:
            self._show_draft(value)
            self._draft = NOTHING
        elif self._depth <= self._shown_depth:
            self.changed = True
        self._store(value, end)

    # Containers

    def _open_container(self, container: dict[str, Any] | list[Any], end: int) -> None:
        if self.changes is not None:
            self.changes.append(Change("opened", self.path(), end, container.copy()))
        self._outer.append((self._container, self._key))
        self._container, self._key = container, "" if isinstance(container, dict) else None
        self._depth += 1
        if self._depth <= self._shown_depth:
            self.changed = True
            if self._key is None and self.policy == "stable":
                self._shown_depth = self._depth

    def _close_container(self, end: int) -> None:
        value = self._container
        if self._depth == self._shown_depth:
            self._shown_depth = _EVERY_LEVEL
        self._container, self._key = self._outer.pop()
        self._depth -= 1
        if self._depth == self._shown_depth:
            self.changed = True
        self._store(value, end)

    def _store(self, value: Any, end: int) -> None:
        if self.changes is not None:
            self.changes.append(Change("completed", self.path(), end, value))
        if self._key is not None:
            self._container[self._key] = value
        elif self._depth:
            self._container.append(value)
        else:
            self._finish_document(value, end)

    def _finish_document(self, value: Any, end: int) -> None:  # noqa: ARG002
        self._draft = value
        self.done = True


def _pointer(levels: list[Level]) -> str:
    """Join the places being filled; the first level is the stand-in that holds the root."""
    return "".join([pointer_step(len(items) if key is None else key) for items, key in levels[1:]])
