"""Make recordings of the events that `lines` found: a provider's, or any others by a pointer."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Final

from stream_struct.errors import SourceError
from stream_struct.files.importers.event_summary import PROVIDER_EVENT
from stream_struct.files.importers.lines import Entry, is_unbalanced
from stream_struct.files.importers.model_text import OR_PLAIN
from stream_struct.files.importers.pointer import resolve
from stream_struct.files.importers.responses import Response, split_responses
from stream_struct.files.importers.untimed import from_deltas, from_events
from stream_struct.files.limits import collect_events
from stream_struct.files.recording import Recording, is_cut
from stream_struct.wire import fields
from stream_struct.wire.ending import Failure, broke_off

HOW_TO_SAVE: Final = (
    "Save the body with curl -sN, or log each event as JSON on a line of its own: "
    "model_dump_json() or json.dumps() in Python, JSON.stringify() in JavaScript, or jq -c."
)

_MAY_BE_PLAIN: Final = f"Read as a provider's event. {OR_PLAIN}"
_INTERLEAVED: Final = (
    "The response at line {} may be interleaved with another that had not ended, and their events "
    "carry no id to tell them apart. Save it by itself."
)
_END_OF_COMMAND: Final = re.compile(r"""\}\s*+['"](?:\s|$)""")


def import_events(scanned: Iterable[Entry]) -> list[Recording]:
    """Return a recording of each response, if any. Scan with `keep=Summariser()` for this."""
    entries = collect_events(map(_unreadable_if_nested, scanned))
    known = [entry for entry in entries if is_provider_event(entry)]
    if not known:
        return []
    is_sse = any("data:" in entry.before for entry in known)
    has_others = any(entry.value and not is_provider_event(entry) for entry in entries)
    if has_others and all(map(_carries_nothing, known)):
        return []  # a home-made stream may well have a `start` or a `ping` among its own events
    if not (is_sse or any(entry.value and entry.value.is_surely_event for entry in known)):
        # No event has a delta, as when a request fails at once. They could be a model's own
        # output, so they count as events only if the file holds nothing else.
        is_only_entry = not (known[1:] or known[0].before.strip("[ ")) and entries[0].text in (
            "[",
            known[0].text,
        )
        if has_others or not (
            is_only_entry or all(each.value and each.value.dialect for each in known)
        ):
            return []
    elif lost := _damaged_event_above(entries[: entries.index(known[0])]):
        raise SourceError(_unreadable_line(lost).message)
    elif _is_reversed(known):
        raise SourceError("The events are newest first. Save them oldest first, or use tac.")
    responses = split_responses(entries)
    recordings = [_recording(each, alone=not responses[1:]) for each in responses]
    may_be_plain = not (
        is_sse or (known[1:] and any(each.last_with_delta or each.stop for each in responses))
    )
    return [each.with_note(_MAY_BE_PLAIN) if may_be_plain else each for each in recordings]


def follow_pointer(entries: Iterable[Entry], pointer: str) -> list[Recording]:
    """Return a recording of each run of events, up to `[DONE]`, that has deltas at the pointer."""
    runs: list[list[Entry]] = [[]]
    for entry in collect_events(entries):
        runs[-1].append(entry)
        if entry.kind == "done":
            runs.append([])
    return [recording for run in runs if (recording := _deltas_at(run, pointer))]


def is_provider_event(entry: Entry) -> bool:
    """Whether the entry has the shape of a provider's event or error."""
    summary = entry.value
    return bool(summary and (summary.dialect or summary.is_error)) or "event: error" in entry.fields


def _carries_nothing(entry: Entry) -> bool:
    """Whether an event has no delta, stop reason or error, and does not open a response."""
    summary = entry.value
    is_error = "event: error" in entry.fields or bool(
        summary and (summary.is_error or summary.stop)
    )
    return not (is_error or (summary and summary.is_surely_event))


def _unreadable_if_nested(entry: Entry) -> Entry:
    """Count an object as unreadable if it is not an event itself, but has one inside it."""
    if entry.value and not entry.value.dialect and PROVIDER_EVENT.search(entry.text):
        return replace(entry, kind="lost", value=None)
    return entry


def _is_reversed(known: list[Entry]) -> bool:
    """Whether a response's stop reason comes before its deltas, as a log viewer may export it."""
    summaries = [entry.value for entry in known if entry.value]
    after = next(
        (summary for summary in summaries if summary.is_surely_event and not summary.stop), None
    )
    stops = [at for at, summary in enumerate(summaries) if summary.stop and summary.is_surely_event]
    if not (after and stops) or stops[-1] > 1 or stops[-1] > summaries.index(after):
        return False  # two events may end a response, as a stop and then its usage do
    return not after.opens and after.id == summaries[stops[0]].id


def _is_surely_damaged_event(entry: Entry) -> bool:
    """Whether an unreadable line is clearly part of an event, and not a command or its output."""
    return entry.is_unreadable and (entry.is_sse or PROVIDER_EVENT.search(entry.text) is not None)


def _is_program_output(entry: Entry) -> bool:
    """Whether an unreadable line after the last event is other output, and not a cut event."""
    opens = entry.text.startswith("{") and is_unbalanced(entry.text)
    return entry.is_unreadable and not (opens or _is_surely_damaged_event(entry))


def _damaged_event_above(above: list[Entry]) -> Entry | None:
    """Find the remains of an event above the first whole one, which mean that text is missing.

    Any line that is clearly part of an event counts. So does the nearest line, if it has unmatched
    braces or is a piece of `data:`, unless it is the end of a shell command.
    """
    last = next((entry for entry in reversed(above) if entry.kind != "stray"), None)
    is_cut_off = last and last.is_unreadable and (is_unbalanced(last.text) or last.text in "data")
    neighbour = last if last and is_cut_off and not _END_OF_COMMAND.search(last.text) else None
    return next(filter(_is_surely_damaged_event, above), neighbour)


def _readable_events(entries: list[Entry], first: int) -> tuple[list[Entry], Failure | None]:
    """Return the events from `first` up to an unreadable line, which may have held a delta.

    The last of them may be one that the end of the file cut short.
    """
    if lost := _damaged_event_above(entries[:first]):
        return [], _unreadable_line(lost)
    entries = [entry for entry in entries[first:] if entry.kind != "stray"]
    cut = next((last for last in entries[-1:] if last.kind == "broken" and is_cut(last.text)), None)
    while entries and not cut and _is_program_output(entries[-1]):
        entries.pop()
    for at, entry in enumerate(entries):
        if entry.kind == "done":
            return entries[: at + 1], None
        if entry.is_unreadable and entry is not cut:
            return entries[:at], _unreadable_line(entry)
    return entries, None


def _unreadable_line(entry: Entry) -> Failure:
    # The line is not quoted, since a log may hold a key.
    return Failure(
        f"Line {entry.line} is not JSON, yet may be part of the answer, so the rest is not read. "
        + HOW_TO_SAVE
    )


def _recording(response: Response, *, alone: bool) -> Recording:
    """Write the events out again in the framing that they had. A cut one is left as it is."""
    held = response.entries
    first = next(
        (n for n, e in enumerate(held) if is_provider_event(e) or (e.value and e.is_sse)), 0
    )
    entries, failure = _readable_events(held, first)
    texts = [(entry.value and entry.value.wire_json) or entry.text for entry in entries]
    opening = held[first].before.strip() or "".join(each.text for each in held[:first][-1:])
    if any(entry.is_sse or entry.kind == "done" for entry in entries):
        chunks = (f"{e.fields}data: {text}\n\n" for e, text in zip(entries, texts, strict=True))
    elif opening == "[" and alone:
        ends = {len(texts) - 1: "]"} if any(entry.text == "]" for entry in held) else {}
        chunks = (f"{',' if n else '['}{text}\n{ends.get(n, '')}" for n, text in enumerate(texts))
    else:
        chunks = (f"{text}\n" for text in texts)
    data = [chunk.encode(errors="replace") for chunk in chunks]
    if entries and entries[-1].kind in ("broken", "data"):
        data[-1] = data[-1].rstrip(b"\n")
    recording = from_events(data, response.dialect)
    if response.may_be_interleaved:
        failure = Failure(_INTERLEAVED.format(held[first].line))
    if failure:
        return replace(recording, failure=failure)
    if unused := sum(entry.text not in ("[", "]") for entry in held) - len(entries):
        return recording.with_note(f"Lines that are no part of an event: {unused:,}.")
    return recording


def _deltas_at(run: list[Entry], pointer: str) -> Recording | None:
    first = next((at for at, e in enumerate(run) if resolve(e.value, pointer) is not None), 0)
    entries, failure = _readable_events(run, first)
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
    if not any(isinstance(resolve(entry.value, pointer), str) for entry in run):
        return None
    recording = from_deltas(deltas, failure=failure)
    return recording.with_note(f"Read {len(deltas):,} deltas at {pointer} in the events.")
