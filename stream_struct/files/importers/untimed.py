"""Make a recording of events or deltas that came with no times."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Final

from stream_struct.files.limits import collect_events
from stream_struct.files.recording import Recording, TimedChunk
from stream_struct.wire.ending import Failure

_INTERVAL: Final = 0.03  # seconds; about the pace of a hosted model
_LONGEST: Final = 60.0  # seconds; a longer stream is sped up to fit
_TICKS: Final = 10_000  # per second; a recording's file keeps times to this precision

_FINISH: Final = b'data: {"choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}\n\n'
_DONE: Final = b"data: [DONE]\n\n"
# A line with the blank lines after it, together with any SSE fields that lead up to it.
_EVENT: Final = re.compile(rb"(?:(?:event|id):.*+\n(?=.))*+.++\s*+|\s++")


def from_events(events: Sequence[bytes], provider: str | None) -> Recording:
    """Return an untitled recording with one event in each chunk, at an even pace."""
    interval = min(_INTERVAL, _LONGEST / len(events)) if events else 0.0
    times = (round(number * interval * _TICKS) / _TICKS for number in range(1, len(events) + 1))
    chunks = tuple(map(TimedChunk, times, events))
    return Recording("", provider, "imported", chunks, timed=False)


def from_body(body: bytes) -> Recording:
    """Return a recording of a body's unchanged bytes, with about one event in each chunk."""
    return from_events(collect_events(match[0] for match in _EVENT.finditer(body)), None)


def from_deltas(
    deltas: Iterable[str], title: str = "", *, failure: Failure | None = None
) -> Recording:
    """Return a recording of the deltas, each wrapped in a minimal OpenAI chat event."""
    events = [
        b'data: {"choices":[{"index":0,"delta":{"content":%s}}]}\n\n' % json.dumps(delta).encode()
        for delta in deltas
        if delta
    ]
    recording = from_events(events if failure else [*events, _FINISH, _DONE], None)
    return replace(recording, title=title, failure=failure)
