"""The incremental JSON state machine under every parsing function.

Each state is a method that takes the text and a position, consumes one token and returns the new
position. A token cut by the end of a delta is carried over to the next; finished input is dropped.

An open container holds only its finished members, and joins its parent when it closes. So a
finished value is never touched again, and a frame is a shallow copy of each open container.
"""

from collections.abc import Callable
from typing import Any, Final, Literal, NoReturn, get_args

from stream_struct.errors import (
    InvalidJSONError,
    LimitError,
    NoDocumentError,
    StreamStructError,
    TruncatedError,
)
from stream_struct.parsing.changes import Change, pointer_step
from stream_struct.parsing.grammar import (
    BLANKS,
    LITERALS,
    MAX_DEPTH,
    MAX_NUMBER_LENGTH,
    NUMBER_START,
    scan_blanks,
    scan_lax_string,
    scan_literal,
    scan_number,
    scan_strict_string,
    scan_unfinished_escape,
    to_number,
    unescape,
)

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


class Machine:
    """Reads one JSON value a delta at a time, and knows what the policy shows of it."""

    # Without slots, this many attributes are too many for CPython's fast attribute access.
    __slots__ = (
        "_blocks", "_carry", "_container", "_depth", "_draft", "_grows", "_in_key", "_key",
        "_keys", "_line", "_line_start", "_offset", "_outer", "_scan_string", "_shown_depth",
        "_step", "_tail", "changed", "changes", "done", "error", "policy",
    )  # fmt: skip

    def __init__(self, policy: Policy, *, strict: bool, log_changes: bool = False) -> None:
        self.policy = require_policy(policy)
        self.changed = False  # whether the last `feed` changed what is shown, even if it raised
        self.changes: list[Change] | None = [] if log_changes else None
        self._scan_string = scan_strict_string if strict else scan_lax_string
        self._keys: dict[str, str] = {}  # so that records share their key strings
        self._carry = ""
        self._offset = 0  # of the first character of the carry
        self._line = 1
        self._line_start = 0
        self._reset()

    def _reset(self) -> None:
        self.done = False
        self.error: StreamStructError | None = None
        self._step: Callable[[Any, str, int], int] = Machine._value
        self._container: Any = None  # the innermost level is kept out of the stack, for speed
        self._key: str | None = None
        self._outer: list[Level] = []
        self._depth = 0
        self._shown_depth = _EVERY_LEVEL  # `stable` hides what is open inside an array
        self._draft: Any = NOTHING  # the number that `eager` shows early, or the final document
        self._blocks: list[str] = []
        self._tail = ""
        self._in_key = False
        self._grows = False  # whether a string is open and shown

    # Input

    def feed(self, text: str) -> bool:
        """Consume a delta and return whether the shown value changed."""
        self.changed = False
        if self._carry:
            text = self._carry + text
            self._carry = ""
        elif self._step is _STRING and '"' not in text and "\\" not in text and text.isprintable():
            if text:
                self._append(text, len(text))
                self._offset += len(text)
            return self.changed
        pos, end = 0, len(text)
        while pos < end:
            step = self._step
            pos = step(self, text, pos)
        if self._carry:
            end -= len(self._carry)
        if "\n" in text:
            self._line, self._line_start = self._locate(text, end)
        self._offset += end
        return self.changed

    def close(self) -> Any:
        """Return the final value, or raise the reason that there is none."""
        self.changed = False
        if self.error is not None:
            raise self.error
        if self._depth == 0 and self._carry[-1:].isdigit() and self._step is Machine._value:
            self._finish_scalar(to_number(self._carry), len(self._carry))
            self._offset += len(self._carry)
            self._carry = ""
        if not self.started:
            self._abort(NoDocumentError("The input ended with no JSON in it."))
        if not self.done:
            path = self._fault_path()
            self._abort(
                TruncatedError(
                    f"The input ended inside the document, after {self.position} characters"
                    f"{f' (at {path})' if path else ''}. What had arrived is in .partial."
                )
            )
        return self._draft

    # What is shown

    @property
    def position(self) -> int:
        """How many characters have been fed."""
        return self._offset + len(self._carry)

    @property
    def started(self) -> bool:
        """Whether the document's first character has arrived."""
        return self.done or self._depth > 0 or self._step is _STRING or bool(self._carry)

    @property
    def has_value(self) -> bool:
        """Whether the policy shows anything yet."""
        return self._depth > 0 or self._grows or self._draft is not NOTHING

    @property
    def in_string(self) -> bool:
        """Whether a string value, not a key, is open."""
        return self._step is _STRING and not self._in_key

    @property
    def unfinished_token(self) -> str:
        """The number, literal or escape that the input so far ends in."""
        return self._carry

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

    # States

    def _value(self, text: str, pos: int) -> int:
        char = text[pos]
        if char == " " and pos + 1 < len(text):  # the usual single blank is not worth a step
            pos += 1
            char = text[pos]
        if char == '"':
            self._step = _STRING
            if self.policy != "stable":
                self._grows = self.changed = True
            if self.changes is not None:
                self.changes.append(Change("opened", self.path(), self._offset + pos + 1, ""))
            return pos + 1
        if char in NUMBER_START:
            return self._number(text, pos)
        if char in BLANKS:
            return scan_blanks(text, pos).end()
        if char in "{[":
            return self._open(char, pos)
        if char in LITERALS:
            return self._literal(text, pos)
        return self._fail(text, pos, "a value")

    def _first_item(self, text: str, pos: int) -> int:
        if text[pos] in BLANKS:
            return scan_blanks(text, pos).end()
        if text[pos] == "]":
            return self._close(pos)
        self._step = Machine._value
        return pos

    def _first_key(self, text: str, pos: int) -> int:
        if text[pos] in BLANKS:
            return scan_blanks(text, pos).end()
        return self._close(pos) if text[pos] == "}" else self._next_key(text, pos)

    def _next_key(self, text: str, pos: int) -> int:
        char = text[pos]
        if char == " " and pos + 1 < len(text):
            pos += 1
            char = text[pos]
        if char == '"':
            self._step = _STRING
            self._in_key = True
            return pos + 1
        if char in BLANKS:
            return scan_blanks(text, pos).end()
        return self._fail(text, pos, "a key in double quotes")

    def _colon(self, text: str, pos: int) -> int:
        if text[pos] == ":":
            self._step = Machine._value
            return pos + 1
        if text[pos] in BLANKS:
            return scan_blanks(text, pos).end()
        return self._fail(text, pos, "':'")

    def _after_member(self, text: str, pos: int) -> int:
        char = text[pos]
        if char == ",":
            self._step = Machine._value if self._key is None else Machine._next_key
            return pos + 1
        closer = "]" if self._key is None else "}"
        if char == closer:
            return self._close(pos)
        if char in BLANKS:
            return scan_blanks(text, pos).end()
        return self._fail(text, pos, f"',' or '{closer}'")

    def _after_document(self, text: str, pos: int) -> int:
        if text[pos] in BLANKS:
            return scan_blanks(text, pos).end()
        return self._fail(text, pos, "nothing after the document")

    def _string(self, text: str, pos: int) -> int:
        end = pos
        if text[pos] != '"':
            end = self._scan_string(text, pos).end()
            if end > pos:
                run = text[pos:end]
                self._append(unescape(run) if "\\" in run else run, end)
                if end == len(text) or text[end] != '"':
                    return end
            else:
                return self._unfinished_escape(text, pos)
        whole = self._text() if self._blocks else self._tail
        self._tail = ""
        if self._in_key:
            self._in_key = False
            self._key = self._keys.setdefault(whole, whole)
            self._step = Machine._colon
        else:
            if self._grows:
                self._grows = False
            elif self._depth <= self._shown_depth:
                self.changed = True
            self._store(whole, end + 1)
        return end + 1

    # Tokens

    def _unfinished_escape(self, text: str, pos: int) -> int:
        end = scan_unfinished_escape(text, pos).end()
        if end == len(text):
            return self._hold(text, pos)
        if text[end - 1 : end] == "\\" and end > pos:
            return self._fail(text, end, 'an escape such as \\\\, \\" or \\n')
        if (end - pos) % len("\\uXXXX"):
            return self._fail(text, end, "four hex digits after \\u")
        return self._fail(text, end, "an escape in place of a control character")

    def _number(self, text: str, pos: int) -> int:
        end = scan_number(text, pos).end()
        token = text[pos:end]
        if end - pos > MAX_NUMBER_LENGTH:
            self._refuse_number(token)
        whole = token[-1].isdigit()
        closer = "]" if self._key is None else "}"
        if whole and end < len(text):
            char = text[end]
            if char in BLANKS or (self._depth and char in (",", closer)):
                self._finish_scalar(to_number(token), end)
                return end
        if self.policy == "eager":
            self._show_draft(to_number(token) if whole else NOTHING)
        if end == len(text):
            return self._hold(text, pos)
        after = f"',' or '{closer}'" if self._depth else "nothing after the document"
        return self._fail(text, end, after if whole else "a digit")

    def _refuse_number(self, token: str) -> NoReturn:
        allowed = token[:MAX_NUMBER_LENGTH]
        if self.policy == "eager":
            self._show_draft(to_number(allowed) if allowed[-1].isdigit() else NOTHING)
        self._abort(
            LimitError(
                f"The number at {self.path() or 'the top level'} is longer than the limit of "
                f"{MAX_NUMBER_LENGTH:,} characters. Ask for it as a string."
            )
        )

    def _literal(self, text: str, pos: int) -> int:
        word, value = LITERALS[text[pos]]
        end = scan_literal(text, pos).end()
        if end - pos == len(word):
            self._finish_scalar(value, end)
            return end
        return self._hold(text, pos) if end == len(text) else self._fail(text, end, repr(word))

    def _hold(self, text: str, pos: int) -> int:
        """Keep the rest of the text, to be read again with the next delta."""
        self._carry = text[pos:]
        return len(text)

    # Building the value

    def _append(self, run: str, end: int) -> None:
        if len(self._tail) < _BLOCK:
            self._tail += run
        else:
            self._blocks.append(self._tail)
            self._tail = run
        if self._grows:
            self.changed = True
        if self.changes is not None and not self._in_key:
            self.changes.append(Change("appended", self.path(), self._offset + end, run))

    def _text(self) -> str:
        if self._blocks:
            self._blocks.append(self._tail)
            self._tail = "".join(self._blocks)
            self._blocks.clear()
        return self._tail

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

    def _store(self, value: Any, end: int) -> None:
        if self.changes is not None:
            self.changes.append(Change("completed", self.path(), self._offset + end, value))
        if self._key is not None:
            self._container[self._key] = value
        elif self._depth:
            self._container.append(value)
        else:
            self._finish_document(value, end)
            return
        self._step = Machine._after_member

    def _finish_document(self, value: Any, end: int) -> None:  # noqa: ARG002
        self._draft = value
        self.done = True
        self._step = Machine._after_document

    def _open(self, bracket: str, pos: int) -> int:
        if self._depth == MAX_DEPTH:
            self._abort(
                LimitError(
                    f"The document nests deeper than the limit of {MAX_DEPTH} levels, "
                    f"at offset {self._offset + pos}."
                )
            )
        if self.changes is not None:
            empty: object = {} if bracket == "{" else []
            self.changes.append(Change("opened", self.path(), self._offset + pos + 1, empty))
        self._outer.append((self._container, self._key))
        self._depth += 1
        shown = self._depth <= self._shown_depth
        if shown:
            self.changed = True
        if bracket == "{":
            self._container, self._key, self._step = {}, "", Machine._first_key
        else:
            self._container, self._key, self._step = [], None, Machine._first_item
            if shown and self.policy == "stable":
                self._shown_depth = self._depth
        return pos + 1

    def _close(self, pos: int) -> int:
        value = self._container
        if self._depth == self._shown_depth:
            self._shown_depth = _EVERY_LEVEL
        self._container, self._key = self._outer.pop()
        self._depth -= 1
        if self._depth == self._shown_depth:
            self.changed = True
        self._store(value, pos + 1)
        return pos + 1

    # Faults

    def _fail(self, text: str, pos: int, expected: str) -> int:
        """Raise for the character at `pos`. A subclass may instead return where to go on."""
        self._abort(self._invalid(text, pos, expected, repr(text[pos])))

    def _invalid(self, text: str, pos: int, expected: str, found: str) -> InvalidJSONError:
        offset = self._offset + pos
        line, line_start = self._locate(text, pos)
        column = offset - line_start + 1
        path = self._fault_path()
        return InvalidJSONError(
            f"Invalid JSON at line {line}, column {column} (offset {offset}"
            f"{f', in {path}' if path else ''}): expected {expected}, found {found}.",
            partial=self.frame(),
            offset=offset,
            line=line,
            column=column,
            path=path,
            expected=expected,
        )

    def _abort(self, error: StreamStructError) -> NoReturn:
        error.partial = self.frame()
        self.error = error
        raise error

    def _locate(self, text: str, pos: int) -> tuple[int, int]:
        """Return the number of the line that holds `pos`, and the offset where it starts."""
        newline = text.rfind("\n", 0, pos)
        if newline < 0:
            return self._line, self._line_start
        return self._line + text.count("\n", 0, pos), self._offset + newline + 1

    def _fault_path(self) -> str:
        in_value = self.in_string or self._step in (Machine._value, Machine._colon)
        return self.path() if in_value else _pointer(self._outer)


_STRING: Final = Machine._string  # noqa: SLF001


def _pointer(levels: list[Level]) -> str:
    """Join the places being filled; the first level is the stand-in that holds the root."""
    return "".join([pointer_step(len(items) if key is None else key) for items, key in levels[1:]])
