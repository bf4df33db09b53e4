"""Find the JSON in what a model writes: after reasoning, in a fence, or between prose.

These are further states of the machine, before and after the document, so that the document's own
deltas pay nothing for the search and offsets count from the start of the whole text.
"""

import re
from typing import Any, Final

from stream_struct.parsing.grammar import (
    BLANKS,
    LITERALS,
    MAX_NUMBER_LENGTH,
    scan_bare_value,
    scan_blanks,
    scanner,
    to_number,
)
from stream_struct.parsing.machine import NOTHING, Machine, Policy

_THINK: Final = "<think>"
_END_THINK: Final = "</think>"
# A bracket still undecided after this many blanks and brackets is a start. That bounds re-reading.
_LOOKAHEAD: Final = 256

_B: Final = f"[{BLANKS}]*+"
_START: Final = re.compile(rf'(?:\[{_B})?\{{{_B}"')
_MAYBE_START: Final = re.compile(rf"(?:\[{_B})?(?:\{{{_B})?")
_LINE_START: Final = re.compile(
    rf'(?:\[{_B})*\{{{_B}["}}]|(?:\[{_B})+(?:["\]]|-?[0-9]|true|false|null)'
)
_MAYBE_LINE_START: Final = re.compile(rf"(?:\[{_B})*(?:\{{{_B}|-|t|tru?|f|fa|fals?|n|nul?)?")
_scan_lead: Final = scanner(f"[{BLANKS}\ufeff]*")
_scan_prose: Final = scanner(r"[^\[{<]*")


class Document(Machine):
    """A machine that skips what surrounds the document.

    `forgiving` is for a text channel that may hold no document at all: a leading quote is prose, a
    second document is trailing text, and an unopened `</think>` discards what came before it.
    """

    __slots__ = (
        "_after_prose", "_arguments", "_bare", "_bare_span", "_begins_line", "_forgiving",
        "end", "start",
    )  # fmt: skip

    def __init__(
        self, policy: Policy, *, forgiving: bool = False, log_changes: bool = False
    ) -> None:
        self._forgiving = forgiving
        self._arguments = False
        super().__init__(policy, strict=False, log_changes=log_changes)

    def _reset(self) -> None:
        super()._reset()
        self.start: int | None = None  # the offsets of the document's own text
        self.end: int | None = None
        self._step = Document._lead
        self._after_prose = False
        self._begins_line = True
        self._bare: Any = NOTHING  # a number or literal that is the whole text so far
        self._bare_span = (0, 0)

    def take_as_arguments(self) -> None:
        """Read tool arguments, which are JSON and nothing else. Call it before the first delta."""
        self._arguments = True

    @property
    def started(self) -> bool:
        """Whether the document's first character has arrived."""
        return self.start is not None

    @property
    def needs_the_end(self) -> bool:
        """Whether the text is a bare value, which only the end of the input can confirm."""
        return self._bare is not NOTHING or self._ends_in_root_number

    def accept_bare_value(self) -> None:
        """Take the text as whole: a bare literal, or a number with a blank after it, is final."""
        if self._bare is not NOTHING and not self._carry[-1:].isdigit():
            self._finish_bare_value()

    def close(self) -> Any:
        """Return the final value, or raise the reason that there is none."""
        if self._bare is NOTHING:
            return super().close()
        self.changed = False
        self._finish_bare_value()
        return self._draft

    def _finish_bare_value(self) -> None:
        value, self._bare = self._bare, NOTHING
        self.start, end = self._bare_span
        self._finish_scalar(value, end)

    # Before the document

    def _lead(self, text: str, pos: int) -> int:
        char = text[pos]
        if char in BLANKS or char == "\ufeff":
            return _scan_lead(text, pos).end()
        if self._arguments or char in "{[" or (char == '"' and not self._forgiving):
            return self._begin(pos)
        if text.startswith(_THINK, pos):
            self._step = Document._thinking
            return pos + len(_THINK)
        if _ends_inside(_THINK, text, pos):
            return self._hold(text, pos)
        return self._bare_value(text, pos)

    def _thinking(self, text: str, pos: int) -> int:
        tag = text.find(_END_THINK, pos)
        if tag < 0:
            return self._hold_possible_tag(text, pos)
        self._step = Document._prose if self.started else Document._lead
        return tag + len(_END_THINK)

    def _bare_value(self, text: str, pos: int) -> int:
        end = scan_bare_value(text, pos).end()
        token = text[pos:end]
        if len(token) > MAX_NUMBER_LENGTH:
            self._refuse_number(token)
        word, literal = LITERALS.get(token[:1], (None, None))
        number = to_number(token) if token[-1:].isdigit() else NOTHING
        alone = scan_blanks(text, end).end() == len(text)
        self._consider((literal if token == word else number) if alone else NOTHING)
        self._bare_span = (self._offset + pos, self._offset + end)
        if end == len(text):
            return self._hold(text, pos)
        self._begins_line = not token
        self._step = Document._after_bare_value
        return end

    def _after_bare_value(self, text: str, pos: int) -> int:
        if text[pos] in BLANKS:
            return self._skip(text, pos, scan_blanks(text, pos).end())
        self._consider(NOTHING)
        self._after_prose = True
        self._step = Document._prose
        return pos

    def _consider(self, bare: Any) -> None:
        self._bare = bare
        if self.policy == "eager":
            self._show_draft(bare)

    def _begin(self, pos: int) -> int:
        self.start = self._offset + pos
        self._step = Document._value
        return pos

    # Prose, on either side

    def _prose(self, text: str, pos: int) -> int:
        end = _scan_prose(text, pos).end()
        if end > pos:
            return self._skip(text, pos, end)
        if text[pos] == "<":
            return self._tag(text, pos)
        if self.done and self._forgiving:
            return pos + 1
        start, maybe = (
            (_LINE_START, _MAYBE_LINE_START) if self._begins_line else (_START, _MAYBE_START)
        )
        horizon = pos + _LOOKAHEAD
        if not start.match(text, pos, horizon):
            if not maybe.fullmatch(text, pos, horizon):
                return self._skip(text, pos, pos + 1)
            if len(text) < horizon:
                return self._hold(text, pos)
        if self.done:
            return self._fail(text, pos, "one document, not a second")
        return self._begin(pos)

    def _skip(self, text: str, pos: int, end: int) -> int:
        if run := text[pos:end].rstrip(" \t"):
            self._begins_line = run[-1] in "\r\n"
        return end

    def _tag(self, text: str, pos: int) -> int:
        if text.startswith(_END_THINK, pos):
            return self._unopened_think(text, pos)
        if self.done and text.startswith(_THINK, pos):
            self._step = Document._thinking
            return pos + len(_THINK)
        if _ends_inside(_END_THINK, text, pos) or _ends_inside(_THINK, text, pos):
            return self._hold(text, pos)
        return self._skip(text, pos, pos + 1)

    def _unopened_think(self, text: str, pos: int) -> int:
        if self.started and not self._forgiving:
            found = (
                f"{_END_THINK} with no opening tag, so the JSON before it was only reasoning "
                "(read_stream skips such reasoning)"
            )
            self._abort(self._invalid(text, pos, "one document", found))
        if self.started:
            self.changed = True
        if self.changes and self._forgiving:
            self.changes.clear()
        self._reset()
        return pos + len(_END_THINK)

    def _hold_possible_tag(self, text: str, pos: int) -> int:
        return self._hold(text, max(pos, len(text) - len(_END_THINK) + 1))

    # After the document

    def _finish_document(self, value: Any, end: int) -> None:
        super()._finish_document(value, end)
        self.end = end
        if not self._arguments:
            self._step = Document._trailer

    def _trailer(self, text: str, pos: int) -> int:
        if text[pos] in BLANKS:
            return scan_blanks(text, pos).end()
        if text[pos] in ",}]":
            return self._fail(text, pos, "nothing more of the document")
        self._begins_line = True
        self._step = Document._prose
        return pos

    def _fail(self, text: str, pos: int, expected: str) -> int:
        # After prose, the faulty JSON may be a quotation in reasoning. The fault then waits for
        # `close`, in case a `</think>` explains it.
        may_be_reasoning = self._forgiving or self._after_prose or text[pos] == "<"
        if self._arguments or not may_be_reasoning:
            return super()._fail(text, pos, expected)
        self.error = self._invalid(text, pos, expected, repr(text[pos]))
        self._step = Document._after_fault
        return pos

    def _after_fault(self, text: str, pos: int) -> int:
        tag = text.find(_END_THINK, pos)
        return self._hold_possible_tag(text, pos) if tag < 0 else self._unopened_think(text, tag)


def _ends_inside(tag: str, text: str, pos: int) -> bool:
    return len(text) - pos < len(tag) and tag.startswith(text[pos:])
