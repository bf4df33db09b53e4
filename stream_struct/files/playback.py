"""Turn a recording into the chunks that a client should receive."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Final

from stream_struct.errors import InvalidJSONError, TruncatedError
from stream_struct.files.recording import Recording, TimedChunk
from stream_struct.streaming.channel import Rules
from stream_struct.streaming.reader import Reader
from stream_struct.wire.ending import decide
from stream_struct.wire.framing import Framing
from stream_struct.wire.json_sequence import JsonSequence
from stream_struct.wire.payloads import Payload

_DONE_LINE: Final = re.compile(rb"^data: *\[DONE\]", re.MULTILINE)


def chunks_with_failure(recording: Recording) -> Sequence[TimedChunk]:
    """Return the chunks, and an error event if they would otherwise hide the failure."""
    if not recording.failure:
        return recording.chunks
    body = b"".join(chunk.data for chunk in recording.chunks)
    reader = Reader(Rules("stable"))
    reader.read([body])
    outcome = reader.outcome_of(())  # leave out the documents, which a client may not parse
    if decide([outcome], recording.failure).ending == outcome.ending:
        return recording.chunks
    done = _DONE_LINE.search(body)  # a client reads nothing after it
    kept = first_bytes(recording.chunks, done.start() if done else len(body))
    time = kept[-1].time if kept else 0.0
    return [
        *kept,
        TimedChunk(time, _error_event(recording.failure.message, reader.framing)),
    ]


def first_bytes(chunks: Iterable[TimedChunk], count: int) -> list[TimedChunk]:
    """Return the chunks that hold the first `count` bytes, the last one cut to fit."""
    kept = []
    for chunk in chunks:
        if count <= 0:
            break
        kept.append(TimedChunk(chunk.time, chunk.data[:count]))
        count -= len(chunk.data)
    return kept


def recut(chunks: Iterable[TimedChunk], size: int) -> Iterator[TimedChunk]:
    """Yield the same bytes in chunks of `size`, each at the time its last byte arrived."""
    rest, time = b"", 0.0
    for chunk in chunks:
        data, time = rest + chunk.data, chunk.time
        whole = len(data) - len(data) % size
        yield from (TimedChunk(time, data[at : at + size]) for at in range(0, whole, size))
        rest = data[whole:]
    if rest:
        yield TimedChunk(time, rest)


def as_sse(chunks: Sequence[TimedChunk]) -> Iterator[TimedChunk]:
    """Yield events that were saved as JSON Lines or an array as an event stream."""
    sequence, time = JsonSequence(), 0.0
    try:
        for chunk in chunks:
            time = chunk.time
            yield from (TimedChunk(time, _sse(payload)) for payload in sequence.feed(chunk.data))
        yield from (TimedChunk(time, _sse(payload)) for payload in sequence.close())
    except TruncatedError:  # the array was never closed, so the stream must not look whole
        yield TimedChunk(time, b"data: {")
    except InvalidJSONError as error:
        yield TimedChunk(time, _error_event(str(error), "sse"))


def _sse(payload: Payload) -> bytes:
    lines = [f"data: {line}" for line in payload.text.split("\n")]
    with suppress(InvalidJSONError, TruncatedError):  # a faulty event is passed on as it is
        name = payload.decode().get("type")
        if isinstance(name, str) and name.isprintable():
            lines.insert(0, f"event: {name}")
    return ("\n".join(lines) + ("\n\n" if payload.delimited else "")).encode()


def _error_event(message: str, framing: Framing | None) -> bytes:
    event = json.dumps({"type": "error", "error": {"message": message}})
    if framing in ("sse", None):
        return f"\n\nevent: error\ndata: {event}\n\n".encode()
    return f"\n{event}\n".encode()
