"""Learn what a logger put before each line, and remove it."""

import re
from collections import Counter
from typing import Final

from stream_struct.files.importers.lines import is_unbalanced
from stream_struct.files.importers.text import HEAD

# What may follow a prefix, the most reliable first: a data field, a lone JSON string or an object.
_CONTENTS: Final = (
    r"\bdata:(?! (?:data|event):)",
    r'"(?:[^"\\]++|\\.)*+"\s*+$',
    r'\[?\{(?:"|\s*+$)',
)
_PREFIXES: Final = [re.compile(rf".{{0,300}}?(?={content})") for content in _CONTENTS]
_NO_PREFIX: Final = re.compile(r"""^(?:[,\[]$|")|":$|'$""")  # part of an array, an object or a repr
_SAMPLE: Final = 1_000  # lines
_PART: Final = re.compile(r"(\w*\d\w*)|(\s+)|\w+|.")


def without_prefix(text: str) -> str:
    r"""Remove the commonest prefix of the lines that hold data, from every line that has it.

    >>> without_prefix("9:59 app data: [1\n10:00 app\n10:00 app data: ]")
    'data: [1\n\ndata: ]'
    """
    lines = text[:HEAD].split("\n")[:_SAMPLE]
    prefixes = (prefix for line in lines if (prefix := _prefix(line)) is not None)
    patterns = Counter(_PART.sub(_generalise, prefix) for prefix in prefixes)
    commonest = max(patterns, key=patterns.__getitem__, default="")
    bare, count = re.subn(rf"(?m)^[ \t]*+{commonest}[ \t]?", "", text) if commonest else (text, 0)
    return bare if count > 1 else text


def _prefix(line: str) -> str | None:
    for found in filter(None, (pattern.match(line) for pattern in _PREFIXES)):
        prefix = found[0].strip()
        if not (is_unbalanced(prefix) or prefix.count('"') % 2 or _NO_PREFIX.search(prefix)):
            return prefix
    return None


def _generalise(part: re.Match[str]) -> str:
    """Return a pattern for a part of a prefix. Times, ids and padding vary from line to line."""
    return r"[^\W\d]*+\d\w*+" if part[1] else r"[ \t]++" if part[2] else re.escape(part[0])
