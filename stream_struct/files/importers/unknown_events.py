"""Read events of a shape that no provider module knows, given a JSON Pointer to the delta."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import Any

from stream_struct.errors import SourceError
from stream_struct.files.importers.pointer import resolve, strings_in
from stream_struct.files.importers.shapes import SAMPLE
from stream_struct.files.importers.untimed import from_deltas
from stream_struct.files.recording import Recording
from stream_struct.wire import fields
from stream_struct.wire.ending import Failure


def follow_pointer(
    events: Iterable[Any], title: str, pointer: str, failure: Failure | None
) -> Recording | None:
    """Return the deltas at the pointer, or `None` if there are none.

    `failure` says why the events end early, if they do.
    """
    deltas: list[str] = []
    for number, event in enumerate(events, 1):
        if isinstance(event, dict) and (event.get("error") or event.get("type") == "error"):
            failure = Failure(
                f"Event {number} is an error: {fields.error_message(event.get('error') or event)}"
            )
            break
        delta = resolve(event, pointer)
        if isinstance(delta, str):
            deltas.append(delta)
    if not deltas:
        return None
    recording = replace(from_deltas(deltas, title, finished=failure is None), failure=failure)
    return recording.with_note(f"Read {len(deltas):,} deltas at {pointer} in the events.")


def ask_for_pointer(events: Iterable[Any], tried: str | None) -> SourceError:
    """Return the error that asks for a pointer, and suggests the likeliest."""
    problem = (
        f"No event has a string at {tried}."
        if tried
        else "The events are not those of OpenAI, Anthropic, Gemini or Ollama."
    )
    likely = _likely_pointer(events)
    hint = f"it looks like {likely}" if likely else "though none of them seems to hold text"
    return SourceError(f"{problem} Give the JSON Pointer of the delta in each event; {hint}.")


def _likely_pointer(events: Iterable[Any]) -> str | None:
    found: defaultdict[str, list[str]] = defaultdict(list)
    for event in islice(events, SAMPLE):
        for pointer, text in islice(strings_in(event), SAMPLE):
            found[pointer].append(text)

    def likelihood(pointer: str) -> tuple[bool, bool, int]:
        # Deltas differ from event to event, as ids do; but only they join into JSON.
        texts = found[pointer]
        has_json = any("{" in text or "[" in text for text in texts)
        return len(set(texts)) > 1, has_json, len(set(texts))

    return max(found, key=likelihood, default=None)
