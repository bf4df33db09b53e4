"""Read deltas that were saved with no events around them: as JSON strings, or as SSE data."""

import re
from typing import Final

from stream_struct.errors import SourceError
from stream_struct.files.importers.model_text import OR_PLAIN, holds_document, join_into_document
from stream_struct.files.importers.pointer import decode
from stream_struct.files.importers.untimed import from_deltas
from stream_struct.files.limits import collect_events
from stream_struct.files.recording import Recording
from stream_struct.wire.ending import Failure, broke_off
from stream_struct.wire.payloads import DONE
from stream_struct.wire.sse import EventStream

_OPENING: Final = re.compile(r"\s*+(\[?)")
_STRING: Final = re.compile(r'[\s,]*+(?:("(?:[^"\\]++|\\.)*+")|null)')
_NOT_A_FIELD: Final = re.compile(
    r"^(?!(?:data|event|id|retry)?:|(?:d|da|dat|data)\s*+\Z)[^\S\n]*+\S", re.MULTILINE
)


def import_strings(text: str, first_line: int) -> Recording | None:
    """Read JSON strings, as lines or as an array. Return `None` if they are better read as text."""
    opening = _OPENING.match(text)
    is_array, end = (bool(opening[1]), opening.end()) if opening else (False, 0)
    strings: list[str] = []
    while (found := _STRING.match(text, end)) and (string := decode(found[1] or '""')) is not None:
        strings.append(string)
        end = found.end()
    deltas, rest = collect_events(strings), text[end:].strip(" \t\n,")
    whole = rest in (("]",) if is_array else ("", DONE))
    is_log = join_into_document(deltas) if is_array else whole or "\n" in text[:end].strip()
    if not (is_log and any(deltas)):
        return None
    if not holds_document("".join(deltas)):
        if not whole or len(deltas) == 1:  # a string alone is itself a document
            return None
        raise SourceError("The lines are JSON strings, but they do not join into JSON.")
    line = first_line + text.count("\n", 0, text.index(rest, end))
    failure = None if whole else broke_off(f"line {line}, the last, is not whole")
    if failure and ("\n" in rest or rest[:1] not in '"n'):
        failure = Failure(f"Line {line} is not a JSON string, so nothing after it is read.")
    note = f"Read as logged deltas: {len(deltas):,} strings, joined. {OR_PLAIN}"
    return from_deltas(deltas, failure=failure).with_note(note)


def import_data_fields(text: str, first_line: int) -> Recording | None:
    """Read the data of each server-sent event as a delta, if together they form a document."""
    # If a server does not escape a line break in a delta, the rest of the delta has no `data:`.
    stray = _NOT_A_FIELD.search(text, text.find("data:") + 1)
    failure = None
    if stray and not text[: stray.start()].rstrip().endswith(DONE):
        line = first_line + text.count("\n", 0, stray.start())
        failure = Failure(f"Line {line} is in no data field, yet may be part of the answer.")
    body = text[: stray.start() if stray else None].rstrip("\n").encode() + b"\n\n"
    deltas = []
    for payload in collect_events(EventStream().feed(body)):
        if payload.name == "error":
            failure = Failure(f"The stream has an error event: {payload.text}")
            break
        deltas += [payload.text] if payload.text != DONE else []
    decoded = [decode(delta) for delta in deltas]
    deltas = decoded if all(isinstance(delta, str) for delta in decoded) else deltas
    if not join_into_document(deltas):
        return None
    note = "Read the data of each event as one delta."
    if all(delta.endswith((" ", "\t")) for delta in deltas[:-1]):
        note += " Each ends in a blank, which is kept, though a terminal may have added it."
    return from_deltas(deltas, failure=failure).with_note(note)
