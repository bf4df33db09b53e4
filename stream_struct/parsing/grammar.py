"""The tokens of RFC 8259, as patterns that also match a token cut short."""

import json
import re
from collections.abc import Callable
from functools import cache
from typing import Any, Final, cast

# Pydantic's validators overflow from about 200 levels, so a deeper frame could not be typed.
MAX_DEPTH: Final = 128
# Python's own cap on converting digits to an int, which takes quadratic time.
MAX_NUMBER_LENGTH: Final = 4300

# What is undecided after this many characters is decided as it stands. That bounds re-reading.
LOOKAHEAD: Final = 256

BLANKS: Final = " \t\n\r"
NUMBER_START: Final = "-0123456789"
LITERALS: Final[dict[str, tuple[str, Any]]] = {
    "t": ("true", True),
    "f": ("false", False),
    "n": ("null", None),
}

Scan = Callable[[str, int], re.Match[str]]


def scanner(pattern: str) -> Scan:
    """Compile a pattern that also matches the empty string, so that matching cannot fail."""
    return cast(Scan, re.compile(pattern).match)


_EXPONENT: Final = r"[eE][-+]?[0-9]*"
_NUMBER: Final = rf"-?(?:(?:0|[1-9][0-9]*)(?:\.(?:[0-9]+(?:{_EXPONENT})?)?|{_EXPONENT})?)?"
_LITERAL: Final = r"t(?:r(?:ue?)?)?|f(?:a(?:l(?:se?)?)?)?|n(?:u(?:ll?)?)?"
_HEX: Final = "[0-9a-fA-F]"
_ESCAPE: Final = rf'\\(?:["\\/bfnrt]|u{_HEX}{{4}})'
HIGH_SURROGATE: Final = rf"\\u[dD][89abAB]{_HEX}{{2}}"
LOW_SURROGATE: Final = rf"\\u[dD][c-fC-F]{_HEX}{{2}}"


@cache
def string_scanners(strict: bool) -> dict[str, Scan]:
    """Return the scanner of a string's text for each kind of quote."""
    return {quote: _string_run(quote, strict) for quote in "\"'"}


def _string_run(quote: str, strict: bool) -> Scan:
    """Match the characters and whole escapes whose meaning no later text can change."""
    controls = r"\x00-\x1f" if strict else ""
    plain = rf'[^"{quote}\\{controls}]'
    settled_high = rf'{HIGH_SURROGATE}(?:{LOW_SURROGATE}|(?={plain}|["{quote}]|{_ESCAPE}))'
    # The bound keeps the regex engine's backtracking stack small on a huge string.
    return scanner(
        rf"{plain}*(?:(?:(?!{HIGH_SURROGATE}){_ESCAPE}|{settled_high}){plain}*){{0,999}}"
    )


scan_blanks: Final = scanner(f"[{BLANKS}]*")
scan_lead: Final = scanner(f"[{BLANKS}\ufeff]*")  # what may precede a document unseen
scan_number: Final = scanner(_NUMBER)
scan_literal: Final = scanner(f"{_LITERAL}|")
scan_unfinished_escape: Final = scanner(rf"(?:{HIGH_SURROGATE})?(?:\\(?:u{_HEX}{{0,3}})?)?")

_decode: Final = json.JSONDecoder(strict=False).raw_decode


def unescape(run: str) -> str:
    """Decode a run that one of the string scanners matched."""
    text: str = _decode(f'"{run}"')[0]
    return text


def to_number(token: str) -> int | float:
    """Convert a whole number token as `json.loads` does."""
    return float(token) if "." in token or "e" in token or "E" in token else int(token)
