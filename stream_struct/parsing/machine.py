"""The incremental JSON state machine under every parsing function.

Each state is a method that takes the text and a position, consumes one token and returns the new
position. A token cut by the end of a delta is carried over to the next; finished input is dropped.
What the tokens build, and what is shown of it, is in `tree`.
"""

from collections.abc import Callable
from typing import Any, Final, NoReturn

from stream_struct.errors import (
    InvalidJSONError,
    LimitError,
    NoDocumentError,
    StreamStructError,
    TruncatedError,
)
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
from stream_struct.parsing.tree import NOTHING, POLICIES, Level, Policy, Tree, require_policy

__all__ = ["NOTHING", "POLICIES", "Level", "Machine", "Policy", "require_policy"]


class Machine(Tree):
    """Reads one JSON value a delta at a time. Once it has raised, it must be fed no more."""

    __slots__ = (
        "_carry", "_counted", "_in_key", "_keys", "_line", "_line_start", "_offset",
        "_scan_string", "_step", "error",
    )  # fmt: skip

    def __init__(self, policy: Policy, *, strict: bool, log_changes: bool = False) -> None:
        self._scan_string = scan_strict_string if strict else scan_lax_string
        self._keys: dict[str, str] = {}  # so that records share their key strings
        self._carry = ""
        self._offset = 0  # of the first character of the carry
        self._counted = 0  # the offset up to which lines have been counted
        self._line = 1
        self._line_start = 0
        super().__init__(policy, log_changes=log_changes)

    def _reset(self) -> None:
        super()._reset()
        self.error: StreamStructError | None = None
        self._step: Callable[[Any, str, int], int] = Machine._value
        self._in_key = False

    # Input

    def feed(self, text: str) -> bool:
        """Consume a delta and return whether the shown value changed."""
        self.changed = False
        if self._carry:
            text = self._carry + text
            self._carry = ""
        elif self._step is _STRING and '"' not in text and "\\" not in text and text.isprintable():
            if text:  # most deltas are plain text inside a string, and need no scanning
                self._offset += len(text)
                self._append(text, self._offset)
            return self.changed
        pos, end = 0, len(text)
        while pos < end:
            step = self._step
            pos = step(self, text, pos)
        if self._carry:
            end -= len(self._carry)
        if "\n" in text:
            self._count_lines(text, end)
        self._offset += end
        return self.changed

    def close(self) -> Any:
        """Return the final value, or raise the reason that there is none."""
        self.changed = False
        if self.error is not None:
            raise self.error
        if self._ends_in_root_number:
            self._finish_scalar(to_number(self._carry), self.position)
            self._offset, self._carry = self.position, ""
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

    @property
    def position(self) -> int:
        """How many characters have been fed."""
        return self._offset + len(self._carry)

    @property
    def started(self) -> bool:
        """Whether the document's first character has arrived."""
        return self.done or self._depth > 0 or self._step is _STRING or bool(self._carry)

    @property
    def in_string(self) -> bool:
        """Whether a string value, not a key, is open."""
        return self._step is _STRING and not self._in_key

    @property
    def expects_key(self) -> bool:
        """Whether a key may come next."""
        return self._step is Machine._next_key or self._step is Machine._first_key

    @property
    def unfinished_token(self) -> str:
        """The number, literal or escape that the input so far ends in."""
        return self._carry

    @property
    def _ends_in_root_number(self) -> bool:
        return self._depth == 0 and self._step is Machine._value and self._carry[-1:].isdigit()

    # States

    def _value(self, text: str, pos: int) -> int:
        char = text[pos]
        if char == " ":  # the usual single blank is not worth a step
            pos += 1
            if pos == len(text):
                return pos
            char = text[pos]
        if char == '"':
            self._step = _STRING
            self._open_string(self._offset + pos + 1)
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
        if char == " ":
            pos += 1
            if pos == len(text):
                return pos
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
        if text[pos] != '"':
            end = self._scan_string(text, pos).end()
            if end == pos:
                return self._unfinished_escape(text, pos)
            run = text[pos:end]
            self._append(unescape(run) if "\\" in run else run, self._offset + end)
            if end == len(text) or text[end] != '"':
                return end
            pos = end
        pos += 1
        if not self._in_key:
            self._step = Machine._after_member
            self._close_string(self._offset + pos)
            return pos
        key = self._take_text()
        self._key = self._keys.setdefault(key, key)
        self._in_key = False
        if pos < len(text) and text[pos] == ":":  # the usual case, which is not worth a step
            self._step = Machine._value
            return pos + 1
        self._step = Machine._colon
        return pos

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
                self._step = Machine._after_member
                self._finish_scalar(to_number(token), self._offset + end)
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
            self._step = Machine._after_member
            self._finish_scalar(value, self._offset + end)
            return end
        return self._hold(text, pos) if end == len(text) else self._fail(text, end, repr(word))

    def _hold(self, text: str, pos: int) -> int:
        """Keep the rest of the text, to be read again with the next delta."""
        self._carry = text[pos:]
        return len(text)

    def _open(self, bracket: str, pos: int) -> int:
        if self._depth == MAX_DEPTH:
            self._abort(
                LimitError(
                    f"The document nests deeper than the limit of {MAX_DEPTH} levels, "
                    f"at offset {self._offset + pos}."
                )
            )
        self._step = Machine._first_key if bracket == "{" else Machine._first_item
        self._open_container({} if bracket == "{" else [], self._offset + pos + 1)
        return pos + 1

    def _close(self, pos: int) -> int:
        self._step = Machine._after_member
        self._close_container(self._offset + pos + 1)
        return pos + 1

    def _finish_document(self, value: Any, end: int) -> None:
        super()._finish_document(value, end)
        self._step = Machine._after_document

    # Faults

    def _fail(self, text: str, pos: int, expected: str) -> int:
        """Raise for the character at `pos`. A subclass may instead return where to go on."""
        self._abort(self._invalid(text, pos, expected, repr(text[pos])))

    def _invalid(self, text: str, pos: int, expected: str, found: str) -> InvalidJSONError:
        offset = self._offset + pos
        self._count_lines(text, pos)
        line, column = self._line, offset - self._line_start + 1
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

    def _count_lines(self, text: str, pos: int) -> None:
        """Move the line and its start on to `pos`. No stretch is counted twice."""
        start = max(0, self._counted - self._offset)
        self._counted = self._offset + pos
        if newlines := text.count("\n", start, pos):
            self._line += newlines
            self._line_start = self._offset + text.rindex("\n", start, pos) + 1

    def _fault_path(self) -> str:
        in_value = self.in_string or self._step in (Machine._value, Machine._colon)
        return self.path() if in_value else self._container_path()


_STRING: Final = Machine._string  # noqa: SLF001
