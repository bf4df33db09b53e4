"""Find the JSON in what a model writes: after reasoning, in a fence, or between prose.

These are further states of the machine, before and after the document, so that the document's own
deltas pay nothing for the search and offsets count from the start of the whole text.
"""

import re
from typing import Any, Final

from stream_struct.errors import InvalidJSONError
from stream_struct.parsing.grammar import BLANKS, LOOKAHEAD, scan_blanks, scan_lead, scanner
from stream_struct.parsing.habits import VALUE_START, advice
from stream_struct.parsing.machine import Machine
from stream_struct.parsing.mender import Mender
from stream_struct.parsing.openings import Verdict, is_markdown, judge_bracket, opens_scalars, trial
from stream_struct.parsing.policies import NOTHING, Policy

_REASONING: Final = "(?:think|thinking|thought|reasoning)"
_ATTRIBUTES: Final = r"[ \t][^<>\n]{0,100}"
_TAG: Final = re.compile(f"<(/?)({_REASONING})(?:{_ATTRIBUTES})?(?<!/)>", re.IGNORECASE)
_CLOSING_TAG: Final = re.compile(f"</({_REASONING}) ?>", re.IGNORECASE)
_CUT_TAG: Final = re.compile(rf"</?(?:[a-z]{{0,9}}|{_REASONING}{_ATTRIBUTES})\Z", re.IGNORECASE)
_FENCE: Final = re.compile(
    r"(?:```|~~~) ?json[\w-]*+[ \t]*+(?:\w+=[^\n]*+)?(?=[\r\n{\[\"'0-9-])", re.IGNORECASE
)
_CUT_FENCE: Final = re.compile(r"``?|~~?|(?:```|~~~) ?(?:[\w-]*+[ \t]*+(?:\w++(?:=.*)?)?)")
_CUT_OPENING: Final = re.compile(rf"[\[{{{BLANKS}0-9]*")
_ONE_WORD: Final = re.compile(f"[\\w.+-]++[{BLANKS}]*+")
_KEY: Final = re.compile(r'[{,][\s>]*+"[^"\n]*+"\s*+(:)\s*+\Z')
_NO_CITATION: Final = re.compile(r'\{|\[\s*+[{"]')
_IN_LINK: Final = r"[^][{<\n]*+"
_LINK_TEXT: Final = re.compile(rf"\[{_IN_LINK}")
_scan_link_text: Final = scanner(_IN_LINK)
_scan_brackets: Final = scanner(rf"[\[{{{BLANKS}]*")
_scan_prose: Final = scanner(r"[^\[{<`~]*")

# Each fault that is disowned has cost a pass over the text, to find its line.
_MOST_DISOWNED: Final = 100


class Document(Mender):
    """A machine that skips what surrounds the document.

    In a provider's `channel`, which may hold no document at all, a leading quote is prose. If it is
    `forgiving`, a second document is a note, and JSON that turns out to have been reasoning or a
    citation is taken back. Otherwise both are errors.
    """

    __slots__ = (
        "_after_prose", "_before", "_channel", "_disowned", "_fallback", "_forgiving", "_further",
        "_lead_bracket", "_may_be_citation", "_mention", "_open_tag", "_passed_over",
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
        self._channel = channel or forgiving
        self._forgiving = forgiving
        self._disowned: list[str] = []  # a note on each
        super().__init__(policy, lenient=lenient, multiple=multiple, log_changes=log_changes)

    def _reset(self) -> None:
        super()._reset()
        self._step = Document._lead
        self._before = ""  # the last character of prose that is no space
        self._after_prose = False
        self._open_tag = ""
        self._may_be_citation = False
        self._fallback: int | None = None  # these five are offsets
        self._mention: int | None = None
        self._lead_bracket: int | None = None
        self._passed_over: int | None = None
        self._further: int | None = None

    def twin(self, policy: Policy) -> "Document":
        """Return a new machine, which logs its changes, for this one's text from `start` on."""
        twin = Document(policy, lenient=self.lenient, multiple=bool(self._floor), log_changes=True)
        twin._step = Document._before_document
        return twin

    def settle(self) -> None:
        """Decide what was waiting for more text. A document that is cut stays open."""
        super().settle()
        if not self.started and self.error is None and (start := self._last_resort) is not None:
            self._offset, self._carry = start, self.text[start:]
            self._step, self._after_prose, self._passed_over = Document._before_document, True, None
            super().settle()

    def excuse(self) -> None:
        """Take a leading `[like this]` for prose after all, since the answer lies elsewhere."""
        self._lead_bracket = None

    def settle_prefix(self) -> None:
        """Settle text that may go on. What could yet be prose is shown, but is never a fault."""
        if self.error is None and not self.done:
            had_started = self.started
            self.settle()
            if self.error is not None and not had_started:
                self._reset()

    @property
    def needs_the_end(self) -> bool:
        """Whether the text is a document if it ends here, but may go on to be something else."""
        if self.started or self.error is not None:
            return super().needs_the_end
        in_sentence = self._before not in "\r\n" and "{" not in self._carry  # so it is prose
        held = None if in_sentence else self._trial(self._carry)
        return self._fallback is not None or bool(held and (held.done or held.needs_the_end))

    @property
    def trailing(self) -> str:
        """The text after the document."""
        return self.text[self.end :] if self.done else ""

    @property
    def notes(self) -> list[str]:
        """Sentences on any JSON that is not part of the value."""
        notes = list(dict.fromkeys(self._disowned))
        if self._passed_over is not None:
            hint = "" if self.started else " To read them, pass lenient=True (--lenient)."
            notes.append(f"The braces at offset {self._passed_over} were taken for prose.{hint}")
        if self._mention is not None:
            notes.append(f"The JSON in the sentence at offset {self._mention} was taken for prose.")
        if self._may_be_citation and self.error is None and self.trailing.strip()[:1] not in "<`.":
            notes.append("Prose follows the document on its line, so it may be only a citation.")
        if self._open_tag:
            notes.append(
                f"<{self._open_tag}> was never closed, so the rest was taken for reasoning."
            )
        if self._further is not None:
            notes.append(
                f"Another document begins at offset {self._further}, and only the first was read. "
                + advice("multiple")
            )
        return notes

    @property
    def _absence(self) -> str:
        return " ".join([super()._absence, *self.notes])

    @property
    def _last_resort(self) -> int | None:
        """Where the document starts if no other comes. Like `[oops]`, it may be a broken one."""
        lead = self._lead_bracket
        if self._fallback is None and lead is not None and not is_markdown(self.text, lead):
            return lead
        return self._fallback

    @property
    def _is_cut(self) -> bool:
        in_comment = self._step is Document._block_comment
        return in_comment or (self._step is Document._fenced and not self.done)

    # Before the document

    def _lead(self, text: str, pos: int) -> int:
        """Read what comes first in the text or, in a run of documents, straight after one."""
        char = text[pos]
        if char in BLANKS or char == "\ufeff":
            return scan_lead(text, pos).end()
        if self._meets_comment(text, pos):
            return self._fail(text, pos, "a value", "comment")
        if char == "{" or (char == '"' and not (self._channel or self.started)):
            return self._found(text, pos)
        verdict: Verdict = "prose"
        if char in VALUE_START and char != "[":
            verdict = self._judge_scalar(text[pos : pos + LOOKAHEAD])
        if verdict == "prose":
            self._step = Document._prose
            return pos
        return self._obey(verdict, text, pos, pos)

    def _meets_comment(self, text: str, pos: int) -> bool:
        """Whether a comment may begin next to the document. A `#` there is a Markdown heading."""
        return self.lenient and text[pos : pos + 2] in ("//", "/*", "/")

    def _judge_scalar(self, window: str) -> Verdict:
        """Take a scalar for a document if it is all the text or, in a run of them, its line."""
        line = window.partition("\n")[0] if self._floor else window
        if not (self._floor or _ONE_WORD.fullmatch(window)):
            return "prose"
        if line == window and not self._is_last(window):
            return "undecided"
        held = self._trial(line)
        if held is None:
            return "prose"
        held.settle()
        may_be_cut = line == window and (self.started or len(window) == LOOKAHEAD)
        return "document" if may_be_cut or held.done or held.needs_the_end else "prose"

    def _fenced(self, text: str, pos: int) -> int:
        return scan_blanks(text, pos).end() if text[pos] in BLANKS else self._found(text, pos)

    def _thinking(self, text: str, pos: int) -> int:
        tag = _CLOSING_TAG.search(text, pos)
        if tag is None:
            return self._hold_cut_tag(text, pos)
        if tag[1].lower() == self._open_tag:
            self._step, self._open_tag = Document._prose if self._before else Document._lead, ""
        return tag.end()

    # Prose, on either side

    def _prose(self, text: str, pos: int) -> int:
        end = _scan_prose(text, pos).end()
        if end > pos:
            return self._skip(text, pos, end)
        if text[pos] == "<":
            return self._tag(text, pos)
        if self._further is not None:
            return pos + 1
        window = text[pos : pos + LOOKAHEAD]
        if window[0] in "[{":
            return self._bracket(window, text, pos)
        if fence := _FENCE.match(window):
            self._step, self._before = Document._fenced, "`"
            return pos + fence.end()
        if _CUT_FENCE.fullmatch(window) and not self._is_last(window):
            return self._hold(text, pos)
        return self._skip(text, pos, pos + 1)

    def _bracket(self, window: str, text: str, pos: int) -> int:
        in_run = self._floor and self._before in "\r\n"
        verdict, length = judge_bracket(
            window,
            "" if in_run else self._before,
            last=self._is_last(window),
            hasty=not (self.done or (self._floor and window[1:2].isdigit())),
            follows=self.started,
            lenient=self.lenient,
        )
        if self._ending and self.started and _CUT_OPENING.fullmatch(window):
            verdict = "document" if self._floor else "prose"
        elif verdict in ("fallback", "aside"):
            verdict = self._weigh(verdict, "{" in window[:length], self._offset + pos)
        if verdict == "mention" and self._mention is None:
            self._mention = self._offset + pos
        if verdict in ("prose", "mention") and not self._before:
            self._lead_bracket = self._offset + pos
        return self._obey(verdict, text, pos, pos + max(length, 1))

    def _weigh(self, verdict: Verdict, is_object: bool, offset: int) -> Verdict:
        """Decide on a short group that would be a document if the text held no other."""
        if self.done:
            is_alike = self.lenient if is_object else _is_citation(self._draft)
            return "document" if is_alike else "prose"
        # A strict fault in the middle of a sentence must not spoil an answer in another channel.
        counts = verdict == "fallback" or self.lenient or not (self._channel or self._floor)
        if counts and (self._floor or (self._ending and self._fallback is None)):
            return "document"
        if counts and (self._fallback is None or (is_object and self._passed_over is None)):
            self._fallback = offset
        if is_object and self._passed_over is None:
            self._passed_over = offset
        return "prose"

    def _obey(self, verdict: Verdict, text: str, pos: int, end: int) -> int:
        if verdict == "document":
            return self._found(text, pos)
        if verdict != "undecided":
            return self._skip(text, pos, end)
        if not (self.started or self._floor):
            self._guess(self._preview(text[pos:]))
        return self._hold(text, pos)

    def _preview(self, held: str) -> Machine | None:
        """Return a machine that shows text which may yet be prose, if any of it is to be shown.

        `eager` shows all that parses. The others show only leading brackets, which hold no field.
        """
        if self._before and not (self._shows.numbers and opens_scalars(held, self._before)):
            return None
        if not self._shows.numbers:
            if "]" in held:  # all of it comes with the verdict
                return self.guesser
            held = _scan_brackets(held, 0)[0]
        machine = trial(held, lenient=self.lenient, policy=self.policy) if held else None
        return machine if machine and machine.has_value else None

    def _guess(self, guesser: Machine | None) -> None:
        value = NOTHING if guesser is None else guesser.frame()
        if value is not self._draft and repr(value) != repr(self._draft):
            self.guesser, self._draft, self.changed = guesser, value, True

    def _skip(self, text: str, pos: int, end: int) -> int:
        if not self.started:
            self._guess(None)
        self._before = text[pos:end].rstrip(" \t")[-1:] or self._before
        return end

    def _trial(self, text: str) -> Mender | None:
        return trial(text, lenient=self.lenient, multiple=bool(self._floor))

    def _is_last(self, window: str) -> bool:
        return self._ending or len(window) == LOOKAHEAD

    def _found(self, text: str, pos: int) -> int:
        if self.done:
            return self._second_document(text, pos)
        self._step = Document._before_document
        if not self.started:
            self._after_prose = bool(self._before)
        if not self.started and self._before and (colon := self._colon_of_key(self._offset + pos)):
            found = "a key whose object has no readable opening"
            error = self._invalid(colon - self._offset, "a whole document", found)
            return self._refuse(error, text, pos)
        if self._draft is not NOTHING:  # the guess gives way, perhaps to the same value
            guess, self._draft, self.guesser = self._draft, NOTHING, None
            try:
                while pos < len(text):
                    pos = self._step(self, text, pos)
            finally:
                self.changed = not self.has_value or repr(self.frame()) != repr(guess)
        return pos

    def _colon_of_key(self, offset: int) -> int | None:
        """Return where the colon is, if a key comes before an offset, after a brace or a member."""
        text = self.text
        if (key := _KEY.search(text, max(offset - LOOKAHEAD, 0), offset)) is None:
            return None
        line = text[text.rfind("\n", 0, key.start()) + 1 : key.start()]
        return key.start(1) if key[0].startswith("{") or '":' in line else None

    # Reasoning

    def _tag(self, text: str, pos: int) -> int:
        tag = _TAG.match(text, pos)
        if tag and tag[1]:
            return self._unopened(tag)
        if tag and (self.started or self._before in "\r\n"):
            self._step, self._open_tag = Document._thinking, tag[2].lower()
            return tag.end()
        if _CUT_TAG.match(text, pos):
            return self._hold(text, pos)
        return self._skip(text, pos, pos + 1)

    def _unopened(self, tag: re.Match[str]) -> int:
        self._disown(tag.start(), f"{tag[0]} with no opening tag", "only reasoning")
        return tag.end()

    def _hold_cut_tag(self, text: str, pos: int) -> int:
        tag = _CUT_TAG.search(text, max(pos, len(text) - len("</reasoning ")))
        return self._hold(text, tag.start()) if tag else len(text)

    def _disown(self, pos: int, sign: str, nature: str) -> None:
        """Start again, because what has been read is not the answer."""
        if self.started:
            if not self._forgiving or len(self._disowned) == _MOST_DISOWNED:
                found = f"{sign}, so the JSON before it was {nature} (read_stream skips that)"
                self._abort(self._invalid(pos, "one document", found))
            self._disowned.append(f"The JSON before {sign} was taken to be {nature}.")
            if self.changes:
                self.changes.clear()
        self.changed |= self.has_value
        self._reset()

    # After the document

    def _finish_document(self, value: Any, end: int) -> None:
        super()._finish_document(value, end)
        self._may_be_citation = self._before != "`" and self.done and _is_citation(value)
        self._before = "]"
        self._step = Document._trailer

    def _trailer(self, text: str, pos: int) -> int:
        char = text[pos]
        if char in BLANKS:
            return self._skip(text, pos, scan_blanks(text, pos).end())
        if self._meets_comment(text, pos):
            return self._fail(text, pos, "nothing more of the document", "comment")
        if char in ",}]":
            return self._fail(text, pos, "nothing more of the document")
        if self._offset + pos == self.end:
            if char.isalnum() and isinstance(self._draft, str):
                return self._fail(text, pos, "nothing more of the document", "inner-quote")
            if char == "(" and isinstance(self._draft, list):
                return self._end_link(pos)
        self._may_be_citation &= self._before == "]" and char not in "[{"
        self._before = "\n"
        self._step = Document._prose if self.done else Document._lead
        return pos

    def _second_document(self, text: str, pos: int) -> int:
        is_sure = self._step is Document._fenced or _NO_CITATION.match(text, pos)
        if self._may_be_citation and is_sure:
            self._disown(pos, "a second document", "a citation")
            return self._found(text, pos)
        if not self._forgiving:
            return self._fail(text, pos, "one document, not a second", "multiple")
        self._further, self._step = self._offset + pos, Document._prose
        return pos

    def _refuse(self, error: InvalidJSONError, text: str, pos: int) -> int:
        # After prose, the faulty JSON may be a quotation in reasoning. The fault then waits for
        # `close`, in case a closing tag explains it.
        if not (self._forgiving or self._after_prose or text[pos] == "<"):
            self._abort(error)
        self.start = error.offset if self.start is None else self.start
        in_link = _LINK_TEXT.fullmatch(error.text, self.start, error.offset)
        may_be_link = in_link and self._before != "`"
        self.error, self._step = error, Document._link if may_be_link else Document._after_fault
        return pos

    def _link(self, text: str, pos: int) -> int:
        """Read on to see whether the fault was in the text of a link, as in `[1,000 ways](url)`."""
        end = _scan_link_text(text, pos).end()
        if text[end : end + 2] in ("", "]"):
            return self._hold(text, end)
        self._step = Document._after_fault
        return self._end_link(end + 1) if text.startswith("](", end) else end

    def _end_link(self, pos: int) -> int:
        self._disown(pos, "'('", "the text of a link")
        self._step = Document._prose
        return pos

    def _after_fault(self, text: str, pos: int) -> int:
        tag = _CLOSING_TAG.search(text, pos)
        return self._unopened(tag) if tag else self._hold_cut_tag(text, pos)


def _is_citation(value: Any) -> bool:
    """Whether a value may have been meant as one, like `[2, 5]`."""
    return isinstance(value, list) and bool(value) and all(type(item) is int for item in value)
