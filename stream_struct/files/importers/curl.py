"""Read what `curl -i` saves: one or more blocks of headers, then the body."""

import re
from typing import Final

from stream_struct.files.importers.exchange import Exchange

_STATUS: Final = re.compile(r"\s*+HTTP/[\d.]++ ++([0-9]{3})\b.*")
# Blank lines may have been lost or doubled, so a line that is no header ends them too.
_HEADER: Final = re.compile(r"\s*+(?!(?:data|event|id|retry):)[\w-]++:.*")


def read_exchanges(text: str) -> list[Exchange] | None:
    """Return the last response, or `None` if the text does not begin with a status line.

    Those before it are `100 Continue`, a proxy's greeting or redirects, and have no body.
    """
    status, end = None, 0
    while line := _STATUS.match(text, end):
        status, end = int(line[1]), line.end()
        spaced = text.startswith("\n\n", end)
        while (spaced or not text.startswith("\n\n", end)) and (header := _HEADER.match(text, end)):
            end = header.end()
    return None if status is None else [Exchange(status, "", text[end:].encode())]
