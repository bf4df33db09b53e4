"""Tool arguments, which are JSON and nothing else, and the two habits that only they have."""

import json
import re
from contextlib import suppress
from typing import Final

from stream_struct.errors import Habit, StreamStructError
from stream_struct.parsing.grammar import (
    BLANKS,
    HIGH_SURROGATE,
    LOOKAHEAD,
    LOW_SURROGATE,
    scan_lead,
    scan_unfinished_escape,
    string_scanners,
    unescape,
)
from stream_struct.parsing.habits import Remedy
from stream_struct.parsing.long_string import LongString
from stream_struct.parsing.machine import Machine
from stream_struct.parsing.mender import Mender
from stream_struct.parsing.policies import Policy
from stream_struct.parsing.resends import Piece, Resends

_B: Final = f"[{BLANKS}]*+"
_QUOTE: Final = rf'"(?:[{BLANKS}\[]|\\[nrt"\\])*+'  # the object may lie in arrays or more strings
_ENCODED: Final = re.compile(rf"{_QUOTE}\{{")
_CUT_ENCODED: Final = re.compile(rf"{_QUOTE}\\?")
_EMPTY_FIRST: Final = re.compile(rf"\{{{_B}\}}{_B}(?=\{{)")
_CUT_EMPTY_FIRST: Final = re.compile(rf"\{{{_B}(?:\}}{_B})?")
_UNIT: Final = re.compile(rf"[^\\]+|{HIGH_SURROGATE}{LOW_SURROGATE}|\\u....|\\.")


def arguments(
    policy: Policy, *, lenient: bool = False, multiple: bool = False, log_changes: bool = False
) -> "Arguments":
    """Return a machine for the arguments of one tool call."""
    kind = LenientArguments if lenient else Arguments
    return kind(policy, lenient=lenient, multiple=multiple, log_changes=log_changes)


class Arguments(Mender):
    """A machine that refuses an object inside a string, and can name arguments sent again."""

    __slots__ = ()

    trailing: Final = ""
    notes: Final[tuple[str, ...]] = ()

    def _reset(self) -> None:
        super()._reset()
        self._step = Arguments._lead

    def twin(self, policy: Policy) -> "Arguments":
        """Return a new machine, which logs its changes, for this one's text from `start` on."""
        return arguments(policy, lenient=self.lenient, multiple=bool(self._floor), log_changes=True)

    def _lead(self, text: str, pos: int) -> int:
        if (end := scan_lead(text, pos).end()) > pos:
            return end
        window = text[pos : pos + LOOKAHEAD]
        if _ENCODED.match(window):
            self.start = self._offset + pos
            self._abort(self._invalid(pos, "an object", "a string holding one", "encoded-twice"))
        if _CUT_ENCODED.fullmatch(window) and len(window) < LOOKAHEAD and not self._ending:
            return self._hold(text, pos)
        self._step = Arguments._before_document
        return pos

    def _fail(self, text: str, pos: int, expected: str, habit: Remedy | None = None) -> int:
        if not self.lenient and (text[pos] == "{" or self._quoted_a_brace(pos, habit)):
            habit = "resent"
        return super()._fail(text, pos, expected, habit)

    def _quoted_a_brace(self, pos: int, habit: Remedy | None) -> bool:
        """Whether the opening of the arguments has come again, inside a string."""
        if habit != "inner-quote":
            return False
        text = self.text[self.start : self._offset + pos + 1]
        again = text.rfind("{", 1)
        return again > 0 and text.startswith(text[again:][:again])


class LenientArguments(Arguments):
    """Takes out what is sent again, and decodes what is encoded twice, before the machine reads.

    So nothing is taken back, and the machine's offsets are set from those of each piece.
    """

    __slots__ = (
        "_copy", "_head", "_head_offset", "_is_direct", "_mended", "_raw", "_resends", "_stage",
        "_unstaged",
    )  # fmt: skip

    def _reset(self) -> None:
        super()._reset()
        self._raw = LongString()
        self._mended: list[str] = []
        self._stage = LenientArguments._opening
        self._head = ""  # text that a stage could not settle
        self._head_offset = 0
        self._resends = Resends(0)
        self._is_direct = False  # whether text with no opening brace may bypass the stages
        self._unstaged: list[str] = []  # what has done so lately
        self._copy: tuple[int, Mender] | None = None  # a second whole, at its offset

    def feed(self, text: str) -> bool:
        """Consume a delta and return whether the shown value changed."""
        if self._is_direct and "{" not in text and not self._ending:
            self._unstaged.append(text)
            return Machine.feed(self, text)
        self._catch_up()
        self._raw.add(text)
        self.changed = self._is_direct = False
        if self.error is None:
            self._pass(text)
        return self.changed

    def take_mended(self) -> list[str]:
        """Return the text of the document that the machine has read since the last call."""
        self._catch_up()
        mended, self._mended = self._mended, []
        return mended

    @property
    def text(self) -> str:
        """All that has been fed."""
        self._catch_up()
        return self._raw.read("")

    def settle(self) -> None:
        """Decide what was waiting for more text. A document that is cut stays open."""
        super().settle()
        for piece in self._resends.close():
            if self.done or not piece.repeats:
                self._read(piece.offset, piece.text)
        self._read(self.position, "")

    @property
    def _is_cut(self) -> bool:
        in_string = self._stage is LenientArguments._encoded
        return in_string or self._copy is not None or super()._is_cut

    def _pass(self, text: str) -> None:
        text, offset = self._head + text, self._head_offset
        pos, self._head = 0, ""
        while pos < len(text):
            pos = self._stage(self, text, pos, offset)
        self._head_offset = offset + len(text) - len(self._head)
        if self._stage in (LenientArguments._object, LenientArguments._plain):
            self._is_direct = self._resends.is_idle
            self._offset = self._head_offset - len(self._carry) if self._is_direct else self._offset

    def _catch_up(self) -> None:
        if self._unstaged:
            text = "".join(self._unstaged)
            self._unstaged.clear()
            self._raw.add(text)
            if self._stage is LenientArguments._object:
                self._resends.feed(text)
            self._note_mended(self._head_offset, text)
            self._head_offset += len(text)

    def _read(self, offset: int, text: str) -> None:
        changed = self.changed
        self._offset = offset - len(self._carry)
        try:
            Machine.feed(self, text)
        finally:
            self.changed |= changed
            self._note_mended(offset, text)

    def _note_mended(self, offset: int, text: str) -> None:
        # Called after reading, so the document may have ended inside the text or before it.
        if self.end is not None and not self._floor:
            text = text[: max(self.end - offset, 0)]
        if text:
            self._mended.append(text)

    # Stages, which are to the raw text what states are to the machine's

    def _opening(self, text: str, pos: int, offset: int) -> int:
        if (end := scan_lead(text, pos).end()) > pos:
            return end
        window = text[pos : pos + LOOKAHEAD]
        if not self._floor and (empty := _EMPTY_FIRST.match(window)):
            self._begin_with("resent", offset + pos)
            return pos + empty.end()
        if _ENCODED.match(window):
            self._begin_with("encoded-twice", offset + pos)
            self._stage = LenientArguments._encoded
            return pos + 1
        undecided = _CUT_EMPTY_FIRST.fullmatch(window) or _CUT_ENCODED.fullmatch(window)
        if undecided and len(window) < LOOKAHEAD and not self._ending:
            self._head = window
            return len(text)
        self._resends = Resends(offset + pos)
        may_be_resent = window[0] == "{" and not self._floor
        self._stage = LenientArguments._object if may_be_resent else LenientArguments._plain
        return pos

    def _begin_with(self, habit: Habit, offset: int) -> None:
        self.start = offset if self.start is None else self.start
        self._report(habit, offset, ())

    def _plain(self, text: str, pos: int, offset: int) -> int:
        self._read(offset + pos, text[pos:])
        return len(text)

    def _object(self, text: str, pos: int, offset: int) -> int:  # noqa: ARG002
        resends = self._resends
        for found in resends.feed(text[pos:]):
            wants_value = (
                self._step in (LenientArguments._value, LenientArguments._first_item)
                and not self.open_type
            )
            for piece in resends.weigh(found, expects_value=wants_value):
                self._take(piece)
        if resends.are_resends is False:
            self._stage = LenientArguments._plain
            for piece in resends.close():
                self._take(piece)
        return len(text)

    def _take(self, piece: Piece) -> None:
        if piece.repeats:
            self._report("resent", piece.offset, ())
        else:
            self._read(piece.offset, piece.text)

    def _encoded(self, text: str, pos: int, offset: int) -> int:
        end = string_scanners(False)['"'](text, pos).end()
        for unit in _UNIT.finditer(text, pos, end):
            decoded = unescape(unit[0]) if unit[0][0] == "\\" else unit[0]
            self._read(offset + unit.end() - len(decoded), decoded)
        if end > pos:
            return end
        if text[pos] == '"':
            self._stage = LenientArguments._cut_inside
            if self.done or self._between_documents:
                self._stage, self.end = LenientArguments._plain, offset + pos + 1
        elif scan_unfinished_escape(text, pos).end() == len(text):
            self._head = text[pos:]
            return len(text)
        else:  # an escape that JSON lacks is left to the inner text
            self._read(offset + pos, "\\")
        return pos + 1

    def _cut_inside(self, text: str, pos: int, offset: int) -> int:  # noqa: ARG002
        return len(text)

    # A second whole that is written differently, but has the same value

    def _fail(self, text: str, pos: int, expected: str, habit: Remedy | None = None) -> int:
        if not (self.done and text[pos] == "{"):
            return super()._fail(text, pos, expected, habit)
        self._copy = (self._offset + pos, Mender("stable", lenient=True))
        self._step = LenientArguments._in_copy
        return pos

    def _in_copy(self, text: str, pos: int) -> int:
        assert self._copy is not None
        start, copy = self._copy
        read, bite = copy.position, text[pos : pos + LOOKAHEAD]
        with suppress(StreamStructError):
            copy.feed(bite)
        if not (copy.done or copy.error):
            return pos + len(bite)
        if not (copy.done and _canonical(copy.frame()) == _canonical(self._draft)):
            found = "more arguments, which differ"
            self._abort(self._invalid(start - self._offset, "one call", found, "multiple"))
        self._report("resent", start, ())
        self._copy, self._step = None, LenientArguments._after_document
        return pos + (copy.end or 0) - read


def _canonical(value: object) -> str:
    """Write a value so that the order of keys does not count, but 1 and true differ."""
    return json.dumps(value, sort_keys=True)
