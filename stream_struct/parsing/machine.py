"""The incremental JSON state machine under every parsing function.

Each state is a method that takes the text and a position, consumes one token and returns the new
position. A token cut by the end of a delta is carried over to the next. What the tokens build, and
what is shown of it, is in `tree`. Subclasses add states: for habits, and for what surrounds JSON.
"""

from collections.abc import Callable
from contextlib import suppress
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
    scan_literal,
    scan_number,
    scan_unfinished_escape,
    string_scanners,
    to_number,
    unescape,
)
from stream_struct.parsing.habits import (
    ANYWHERE,
    BEFORE_KEY,
    BEFORE_VALUE,
    VALUE_START,
    Remedy,
    advice,
    starts_bare_key,
)
from stream_struct.parsing.long_string import LongString
from stream_struct.parsing.pointers import Location, pointer_to
from stream_struct.parsing.policies import NOTHING, HoldReason, Policy, Standing
from stream_struct.parsing.tree import BLOCK, Tree

Step = Callable[[Any, str, int], int]

_SHORT_RUN: Final = 64  # up to this length, `str` methods beat a regular expression


class Machine(Tree):
    """Reads one JSON value a delta at a time, or with `multiple` a run of them as one array.

    It raises a fault once. After that it only keeps the text.
    """

    __slots__ = (
        "_block_end", "_carry", "_comma", "_earlier", "_ending", "_keys", "_offset", "_quote",
        "_recent", "_scanners", "_step", "end", "error", "guesser", "lenient",
        "start",
    )  # fmt: skip

    def __init__(
        self, policy: Policy, *, strict: bool, multiple: bool = False, log_changes: bool = False
    ) -> None:
        self.lenient = False
        self._scanners = string_scanners(strict)
        self._keys: dict[str, str] = {}  # so that records share their key strings
        self._carry = ""
        self._offset = 0  # of the first character of the carry
        self._comma = 0  # the offset of the last one
        self._ending = False  # whether what is undecided can wait for no more text
        self._earlier = LongString()  # all the text is this, then the recent deltas
        self._recent: list[str] = []
        self._block_end = BLOCK  # the offset at which to join them
        super().__init__(policy, multiple=multiple, log_changes=log_changes)

    def _reset(self) -> None:
        super()._reset()
        self.error: StreamStructError | None = None
        self.start: int | None = None  # the offsets of the document's own text
        self.end: int | None = None
        # While text that may yet be prose is shown, the leaf is the frame of this other machine.
        self.guesser: Machine | None = None
        self._step: Step = Machine._before_document
        self._quote = '"'

    # Input

    def feed(self, text: str) -> bool:
        """Consume a delta and return whether the shown value changed."""
        self._recent.append(text)
        if self._carry:
            text = self._carry + text
            self._carry = ""
        elif (
            self._step is _STRING
            and self._quote not in text
            and "\\" not in text
            and text.isprintable()
            and text
        ):  # most deltas are plain text inside a string, and need no scanning
            self._offset += len(text)
            self.changed = self._grows
            if self._offset < self._block_end and self.changes is None:
                self._tail += text
                return self._grows
            self._append(text, self._offset)
            if self._offset >= self._block_end:
                self._end_block()
            return self._grows
        self.changed = False
        pos, end = 0, len(text)
        while pos < end:
            step = self._step
            pos = step(self, text, pos)
        self._offset += end - len(self._carry) if self._carry else end
        if self._offset >= self._block_end:
            self._end_block()
        return self.changed

    def _end_block(self) -> None:
        """Join the recent deltas, which apart take many times the memory of their text."""
        self._earlier.add("".join(self._recent))
        self._recent.clear()
        self._block_end = self._offset + BLOCK

    def settle(self) -> None:
        """Decide what was waiting for more text. A document that is cut stays open."""
        self._ending = True
        self.feed("")

    def close(self) -> Any:
        """Return the final value, or raise the reason that there is none."""
        self.settle()
        if self.error is not None:
            self._abort(self.error)
        if self._ends_in_root_number:
            token, self._offset, self._carry = self._carry, self.position, ""
            self._finish_scalar(to_number(token), self._offset)
        if not self.started:
            self._abort(NoDocumentError(self._absence))
        if self._between_documents and not self._is_cut:
            self._close_container(self.end or 0)
        if self._is_cut or not self.done:
            self.done = False
            path = pointer_to(self._fault_location())
            self._offset = self.position  # aborting drops the carry, and `kept` still counts it
            self._abort(
                TruncatedError(
                    f"The input ended inside the document, after {len(self.text)} characters"
                    f"{f' (at {path})' if path else ''}. What had arrived is in .partial."
                )
            )
        return self._draft

    def finish(self, whole: bool) -> None:
        """End the input without raising: `error`, `started` and `done` tell how it went.

        What only the end can confirm is final only if the input is `whole`.
        """
        with suppress(StreamStructError):
            if whole or not self.needs_the_end:
                self.close()
        if isinstance(self.error, TruncatedError | NoDocumentError):
            self.error = None

    @property
    def text(self) -> str:
        """All that has been fed."""
        tail = "".join(self._recent)
        self._recent.clear()
        return self._earlier.read(tail)

    @property
    def position(self) -> int:
        """How many characters have been fed."""
        return self._offset + len(self._carry)

    @property
    def started(self) -> bool:
        """Whether the document's first character has arrived."""
        return self.start is not None

    @property
    def needs_the_end(self) -> bool:
        """Whether the text is a document if it ends here, but may go on to be something else."""
        return self.error is None and (self._ends_in_root_number or self._between_documents)

    @property
    def in_string(self) -> bool:
        """Whether a string value, not a key, is open."""
        return self.open_type == "string"

    @property
    def expects_key(self) -> bool:
        """Whether a key may come next."""
        return self._step is Machine._next_key or self._step is Machine._first_key

    @property
    def unfinished_token(self) -> str:
        """The text that will be read again with the next delta, such as half a number."""
        return self._carry

    def standing(self) -> Standing:
        """Return what decides how much this policy shows now, and any that shows less."""
        doubt: HoldReason | None = None
        if self.open_type == "number" and self._draft is NOTHING:
            doubt = "unparsable"
        elif self._grows:
            doubt = "quote" if self._doubts_quote else "escape" if self._carry else None
        return self.depth, self._array_depth, self.open_type, doubt

    @property
    def kept(self) -> int:
        """The offset at which what `eager` shows ends. It is known only if changes are logged."""
        shows_number = self.open_type == "number" and self._draft is not NOTHING
        return self.position if shows_number else self._logged

    @property
    def _absence(self) -> str:
        return "The input ended with no JSON in it."

    @property
    def _doubts_quote(self) -> bool:
        return False

    @property
    def _ends_in_root_number(self) -> bool:
        at_root = self.depth == self._floor
        return at_root and self.open_type == "number" and self._carry[-1:].isdigit()

    @property
    def _between_documents(self) -> bool:
        return self.depth == self._floor == 1 and self.open_type is None

    @property
    def _is_cut(self) -> bool:
        """Whether the input ends inside something that lies outside any document."""
        return False

    # States

    def _before_document(self, text: str, pos: int) -> int:
        if text[pos] in BLANKS:
            return scan_blanks(text, pos).end()
        if text[pos] in ANYWHERE:
            return self._fail(text, pos, "a value", "comment")
        if self.start is None:
            self.start = self._offset + pos
        if self.depth < self._floor:
            self._open_container([], self._offset + pos + 1)
        self._step = Machine._value
        return pos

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
            return self._open(text, pos)
        if char in LITERALS:
            return self._literal(text, pos, scan_literal(text, pos).end(), *LITERALS[char])
        if char == "]" and self._key is None and self.depth > self._floor:
            return self._fail(text, pos, "a value", "trailing-comma")
        return self._fail(text, pos, "a value", BEFORE_VALUE.get(char))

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
            return pos + 1
        if char in BLANKS:
            return scan_blanks(text, pos).end()
        habit: Remedy | None = "bare-key" if starts_bare_key(char) else BEFORE_KEY.get(char)
        return self._fail(text, pos, "a key in double quotes", habit)

    def _colon(self, text: str, pos: int) -> int:
        if text[pos] == ":":
            self._step = Machine._value
            return pos + 1
        if text[pos] in BLANKS:
            return scan_blanks(text, pos).end()
        return self._fail(text, pos, "':'", _habit_after(self._key, text[pos]))

    def _after_member(self, text: str, pos: int) -> int:
        char = text[pos]
        if char == ",":
            self._comma = self._offset + pos
            if self._key is None:
                self._step = Machine._value
            elif text[pos + 1 : pos + 3] == ' "':  # the usual case, which is not worth a step
                self._step = _STRING
                return pos + 3
            else:
                self._step = Machine._next_key
            return pos + 1
        closer = "]" if self._key is None else "}"
        if char == closer:
            return self._close(pos)
        if char in BLANKS:
            blanks = scan_blanks(text, pos)
            if "\n" in blanks[0] or "\r" in blanks[0]:
                self._step = Machine._after_line
            return blanks.end()
        habit: Remedy | None = ANYWHERE.get(char)
        if self._step is not Machine._after_line:
            habit = _habit_after(self._container[-1 if self._key is None else self._key], char)
        elif char in VALUE_START if self._key is None else char in "\"'" or starts_bare_key(char):
            habit = "missing-comma"
        return self._fail(text, pos, f"',' or '{closer}'", habit)

    def _after_line(self, text: str, pos: int) -> int:
        """Go on after a member and a line break, where a comma may have been left out."""
        return self._after_member(text, pos)

    def _after_document(self, text: str, pos: int) -> int:
        char = text[pos]
        if char in BLANKS:
            return scan_blanks(text, pos).end()
        habit = _habit_after(self._draft, char)
        if char in '"{[' or (habit is None and char in VALUE_START):
            habit = "multiple"
        return self._fail(text, pos, "nothing after the document", habit)

    def _string(self, text: str, pos: int) -> int:
        char = text[pos]
        if char != self._quote:
            if char == "\\":
                return self._long_run(text, pos)
            run, quote, _ = text[pos : pos + _SHORT_RUN].partition(self._quote)
            if "\\" in run or not run.isprintable() or len(run) == _SHORT_RUN:
                return self._long_run(text, pos)
            pos += len(run)
            if self.open_type is None and len(self._tail) < BLOCK:  # a key, which nothing shows
                self._tail += run
            else:
                self._append(run, self._offset + pos)
            if not quote:
                return pos
        pos += 1
        if self.lenient:
            return self._doubtful_quote(text, pos)
        return self._end_string(text, pos, self._offset + pos)

    def _stopped(self, text: str, pos: int) -> int:  # noqa: ARG002
        return len(text)

    # Tokens

    def _long_run(self, text: str, pos: int) -> int:
        end = self._scanners[self._quote](text, pos).end()
        if end > pos:
            run = text[pos:end]
            self._append(unescape(run) if "\\" in run else run, self._offset + end)
            return end
        end = scan_unfinished_escape(text, pos).end()
        return self._hold(text, pos) if end == len(text) else self._bad_text(text, pos, end)

    def _doubtful_quote(self, text: str, pos: int) -> int:
        """Go on after a quote that may not end its string. Only a lenient subclass doubts one."""
        raise NotImplementedError

    def _end_string(self, text: str, pos: int, end: int) -> int:
        if self.open_type is not None:
            self._step = Machine._after_member
            self._close_string(end)
            return pos
        key = self._tail if self._long is None else self._take_text()
        self._tail = ""
        self._key = self._keys.setdefault(key, key)
        if pos < len(text) and text[pos] == ":":  # the usual case, which is not worth a step
            self._step = Machine._value
            return pos + 1
        self._step = Machine._colon
        return pos

    def _bad_text(self, text: str, pos: int, end: int) -> int:
        """Fail at `end`, which no string allows, or no escape that began at `pos`."""
        if text[end - 1 : end] == "\\" and end > pos:
            return self._fail(text, end, 'an escape such as \\\\, \\" or \\n', "bad-escape")
        if (end - pos) % len("\\uXXXX"):
            return self._fail(text, end, "four hex digits after \\u", "bad-escape")
        return self._fail(text, end, "an escape in place of a control character")

    def _number(self, text: str, pos: int) -> int:
        token = scan_number(text, pos)[0]
        end = pos + len(token)
        if end - pos > MAX_NUMBER_LENGTH:
            self._refuse_number(token)
        whole = token[-1].isdigit()
        if whole and end < len(text):
            char = text[end]
            if (
                (char in (",]" if self._key is None else ",}") and self.depth > self._floor)
                or char in BLANKS
                or (self.lenient and char in ANYWHERE)
            ):
                self._step = Machine._after_member
                self._finish_scalar(to_number(token), self._offset + end)
                return end
        self._open_number(token)
        if end == len(text):
            self._carry = token
            return end
        if not whole:
            return self._fail(text, end, "a digit")
        closer = "]" if self._key is None else "}"
        after = f"',' or '{closer}'" if self.depth > self._floor else "nothing after the document"
        return self._fail(text, end, after, ANYWHERE.get(text[end]))

    def _open_number(self, token: str) -> None:
        if self.open_type is None:
            self.open_type, self._states = "number", None
        if self._shows.numbers:
            self._show_draft(to_number(token) if token[-1].isdigit() else NOTHING)

    def _refuse_number(self, token: str) -> NoReturn:
        self._open_number(token[:MAX_NUMBER_LENGTH])
        self._abort(
            LimitError(
                f"The number at {self.path() or 'the top level'} is longer than the limit of "
                f"{MAX_NUMBER_LENGTH:,} characters. Ask for it as a string."
            )
        )

    def _literal(self, text: str, pos: int, end: int, word: str, value: Any) -> int:
        if end - pos == len(word):
            self._step = Machine._after_member
            self._finish_scalar(value, self._offset + end)
            return end
        if self.open_type is None:
            self.open_type, self._states = "null" if value is None else "boolean", None
        return self._hold(text, pos) if end == len(text) else self._fail(text, end, repr(word))

    def _hold(self, text: str, pos: int) -> int:
        """Keep the rest of the text, to be read again with the next delta."""
        self._carry = text[pos:]
        return len(text)

    def _open(self, text: str, pos: int) -> int:
        if self.depth == MAX_DEPTH:
            self._abort(
                LimitError(
                    f"The document nests deeper than the limit of {MAX_DEPTH} levels, "
                    f"at offset {self._offset + pos}."
                )
            )
        is_object = text[pos] == "{"
        self._step = Machine._first_key if is_object else Machine._first_item
        self._open_container({} if is_object else [], self._offset + pos + 1)
        return pos + 1

    def _close(self, pos: int) -> int:
        self._step = Machine._after_member
        self._close_container(self._offset + pos + 1)
        return pos + 1

    def _finish_document(self, value: Any, end: int) -> None:
        super()._finish_document(value, end)
        self.end = end
        self._step = Machine._after_document if self.done else Machine._before_document

    # Faults

    def _fail(self, text: str, pos: int, expected: str, habit: Remedy | None = None) -> int:
        """Raise for the character at `pos`. A subclass may instead return where to go on."""
        return self._refuse(self._invalid(pos, expected, repr(text[pos]), habit), text, pos)

    def _refuse(self, error: InvalidJSONError, text: str, pos: int) -> int:  # noqa: ARG002
        self._abort(error)

    def _invalid(
        self, pos: int, expected: str, found: str, habit: Remedy | None = None
    ) -> InvalidJSONError:
        text, offset = self.text, self._offset + pos
        line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
        path = pointer_to(self._fault_location())
        return InvalidJSONError(
            f"Invalid JSON at line {line}, column {column} (offset {offset}"
            f"{f', in {path}' if path else ''}): expected {expected}, found {found}."
            f"{f' {advice(habit)}' if habit else ''}",
            partial=self.frame(),
            offset=offset,
            line=line,
            column=column,
            path=path,
            expected=expected,
            text=text,
            habit=habit,
        )

    def _abort(self, error: StreamStructError) -> NoReturn:
        if error is not self.error:
            error.partial = self.frame()
        if isinstance(error, InvalidJSONError):
            error.text = self.text
        self.error, self._step, self._carry = error, Machine._stopped, ""
        raise error

    def _fault_location(self) -> Location:
        in_value = self.open_type is not None or self._step in (Machine._value, Machine._colon)
        return self._value_location() if in_value else self._location


def _habit_after(value: Any, char: str) -> Remedy | None:
    """Name the habit that an unexpected character after a key or value is the sign of."""
    if isinstance(value, str) and char not in ",:}]/#":
        return "inner-quote"
    return ANYWHERE.get(char)


_STRING: Final = Machine._string  # noqa: SLF001
