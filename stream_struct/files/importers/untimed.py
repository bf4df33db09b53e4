"""Make a recording of events or deltas that came with no times."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Final

from stream_struct.files.recording import Recording, TimedChunk
from stream_struct.wire.ending import Failure

_INTERVAL: Final = 0.03  # seconds; about the pace of a hosted model
_LONGEST: Final = 60.0  # seconds; a longer stream is sped up to fit

_FINISH: Final = 'data: {"choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}\n\n'
_DONE: Final = "data: [DONE]\n\n"


def from_events(events: Sequence[str], provider: str | None) -> Recording:
    """Return an untitled recording with one event in each chunk, at an even pace."""
    interval = min(_INTERVAL, _LONGEST / len(events)) if events else 0.0
    chunks = tuple(
        TimedChunk(round(number * interval, 4), event.encode(errors="replace"))
        for number, event in enumerate(events, 1)
    )
    return Recording("", provider, "imported", chunks, timed=False)


def from_deltas(
    deltas: Iterable[str], title: str = "", *, failure: Failure | None = None
) -> Recording:
    """Return a recording of the deltas, dressed as the smallest OpenAI chat events."""
    events = [
        f'data: {{"choices":[{{"index":0,"delta":{{"content":{json.dumps(delta)}}}}}]}}\n\n'
        for delta in deltas
        if delta
    ]
    recording = from_events(events if failure else [*events, _FINISH, _DONE], None)
    return replace(recording, title=title, failure=failure)
