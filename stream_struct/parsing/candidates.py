"""Step two of finding the document: choose among the brackets that step one leaves in the text.

This module knows JSON, and no Markdown: `spans` tells it where a bracket stands. The first row of
`RULES` that fits a bracket gives its role. Every role but `UNDECIDED` is one that more text
could not change, so the choice does not depend on where the deltas are cut.
"""

import re
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from enum import Enum, auto
from typing import Final, NamedTuple

from stream_struct.controls import USE_LENIENT
from stream_struct.parsing.brackets import (
    EMPTY_OBJECT,
    ONE_NUMBER,
    ONLY_BRACKETS,
    ONLY_BRACKETS_AND_DIGITS,
    ONLY_FIRST_TOKEN,
    OPENS_BLOCK,
    PLAIN_ARRAY,
    QUOTED_BLOCK,
    QUOTED_KEY,
    SCALAR_ARRAY,
    Bracket,
    closing,
    try_parsing,
)
from stream_struct.parsing.grammar import BLANKS, LOOKAHEAD
from stream_struct.parsing.spans import (
    Placement,
    Splitter,
    ends_line,
    is_markdown_bracket,
    up_to_fence,
)


class Role(Enum):
    """What a bracket is. The five fallbacks are the document only if no better one comes."""

    DOCUMENT = auto()
    # The fallbacks, best first
    EXAMPLE = auto()  # what would be the document, were it not in code
    LOOSE_OBJECT = auto()  # {a: 1} after prose on its line
    LONE_NUMBER = auto()  # [1] on a line of its own, which may be a citation
    INTRODUCED_ARRAY = auto()  # Answer: ["x"]
    BROKEN = auto()  # [oops] first in the text, which is then reported as invalid
    # Never the document
    UNREAD_OBJECT = auto()  # a loose object that only lenient reading would consider
    MENTION = auto()  # JSON in the middle of a sentence, which gets a note
    PROSE = auto()
    UNDECIDED = auto()


DOCUMENT, PROSE, UNDECIDED = Role.DOCUMENT, Role.PROSE, Role.UNDECIDED


@dataclass
class Candidate(Bracket):
    """A bracket or a leading scalar, with where it stands and how the text is being read."""

    placement: Placement
    lenient: bool = False
    multiple: bool = False
    in_channel: bool = False  # whether the answer may be in another channel of the stream
    follows_document: bool = False
    follows_numbers: bool = False  # whether that document was like [1, 2]

    @property
    def is_extra(self) -> bool:
        """Whether the one document that is wanted has come already."""
        return self.follows_document and not self.multiple

    @property
    def ends_line(self) -> bool:
        """Whether nothing follows the group on its line, except in a run of documents."""
        return ends_line(self.rest) or (self.follows_document and self.next_character in "[{")


class Rule(NamedTuple):
    """A bracket in one of these placements that passes the test gets the role."""

    example: str
    placements: tuple[Placement, ...]
    test: Callable[[Candidate], bool]
    role: Role


def _is_cut_opening(c: Candidate) -> bool:
    return c.at_end and c.follows_document and c.begins(ONLY_BRACKETS_AND_DIGITS)


def _is_plain_array(c: Candidate) -> bool:
    """Decide early only when frames are waiting. In a run, `[1, 2] Smith` may be a citation."""
    is_wanted_now = not (c.is_extra or (c.multiple and c.window[1:2].isdigit()))
    return is_wanted_now and c.begins(PLAIN_ARRAY)


def _is_all_brackets(c: Candidate) -> bool:
    is_deep_in_prose = c.placement not in _LINE and c.window.count("[") > 1
    return c.fills_window and c.begins(ONLY_BRACKETS) and not is_deep_in_prose


def _is_cut_first_token(c: Candidate) -> bool:
    is_expected = c.placement == "first" or c.multiple or c.begins(SCALAR_ARRAY)
    if not (is_expected and c.begins(ONLY_FIRST_TOKEN)):
        return False
    return try_parsing(c.window, lenient=c.lenient) is not None


def _reach(c: Candidate) -> str:
    """Return the text that a bracket which is not data may enclose: its line, or a block below."""
    if c.is_data:
        return ""
    if c.begins(OPENS_BLOCK):
        return up_to_fence(c.window)
    return c.window.partition("\n")[0] if c.placement in _LINE else ""


def _may_yet_enclose_key(c: Candidate) -> bool:
    return c.may_grow and c.end == 0 and _reach(c) == c.window


def _is_introduced_array(c: Candidate) -> bool:
    if c.is_object or re.fullmatch(ONE_NUMBER, c.group) or (c.is_extra and '"' not in c.group):
        return False
    return (c.end == 0 or ends_line(c.rest)) and c.parses


def _is_array_in_sentence(c: Candidate) -> bool:
    return not (c.is_object or (c.placement in _LINE and c.ends_line))


def _is_worth_a_note(c: Candidate) -> bool:
    """Whether an array in a sentence is a value, and not a subscript, a link or a citation."""
    is_introduced = c.placement == "introduced" and not c.follows_document
    is_list = "," in c.group or (is_introduced and '"' in c.group)
    is_value = c.next_character in "<\r\n" or (is_list and c.next_character != "(")
    return _is_array_in_sentence(c) and is_value and ('"' in c.group or is_introduced)


def _is_unread_object(c: Candidate) -> bool:
    """Whether it is mid-sentence, where a strict fault must not spoil an answer elsewhere."""
    return c.is_object and not (c.lenient or c.ends_line) and (c.in_channel or c.multiple)


def _is_lone_number(c: Candidate) -> bool:
    return re.fullmatch(ONE_NUMBER, c.group) is not None and not (c.multiple or c.follows_numbers)


_LINE: Final[tuple[Placement, ...]] = ("first", "line")
_INTRODUCED: Final[tuple[Placement, ...]] = ("introduced",)
_SET_APART: Final = (*_LINE, *_INTRODUCED)
_ANYWHERE: Final[tuple[Placement, ...]] = (*_SET_APART, "sentence")

# In an example, … stands for text that has yet to come.
RULES: Final = (
    # What the first characters decide
    Rule('{"a": 1} and {', _ANYWHERE, lambda c: _is_cut_opening(c) and c.multiple, DOCUMENT),
    Rule('{"a": 1} and {', _ANYWHERE, _is_cut_opening, PROSE),
    Rule('So {"a…', _ANYWHERE, lambda c: c.begins(QUOTED_KEY), DOCUMENT),
    Rule("So:\n{}…", _LINE, lambda c: c.begins(EMPTY_OBJECT), DOCUMENT),
    Rule("[1, 2…", _LINE, _is_plain_array, DOCUMENT),
    Rule("[tr…", _ANYWHERE, lambda c: c.may_grow and c.begins(ONLY_FIRST_TOKEN), UNDECIDED),
    Rule("[" + " " * LOOKAHEAD, _ANYWHERE, _is_all_brackets, DOCUMENT),
    Rule("[tr", _LINE, _is_cut_first_token, DOCUMENT),
    Rule("So [tr", _ANYWHERE, lambda c: c.begins(ONLY_FIRST_TOKEN), PROSE),
    Rule("So:\n{a: …", _LINE, lambda c: c.is_object, DOCUMENT),
    # A bracket around an object, since a part of a broken document must not pass for the whole
    Rule('So [7, {"a…', _ANYWHERE, lambda c: c.is_data and c.end is None, DOCUMENT),
    Rule('[... {"a…', _SET_APART, lambda c: closing(_reach(c)) is None, DOCUMENT),
    Rule('> [\n> {"a…', _ANYWHERE, lambda c: c.begins(QUOTED_BLOCK), DOCUMENT),
    Rule("[and so on…", _SET_APART, _may_yet_enclose_key, UNDECIDED),
    # One that does not begin as data
    Rule("So {} it is", _ANYWHERE, lambda c: not c.is_data and c.begins(EMPTY_OBJECT),
         Role.MENTION),
    Rule("Dear {name}", _ANYWHERE, lambda c: not c.is_data, PROSE),
    # Data that has not closed
    Rule("So [1, …", _ANYWHERE, lambda c: c.may_grow and c.end == 0, UNDECIDED),
    Rule("[1.5 ?", _LINE, lambda c: c.end == 0, DOCUMENT),
    Rule("So: {a: 1", _INTRODUCED, lambda c: c.end == 0 and (c.is_object or c.fills_window),
         DOCUMENT),
    Rule("So [" + "1, " * LOOKAHEAD, _ANYWHERE,
         lambda c: c.end == 0 and c.fills_window and c.parses, DOCUMENT),
    # Data that has closed, or never will
    Rule("[1] …", _ANYWHERE, lambda c: c.may_grow and not c.rest.strip(BLANKS), UNDECIDED),
    Rule('Answer: ["x"]', _INTRODUCED, _is_introduced_array, Role.INTRODUCED_ARRAY),
    Rule("So [1, 2", _ANYWHERE, lambda c: c.end == 0, PROSE),
    Rule("So:\n[1]]", _LINE, lambda c: c.next_character in ("]", "}"), Role.BROKEN),
    Rule('Pick from ["a", "b"] now', _ANYWHERE, _is_worth_a_note, Role.MENTION),
    Rule("See [1].", _ANYWHERE, _is_array_in_sentence, PROSE),
    Rule('{"a": 1}\n[1, oops]', _LINE, lambda c: c.multiple, DOCUMENT),
    Rule("So {a: oops}", _ANYWHERE, lambda c: not c.parses, PROSE),
    Rule('{"a": 1} or {a: 2}', _ANYWHERE, lambda c: c.is_object and c.is_extra and not c.lenient,
         PROSE),
    Rule("Pass {a: 1} to it", _ANYWHERE, _is_unread_object, Role.UNREAD_OBJECT),
    Rule("So {a: 1}", _ANYWHERE, lambda c: c.is_object and not (c.multiple or c.is_extra),
         Role.LOOSE_OBJECT),
    Rule("[1]", _LINE, _is_lone_number, Role.LONE_NUMBER),
    Rule("[1.5]", _ANYWHERE, lambda _: True, DOCUMENT),
)  # fmt: skip

_FALLBACKS: Final = (
    Role.EXAMPLE,
    Role.LOOSE_OBJECT,
    Role.LONE_NUMBER,
    Role.INTRODUCED_ARRAY,
    Role.BROKEN,
)
_ONE_WORD: Final = re.compile(f"[\\w.+-]++[{BLANKS}]*+")
_BRACES_NOTE: Final = "The braces at offset {} were taken for prose."
_SENTENCE_NOTE: Final = "The JSON in the sentence at offset {} was taken for prose."
_NOTES: Final = {
    Role.EXAMPLE: "The JSON in the code at offset {} was taken for an example.",
    Role.LOOSE_OBJECT: _BRACES_NOTE,
    Role.UNREAD_OBJECT: _BRACES_NOTE,
    Role.INTRODUCED_ARRAY: _SENTENCE_NOTE,
    Role.MENTION: _SENTENCE_NOTE,
}


def rule_for(candidate: Candidate) -> Rule:
    """Return the first rule that fits."""
    return next(r for r in RULES if candidate.placement in r.placements and r.test(candidate))


def is_lone_scalar(c: Candidate) -> bool | None:
    """Whether a scalar is all the text or, in a run, all its line. `None` is "too soon"."""
    line = c.window.partition("\n")[0] if c.multiple else c.window
    if not (c.multiple or _ONE_WORD.fullmatch(c.window)):
        return False
    if line == c.window and c.may_grow:
        return None
    held = try_parsing(line, lenient=c.lenient, multiple=c.multiple)
    if held is None:
        return False
    held.settle()
    may_be_cut = line == c.window and (c.follows_document or c.fills_window)
    return may_be_cut or held.done or held.needs_the_end


class Fallback(NamedTuple):
    """A candidate that is the document if no better one comes, and how to read again from it."""

    role: Role
    offset: int
    splitter: Splitter


class Chooser:
    """Classifies each bracket in turn, and remembers what it passes over."""

    def __init__(self) -> None:
        self._fallbacks: dict[Role, Fallback] = {}  # the first of each kind
        self._noted: dict[str, int] = {}  # the first offset that each note applies to
        self._accepted = DOCUMENT  # a kind of fallback, once the text has ended with no document
        self.counts: dict[Role, int] = {}  # of the brackets that were passed over
        self._classified_to = 0  # a bracket before this offset is inside one that was passed over

    def classify(self, candidate: Candidate, offset: int, splitter: Splitter) -> Role:
        """Return the role of the bracket at an offset."""
        if offset < self._classified_to:
            return PROSE
        role = rule_for(candidate).role
        if role is DOCUMENT and splitter.in_code:
            role = Role.EXAMPLE
        if role in (DOCUMENT, self._accepted):
            return DOCUMENT
        if role is not UNDECIDED:
            self._pass_over(role, candidate, offset, splitter)
        return role

    def best_fallback(self, text: str, *, multiple: bool, has_call: bool) -> Fallback | None:
        """Return the candidate to read as the document, now that the text has ended with none.

        Beside a tool call, which is the answer, only a `[1]` on a line of its own still counts.
        """
        for role in (Role.LONE_NUMBER,) if has_call else _FALLBACKS:
            fallback = self._fallbacks.get(role)
            if fallback is None:
                continue
            # Of `Input: ["a"]` and `Output: ["b"]`, nothing says which is the answer.
            if role is Role.INTRODUCED_ARRAY and self.counts[role] > 1 and not multiple:
                continue
            if not (role is Role.BROKEN and is_markdown_bracket(text, fallback.offset)):
                return fallback
        return None

    def accept(self, fallback: Fallback) -> None:
        """Prepare to read the text again from a fallback, taking its kind for documents."""
        self._accepted, self._classified_to = fallback.role, 0
        self._noted = {note: at for note, at in self._noted.items() if at < fallback.offset}

    @property
    def has_fallback(self) -> bool:
        """Whether JSON has been seen that may yet be the document."""
        return any(role is not Role.BROKEN for role in self._fallbacks)

    def notes(self, *, found_document: bool) -> list[str]:
        """Return a sentence on each kind of JSON that was passed over."""
        advice = "" if found_document else f" To read them, {USE_LENIENT}."
        return [
            note.format(offset) + (advice if note is _BRACES_NOTE else "")
            for note, offset in self._noted.items()
        ]

    def _pass_over(self, role: Role, candidate: Candidate, offset: int, splitter: Splitter) -> None:
        if role in _NOTES:
            self._noted.setdefault(_NOTES[role], offset)
        self.counts[role] = self.counts.get(role, 0) + 1
        if role is not Role.EXAMPLE:  # the caller reads an example to its end
            self._classified_to = offset + _length_of_prose(candidate)
        if role not in _FALLBACKS and candidate.placement == "first":
            role = Role.BROKEN
        if role in _FALLBACKS and role not in self._fallbacks:
            self._fallbacks[role] = Fallback(role, offset, copy(splitter))


def _length_of_prose(c: Candidate) -> int:
    """Return how much of the window holds no other candidate, if the bracket is not a document."""
    if c.is_data and c.end:
        return c.end
    # Classifying a full window again at each of its brackets would be slow.
    return LOOKAHEAD // 2 if c.fills_window and (c.is_data or c.begins(ONLY_BRACKETS)) else 1
