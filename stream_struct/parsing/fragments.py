"""Signs of JSON in text that is not read as a document, so that none is passed over in silence."""

import re
from typing import Final, NamedTuple

from stream_struct.parsing.grammar import BLANKS, LOOKAHEAD

ONLY_IN_REASONING: Final = "The only JSON is in the reasoning, which is never the answer."
_ARGUMENT_OF_CALL: Final = (
    "one argument of a call. If that is a tool call, turn on the server's tool call parser for "
    "this model"
)

_SCALAR: Final = r"(?:-?[0-9][-+.0-9eE]*+|true|false|null|True|False|None)"
_STRING: Final = r'"(?:[^"\\]|\\.)*+"'

_JSON_OPENING: Final = re.compile(
    r"""\{\s{0,16}["']|(?<![\w\]])\[\s{0,16}(?:"|-?[0-9.]{1,9},|true|false|null)"""
)
_LONGEST_OPENING: Final = 32

_COMMA: Final = r",[\s>]*+"  # the next line may be quoted, as in an email
_MORE_MEMBERS: Final = re.compile(
    rf"""{_COMMA}(?:["'\[\]{{}},]|//|\Z|{_SCALAR}\s*+(?:[,\]}}]|\Z)"""
    rf"""|[\w$]++\s*+[:=]\s*+(?:["'\[{{]|{_SCALAR}))"""
)
_CUT_AFTER_COMMA: Final = re.compile(rf"{_COMMA}/?[\w$.+-]*+\s*+(?:[:=]\s*+[\w.+-]*+)?")

_BEGINS_WITH_MEMBER: Final = re.compile(
    rf"""\s*+"?[\w$-]++"\s*+:\s*+(?:{_SCALAR}|{_STRING})\s*+(?:\}}|,\s*+"|,?\s*+\Z)"""
)
_ENDS_WITH_VALUE: Final = ('"', "true", "false", "null", *"0123456789")
_ONLY_NUMBERS: Final = re.compile(r"[-+.0-9eE,\s]*+")
_KEY_BEFORE: Final = re.compile(r'[{,][\s>]*+"[^"\n]*+"\s*+(?P<colon>:)\s*+\Z')
_KEYWORD_BEFORE: Final = re.compile(r"\w\((?:.*,\s*+)?\w++=\Z")


class JsonDetector:
    """Says whether an object or an array has begun in text that streams by, and keeps none of it.

    >>> detector = JsonDetector()
    >>> for delta in ("Perhaps {", '"n": 0}.'):
    ...     detector.feed(delta)
    >>> detector.found
    True
    """

    found = False
    _tail = ""

    def feed(self, text: str) -> None:
        """Look through a delta."""
        if not self.found:
            # The first character of the tail is there only to be looked behind at.
            start, text = len(self._tail) == _LONGEST_OPENING, self._tail + text
            if "{" in text or "[" in text:
                self.found = _JSON_OPENING.search(text, start) is not None
            self._tail = text[-_LONGEST_OPENING:]


def continues_json(window: str, *, at_end: bool) -> bool | None:
    """Whether a comma leads to more JSON and not to words, or `None` if it is too soon to say."""
    if not at_end and len(window) < LOOKAHEAD and _CUT_AFTER_COMMA.fullmatch(window):
        return None
    return _MORE_MEMBERS.match(window) is not None


def is_broken_record(line: str) -> bool:
    """Whether a line is the rest of an object or an array whose opening is lost.

    >>> [is_broken_record(line) for line in ('"id": 2,', 'Ada"}', "2, 3]", "In (0, 1]", "{a}")]
    [True, True, True, False, False]
    """
    if _BEGINS_WITH_MEMBER.match(line):
        return True
    body = line.rstrip(f"]}},{BLANKS}")
    closers = line[len(body) :]
    if "}" in closers and line.count("}") > line.count("{"):
        return body.endswith(_ENDS_WITH_VALUE) or '":' in body
    if "]" in closers and line.count("]") > line.count("["):
        return body.endswith('"') or bool(body and _ONLY_NUMBERS.fullmatch(body))
    return False


class Part(NamedTuple):
    """The sign that a value is part of something larger, and how an error describes it."""

    offset: int
    found: str


def part_of_more(text: str, offset: int, *, in_code: bool) -> Part | None:
    """Look before the value at an offset for a key, or for a keyword as in `fire(ramp={...})`.

    A keyword in code is no such sign, since the code may be there only to show the value.
    """
    if (colon := _colon_of_key(text, offset)) is not None:
        return Part(colon, "a key whose object has no readable opening")
    if not in_code and _KEYWORD_BEFORE.search(text, max(offset - LOOKAHEAD, 0), offset):
        return Part(offset, _ARGUMENT_OF_CALL)
    return None


def _colon_of_key(text: str, offset: int) -> int | None:
    """If the value at an offset is plainly a member of an object, return where its colon is."""
    key = _KEY_BEFORE.search(text, max(offset - LOOKAHEAD, 0), offset)
    if key is None:
        return None
    line = text[text.rfind("\n", 0, key.start()) + 1 : key.start()]
    return key.start("colon") if key[0].startswith("{") or '":' in line else None
