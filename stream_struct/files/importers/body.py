"""Work out what a response body or a bare file holds: events, logged deltas, or neither."""

import json
import re
from itertools import islice
from typing import Any, Final

from stream_struct.errors import SourceError
from stream_struct.files.answers import WHOLE_ANSWER, is_html, is_whole_answer
from stream_struct.files.importers import events
from stream_struct.files.importers.lines import Entry, scan
from stream_struct.files.importers.logged_deltas import import_data_fields, import_strings
from stream_struct.files.importers.pointer import members_of, resolve
from stream_struct.files.importers.shapes import MARKS, SAMPLE, speaker_of, under_wire_names
from stream_struct.files.limits import collect_events
from stream_struct.files.recording import Recording

_SSE: Final = re.compile(r"\s*+(?:(?:event|id|retry)?:.*+\s*+)*+data:")
_ARRAY: Final = re.compile(r"\s*+\[\s*+\{")


def import_body(text: str, pointer: str | None, first_line: int = 1) -> list[Recording]:
    """Return the text's streams, or none if it can only be a model's plain output."""
    if is_html(text):
        raise SourceError("This is an HTML page, not a stream. Save the response's body instead.")
    entries = collect_events(scan(text, first_line))
    objects = [entry for entry in entries if entry.kind == "object"]
    if pointer and (found := events.follow_pointer(entries, pointer)):
        return found
    values = [entry.value for entry in objects[:SAMPLE]]
    if any(map(is_whole_answer, values)) and not MARKS.search(text):
        raise SourceError(f"This is {WHOLE_ANSWER}.")
    if found := events.import_events(entries) or _import_enveloped(entries):
        return [
            each.with_note(f"No event has a string at {pointer}.") if pointer else each
            for each in found
        ]
    if (mark := MARKS.search(text)) or MARKS.search(text.replace("\n", "")):  # it may be wrapped
        line = first_line + text.count("\n", 0, mark.start() if mark else 0)
        raise SourceError(
            f"Line {line} holds a provider's event, but not as JSON that can be read. It may be a "
            f"printed repr, or quoted, cut or wrapped. {events.HOW_TO_SAVE} If the model wrote "
            "this text, read it as plain (--plain)."
        )
    is_sse = bool(_SSE.match(text)) or sum(entry.is_sse for entry in objects) > 2
    if is_sse and not (objects[1:] and all(each.value for each in entries[:2] if each.is_sse)):
        if recording := import_data_fields(text, first_line):
            return [recording]
        if not objects:
            raise SourceError(
                "This looks like an event stream, but no event in it is a whole JSON object, and "
                "their data does not join into a document."
            )
    elif recording := import_strings(text, first_line):
        return [recording]
    # Models write arrays and JSON Lines too, but a document does not run through their strings.
    if _ARRAY.match(text) and not pointer:
        return []
    likely = events.likely_pointer(objects, whole_documents=is_sse or bool(pointer))
    if is_sse or likely or (pointer and objects):
        raise _ask_for_pointer(pointer, likely)
    return []


def holds_events(text: str) -> bool:
    """Whether a body that is not labelled as a stream is one all the same."""
    values = (entry.value for entry in islice(scan(text), SAMPLE))
    return bool(_SSE.match(text) or speaker_of([under_wire_names(v) for v in values if v]))


def _import_enveloped(entries: list[Entry]) -> list[Recording]:
    """Read a structured log, whose records hold the events as objects or as text."""
    records = islice((entry.value for entry in entries if entry.kind == "object"), SAMPLE)
    members = (each for record in records for each in islice(members_of(record), SAMPLE))
    pointer = next((at for at, member in members if at and _wraps_events(member)), None)
    if pointer is None:
        return []
    inner: list[Entry] = []
    for entry in entries:
        member = resolve(entry.value, pointer)
        if entry.kind != "object":
            inner.append(entry)
        elif member is not None:
            text = member if isinstance(member, str) else json.dumps(member, ensure_ascii=False)
            inner += (each._replace(line=entry.line) for each in scan(text))
    found = events.import_events(collect_events(inner))
    return [each.with_note(f"Read the events at {pointer} in the records.") for each in found]


def _wraps_events(member: Any) -> bool:
    if isinstance(member, str):
        return '{"' in member and holds_events(member)
    return speaker_of(member[:SAMPLE] if isinstance(member, list) else [member]) is not None


def _ask_for_pointer(tried: str | None, likely: str | None) -> SourceError:
    problem = f"No event has a string at {tried}." if tried else "The events are of no known shape."
    hint = f"it looks like {likely}" if likely else "though none seems to hold a JSON document"
    return SourceError(
        f"{problem} Give the JSON Pointer of the delta in each event (--pointer); {hint}. "
        "If the model wrote this text, read it as plain (--plain)."
    )
