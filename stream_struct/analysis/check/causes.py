"""One sentence on why a parser took a value back, judged by where the prefix ends."""

from typing import Any, Final

from stream_struct.analysis.check.reference import Reference
from stream_struct.analysis.flicker import Keys
from stream_struct.analysis.frame_way import confirms

_GROWING_NUMBER: Final = (
    "A number was shown while it was still growing; it is not over until a comma, a bracket or a "
    "space follows it."
)
_HALF_A_KEY: Final = (
    "Half a key was shown as a field; a key means nothing until its quote closes and its value "
    "begins."
)
_PLACEHOLDER: Final = (
    "A value was made up before the real one began; a key, a colon or a comma alone should add "
    "nothing to the frame."
)
_HALF_A_LITERAL: Final = (
    "Half a literal was shown as something else; true, false and null are values only when their "
    "last letter arrives."
)
_HALF_AN_EMOJI: Final = (
    "Half an emoji was shown; a \\ud800 to \\udbff escape is no character until its second half "
    "follows."
)
_HALF_AN_ESCAPE: Final = (
    "Half an escape was shown as text; a backslash or an unfinished \\u escape is no character yet."
)
_WRONG_STRING: Final = (
    "The text shown was not the beginning of the real string; between quotes, brackets, commas "
    "and escaped quotes are only text."
)
_NOT_IN_DOCUMENT: Final = "The value shown is not one that the document has at this place."

_LOST_BETWEEN_VALUES: Final = (
    "A right value was lost when the prefix ended between values; drop only the comma, the colon "
    "or the half key at its end."
)
_LOST_IN_STRING: Final = (
    "A right value was lost when the prefix ended inside a string; close the string, and treat "
    "the brackets and commas in it as text."
)
_LOST_IN_NUMBER: Final = (
    "A right value was lost when the prefix ended inside a number; drop only that number until it "
    "is over."
)
_LOST_IN: Final = {
    "draft": _LOST_IN_NUMBER,
    "unparsable": _LOST_IN_NUMBER,
    "growing": _LOST_IN_STRING,
    "growing element": _LOST_IN_STRING,
    "literal": (
        "A right value was lost when the prefix ended in half a literal; drop only the unfinished "
        "true, false or null."
    ),
    "escape": (
        "A right value was lost when the prefix ended in half an escape; drop only the unfinished "
        "escape, and keep the text before it."
    ),
}


def why_taken_back(reference: Reference, keys: Keys, shown: Any, since: int, length: int) -> str:
    """Explain why what was `shown` for the prefix `since` is gone from the one of `length`."""
    trace, nodes = reference.trace, reference.values_at(keys)
    begun = [node for node in nodes if trace.begins[node] <= since]
    is_unknown_key = not nodes and keys and type(keys[-1]) is str and reference.values_at(keys[:-1])
    if is_unknown_key and reference.situation(since) not in _LOST_IN:
        return _HALF_A_KEY
    if not begun:
        return _PLACEHOLDER if nodes else _NOT_IN_DOCUMENT
    kind, is_open = trace.types[begun[-1]], not 0 < trace.ends[begun[-1]] <= since
    if kind == "number" and is_open:
        return _GROWING_NUMBER
    if confirms(reference.value_of(begun[-1]), shown):
        return _LOST_IN.get(reference.situation(length), _LOST_BETWEEN_VALUES)
    if kind in ("boolean", "null") and is_open:
        return _HALF_A_LITERAL
    if kind != "string" or not isinstance(shown, str):
        return _NOT_IN_DOCUMENT
    if "\ud800" <= shown[-1:] <= "\udbff":
        return _HALF_AN_EMOJI
    return _HALF_AN_ESCAPE if reference.situation(since) == "escape" else _WRONG_STRING
