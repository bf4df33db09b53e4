"""Tell a bracket that opens a document from one that is prose, by the text that follows it.

Every verdict but `undecided` is one that more text could not change, so none depends on the cuts.
"""

import re
from typing import Final, Literal

from stream_struct.errors import StreamStructError
from stream_struct.parsing.grammar import BLANKS, LOOKAHEAD
from stream_struct.parsing.mender import Mender
from stream_struct.parsing.policies import Policy

Verdict = Literal["document", "prose", "fallback", "aside", "mention", "undecided"]
"""A `fallback`, such as `[1]` on a line of its own, is the document if no other follows.

An `aside` is a loose object, such as `{a: 1}`, in the middle of a sentence. A `mention`, such as
`["a"]` there, is never the document, but is worth a note.
"""

# Most texts need none of these patterns, so `re` compiles each on its first use.
_B: Final = f"[{BLANKS}]*+"
_ARRAYS: Final = rf"(?:\[{_B})++"
_OBJECT: Final = rf"(?:\[{_B})*+\{{{_B}"
_COMMENT: Final = r"//|/\*|#\s"
_LITERAL: Final = "(?:true|false|null|True|False|None)"
_NUMBER: Final = r"[-0-9][-+.0-9]*+"

# Anywhere, this is JSON.
_SURE: Final = rf'{_OBJECT}"'
# At the start of a line these are too, and waiting for their end would hold up their frames.
_LIKELY_FIRST: Final = "|".join(
    [
        "[\"'?,:;}]",  # the last five are faults, but no link's text begins so
        _COMMENT,
        rf"{_LITERAL}{_B}[,\]]",
        r"-[0-9]|[0-9]{5}(?:[^ ]| \W)",
        rf"{_NUMBER}(?:{_B}(?:[,#]|//|/\*)|[eE][-+0-9])",
    ]
)
_LIKELY: Final = "|".join(
    [
        rf"{_ARRAYS}(?:{_LIKELY_FIRST})",
        rf"(?:\[{_B})*\[\]",
        rf"\[[ \t]*+[\r\n]{_B}(?:\[{_B})*+(?:[]0-9]|{_LITERAL})",
        rf"\[{_B}\[{_B}(?:{_NUMBER}{_B}\]{_B},|{_ARRAYS}[0-9])",  # but [[1]] may be a citation
        rf"(?:\[{_B}){{8}}",
    ]
)
_EMPTY_OBJECT: Final = rf"{_OBJECT}\}}"
# The brackets and the first token. With one more character, the next two patterns can be tried.
_HEAD: Final = rf"(?:\[{_B})*+(?:\{{{_B})?(?:[\w$.+-]++{_B}|[/#])?"
_LOOSE_OBJECT: Final = rf"{_OBJECT}(?:'|{_COMMENT}|[\w$-]++{_B}:)"
_LOOSE_ARRAY: Final = (
    rf"""{_ARRAYS}(?:["'{{}}\],]|{_COMMENT}|\w++{_B},"""
    rf"|(?:{_NUMBER}(?:[eE]{_NUMBER})?+|{_LITERAL})(?![ \t]*[^\W\d]))"
)
_TOKEN: Final = (
    rf"""(?P<quoted>(?<!\w)(?:"(?:[^"\\\n]|\\.?)*+"?|'[^'\n]*+'?))|(?P<sure>\{{{_B}")|[][{{}})]"""
)
_SCALARS: Final = f"{_ARRAYS}(?:[0-9]|{_LITERAL})"
_OPENS_BLOCK: Final = r".[ \t]*+[\r\n]"
_CITATION: Final = r"\[[0-9]+\]"
_MARKDOWN: Final = (
    r"\[++(?:\^|[0-9][-\u2013, 0-9]*+\])"  # a footnote or a citation
    r"|\[.*?\][(\[:]"  # a link
    r"|\[[^\]\n]*+\Z"  # or one that is cut
    r"|\[[ xX]\] "  # a box to tick
)


def is_markdown(text: str, pos: int) -> bool:
    """Whether the bracket at `pos` is one that prose has a use for."""
    return re.match(_MARKDOWN, text[pos:]) is not None


def trial(
    text: str, *, lenient: bool, multiple: bool = False, policy: Policy = "eager"
) -> Mender | None:
    """Return a machine that has read a short text, or `None` if that is not JSON."""
    machine = Mender(policy, lenient=lenient, multiple=multiple)
    try:
        machine.feed(text)
    except StreamStructError:
        return None
    return machine


def opens_scalars(window: str, before: str) -> bool:
    """Whether a line begins as an array of scalars does, and also a citation or link."""
    return before in "\r\n" and re.match(_SCALARS, window) is not None


def judge_bracket(
    window: str, before: str, *, last: bool, hasty: bool, follows: bool, lenient: bool
) -> tuple[Verdict, int]:
    """Judge the bracket that `window` starts with, and say how much text is settled if it is prose.

    `before` is the last character of prose that is no space, or empty if there has been none.
    `last` says that the window cannot grow, `hasty` that frames are waiting, and `follows` that
    there has been a document already.
    """
    begins_line = before in "\r\n"
    if re.match(_SURE, window) or (
        begins_line and (re.match(_EMPTY_OBJECT, window) or (hasty and re.match(_LIKELY, window)))
    ):
        return "document", 0
    if re.fullmatch(_HEAD, window):
        if not last:
            return "undecided", 0
        if len(window) == LOOKAHEAD and not window.strip(f"{BLANKS}[{{"):
            is_start = begins_line or window.count("[") <= 1
            return "document" if is_start else "prose", LOOKAHEAD // 2
        may_be_json = not before or opens_scalars(window, before)
        return "document" if may_be_json and trial(window, lenient=lenient) else "prose", 1
    is_object = re.match(_LOOSE_OBJECT, window) is not None
    if is_object and begins_line:
        return "document", 0
    if not (is_object or re.match(_LOOSE_ARRAY, window)):
        if begins_line or (before == ":" and re.match(_OPENS_BLOCK, window)):
            return _judge_odd_bracket(window, last=last), 1
        return "mention" if re.match(_EMPTY_OBJECT, window) else "prose", 1

    end = _group_end(window)
    if end is None:  # what is inside must not be offered as the whole
        return "document", 0
    if end == 0:
        if not last:
            return "undecided", 0
        if len(window) < LOOKAHEAD:
            return "document" if begins_line or (is_object and before == ":") else "prose", 1
        is_data = begins_line or before == ":" or trial(window, lenient=True) is not None
        return "document" if is_data else "prose", LOOKAHEAD // 2

    group, rest = window[:end], window[end:]
    if not (last or rest.strip(BLANKS)):
        return "undecided", 0
    after = rest.lstrip(" \t")[:1]
    ends_line = after in ("\r\n`[{" if follows else "\r\n`")
    if not (is_object or (begins_line and ends_line)):
        is_value = after in "<\r\n" or ("," in group and after != "(")  # no subscript or link
        is_announced = before == ":" and not (follows or re.fullmatch(_CITATION, group))
        return "mention" if is_value and ('"' in group or is_announced) else "prose", end
    if trial(group, lenient=True) is None:
        return "prose" if before else "fallback", end
    if is_object:
        return "fallback" if ends_line else "aside", end
    return "fallback" if re.fullmatch(_CITATION, group) else "document", end


def _judge_odd_bracket(window: str, *, last: bool) -> Verdict:
    """Take a bracket that does not look like data for prose, unless an object is in it.

    Only its own line counts, or if it ends that line, the block below, up to a fence.
    """
    reach = window.partition("```" if re.match(_OPENS_BLOCK, window) else "\n")[0]
    end = _group_end(reach)
    if end == 0 and reach == window and not last:
        return "undecided"
    return "document" if end is None else "prose"


def _is_interval(text: str) -> bool:
    """Whether a parenthesis after this text closes its bracket, as in `[0, 1)`."""
    return text.startswith("[") and "(" not in text


def _group_end(window: str) -> int | None:
    """Return where the first bracket closes: 0 if not yet, `None` if an object comes first."""
    depth = 0
    for token in re.finditer(_TOKEN, window):
        if token["sure"]:
            return None
        if token[0] in "[{":
            depth += 1
        elif token[0] in "]}" or (token[0] == ")" and _is_interval(window[: token.start()])):
            depth -= 1
            if depth == 0:
                return token.end()
    return 0
