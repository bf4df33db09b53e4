"""Lenient reading: further states of the machine, entered where strict reading would fail.

Text that is valid JSON meets only one of them, the wait after a quote. Nothing undecided is shown,
so the policies keep their promises.
"""

import re
from typing import Any, Final

from stream_struct.errors import Habit
from stream_struct.parsing.changes import Repair, repair_at
from stream_struct.parsing.grammar import HIGH_SURROGATE, scanner, unescape
from stream_struct.parsing.habits import Remedy
from stream_struct.parsing.machine import Machine, Step
from stream_struct.parsing.pointers import Location
from stream_struct.parsing.policies import Policy

_PYTHON_LITERALS: Final[dict[str, tuple[str, Any]]] = {
    "T": ("True", True),
    "F": ("False", False),
    "N": ("None", None),
}
_scan_python_literal: Final = scanner("T(?:r(?:ue?)?)?|F(?:a(?:l(?:se?)?)?)?|N(?:o(?:ne?)?)?")
_scan_bare_key: Final = scanner(r"[\w$]*")
_scan_spaces: Final = scanner(r"[ \t]*")
_scan_line: Final = scanner(r"[^\r\n]*")
_LONE_SURROGATE: Final = re.compile(HIGH_SURROGATE)
# How Python's `repr` writes a character that it cannot print.
_PYTHON_ESCAPE: Final = re.compile(r"\\(?:x[0-9a-f]{2}|U00(?:0[0-9a-f]|10)[0-9a-f]{4})")
_CUT_PYTHON_ESCAPE: Final = re.compile(r"\\(?:x[0-9a-f]?|U[0-9a-f]{0,7})\Z")


class Mender(Machine):
    """A machine that, if it is `lenient`, mends habits and lists each in `repairs`."""

    __slots__ = ("_in_key", "_is_python", "_quote_at", "_resume", "_spaces", "repairs")

    def __init__(
        self,
        policy: Policy,
        *,
        strict: bool = False,
        lenient: bool = False,
        multiple: bool = False,
        log_changes: bool = False,
    ) -> None:
        super().__init__(policy, strict=strict, multiple=multiple, log_changes=log_changes)
        self.lenient = lenient

    def _reset(self) -> None:
        super()._reset()
        self.repairs: list[Repair] = []
        self._in_key: list[tuple[Habit, int]] = []  # repairs that wait for their key, as a path
        self._is_python = False  # whether there have been single quotes
        self._quote_at = 0  # the offset of a quote that may end its string
        self._spaces: list[str] = []  # what has followed that quote
        self._resume: Step = Mender._value  # the state that a comment interrupts

    def settle(self) -> None:
        """Decide what was waiting for more text. A document that is cut stays open."""
        super().settle()
        if self._ends_in_root_string:
            self._end_quoted("", 0)

    @property
    def needs_the_end(self) -> bool:
        """Whether the text is a document if it ends here, but may go on to be something else."""
        return self._ends_in_root_string or super().needs_the_end

    @property
    def _doubts_quote(self) -> bool:
        return self._step is Mender._after_quote

    @property
    def _ends_in_root_string(self) -> bool:
        return self.depth == 0 and self._doubts_quote and not self._carry

    @property
    def _is_cut(self) -> bool:
        return self.lenient and (self._step is Mender._block_comment or self._carry == "/")

    def _fail(self, text: str, pos: int, expected: str, habit: Remedy | None = None) -> int:
        if not self.lenient:
            if habit == "python-literal":  # NaN begins as None does, but cannot be mended
                word = _scan_python_literal(text, pos)
                if word[0] != _PYTHON_LITERALS[text[pos]][0]:
                    if word.end() == len(text) and not self._ending:
                        return self._hold(text, pos)
                    habit = None
            return super()._fail(text, pos, expected, habit)
        match habit:
            case "single-quotes":
                return self._open_single_quotes(pos)
            case "trailing-comma":
                if self._container:  # or else only a comment lies between the brackets
                    self._report(habit, self._comma, self._location)
                return self._close(pos)
            case "missing-comma":
                self._step = Mender._value if self._key is None else Mender._next_key
                self._mend(habit, self._offset + pos)
                return pos
            case "comment" if text[pos : pos + 2] == "/":
                return self._hold(text, pos)
            case "comment" if text.startswith(("#", "//", "/*"), pos):
                return self._open_comment(text, pos)
            case "bare-key":
                self._step = Mender._bare_key
                self._mend(habit, self._offset + pos)
                return pos
            case "python-literal":
                return self._python_literal(text, pos)
        return super()._fail(text, pos, expected, habit if habit == "multiple" else None)

    def _report(self, habit: Habit, offset: int, location: Location) -> None:
        self.repairs.append(repair_at(habit, offset, location))

    def _mend(self, habit: Habit, offset: int) -> None:
        """Report a repair of the member being read, once its key is known."""
        if self.open_type is None and self._step is not Mender._value:
            self._in_key.append((habit, offset))
        else:
            self._report(habit, offset, self._value_location())

    # Comments

    def _open_comment(self, text: str, pos: int) -> int:
        in_member = self._key is not None or self.depth == 0
        self._report(
            "comment", self._offset + pos, self._fault_location() if in_member else self._location
        )
        self._resume = self._step
        is_block = text.startswith("/*", pos)
        self._step = Mender._block_comment if is_block else Mender._line_comment
        return pos + 2 if is_block else pos + 1

    def _line_comment(self, text: str, pos: int) -> int:
        end = _scan_line(text, pos).end()
        if end < len(text):
            self._step = self._resume
        return end

    def _block_comment(self, text: str, pos: int) -> int:
        end = text.find("*/", pos)
        if end < 0:
            return self._hold(text, len(text) - text.endswith("*", pos))
        self._step = self._resume
        return end + 2

    # Keys, literals and strings

    def _bare_key(self, text: str, pos: int) -> int:
        end = _scan_bare_key(text, pos).end()
        self._append(text[pos:end], self._offset + end)
        return end if end == len(text) else self._end_quoted(text, end)

    def _python_literal(self, text: str, pos: int) -> int:
        word, value = _PYTHON_LITERALS[text[pos]]
        end = _scan_python_literal(text, pos).end()
        if end - pos == len(word):
            self._mend("python-literal", self._offset + pos)
        return self._literal(text, pos, end, word, value)

    def _open_single_quotes(self, pos: int) -> int:
        self._mend("single-quotes", self._offset + pos)
        self._is_python = True
        self._quote = "'"
        is_value, self._step = self._step is Mender._value, Mender._string
        if is_value:
            self._open_string(self._offset + pos + 1)
        return pos + 1

    def _bad_text(self, text: str, pos: int, end: int) -> int:
        if text[pos] == '"':  # inside single quotes
            return self._read_as('"', pos + 1)
        if not self.lenient or text[pos] != "\\":
            return super()._bad_text(text, pos, end)
        if lone := _LONE_SURROGATE.match(text, pos):
            return self._read_as(unescape(lone[0]), lone.end())
        if text[pos + 1] == self._quote:
            return self._read_as(self._quote, pos + 2)
        if self._is_python and _CUT_PYTHON_ESCAPE.match(text, pos):
            return self._hold(text, pos)
        self._mend("bad-escape", self._offset + pos)
        if self._is_python and (escape := _PYTHON_ESCAPE.match(text, pos)):
            return self._read_as(chr(int(escape[0][2:], 16)), escape.end())
        return self._read_as("'", pos + 2) if text[pos + 1] == "'" else self._read_as("\\", pos + 1)

    def _read_as(self, run: str, end: int) -> int:
        self._append(run, self._offset + end)
        return end

    def _doubtful_quote(self, text: str, pos: int) -> int:
        self._quote_at = self._offset + pos - 1
        # In a run of documents, anything may follow a string that is one of them.
        if (pos < len(text) and text[pos] in ",:}]") or self.depth == self._floor == 1:
            return self._end_quoted(text, pos)
        self._step = Mender._after_quote
        self._spaces = []
        return pos

    def _after_quote(self, text: str, pos: int) -> int:
        if text[pos] in ",:}]\r\n#" or text.startswith(("//", "/*"), pos):
            return self._end_quoted(text, pos)
        if text[pos] in " \t":
            spaces = _scan_spaces(text, pos)
            self._spaces.append(spaces[0])
            return spaces.end()
        if text[pos : pos + 2] == "/":
            return self._hold(text, pos)
        self._step = Mender._string
        self._mend("inner-quote", self._quote_at)
        return self._read_as(self._quote + "".join(self._spaces), pos)

    def _end_quoted(self, text: str, pos: int) -> int:
        self._quote = '"'
        pos = self._end_string(text, pos, self._quote_at + 1)
        if self._in_key:
            for habit, offset in self._in_key:
                self._report(habit, offset, self._value_location())
            self._in_key.clear()
        return pos
