"""Make a recording of events or deltas that came with no times."""

import json
from collections.abc import Iterable, Sequence
from typing import Final

from stream_struct.files.recording import Recording, TimedChunk

_INTERVAL: Final = 0.03  # seconds; about the pace of a hosted model
_LONGEST: Final = 60.0  # seconds; a longer stream is sped up to fit

_FINISH: Final = 'data: {"choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}\n\n'
_DONE: Final = "data: [DONE]\n\n"


def from_events(events: Sequence[str], title: str, provider: str | None) -> Recording:
    """Return a recording with one event in each chunk, at an even pace."""
    interval = min(_INTERVAL, _LONGEST / len(events)) if events else 0.0
    chunks = tuple(
        TimedChunk(round(number * interval, 4), event.encode(errors="replace"))
        for number, event in enumerate(events, 1)
    )
    return Recording(title, provider, "imported", chunks, timed=False)


def from_deltas(deltas: Iterable[str], title: str, *, finished: bool = True) -> Recording:
    """Return a recording of the deltas, dressed as the smallest OpenAI chat events."""
    events = [
        f'data: {{"choices":[{{"index":0,"delta":{{"content":{json.dumps(delta)}}}}}]}}\n\n'
        for delta in deltas
        if delta
    ]
    return from_events([*events, _FINISH, _DONE] if finished else events, title, None)
