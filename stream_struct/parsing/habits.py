"""The ways in which models and proxies stray from JSON: their names, and their first signs."""

import re
from typing import Final, Literal

from stream_struct.controls import USE_LENIENT, USE_MULTIPLE
from stream_struct.errors import Habit

Remedy = Habit | Literal["multiple"]

HABITS: Final[dict[Habit, str]] = {
    "trailing-comma": "a trailing comma",
    "missing-comma": "a missing comma",
    "comment": "a comment",
    "single-quotes": "single quotes",
    "bare-key": "a bare key",
    "python-literal": "a Python literal",
    "bad-escape": "a bad escape",
    "inner-quote": "an unescaped inner quote",
    "encoded-twice": "arguments encoded twice",
    "resent": "arguments sent again",
}

# What a character that JSON does not allow is the sign of, by where it stands.
ANYWHERE: Final[dict[str, Habit]] = dict.fromkeys("/#", "comment")
BEFORE_KEY: Final[dict[str, Habit]] = {**ANYWHERE, "'": "single-quotes", "}": "trailing-comma"}
BEFORE_VALUE: Final[dict[str, Habit]] = {
    **ANYWHERE,
    **dict.fromkeys("TFN", "python-literal"),
    "'": "single-quotes",
}
VALUE_START: Final = "\"'{[-0123456789tfnTFN"
starts_bare_key: Final = re.compile(r"[^\W\d]|\$").match


def advice(remedy: Remedy) -> str:
    """Say which option reads the text. One character is only a sign, so this makes no promise."""
    if remedy == "multiple":
        return f"To read a run of documents as one array, {USE_MULTIPLE}."
    return (
        f"This looks like {HABITS[remedy]} ({remedy}): to mend that and report it, {USE_LENIENT}."
    )
