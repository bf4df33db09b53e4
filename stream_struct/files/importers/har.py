"""Read a HAR file, as saved from a browser's network tab."""

import base64
import json
import re
from typing import Any, Final

from stream_struct.errors import SourceError
from stream_struct.files.importers.exchange import Exchange
from stream_struct.files.importers.json_values import decode
from stream_struct.files.importers.pointer import resolve

_START: Final = re.compile(r'\s*+\{\s*+"log"\s*+:\s*+\{')
_MARK: Final = re.compile(r'"(?:startedDateTime|creator|response)"\s*:')


def read_exchanges(text: str) -> list[Exchange] | None:
    """Return every entry, or `None` if the text is not a HAR file."""
    if not (_START.match(text) and '"entries"' in text and _MARK.search(text)):
        return None
    try:
        entries = resolve(json.loads(text), "/log/entries")
    except (ValueError, RecursionError) as error:
        raise SourceError(f"The HAR file is not valid JSON ({error}). Save it again.") from None
    if not isinstance(entries, list):
        raise SourceError("The HAR file has no list of entries.")
    return [_exchange(entry, number) for number, entry in enumerate(entries, 1)]


def _exchange(entry: Any, number: int) -> Exchange:
    def text(pointer: str, value: Any = entry) -> str:
        found = resolve(value, pointer)
        return found if isinstance(found, str) else ""

    body = text("/response/content/text").encode(errors="replace")
    if text("/response/content/encoding") == "base64":
        try:
            body = base64.b64decode(body)
        except ValueError:
            raise SourceError(f"The body of the HAR file's entry {number} is not base64.") from None
    status = resolve(entry, "/response/status")
    headers = resolve(entry, "/request/headers")
    return Exchange(
        status=status if isinstance(status, int) else 0,
        content_type=text("/response/content/mimeType").lower(),
        body=body,
        url=text("/request/url"),
        request_headers={
            text("/name", header).lower(): text("/value", header)
            for header in (headers if isinstance(headers, list) else [])
        },
        request=decode(text("/request/postData/text")),
    )
