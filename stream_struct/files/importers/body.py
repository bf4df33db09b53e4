"""Work out what a response body or a bare file is: SSE, JSON events or logged deltas."""

import re
from itertools import islice
from typing import Final

from stream_struct.errors import SourceError
from stream_struct.files.answers import is_html
from stream_struct.files.importers.event_stream import import_event_stream, is_event_stream
from stream_struct.files.importers.json_events import import_json_values
from stream_struct.files.importers.json_values import JsonValues
from stream_struct.files.importers.pointer import check_pointer
from stream_struct.files.importers.shapes import SAMPLE, first_dialect
from stream_struct.files.recording import Recording

_BRACKET_LINE: Final = re.compile(r"^(?:\{|\[\s*+\{)", re.MULTILINE)


def import_stream(text: str, title: str, pointer: str | None) -> Recording | None:
    """Return the text's events or deltas, or `None` if it can only be a model's plain output."""
    if pointer:
        check_pointer(pointer)
    if is_html(text):
        raise SourceError("This is an HTML page, not a stream. Save the response's body instead.")
    if is_event_stream(text):
        return import_event_stream(text, title, pointer)
    if recording := import_json_values(text, title, pointer):
        return recording
    start = _start_of_events(text)
    if start and (recording := import_json_values(text[start:], title, pointer)):
        skipped = text.count("\n", 0, start)
        return recording.with_note(f"Lines that are no part of an event: {skipped:,}.")
    return None


def is_stream(text: str) -> bool:
    """Whether a body that is not labelled as a stream is one all the same."""
    values = (value for value, _ in JsonValues(text))
    return is_event_stream(text) or first_dialect(islice(values, SAMPLE)) is not None


def _start_of_events(text: str) -> int | None:
    """Find a provider's events below other lines, such as the command that fetched them."""
    first = _BRACKET_LINE.search(text)
    return first.start() if first and is_stream(text[first.start() :]) else None
