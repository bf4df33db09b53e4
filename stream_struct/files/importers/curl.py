"""Read what `curl -i` or `curl -v` saves: for each response, its headers and then its body."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Final

from stream_struct.files.importers.exchange import Exchange
from stream_struct.files.importers.text import HEAD

_STATUS: Final = re.compile(r"^[ \t]*+(?:< )?HTTP/[\d.]++ ++([0-9]{3})\b.*", re.MULTILINE)
# Copying may lose or double blank lines, so the headers also end at any line that is not a header.
_HEADER: Final = re.compile(r"\s*+(?:< )?(?!(?:data|event|id|retry):)[\w-]++:.*")
_REMARK: Final = re.compile(r"^(?:[*>] .*|< ?)$|\* Connection #\d.*", re.MULTILINE)
_VERBOSE: Final = re.compile(r"^< HTTP/", re.MULTILINE)
_SENT: Final = re.compile(r"^> ([\w-]++): (.*)", re.MULTILINE)
_TARGET: Final = re.compile(r"^> [A-Z]++ (\S++) HTTP/", re.MULTILINE)
_CURL_OUTPUT: Final = re.compile(r"\bcurl [^\n-]{0,200}+-|% Total|^> [A-Z]++ ", re.MULTILINE)


def read_exchanges(text: str) -> Iterator[Exchange] | None:
    """Return the responses, or `None` if the text does not begin as curl's output does."""
    first = _STATUS.search(text, 0, HEAD)
    above = text[: first.start()] if first else ""
    if first is None or "data:" in above or "```" in above:
        return None
    return _exchanges(text) if not above.strip() or _CURL_OUTPUT.search(above) else None


def _exchanges(text: str) -> Iterator[Exchange]:
    sent = {name.lower(): value for name, value in _SENT.findall(text)}
    target = _TARGET.search(text)
    url = f"//{sent.get('host', '')}{target[1]}" if target else ""
    if _VERBOSE.search(text):
        text = _REMARK.sub("", text)
    line, counted = 1, 0
    for status, following in pairwise([*_STATUS.finditer(text), None]):
        if status is None:
            return
        end = status.end()
        headers: dict[str, str] = {}
        is_double_spaced = text.startswith("\n\n", end)
        while (is_double_spaced or not text.startswith("\n\n", end)) and (
            header := _HEADER.match(text, end)
        ):
            end = header.end()
            name, _, value = header[0].strip().removeprefix("< ").partition(":")
            headers[name.lower()] = value.strip()
        body = text[end : following.start() if following else None]
        line, counted = line + text.count("\n", counted, end), end
        # With no body, it was `100 Continue`, a proxy's greeting or a redirect.
        if body.strip() or following is None:
            yield Exchange(
                int(status[1]), body.encode(), url, sent, headers, is_stream=True, first_line=line
            )
