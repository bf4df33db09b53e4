"""Read a recording to its end, and report its provider, its documents and its ending."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from stream_struct.controls import IN_TERMINAL, reword
from stream_struct.files.recording import Recording
from stream_struct.parsing.changes import Repair
from stream_struct.parsing.habits import HABITS
from stream_struct.streaming.channel import ChannelReader, Rules
from stream_struct.streaming.reader import Reader
from stream_struct.wire.signals import ChannelKey, Dialect, Ending, Kind


@dataclass(frozen=True, slots=True)
class Found:
    """One channel's document. `text` is what arrived of it; `value` counts only if it is `done`."""

    kind: Kind
    name: str | None
    done: bool
    value: Any
    text: str
    repairs: tuple[Repair, ...]


@dataclass(frozen=True, slots=True)
class Inspection:
    """What a stream came to. `dialect` is `None` if the deltas were not a provider's."""

    dialect: Dialect | None
    documents: tuple[Found, ...]
    ending: Ending
    message: str | None
    note: str | None
    lenient: bool


def inspect_recording(
    recording: Recording,
    *,
    lenient: bool = False,
    multiple: bool = False,
    only: ChannelKey | None = None,
) -> Inspection:
    """Read every channel of a recording, and report the documents of all or of `only` one.

    >>> from stream_struct.files.bundled import load_bundled
    >>> inspect_recording(load_bundled("token-limit")).ending
    'truncated'
    """
    reader = Reader(Rules("stable", lenient, multiple))
    outcome = reader.read((chunk.data for chunk in recording.chunks), recording.failure)
    wanted = (each for key, each in reader.channels.items() if only in (None, key))
    documents = tuple(_found(each) for each in wanted if each.holds_document)
    dialect = None if recording.has_made_up_events else reader.dialect
    note = reword(" ".join(filter(None, (recording.note, *reader.notes))), IN_TERMINAL) or None
    message = outcome.message and reword(outcome.message, IN_TERMINAL)
    return Inspection(dialect, documents, outcome.ending, message, note, lenient)


def as_json(inspection: Inspection, **more: object) -> str:
    """Return the report, with any more keys, as one line of ASCII JSON."""
    documents = [
        {"kind": found.kind, "name": found.name}
        | ({"value": found.value} if found.done else {"text": found.text})
        | ({"repairs": list(map(asdict, found.repairs))} if inspection.lenient else {})
        for found in inspection.documents
    ]
    return _dump(
        {
            "dialect": inspection.dialect,
            "documents": documents,
            "ending": inspection.ending,
            "message": inspection.message,
            "note": inspection.note,
            **more,
        }
    )


def as_text(inspection: Inspection) -> Iterator[str]:
    """Yield the report for a person to read, a line or a document at a time."""
    yield f"Provider: {inspection.dialect or 'none'}"
    if inspection.note:
        yield f"Note: {inspection.note}"
    for found in inspection.documents:
        channel = "Text" if found.kind == "text" else f"Call of {found.name or 'a tool'}"
        yield f"{channel}:" if found.done else f"{channel}, unfinished:"
        yield json.dumps(found.value, indent=2, ensure_ascii=False) if found.done else found.text
        for repair in found.repairs:
            path = " ".join(repair.path.splitlines()) or "the root"
            yield f"Repaired {HABITS[repair.kind]} ({repair.kind}) in {path}, at {repair.offset}."
    if not inspection.documents:
        yield "No document."
    yield describe_ending(inspection)


def describe_ending(inspection: Inspection) -> str:
    """Return the ending and its reason, in one line."""
    reason = f". {' '.join(inspection.message.split())}" if inspection.message else ""
    count = sum(len(found.repairs) for found in inspection.documents)
    repairs = f", with {count:,} repair{'s' if count > 1 else ''}" if count else ""
    return f"Ending: {inspection.ending}{repairs}{reason}"


def _dump(report: dict[str, Any]) -> str:
    # A number such as 1e999 reads as infinity, which json.dumps would write as no JSON at all.
    parts = json.JSONEncoder().iterencode(report)
    return "".join(
        part if part.endswith('"') else part.replace("Infinity", "1e999") for part in parts
    )


def _found(channel: ChannelReader) -> Found:
    document = channel.document
    done = document.done and channel.fault is None
    value = document.frame() if done else None
    text = channel.text[document.start or 0 :]
    return Found(channel.kind, channel.name, done, value, text, tuple(channel.repairs))


def exit_code(inspection: Inspection) -> int:
    """Return 0 for a complete stream, and 1 for any other ending."""
    return int(inspection.ending != "complete")
