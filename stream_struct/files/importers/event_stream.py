"""Import a saved event stream (SSE), of a provider's shape or any other."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, Final

from stream_struct.errors import SourceError
from stream_struct.files.importers.json_values import decode
from stream_struct.files.importers.model_text import join_into_document
from stream_struct.files.importers.saved_sse import SavedSse, data_of
from stream_struct.files.importers.shapes import SAMPLE, first_dialect, is_error
from stream_struct.files.importers.unknown_events import ask_for_pointer, follow_pointer
from stream_struct.files.importers.untimed import from_deltas, from_events
from stream_struct.files.limits import collect_events
from stream_struct.files.recording import Recording
from stream_struct.wire.ending import Failure, broke_off
from stream_struct.wire.payloads import DONE
from stream_struct.wire.sse import EventStream

_FIRST_FIELD: Final = re.compile(r"\s*+(?:data|event|id|retry)?:")
_DATA_LINE: Final = re.compile(r"^[^\S\n]*+data:(.*)", re.MULTILINE)
_ERROR_NAME: Final = re.compile(r"^event: ?error$", re.MULTILINE)


def is_event_stream(text: str) -> bool:
    """Whether the text is SSE. After other lines, such as a shell prompt, it takes more proof."""
    if _FIRST_FIELD.match(text):
        return _DATA_LINE.search(text) is not None
    values = [decode(line[1]) for line in islice(_DATA_LINE.finditer(text), SAMPLE)]
    return first_dialect(values) is not None or sum(isinstance(v, dict) for v in values) > 2


def import_event_stream(text: str, title: str, pointer: str | None) -> Recording:
    """Return the stream, one event in each chunk."""
    saved = SavedSse(text)
    events = collect_events(saved)
    recording = _import_json_events(events, title, pointer)
    if recording is None:
        return _import_other_events(text, events, title, pointer)
    if saved.stray_lines:
        return recording.with_note(f"Lines that are no part of an event: {saved.stray_lines:,}.")
    return recording


def _import_json_events(events: list[str], title: str, pointer: str | None) -> Recording | None:
    if pointer:
        count, failure = _count_readable(events)
        if found := follow_pointer(_values(events[:count]), title, pointer, failure):
            return found
    dialect = first_dialect(_values(events))
    if dialect or is_error(next(_values(events), None)):
        recording = from_events(events, title, dialect)
        return recording.with_note(f"No event has a string at {pointer}.") if pointer else recording
    return None


def _import_other_events(
    text: str, events: list[str], title: str, pointer: str | None
) -> Recording:
    """Read a stream whose data is the delta itself, or else say what is needed to read it."""
    sample = list(islice(_values(events), SAMPLE))
    opens_with_objects = sum(isinstance(decode(data_of(each)), dict) for each in events[:2]) == 2
    deltas = [] if opens_with_objects else _bare_deltas(text)
    if join_into_document(deltas):
        return from_deltas(deltas, title).with_note("Read the data of each event as one delta.")
    if any(isinstance(value, dict | list) and value for value in sample):
        raise ask_for_pointer(sample, pointer)
    raise SourceError(
        "The file looks like an event stream, but no event in it is a whole JSON object, and "
        f"their data does not join into a document. It begins {''.join(deltas)[:60]!r}."
    )


def _values(events: Sequence[str]) -> Iterator[Any]:
    for event in events:
        data = data_of(event)
        value = decode(data)
        if _ERROR_NAME.search(event) and not is_error(value):
            yield {"error": value or data or "no reason given"}
        elif value is not None:
            yield value


def _count_readable(events: list[str]) -> tuple[int, Failure | None]:
    """Count the events before the first damaged one, since a lost delta would spoil the rest."""
    for count, event in enumerate(events):
        data = data_of(event)
        if data == DONE:
            return count, None
        if data.startswith("{") and decode(data) is None:
            if event.endswith("\n\n"):
                return count, Failure(f"Event {count + 1} is not JSON: {data[:80]!r}")
            return count, broke_off("the file ends in the middle of an event")
    return len(events), None


def _bare_deltas(text: str) -> list[str]:
    """Return each event's data by the standard's own rules, decoded if all are JSON strings."""
    body = text.rstrip("\n").encode() + b"\n\n"
    deltas = [each.text for each in collect_events(EventStream().feed(body)) if each.text != DONE]
    decoded = [decode(delta) for delta in deltas]
    return decoded if all(isinstance(delta, str) for delta in decoded) else deltas
