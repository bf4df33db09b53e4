"""What the text at a bracket looks like, as JSON. These are the facts that `candidates` weighs.

Each fact is read from a window of at most `LOOKAHEAD` characters that begins with the bracket.
"""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Final

from stream_struct.errors import StreamStructError
from stream_struct.parsing.grammar import BLANKS, LOOKAHEAD
from stream_struct.parsing.machine import Machine
from stream_struct.parsing.mender import Mender
from stream_struct.parsing.policies import Policy

# Most texts need none of these patterns, so each is compiled on its first use.
_compiled: Final = cache(re.compile)

_SPACE: Final = f"[{BLANKS}]*+"
_ARRAYS: Final = rf"(?:\[{_SPACE})++"
_OBJECT: Final = rf"(?:\[{_SPACE})*+\{{{_SPACE}"  # perhaps as the first element of arrays
_COMMENT: Final = r"//|/\*|#\s"
_LITERAL: Final = "(?:true|false|null|True|False|None)"
_NUMBER: Final = r"[-0-9][-+.0-9]*+"

QUOTED_KEY: Final = rf'{_OBJECT}"'
EMPTY_OBJECT: Final = rf"{_OBJECT}\}}"
LOOSE_OBJECT: Final = rf"{_OBJECT}(?:'|{_COMMENT}|[\w$-]++{_SPACE}:)"  # {a: or {'a
LOOSE_ARRAY: Final = (  # one whose first element may be a value, and is not the first of some words
    rf"""{_ARRAYS}(?:["'{{}}\],]|{_COMMENT}|\w++{_SPACE},"""
    rf"|(?:{_NUMBER}(?:[eE]{_NUMBER})?+|{_LITERAL})(?![ \t]*[^\W\d]))"
)
# An array that is plainly meant as one, long before it closes.
PLAIN_ARRAY: Final = "|".join(
    [
        rf"{_ARRAYS}(?:[\"']|{_COMMENT}|-[0-9])",  # ["a   [-1
        rf"{_ARRAYS}[?,:;}}]",  # invalid, but no prose begins so
        rf"{_ARRAYS}{_LITERAL}{_SPACE}[,\]]",  # [true]
        rf"{_ARRAYS}[0-9]{{5}}(?:[^ ]| \W)",  # [12345]
        rf"{_ARRAYS}{_NUMBER}(?:{_SPACE}(?:[,#]|//|/\*)|[eE][-+0-9])",  # [1,   [1e5
        rf"(?:\[{_SPACE})*\[\]",  # []
        rf"\[[ \t]*+[\r\n]{_SPACE}(?:\[{_SPACE})*+(?:[]0-9]|{_LITERAL})",  # a value on a new line
        rf"\[{_SPACE}\[{_SPACE}(?:{_NUMBER}{_SPACE}\]{_SPACE},|{_ARRAYS}[0-9])",  # [[1],   [[[1
        rf"(?:\[{_SPACE}){{8}}",
    ]
)
SCALAR_ARRAY: Final = f"{_ARRAYS}(?:[0-9]|{_LITERAL})"
ONE_NUMBER: Final = r"\[[0-9]+\]"
OPENS_BLOCK: Final = r".[ \t]*+[\r\n]"
QUOTED_BLOCK: Final = rf"{OPENS_BLOCK}{_SPACE}>"  # one that goes on in a Markdown quotation
ONLY_BRACKETS: Final = rf"[\[{{{BLANKS}]*+\Z"
ONLY_BRACKETS_AND_DIGITS: Final = rf"[\[{{{BLANKS}0-9]*+\Z"
# The brackets and the first token. It takes one more character to tell a loose object or array.
ONLY_FIRST_TOKEN: Final = rf"(?:\[{_SPACE})*+(?:\{{{_SPACE})?(?:[\w$.+-]++{_SPACE}|[/#])?\Z"

_TOKEN: Final = (
    r"""(?<!\w)(?:"(?:[^"\\\n]|\\.?)*+"?|'[^'\n]*+'?)"""  # a string, whose brackets do not count
    rf'|(?P<key>\{{{_SPACE}")|[][{{}})]'
)


@dataclass
class Bracket:
    """An opening bracket, and the text after it."""

    window: str
    at_end: bool  # whether the input ends with the window

    def begins(self, pattern: str) -> bool:
        """Whether the window begins as one of this module's patterns does."""
        return _compiled(pattern).match(self.window) is not None

    @property
    def fills_window(self) -> bool:
        """Whether the window is as long as it may be."""
        return len(self.window) == LOOKAHEAD

    @property
    def may_grow(self) -> bool:
        """Whether more text may yet come into the window."""
        return not (self.at_end or self.fills_window)

    @cached_property
    def is_object(self) -> bool:
        """Whether it opens an object that has a habit in its first key."""
        return self.begins(LOOSE_OBJECT)

    @cached_property
    def is_data(self) -> bool:
        """Whether it begins as an object or an array might, habits allowed."""
        return self.is_object or self.begins(LOOSE_ARRAY)

    @cached_property
    def end(self) -> int | None:
        """Where it closes, as `closing` says."""
        return closing(self.window)

    @property
    def group(self) -> str:
        """The text up to and including the closing bracket, or nothing if it does not close."""
        return self.window[: self.end or 0]

    @property
    def rest(self) -> str:
        """The text after the group."""
        return self.window[self.end or 0 :]

    @property
    def next_character(self) -> str:
        """The first character after the group that is no space, if there is one."""
        return self.rest.lstrip(" \t")[:1]

    @cached_property
    def parses(self) -> bool:
        """Whether lenient reading takes the group or, if it does not close, all of the window."""
        return try_parsing(self.group or self.window, lenient=True) is not None


def closing(window: str) -> int | None:
    """Return where the first bracket closes: 0 if it does not, `None` if `{"` comes first."""
    depth = 0
    for token in _compiled(_TOKEN).finditer(window):
        if token["key"]:
            return None
        # An interval, such as [0, 1), is closed by a parenthesis.
        ends_interval = token[0] == ")" and window[0] == "[" and "(" not in window[: token.start()]
        if token[0] in ("[", "{"):
            depth += 1
        elif token[0] in ("]", "}") or ends_interval:
            depth -= 1
            if depth == 0:
                return token.end()
    return 0


def try_parsing(
    text: str, *, lenient: bool, multiple: bool = False, policy: Policy = "eager"
) -> Machine | None:
    """Return a machine that has read a short text, or `None` if that is not the start of JSON."""
    machine = (
        Mender(policy, lenient=True, multiple=multiple)
        if lenient
        else Machine(policy, strict=False, multiple=multiple)
    )
    try:
        machine.feed(text)
    except StreamStructError:
        return None
    return machine
