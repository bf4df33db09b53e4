"""Choose the prefixes of a document to try, since trying all of a long one is quadratic."""

import re
from collections.abc import Sequence
from typing import Final

from stream_struct.analysis.loads import EVERY_PREFIX_UP_TO

# Prefixes come in runs, because a value that blinks for one character is missed by a lone prefix.
_RUNS: Final = 25
_RUN_LENGTH: Final = 40
_PATTERN_LENGTH: Final = 3
_MOST_PATTERNS: Final = 200

HOW_PREFIXES_ARE_CHOSEN: Final = (
    f"all of the first {EVERY_PREFIX_UP_TO:,}, {_RUNS} evenly spaced runs of {_RUN_LENGTH} up to "
    "the end, and those around each new pattern of digits and punctuation"
)


def prefix_lengths(text: str) -> Sequence[int]:
    """Return the lengths to try, in order. The whole text is always the last."""
    rest = len(text) - EVERY_PREFIX_UP_TO
    if rest <= 0:
        return range(1, len(text) + 1)
    lengths = set(range(1, EVERY_PREFIX_UP_TO + 1))
    for run in range(1, _RUNS + 1):
        end = EVERY_PREFIX_UP_TO + rest * run // _RUNS
        lengths.update(range(end - _RUN_LENGTH + 1, end + 1))
    for start in _new_patterns(text)[:_MOST_PATTERNS]:
        lengths.update(range(start, min(start + 2 * _PATTERN_LENGTH, len(text)) + 1))
    return sorted(lengths)


def second_try(lengths: Sequence[int]) -> list[int]:
    """Return the prefixes of the same document if it arrived in only two deltas."""
    return sorted({lengths[0], lengths[-1]})


def _new_patterns(text: str) -> list[int]:
    """Return where a pattern such as `0.0` first occurs, if that is past the first characters."""
    outline = re.sub(r'[^][{}:,"\\.+\-0]', "a", re.sub("[1-9]", "0", text))
    starts = reversed(range(len(text)))  # so that the first occurrence is the one that is kept
    first = {outline[start : start + _PATTERN_LENGTH]: start for start in starts}
    return sorted(start for start in first.values() if start >= EVERY_PREFIX_UP_TO)
