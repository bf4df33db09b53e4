"""Make recordings of the events that `lines` found: a provider's, or any others by a pointer."""

import json
import re
from collections import defaultdict
from dataclasses import replace
from itertools import islice
from typing import Final

from stream_struct.errors import SourceError
from stream_struct.files.importers.lines import Entry
from stream_struct.files.importers.model_text import holds_document, join_into_document
from stream_struct.files.importers.pointer import members_of, resolve
from stream_struct.files.importers.responses import Response, split_responses
from stream_struct.files.importers.shapes import (
    MARKS,
    SAMPLE,
    is_error,
    provider_of,
    speaker_of,
    under_wire_names,
)
from stream_struct.files.importers.untimed import from_deltas, from_events
from stream_struct.files.recording import Recording
from stream_struct.wire import fields
from stream_struct.wire.ending import Failure, broke_off

HOW_TO_SAVE: Final = (
    "Save the body with curl -sN, or log each event as JSON on a line of its own: "
    "model_dump_json() or json.dumps() in Python, JSON.stringify() in JavaScript, or jq -c."
)

_TANGLED: Final = Failure(
    "The events of two responses are interleaved, and carry no id to tell them apart. "
    "Log each response by itself."
)
_END_OF_COMMAND: Final = re.compile(r"""\}\s*+['"](?:\s|$)""")
_SUGGESTION_SAMPLE: Final = 5_000  # events; prose may come before the document


def import_events(entries: list[Entry]) -> list[Recording]:
    """Return a recording of each response, or none if the entries are not a provider's events."""
    sample = [
        _under_wire_names(each) for each in islice((e for e in entries if e.is_event), SAMPLE)
    ]
    values = [entry.value for entry in sample]
    speaker = speaker_of(values)
    if not (speaker or _are_silent_events(sample, entries)):
        return []
    entries = list(map(_under_wire_names, entries))
    first = next(at for at, entry in enumerate(entries) if _is_providers(entry))
    if lost := _lost_above(entries[:first]):
        raise SourceError(f"{_loss(lost).message} {HOW_TO_SAVE}")
    kind = speaker or next(filter(None, map(provider_of, values)), None)
    responses = (
        split_responses(entries[first:], kind) if kind else [Response(None, entries[first:])]
    )
    recordings = [_recording(responses[0], entries[:first], alone=not responses[1:])]
    recordings += (_recording(response, [], alone=False) for response in responses[1:])
    if speaker or any("data:" in entry.before for entry in sample):
        return recordings
    note = "Read as a provider's event. If the model wrote it, read it as plain (--plain)."
    return [recording.with_note(note) for recording in recordings]


def follow_pointer(entries: list[Entry], pointer: str) -> list[Recording]:
    """Return a recording of each run of events, up to `[DONE]`, that has deltas at the pointer."""
    runs: list[list[Entry]] = [[]]
    for entry in entries:
        if entry.kind == "object" and runs[-1] and runs[-1][-1].kind == "done":
            runs.append([])
        if entry.kind != "stray":
            runs[-1].append(entry)
    return [recording for run in runs if (recording := _deltas_at(run, pointer))]


def likely_pointer(entries: list[Entry], *, whole_documents: bool) -> str | None:
    """Return a pointer whose strings join into a document, or with `whole_documents` hold one."""
    found: defaultdict[str, list[str]] = defaultdict(list)
    for entry in entries[:_SUGGESTION_SAMPLE]:
        for pointer, member in islice(members_of(entry.value), SAMPLE):
            if isinstance(member, str):
                found[pointer].append(member)
    candidates = [key for key, texts in found.items() if any("{" in t or "[" in t for t in texts)]
    candidates.sort(key=lambda key: len(set(found[key])), reverse=True)
    joining = (key for key in candidates[:SAMPLE] if join_into_document(found[key]))
    holding = (key for key in candidates[:SAMPLE] if holds_document("".join(found[key])))
    return next(joining, None) or (next(holding, None) if whole_documents else None)


def _are_silent_events(sample: list[Entry], entries: list[Entry]) -> bool:
    """Whether they are events though none is so beyond doubt, as when a request fails at once."""
    known = [provider_of(entry.value) is not None for entry in sample]
    if not sample:
        return False
    failed = is_error(sample[0].value) or "event: error" in sample[0].fields
    if any("data:" in entry.before for entry in sample):
        return failed or any(known)
    alone = [each for each in entries if each.text.strip("[],")] == sample[:1]
    return all(known) or (alone and failed and not sample[0].before.strip("[ "))


def _is_providers(entry: Entry) -> bool:
    return entry.is_event and bool(
        entry.is_sse or provider_of(entry.value) or is_error(entry.value)
    )


def _under_wire_names(entry: Entry) -> Entry:
    event = entry.value if '"candidates"' in entry.text or "_feedback" in entry.text else None
    if event is None or (renamed := under_wire_names(event)) == event:
        return entry
    return entry._replace(text=json.dumps(renamed, ensure_ascii=False))


def _lost_above(above: list[Entry]) -> Entry | None:
    """Find a piece of an event above the first whole one, where a command or request may be too."""
    held = [entry for entry in above if entry.kind != "stray"]
    in_command = bool(held) and _END_OF_COMMAND.search(held[-1].text)
    for entry in held:
        is_next = entry.line == held[-1].line and entry.is_severed and not in_command
        if is_next or (not entry.is_event and (entry.is_sse or MARKS.search(entry.text))):
            return entry
    return None


def _usable(entries: list[Entry]) -> tuple[list[Entry], Failure | None]:
    """Return the entries before the first loss, since a lost delta would spoil all the rest."""
    entries = [entry for entry in entries if entry.kind != "stray"]
    # Below the last event, the program may have printed anything.
    while entries and (last := entries[-1]).kind == "lost":
        if last.is_severed or MARKS.search(last.text):
            break
        entries.pop()
    for at, entry in enumerate(entries):
        if entry.kind == "done":
            return entries[: at + 1], None
        if entry.kind == "lost" or (entry.kind == "broken" and entry is not entries[-1]):
            return entries[:at], _loss(entry)
    return entries, None


def _loss(entry: Entry) -> Failure:
    # The line is not quoted, since a log may hold a key.
    return Failure(
        f"Line {entry.line} is not JSON, yet may be part of the answer, so the rest is not read."
    )


def _recording(response: Response, above: list[Entry], *, alone: bool) -> Recording:
    """Write the events out again in the framing that they had. A cut one is left as it is."""
    entries, failure = _usable(response.entries)
    opening = entries[0].before.strip() or "".join(entry.text for entry in above[-1:])
    if any(entry.is_sse or entry.kind == "done" for entry in entries):
        chunks = [f"{entry.fields}data: {entry.text}\n\n" for entry in entries]
    elif alone and opening == "[":
        chunks = [f"{',' if at else '['}{entry.text}\n" for at, entry in enumerate(entries)]
        if any(entry.text == "]" for entry in response.entries):
            chunks[-1] += "]"
    else:
        chunks = [f"{entry.text}\n" for entry in entries]
    if entries[-1].kind in ("broken", "data"):
        chunks[-1] = chunks[-1].rstrip("\n")
    recording = from_events(chunks, response.provider.dialect if response.provider else None)
    if failure or response.tangled:
        return replace(recording, failure=failure or _TANGLED)
    unused = sum(entry.text not in ("[", "]", ",") for entry in above + response.entries)
    if unused := unused - len(entries):
        return recording.with_note(f"Lines that are no part of an event: {unused:,}.")
    return recording


def _deltas_at(run: list[Entry], pointer: str) -> Recording | None:
    first = next((at for at, e in enumerate(run) if resolve(e.value, pointer) is not None), 0)
    lost = _lost_above(run[:first])
    entries, failure = _usable(run[first:])
    deltas: list[str] = []
    for entry in entries:
        event = entry.value or {}
        delta = resolve(event, pointer)
        if "event: error" in entry.fields or fields.reports_error(event):
            words = fields.error_message(event.get("error") or event or entry.text)
            failure = Failure(f"Line {entry.line} is an error: {words}")
        elif entry.kind == "broken":
            failure = broke_off(f"line {entry.line} ends in the middle of an event")
        elif type(delta) in (int, float):
            failure = Failure(f"Line {entry.line} has a number at {pointer}, not a string.")
        else:
            deltas += [delta] if isinstance(delta, str) else []
            continue
        break
    if not deltas:
        return None
    recording = from_deltas(deltas, failure=_loss(lost) if lost else failure)
    return recording.with_note(f"Read {len(deltas):,} deltas at {pointer} in the events.")
