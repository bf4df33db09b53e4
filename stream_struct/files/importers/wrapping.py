"""Remove what gets copied along with a file: a Markdown fence, comments or a shell prompt."""

import re
from typing import Final

_ABOVE: Final = re.compile(r"(?:\s*+(?:#|//|\$ |```).*+)++")
_FENCE: Final = "\n```"


def unwrap(text: str) -> str:
    r"""Return the text with those lines emptied, so that the others keep their numbers.

    >>> unwrap("```json\n[1]\n```\n")
    '\n[1]'
    """
    above = _ABOVE.match(text)
    if above is None:
        return text
    return "\n" * above[0].count("\n") + text[above.end() :].rstrip().removesuffix(_FENCE)
