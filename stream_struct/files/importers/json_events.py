"""Import a text that is a run of JSON values: events or logged deltas, as lines or as an array."""

from dataclasses import replace
from itertools import islice
from typing import Any

from stream_struct.errors import SourceError
from stream_struct.files.answers import WHOLE_ANSWER, is_whole_answer
from stream_struct.files.importers.json_values import JsonValues
from stream_struct.files.importers.model_text import holds_document, join_into_document
from stream_struct.files.importers.shapes import SAMPLE, first_dialect, is_error
from stream_struct.files.importers.unknown_events import ask_for_pointer, follow_pointer
from stream_struct.files.importers.untimed import from_deltas, from_events
from stream_struct.files.limits import collect_events
from stream_struct.files.recording import Recording
from stream_struct.wire.ending import Failure, broke_off


def import_json_values(text: str, title: str, pointer: str | None) -> Recording | None:
    """Return the stream, or `None` if the text is better read as the model's own output."""
    values = JsonValues(text)
    sample = [value for value, _ in islice(values, SAMPLE)]
    if not sample:
        return None
    if all(isinstance(value, str | None) for value in sample):
        return _import_logged_deltas(values, title)
    if len(sample) == 1 and is_whole_answer(sample[0]):
        raise SourceError(f"This is {WHOLE_ANSWER}.")
    if pointer:
        events = collect_events(value for value, _ in values)
        if found := follow_pointer(events, title, pointer, _failure(values)):
            return found
    dialect = first_dialect(sample)
    if dialect or (len(sample) == 1 and is_error(sample[0])):
        sources = collect_events(source for _, source in values)
        recording = from_events([*sources, values.rest] if values.rest else sources, title, dialect)
        return recording.with_note(f"No event has a string at {pointer}.") if pointer else recording
    if pointer or (not values.in_array and _are_events(sample)):
        raise ask_for_pointer(sample, pointer)
    return None


def _are_events(sample: list[Any]) -> bool:
    # Models sometimes write the same document twice, which is not a stream of two events.
    return isinstance(sample[0], dict) and any(
        isinstance(value, dict) and value != sample[0] for value in sample
    )


def _import_logged_deltas(values: JsonValues, title: str) -> Recording | None:
    logged = collect_events(value for value, _ in values)
    deltas = [value for value in logged if isinstance(value, str)]
    only_deltas = len(deltas) + logged.count(None) == len(logged)
    if values.in_array:
        if not (only_deltas and join_into_document(deltas)):
            return None
    elif not deltas or (len(logged) == 1 and not values.whole):
        return None
    elif not only_deltas:
        raise SourceError("The file begins as logged deltas, but not every line is a JSON string.")
    elif not holds_document("".join(deltas)):
        raise SourceError("The file's lines are JSON strings, but they do not join into JSON.")
    failure = _failure(values)
    recording = replace(from_deltas(deltas, title, finished=failure is None), failure=failure)
    return recording.with_note(f"Read as logged deltas: {len(deltas):,} strings, joined.")


def _failure(values: JsonValues) -> Failure | None:
    """Say why the values end before the text does, once they have all been read."""
    if values.whole:
        return None
    if "\n" in values.rest.strip():
        return Failure(f"Line {values.rest_line} is not JSON, so nothing after it was read.")
    return broke_off(f"line {values.rest_line}, the last, is not whole")
