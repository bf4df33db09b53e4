"""Read a HAR file, as saved from a browser's network tab."""

import base64
import codecs
import json
import re
from contextlib import suppress
from typing import Any, Final

from stream_struct.errors import SourceError
from stream_struct.files.importers.aws_frames import is_framed
from stream_struct.files.importers.exchange import Exchange
from stream_struct.files.importers.pointer import decode, first_at, resolve
from stream_struct.wire.ending import Failure, broke_off

_START: Final = re.compile(r'\s*+\{\s*+"log"\s*+:\s*+\{')
_MARK: Final = re.compile(r'"(?:startedDateTime|creator|response)"\s*:')
_SANITIZED: Final = "This HAR export is sanitized: it lists the stream's events without their data."
_HOW_TO_EXPORT: Final = (
    "The response was not saved. In the settings of Chrome's DevTools, turn on \"Allow to generate "
    'HAR with sensitive data", and then choose "Export HAR (with sensitive data)" in the Network '
    "panel. That file also holds your cookies and keys, so do not share it."
)
# Browsers give the five bytes that Windows-1252 leaves out the same characters as Latin-1 does.
_AS_LATIN_1: Final = {
    ord(char): byte
    for byte in range(0x80, 0xA0)
    if (char := bytes([byte]).decode("cp1252", "ignore"))
}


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
    headers = {"content-type": _text(entry, "/response/content/mimeType")}
    headers |= _headers(entry, "/response/headers")
    headers.pop("content-encoding", None)  # the browser has undone it
    messages = first_at(entry, list, "/_eventSourceMessages") or []
    text = _text(entry, "/response/content/text") or _as_events(messages)
    note, why_no_body = (_SANITIZED, _HOW_TO_EXPORT) if messages and not text else (None, None)
    body, size = text.encode(errors="replace"), resolve(entry, "/response/content/size")
    is_decoded_right = "charset" in headers["content-type"].lower() or len(body) == size
    if _text(entry, "/response/content/encoding") == "base64":
        try:
            body = base64.b64decode(body)
        except ValueError:
            raise SourceError(f"The body of the HAR file's entry {number} is not base64.") from None
    elif is_framed(original := _as_single_bytes(text)):
        body = original  # mitmproxy saves AWS's binary frames as Latin-1 text
    elif not is_decoded_right and _is_utf_8_beyond_ascii(original):
        body, note = original, "The browser had saved UTF-8 as Windows-1252; that is undone."
    return Exchange(
        status=first_at(entry, int, "/response/status") or 0,
        body=body,
        url=_text(entry, "/request/url"),
        request_headers=_headers(entry, "/request/headers"),
        headers=headers,
        request=decode(_text(entry, "/request/postData/text")),
        note=note,
        why_no_body=why_no_body,
        failure=_failure(entry),
    )


def _failure(entry: Any) -> Failure | None:
    """Return the network error that Chrome or Playwright noted.

    An abort is not counted, since a page may well close a response that it has read to its end.
    """
    error = first_at(entry, str, "/response/_error", "/response/_failureText")
    return broke_off(f"the browser reported {error}") if error and "ABORTED" not in error else None


def _as_events(messages: list[Any]) -> str:
    """Write out the events that Chrome keeps when it saves no body, as for an `EventSource`."""
    if all(resolve(message, "/data") is None for message in messages):
        return ""
    events = []
    for message in messages:
        name, data = _text(message, "/eventName"), _text(message, "/data")
        events += [f"event: {name}\n"] if name not in ("", "message") else []
        events += [*(f"data: {line}\n" for line in data.split("\n")), "\n"]
    return "".join(events)


def _as_single_bytes(text: str) -> bytes:
    """Return the bytes that give this text as Windows-1252 or Latin-1, or none if no bytes do."""
    with suppress(UnicodeError):
        return text.translate(_AS_LATIN_1).encode("latin-1")
    return b""


def _is_utf_8_beyond_ascii(data: bytes) -> bool:
    with suppress(UnicodeError):
        return not codecs.getincrementaldecoder("utf-8")().decode(data).isascii()
    return False


def _headers(entry: Any, pointer: str) -> dict[str, str]:
    headers = first_at(entry, list, pointer) or []
    return {_text(header, "/name").lower(): _text(header, "/value") for header in headers}


def _text(value: Any, pointer: str) -> str:
    return first_at(value, str, pointer) or ""
