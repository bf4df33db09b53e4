"""Read the JSON in what a model writes: after reasoning, in a fence, or between prose.

`spans` splits the text, and `candidates` chooses among its brackets. This module runs those two
steps as further states of the machine, before and after the document. So the document's own deltas
pay nothing for the search, and offsets count from the start of the whole text.

A state is a method that reads some text, returns where it stopped, and may set the next state:

    _lead           the start of the text, where a document needs no search
    _prose          the search: asks `Splitter` for the next piece, and `Chooser` about a bracket
    _in_example     JSON in code, which is skipped
    _fenced         the blanks between a json fence and its document
    (the machine's own states read the document)
    _trailer        straight after the document, where a stray `,` or `]` is a fault

`guesses` says what is shown while a bracket is undecided, `fragments` spots a value that is only
part of something larger, and `recovery` has the states that follow a fault.
"""

import re
from contextlib import suppress
from typing import Any, Final, Literal

from stream_struct.errors import InvalidJSONError, LimitError, StreamStructError
from stream_struct.parsing.brackets import try_parsing
from stream_struct.parsing.candidates import Candidate, Chooser, Role, is_lone_scalar
from stream_struct.parsing.fragments import (
    ONLY_IN_REASONING,
    JsonDetector,
    continues_json,
    is_broken_record,
    part_of_more,
)
from stream_struct.parsing.grammar import BLANKS, LOOKAHEAD, scan_blanks, scan_lead, scanner
from stream_struct.parsing.guesses import guess_at
from stream_struct.parsing.habits import VALUE_START, advice
from stream_struct.parsing.machine import Machine
from stream_struct.parsing.policies import NOTHING, Policy
from stream_struct.parsing.recovery import Recovery
from stream_struct.parsing.spans import Placement, Splitter

_PLAIN_ARRAY: Final = re.compile(r'\[\{?"')
_NO_CITATION: Final = re.compile(r'\{|\[\s*+[{"]')
_scan_indent: Final = scanner(f"[{BLANKS}>]*")  # with the marks of a Markdown quotation

_CALL_LEFT_IN_TEXT: Final = (
    "the markup of a tool call that the server left in the text. Its parameters are not the "
    "answer: turn on the server's tool call parser for this model"
)


class Document(Recovery):
    """A machine that skips what surrounds the document.

    In a provider's `channel`, which may hold no document at all, a leading quote is prose. If it is
    `forgiving`, a second document is a note, and JSON that turns out to have been reasoning or a
    citation is taken back. Otherwise both are errors.
    """

    __slots__ = (
        "_chooser", "_example", "_follows_string", "_found_at", "_has_read_prose", "_has_tool_call",
        "_in_channel", "_line", "_markup_is_in_code", "_markup_offset", "_may_be_citation",
        "_multiple", "_reasoning", "_second_offset", "_splitter",
    )  # fmt: skip

    def __init__(
        self,
        policy: Policy,
        *,
        channel: bool = False,
        forgiving: bool = False,
        lenient: bool = False,
        multiple: bool = False,
        log_changes: bool = False,
    ) -> None:
        self._in_channel = channel or forgiving
        self._multiple = multiple
        self._has_tool_call = False  # whether the stream has a tool call of its own
        self._reasoning = JsonDetector()
        super().__init__(
            policy, forgiving=forgiving, lenient=lenient, multiple=multiple, log_changes=log_changes
        )

    def _reset(self) -> None:
        super()._reset()
        self._step = Document._lead
        self._splitter, self._chooser = Splitter(), Chooser()
        self._found_at: Placement | Literal["fence"] = "first"  # of the latest document
        self._example: Machine | None = None  # reads the JSON in code, to find where it ends
        self._line: list[str] = []  # in a run of documents, the line of prose so far
        self._has_read_prose = self._may_be_citation = self._follows_string = False
        self._markup_offset: int | None = None  # of the first tool call markup
        self._markup_is_in_code = True  # whether all such markup is in code
        self._second_offset: int | None = None  # of a second document

    def twin(self, policy: Policy) -> "Document":
        """Return a new machine, which logs its changes, for this one's text from `start` on."""
        twin = Document(policy, lenient=self.lenient, multiple=self._multiple, log_changes=True)
        # A fault with no document, such as call markup, has a start but nothing to show.
        is_only_fault = isinstance(self.error, InvalidJSONError) and self.error.offset == self.start
        shows_nothing = is_only_fault and not self.has_value
        twin._step = Document._stopped if shows_nothing else Document._before_document
        return twin

    def note_tool_call(self) -> None:
        """Say that the stream has a tool call, so that the text need not yield an answer."""
        self._has_tool_call = True

    def settle(self) -> None:
        """Decide what was waiting for more text. A document that is cut stays open."""
        guess = self._draft if self.guesser else NOTHING
        super().settle()
        if not self._has_read_prose:
            return
        self._refuse_call_markup()
        self._refuse_last_line()
        if not self.started and self.error is None:
            self._read_fallback()
            if self.done and guess is not NOTHING:
                self.changed = repr(self._draft) != repr(guess)

    def settle_prefix(self) -> None:
        """Settle text that may go on. What could yet be prose is shown, but is never a fault."""
        self._refuse_call_markup()
        if self.error is None and not self.done:
            had_started = self.started
            self.settle()
            if self.error is not None and not had_started:
                self._reset()

    def finish(self, whole: bool) -> None:
        """End the input without raising. If it is cut in the only example, that is unfinished."""
        in_only_example = self._example is not None and self._chooser.counts[Role.EXAMPLE] == 1
        super().finish(whole or in_only_example)

    @property
    def needs_the_end(self) -> bool:
        """Whether the text is a document if it ends here, but may go on to be something else."""
        if self.started or self.error is not None:
            return super().needs_the_end
        if self._chooser.has_fallback or self._markup_offset is not None:
            return True
        is_prose = self._splitter.placement == "sentence" and "{" not in self._carry
        if is_prose or self._example:
            return False
        held = try_parsing(self._carry, lenient=self.lenient, multiple=self._multiple)
        return bool(held and (held.done or held.needs_the_end))

    @property
    def trailing(self) -> str:
        """The text after the document. Each read copies it."""
        return self.text[self.end :] if self.done else ""

    @property
    def notes(self) -> list[str]:
        """Sentences on any JSON that is not part of the value."""
        notes = list(dict.fromkeys(self._restarts))
        if self._has_read_prose:
            notes += self._chooser.notes(found_document=self.started)
        if self._may_be_citation and self.error is None and self.trailing.strip()[:1] not in "<`.":
            notes.append("Prose follows the document on its line, so it may be only a citation.")
        if (marker := self._splitter.marker) and marker.span == "reasoning":
            notes.append(f"{marker.opening} was never closed, so the rest was taken for reasoning.")
        elif self._reasoning.found and not (self.started or self._has_tool_call or notes):
            notes.append(ONLY_IN_REASONING)
        if self._markup_offset is not None and self.error is None:
            notes.append(f"The tool call markup at offset {self._markup_offset} was passed over.")
        if self._second_offset is not None:
            notes.append(
                f"Another document begins at offset {self._second_offset}, and only the first was "
                f"read. {advice('multiple')}"
            )
        return notes

    @property
    def _absence(self) -> str:
        return " ".join([super()._absence, *self.notes])

    @property
    def _is_cut(self) -> bool:
        in_comment = self._step is Document._block_comment
        return in_comment or (self._step is Document._fenced and not self.done)

    def _candidate(self, text: str, pos: int) -> Candidate:
        return Candidate(
            text[pos : pos + LOOKAHEAD],
            at_end=self._ending,
            placement=self._splitter.placement,
            lenient=self.lenient,
            multiple=self._multiple,
            in_channel=self._in_channel,
            follows_document=self.started,
            follows_numbers=self.done and _is_list_of_integers(self._draft),
        )

    # First in the text or, in a run of documents, straight after one

    def _lead(self, text: str, pos: int) -> int:
        char = text[pos]
        if (char == "{" or _PLAIN_ARRAY.match(text, pos)) and not self._has_read_prose:
            self._found_at, self._step = "first", Document._before_document  # the usual case
            return pos
        if char in BLANKS or char == "\ufeff":
            return scan_lead(text, pos).end()
        if self._meets_comment(text, pos):
            return self._fail(text, pos, "a value", "comment")
        is_object = char == "{" and not self._splitter.in_code
        if is_object or (char == '"' and not (self._in_channel or self.started)):
            return self._begin_document(text, pos)
        may_be_scalar = char in VALUE_START and char not in "[{"
        is_scalar = may_be_scalar and is_lone_scalar(self._candidate(text, pos))
        if is_scalar is None:
            return self._wait(text, pos)
        if is_scalar:
            return self._begin_document(text, pos)
        self._step = Document._prose
        return pos

    def _meets_comment(self, text: str, pos: int) -> bool:
        """Whether a comment may begin next to the document. A `#` there is a Markdown heading."""
        return self.lenient and text[pos : pos + 2] in ("//", "/*", "/")

    # Prose, on either side of the document

    def _prose(self, text: str, pos: int) -> int:
        splitter, self._has_read_prose = self._splitter, True
        piece, end = splitter.read(text, pos, at_end=self._ending)
        match piece:
            case "undecided":
                return self._wait(text, pos)
            case "bracket":
                return self._bracket(text, pos)
            case "unopened":
                return self._restart_after_reasoning(text, pos, end)
            case "json fence" if self._second_offset is None:
                self._step = Document._fenced
            case "reasoning":
                self._reasoning.feed(text[pos:end])
            case "call":
                if self._markup_offset is None:
                    self._markup_offset = self._offset + pos
                self._markup_is_in_code &= splitter.in_code
            case "text" if splitter.placement == "first" and not self.done:
                self._step = Document._lead
        if self.guesser:
            self._show_guess(None)
        if self._multiple and piece == "text" and not splitter.in_code:
            self._line.append(text[pos:end])
            if text[end - 1] in "\r\n" and (error := self._end_line(end)):
                return self._refuse(error, text, end - 1)
        return end

    def _end_line(self, end: int) -> InvalidJSONError | None:
        """In a run of documents, return the fault if the line of prose was a broken one."""
        line, self._line = "".join(self._line), []
        if not is_broken_record(line):
            return None
        self._found_at = "line"
        found = "the rest of one whose opening is lost"
        return self._invalid(end - len(line), "a whole document", found)

    def _bracket(self, text: str, pos: int) -> int:
        role = Role.PROSE
        if self._second_offset is None:
            candidate = self._candidate(text, pos)
            role = self._chooser.classify(candidate, self._offset + pos, self._splitter)
        if role is Role.DOCUMENT:
            return self._begin_document(text, pos)
        if role is Role.UNDECIDED:
            return self._wait(text, pos)
        self._show_guess(None)
        self._splitter.pass_over(text[pos])
        if self._multiple and not self._splitter.in_code:
            self._line.append(text[pos])
        if role is Role.EXAMPLE:
            self._example, self._step = Machine("stable", strict=True), Document._in_example
            return pos
        return pos + 1

    def _in_example(self, text: str, pos: int) -> int:
        """Skip an example as far as it is valid, since its strings may hold backticks or tags."""
        example = self._example
        assert example is not None
        start, window = pos - example.position, text[pos : pos + LOOKAHEAD]
        with suppress(StreamStructError):
            example.feed(window)
        if example.end is not None:
            end = start + example.end
        elif isinstance(example.error, InvalidJSONError):
            end = start + example.error.offset
        elif example.error is not None:
            where = f"In the code that begins at offset {self._offset + start}"
            self._abort(LimitError(f"{where}: {example.error}"))
        else:
            return pos + len(window)
        self._example, self._step = None, Document._prose
        return end

    def _fenced(self, text: str, pos: int) -> int:
        end = _scan_indent(text, pos).end()
        return end if end > pos else self._begin_document(text, pos)

    # Text that may yet be prose

    def _wait(self, text: str, pos: int) -> int:
        if not (self.started or self._multiple or self._splitter.in_code or self._splitter.marker):
            self._show_guess(guess_at(text[pos:], self._splitter.placement, self))
        return self._hold(text, pos)

    def _show_guess(self, guesser: Machine | None) -> None:
        value = NOTHING if guesser is None else guesser.frame()
        if not self.started and value is not self._draft and repr(value) != repr(self._draft):
            self.guesser, self._draft, self.changed = guesser, value, True

    # The document

    def _begin_document(self, text: str, pos: int) -> int:
        if self.done:
            return self._second_document(text, pos)
        if self._line and (broken := self._end_line(pos)):
            return self._refuse(broken, text, pos)
        self._found_at = "fence" if self._step is Document._fenced else self._splitter.placement
        self._step = Document._before_document
        if not self.started and self._found_at != "first":
            part = part_of_more(self.text, self._offset + pos, in_code=self._splitter.in_code)
            if part is not None:
                error = self._invalid(part.offset - self._offset, "a whole document", part.found)
                return self._refuse(error, text, pos)
        if self._draft is not NOTHING:  # the guess gives way, perhaps to the same value
            guess, self._draft, self.guesser = self._draft, NOTHING, None
            try:
                while pos < len(text):
                    pos = self._step(self, text, pos)
            finally:
                self.changed = not self.has_value or repr(self.frame()) != repr(guess)
        return pos

    def _read_fallback(self) -> None:
        """Read the text again from its best fallback, if it has one."""
        text = self.text
        fallback = self._chooser.best_fallback(
            text, multiple=self._multiple, has_call=self._has_tool_call
        )
        if fallback is None:
            return
        self._chooser.accept(fallback)
        self._offset, self._carry = fallback.offset, text[fallback.offset :]
        self._splitter, self._example = fallback.splitter, None
        self._step = Document._begin_document
        super().settle()

    def _refuse_call_markup(self) -> None:
        """Fail if a call was left in the text, unless the answer is there and only quotes one."""
        if self._markup_offset is None or self.error is not None or self._has_tool_call:
            return
        if not (self.started and self._markup_is_in_code):
            pos = self._markup_offset - self._offset
            self._stop_with(self._invalid(pos, "JSON", _CALL_LEFT_IN_TEXT))

    def _refuse_last_line(self) -> None:
        if self._line and self.error is None and (broken := self._end_line(0)):
            self._stop_with(broken)

    def _finish_document(self, value: Any, end: int) -> None:
        super()._finish_document(value, end)
        self._follows_string = isinstance(value, str)
        in_fence = self._found_at == "fence"
        self._may_be_citation = self.done and not in_fence and _is_list_of_integers(value)
        self._splitter.pass_document()
        self._step = Document._trailer

    # After the document

    def _trailer(self, text: str, pos: int) -> int:
        char = text[pos]
        if char in BLANKS:
            blanks = scan_blanks(text, pos)
            self._may_be_citation &= not blanks[0].strip(" \t")
            return blanks.end()
        if self._meets_comment(text, pos):
            return self._fail(text, pos, "nothing more of the document", "comment")
        is_more_json: bool | None = char in ",}]" or (char == ":" and self._follows_string)
        if char == "," and self._found_at in ("introduced", "sentence"):
            is_more_json = continues_json(text[pos : pos + LOOKAHEAD], at_end=self._ending)
        if is_more_json is None:
            return self._hold(text, pos)
        if is_more_json:
            return self._fail(text, pos, "nothing more of the document")
        if self._offset + pos == self.end:
            if char.isalnum() and isinstance(self._draft, str):
                return self._fail(text, pos, "nothing more of the document", "inner-quote")
            if char == "(" and isinstance(self._draft, list):
                return self._restart_after_link(pos)
        self._may_be_citation &= char not in "[{"
        self._step = Document._prose if self.done else Document._lead
        return pos

    def _second_document(self, text: str, pos: int) -> int:
        is_sure = self._step is Document._fenced or _NO_CITATION.match(text, pos)
        if self._may_be_citation and is_sure:
            self._restart(pos, "a second document", "a citation")
            return self._begin_document(text, pos)
        if not self._forgiving:
            return self._fail(text, pos, "one document, not a second", "multiple")
        self._second_offset, self._step = self._offset + pos, Document._prose
        return pos

    # After a fault

    def _refuse(self, error: InvalidJSONError, text: str, pos: int) -> int:
        """Keep the fault until `close` if later text may explain it. Otherwise raise it now."""
        follows_prose = self._found_at != "first" and not (self._multiple and self.end is not None)
        if not (self._forgiving or follows_prose or text[pos] == "<"):
            self._abort(error)
        self._keep_fault(error, may_be_link=self._found_at != "fence")
        return pos

    def _restart_after_reasoning(self, text: str, start: int, end: int) -> int:
        self._reasoning.found |= self._chooser.has_fallback
        return super()._restart_after_reasoning(text, start, end)


def _is_list_of_integers(value: Any) -> bool:
    """Whether a value may have been meant as a citation, like `[2, 5]`."""
    return isinstance(value, list) and bool(value) and all(type(item) is int for item in value)
