"""The value that the machine is building, and how much of it each policy shows.

An open container holds only its finished members, and joins its parent when it closes. So a
finished value is never touched again, and a frame is a shallow copy of each open container.
"""

from typing import Any, Final, Literal

from stream_struct.parsing.changes import Change, change_at
from stream_struct.parsing.grammar import MAX_DEPTH
from stream_struct.parsing.long_string import LongString
from stream_struct.parsing.pointers import Location, pointer_to
from stream_struct.parsing.policies import NOTHING, SHOWS, Policy, ScalarType, require_policy
from stream_struct.parsing.states import State, States, state_at

# An open dict with the key being filled, or an open list with None.
Level = tuple[Any, str | None]

# A string grows by `+=` up to this size, then in blocks: neither quadratic nor a list of crumbs.
BLOCK: Final = 1024
_EVERY_LEVEL: Final = MAX_DEPTH + 1


class Tree:
    """A value under construction. It knows nothing of syntax: a subclass says what it has read.

    The machine inherits this rather than holding it, which saves a call on every delta. An `end`
    is the offset just after what was read, and only labels the change.
    """

    # Without slots, the machine has too many attributes for CPython's fast attribute access.
    __slots__ = (
        "_array_depth",
        "_container",
        "_draft",
        "_floor",
        "_grows",
        "_key",
        "_location",
        "_logged",
        "_long",
        "_outer",
        "_shown_depth",
        "_shows",
        "_states",
        "_tail",
        "changed",
        "changes",
        "depth",
        "done",
        "open_type",
        "policy",
        "repeats",
    )  # fmt: skip

    def __init__(self, policy: Policy, *, multiple: bool, log_changes: bool) -> None:
        self.policy = require_policy(policy)
        self._shows = SHOWS[policy]
        self.changed = False  # whether the last `feed` changed what is shown, even if it raised
        self.changes: list[Change] | None = [] if log_changes else None
        self.repeats = 0  # how many values have replaced that of a repeated key
        self._floor = int(multiple)  # the depth at which a value is a document
        self._reset()

    def _reset(self) -> None:
        self.done = False
        self.depth = 0  # how many containers are open
        self.open_type: ScalarType | None = None  # of the scalar being read, shown or not
        self._container: Any = None  # the innermost level is kept out of the stack, for speed
        self._key: str | None = None
        self._location: Location = None  # of the container
        self._outer: list[Level] = []
        self._array_depth = _EVERY_LEVEL  # of the outermost open array
        self._shown_depth = _EVERY_LEVEL  # the same, if the policy hides what is open inside it
        self._draft: Any = NOTHING  # the number that `eager` shows early, or the final document
        self._long: LongString | None = None  # the open string or key is this, then the tail
        self._tail = ""
        self._grows = False  # whether a string is open and shown
        self._logged = 0  # the offset of the last change
        self._states: States | None = None  # the last that were made, until one changes

    # What is shown

    @property
    def has_value(self) -> bool:
        """Whether the policy shows anything yet."""
        return self.depth > 0 or self._grows or self._draft is not NOTHING

    def levels(self) -> list[Level]:
        """Return the open containers that are shown, outermost first. They are live: read only."""
        return [*self._outer, (self._container, self._key)][1 : self._shown_depth + 1]

    def leaf(self) -> Any:
        """Return the open scalar if it is shown, the document once done, or else `NOTHING`."""
        return self._text() if self._grows else self._draft

    def frame(self) -> Any:
        """Build the value that the policy shows now, or `None` if there is none."""
        value = self._draft
        if self._grows:
            value = self._tail if self._long is None else self._text()
        depth = self.depth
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

    # Places and states

    @property
    def key(self) -> str | int | None:
        """The key or index of the value being read; `None` for the root."""
        return len(self._container) if self._key is None and self.depth else self._key

    def path(self) -> str:
        """Return the JSON Pointer of the value being read."""
        return pointer_to(self._value_location())

    def state(self, pointer: str) -> State:
        """Return the state of the value at a JSON Pointer."""
        document = self._draft if self.done else NOTHING
        return state_at(pointer, self._open_location(), self._containers(), document)

    def states(self, frame: Any = NOTHING) -> States:
        """Freeze the states, with the help of the current frame if the caller has it.

        The same object is returned for as long as no state has changed.
        """
        if self._states is None:
            shown = self.depth
            hidden: tuple[Any, ...] = ()
            if shown > self._shown_depth:
                shown = self._shown_depth
                hidden = tuple(container.copy() for container in self._containers()[shown:])
            if not (shown or self.done):
                frame = NOTHING
            elif frame is NOTHING:
                frame = self.frame()
            self._states = States(frame, shown, hidden, self._open_location())
        return self._states

    def _containers(self) -> list[Any]:
        return [*(container for container, _ in self._outer), self._container][1:]

    def _value_location(self) -> Location:
        if self._key is not None:
            return self._location, self._key
        return (self._location, len(self._container)) if self.depth else ()

    def _open_location(self) -> Location:
        return self._location if self.open_type is None else self._value_location()

    def _log(self, kind: Literal["opened", "appended", "completed"], end: int, value: Any) -> None:
        assert self.changes is not None
        self._logged = end
        self.changes.append(change_at(kind, self._value_location(), end, value))

    # Strings and keys

    def _open_string(self, end: int) -> None:
        self.open_type, self._states = "string", None
        if self._shows.strings:
            self._grows = self.changed = True
        if self.changes is not None:
            self._log("opened", end, "")

    def _append(self, run: str, end: int) -> None:
        self._tail += run
        if len(self._tail) > BLOCK:
            self._long = self._long or LongString()
            self._long.add(self._tail)
            self._tail = ""
        if self._grows:
            self.changed = True
        if self.changes is not None and self.open_type is not None:
            self._log("appended", end, run)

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
        elif self.depth <= self._shown_depth:
            self.changed = True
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
        elif self.depth <= self._shown_depth:
            self.changed = True
        self._store(value, end)

    # Containers

    def _open_container(self, container: dict[str, Any] | list[Any], end: int) -> None:
        if self.changes is not None:
            self._log("opened", end, container.copy())
        self._location, self._states = self._value_location(), None
        self._outer.append((self._container, self._key))
        self._container, self._key = container, "" if isinstance(container, dict) else None
        self.depth += 1
        if self.depth <= self._shown_depth:
            self.changed = True
            if self._key is None and self.depth < self._array_depth:
                self._array_depth = self.depth
                self._shown_depth = _EVERY_LEVEL if self._shows.elements else self.depth

    def _close_container(self, end: int) -> None:
        value = self._container
        if self.depth == self._array_depth:
            self._array_depth = self._shown_depth = _EVERY_LEVEL
        self._container, self._key = self._outer.pop()
        self.depth -= 1
        self._location = self._location[0] if self.depth else None
        if self.depth == self._shown_depth:
            self.changed = True
        self._store(value, end)

    def _store(self, value: Any, end: int) -> None:
        self.open_type = self._states = None
        if self.changes is not None:
            self._log("completed", end, value)
        if self._key is not None:
            if self._key in self._container:
                self.repeats += 1
            self._container[self._key] = value
        elif self.depth > self._floor:
            self._container.append(value)
        else:
            self._finish_document(value, end)

    def _finish_document(self, value: Any, end: int) -> None:  # noqa: ARG002
        if self.depth:  # one of a run
            self._container.append(value)
        else:
            self._draft = value
            self.done = True
