"""Say in one line what a server sent instead of a stream, in its own words."""

import html
import json
import re
from collections.abc import Callable
from http import HTTPStatus
from typing import Any, Final

from stream_struct.wire import fields
from stream_struct.wire.providers import FACTS

WHOLE_ANSWER: Final = 'a whole answer, not a stream. It must be asked for with "stream": true'

_MAX_MESSAGE_LENGTH: Final = 500  # characters
_HTML: Final = re.compile(r"\s*<(?:!doctype\s+html|html|head|body)\b", re.IGNORECASE)
_TITLE: Final = re.compile(r"<(?:title|h1)[^<>]*>([^<]+)<", re.IGNORECASE)
_PHRASES: Final = {status.value: status.phrase for status in HTTPStatus}
_ADVICE: Final = {
    401: "Check the key.",
    403: "Check the key and what it may use.",
    404: "Check the model's name and the base URL.",
}


def is_html(body: str) -> bool:
    """Whether the body is a web page."""
    return _HTML.match(body) is not None


def is_whole_answer(value: Any) -> bool:
    """Whether a JSON value is what a provider returns when it is not asked to stream."""
    return isinstance(value, dict) and any(each.is_whole_answer(value) for each in FACTS.values())


def describe_status(status: int, body: str, mask: Callable[[str], str] = str) -> str:
    """Describe a response whose status is not a success. `mask` hides secrets in its message."""
    answer = f"The server answered {status} {_PHRASES.get(status, '')}".rstrip()
    if 300 <= status < 400:
        return f"{answer}. Redirects are not followed, so give the final URL."
    message = _server_message(body, mask)
    return f"{answer}{f': {message}' if message else '.'} {_ADVICE.get(status, '')}".rstrip()


def describe_body(body: str, mask: Callable[[str], str] = str) -> str:
    """Describe a successful response that is not a stream."""
    message = _server_message(body, mask)
    if is_html(body):
        return f"The server sent {message} That is not a stream, so check the base URL."
    if is_whole_answer(_decode(body)):
        return f"The server sent {WHOLE_ANSWER}, and this server may ignore that."
    if not message:
        return "The server sent an empty answer, not a stream."
    return f"The server sent something that is not a stream: {message}"


def _server_message(body: str, mask: Callable[[str], str]) -> str:
    if is_html(body):
        title = _TITLE.search(body)
        text = "an HTML page" + (f' titled "{html.unescape(title[1]).strip()}"' if title else "")
    else:
        text = _message(_decode(body)) or body
    # Masked before it is shortened, which could leave half a secret.
    line = " ".join(mask(text).split())
    if len(line) > _MAX_MESSAGE_LENGTH:
        return line[:_MAX_MESSAGE_LENGTH] + "…"
    return line if not line or line.endswith((".", "!", "?")) else line + "."


def _message(value: Any) -> str | None:
    if isinstance(value, list) and value:  # Gemini wraps its error in an array
        value = value[0]
    if not isinstance(value, dict):
        return None
    error = value.get("error") or value.get("detail") or (value.get("message") and value)
    return fields.error_message(error) if error else None


def _decode(body: str) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None
