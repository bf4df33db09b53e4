"""Work out what a response body or a bare file holds: events, logged deltas, or neither."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from operator import ne
from typing import Any, Final

from stream_struct.controls import USE_POINTER
from stream_struct.errors import SourceError
from stream_struct.files.answers import WHOLE_ANSWER, is_html, is_whole_answer
from stream_struct.files.importers.event_summary import PROVIDER_EVENT, Summariser
from stream_struct.files.importers.events import (
    HOW_TO_SAVE,
    follow_pointer,
    import_events,
    is_provider_event,
)
from stream_struct.files.importers.lines import Entry, scan
from stream_struct.files.importers.logged_deltas import import_data_fields, import_strings
from stream_struct.files.importers.model_text import (
    OR_PLAIN,
    holds_document,
    import_plain,
    join_into_document,
)
from stream_struct.files.importers.pointer import members_of
from stream_struct.files.importers.prefix import without_prefix
from stream_struct.files.importers.text import HEAD, without_preamble
from stream_struct.files.limits import MAX_EVENTS, check_count
from stream_struct.files.recording import Recording

_EVENTS_IGNORED: Final = "Any events in it are taken for the model's own text."
_SSE: Final = re.compile(r"\s*+(?:(?:event|id|retry)?:.*+\s*+)*+data:")
_DATA: Final = re.compile(r"^data:", re.MULTILINE)
_NEW_ENTRY: Final = re.compile(
    r"\n(?![\s}\]:]|event:|id:|$)"
)  # a line that does not continue an event
_ARRAY: Final = re.compile(r"\s*+\[\s*+\{")
# Numbers, literals or strings, with no bracket, fence or escape that could begin an event or JSON.
_FLAT_ARRAY: Final = re.compile(r"\s*+\[(?=\s*+[-0-9\"tfn])[^][{}`~\\]*+\]\s*+")
_INDEX: Final = re.compile(r"/\d+(?=/|$)")
_SAMPLE: Final = 200  # lines or members that are looked at to judge what they are
_SUGGESTION_SAMPLE: Final = 5_000  # events; prose may come before the document


def import_body(text: str, first_line: int, *, pointer: str | None, plain: bool) -> list[Recording]:
    """Return the text's streams, each saying which reading was taken."""
    streams = _import_events(without_preamble(text), first_line, pointer) if not plain else []
    if streams:
        return [replace(stream, reading="events") for stream in streams]
    recording = replace(import_plain(text), reading="plain")  # a fence is the model's own
    return [recording.with_note(_EVENTS_IGNORED) if plain else recording]


def _import_events(saved: str, first_line: int, pointer: str | None) -> list[Recording]:
    """Return the text's streams, or none if it can only be a model's plain output."""
    if _FLAT_ARRAY.fullmatch(saved):  # which spares one of megabytes all the searches below
        return []
    if is_html(saved):
        raise SourceError("This is an HTML page, not a stream. Save the response's body instead.")
    if saved.count("\n") > MAX_EVENTS:  # counting is far quicker than reading
        check_count(_NEW_ENTRY.finditer(saved))
    text = without_prefix(saved)
    if pointer and (found := follow_pointer(scan(text, first_line), pointer)):
        return found
    # The second search finds an event whose line a terminal has wrapped.
    sign = PROVIDER_EVENT.search(text) or PROVIDER_EVENT.search(text[:HEAD].replace("\n", ""))
    if not sign and any(is_whole_answer(each.value) for each in islice(scan(text), _SAMPLE)):
        raise SourceError(f"This is {WHOLE_ANSWER}. {OR_PLAIN}")
    # The text may be a large document, so scan all of it only if there is a sign of an event.
    is_likely = sign or any(map(is_provider_event, islice(scan(text, keep=Summariser()), _SAMPLE)))
    found = import_events(scan(text, first_line, Summariser())) if is_likely else []
    if found := found or (_import_nested(text, first_line, sign.start()) if sign else []):
        note = f"No event has a string at {pointer}."
        return [each.with_note(note) if pointer else each for each in found]
    if recording := _import_deltas(text, first_line, pointer):
        return [recording]
    lines, bare = (saved.split("\n"), text.split("\n")) if text != saved else ([], [])
    if 2 * sum(map(ne, lines, bare)) > sum(map(bool, lines)) and join_into_document(bare):
        raise SourceError(
            "A document runs through the lines of a log, whose prefixes and line breaks cannot be "
            f"told from the model's text. Log each delta with json.dumps(). {OR_PLAIN}"
        )
    return []


def holds_events(text: str) -> bool:
    """Whether a body that is not labelled as a stream is one all the same."""
    entries = islice(scan(text, keep=Summariser()), _SAMPLE)
    return bool(_SSE.match(text)) or any(
        each.value and each.value.is_surely_event for each in entries
    )


def _import_nested(text: str, first_line: int, offset: int) -> list[Recording]:
    """Read the events inside the records of a structured log, or refuse events in another form."""
    records = islice(
        (each.value for each in scan(text) if PROVIDER_EVENT.search(each.text)), _SAMPLE
    )
    members = (each for record in records for each in islice(members_of(record), _SAMPLE))
    at = next((at for at, member in members if at and holds_events(_as_text(member))), "")
    place = _INDEX.sub("/*", at)
    if place and (found := import_events(_events_inside(scan(text, first_line), place))):
        return [each.with_note(f"Read the events at {place} in the records.") for each in found]
    line = first_line + text.count("\n", 0, offset)
    raise SourceError(
        f"Line {line} holds a provider's event, but not as JSON that can be read. It may be a "
        f"printed repr, or quoted, cut or wrapped. {HOW_TO_SAVE} For events of another shape, "
        f"give the delta's JSON Pointer {USE_POINTER}. {OR_PLAIN}"
    )


def _events_inside(records: Iterator[Entry], place: str) -> Iterator[Entry]:
    summarise = Summariser()
    for record in records:
        members = [each for at, each in members_of(record.value) if _INDEX.sub("/*", at) == place]
        if record.kind != "object":
            yield record
        elif not members and PROVIDER_EVENT.search(record.text):
            members = [record.text]
        for member in members:
            for entry in scan(_as_text(member), keep=summarise):
                yield replace(entry, line=record.line)


def _as_text(member: Any) -> str:
    return member if isinstance(member, str) else json.dumps(member, ensure_ascii=False)


def _import_deltas(text: str, first_line: int, pointer: str | None) -> Recording | None:
    """Read deltas with no events around them, or say what is needed to read unknown events."""
    sample = list(islice(scan(text), _SUGGESTION_SAMPLE))
    objects = [entry.value for entry in sample if entry.kind == "object"]
    is_sse = bool(_SSE.match(text)) or len(_DATA.findall(text)) > 2
    is_bare = is_sse and not (objects[1:] and all(e.value for e in sample[:2] if e.is_sse))
    if recording := (import_data_fields if is_bare else import_strings)(text, first_line):
        return recording
    if is_sse and not objects:
        raise SourceError(
            "This looks like an event stream, but no event in it is a whole JSON object, and "
            f"their data does not join into a document. {OR_PLAIN}"
        )
    # A model may write an array or JSON Lines too. The objects are taken for events only if the
    # strings at one pointer join into a document.
    likely = _likely_pointer(objects, whole_documents=is_sse or bool(pointer))
    if not (is_sse or (pointer and objects) or (likely and not _ARRAY.match(text))):
        return None
    problem = f"No event has a string at {pointer}" if pointer else "The events' shape is unknown"
    hint = f"it looks like {likely}" if likely else "though none seems to hold a JSON document"
    raise SourceError(
        f"{problem}. Give the JSON Pointer of the delta in each event {USE_POINTER}; {hint}. "
        + OR_PLAIN
    )


def _likely_pointer(events: list[Any], *, whole_documents: bool) -> str | None:
    """Return a pointer whose strings join into a document, or with `whole_documents` hold one."""
    found: defaultdict[str, list[str]] = defaultdict(list)
    for event in events:
        for pointer, member in islice(members_of(event), _SAMPLE):
            if isinstance(member, str):
                found[pointer].append(member)
    candidates = [key for key, texts in found.items() if any("{" in t or "[" in t for t in texts)]
    candidates.sort(key=lambda key: len(set(found[key])), reverse=True)
    joining = (key for key in candidates[:_SAMPLE] if join_into_document(found[key]))
    holding = (key for key in candidates[:_SAMPLE] if holds_document("".join(found[key])))
    return next(joining, None) or (next(holding, None) if whole_documents else None)
