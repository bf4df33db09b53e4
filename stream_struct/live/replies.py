"""Decide what the replay server sends for a recording: its status, its headers and its body."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Final, Literal

from stream_struct.files.playback import as_sse, chunks_with_failure
from stream_struct.files.recording import Recording, TimedChunk
from stream_struct.wire.providers import FACTS
from stream_struct.wire.providers.facts import ReplayFacts

_EVENT_STREAM: Final = "text/event-stream; charset=utf-8"
_JSON_LINES: Final = "application/x-ndjson"
_JSON: Final = "application/json"
_ENVELOPE: Final = {
    "id": "replay",
    "object": "chat.completion.chunk",
    "created": 0,
    "model": "replay",
}


@dataclass(frozen=True, slots=True)
class Reply:
    """One response. `end` is what the connection does after the last chunk."""

    status: int
    content_type: str
    chunks: Sequence[TimedChunk]
    retry_after: str | None = None
    end: Literal["finish", "stall", "drop"] = "finish"


def reply_for(recording: Recording, *, raw: bool) -> Reply:
    """Send a body that was kept exactly as it is, and any other as its provider would."""
    status, failure = recording.status or 200, recording.failure
    is_exact = raw or recording.content_type is not None or recording.has_failed_status
    if not is_exact:
        return Reply(status, *_as_the_provider_sends(recording), recording.retry_after)
    chunks = recording.saved_chunks
    content_type = recording.content_type or _likely_type(chunks)
    is_dropped = failure is not None and failure.cut
    return Reply(
        status, content_type, chunks, recording.retry_after, "drop" if is_dropped else "finish"
    )


def error_reply(status: int, message: str, dialect: str | None) -> Reply:
    """Return an error whose body the dialect's SDK understands."""
    body = json.dumps(_facts(dialect).error_body(status, message)).encode()
    return Reply(status, _JSON, [TimedChunk(0, body)])


def _facts(dialect: str | None) -> ReplayFacts:
    return next((facts.replay for name, facts in FACTS.items() if name == dialect), ReplayFacts())


def _first_text(chunks: Sequence[TimedChunk]) -> bytes:
    return next((chunk.data.lstrip() for chunk in chunks if chunk.data.strip()), b"")


def _likely_type(chunks: Sequence[TimedChunk]) -> str:
    """Name the content type of a body that was saved without one."""
    body = b"".join(chunk.data for chunk in chunks).strip()
    if body.startswith(b"data:") or b"\ndata:" in body:
        return _EVENT_STREAM
    if body.startswith((b"{", b"[")):
        return _JSON_LINES if b"\n{" in body and body.startswith(b"{") else _JSON
    return "text/plain; charset=utf-8"


def _as_the_provider_sends(recording: Recording) -> tuple[str, Sequence[TimedChunk]]:
    if recording.has_made_up_events:
        recording = replace(recording, chunks=tuple(_in_full(recording.chunks)))
    chunks = chunks_with_failure(recording)
    if not _first_text(chunks).startswith((b"{", b"[")):
        return _EVENT_STREAM, chunks
    if _facts(recording.provider).sends_json_lines:
        return _JSON_LINES, chunks
    return _EVENT_STREAM, list(as_sse(chunks))


def _in_full(chunks: Sequence[TimedChunk]) -> Iterator[TimedChunk]:
    """Add to the importer's smallest chat events what the SDKs' helpers and types insist on."""
    for number, chunk in enumerate(chunks):
        try:
            (choice,) = json.loads(chunk.data.removeprefix(b"data: "))["choices"]
            delta = choice["delta"] if number else {"role": "assistant"} | choice["delta"]
        except (ValueError, KeyError, TypeError, RecursionError):  # such as `[DONE]`
            yield chunk
        else:
            event = _ENVELOPE | {"choices": [{"finish_reason": None} | choice | {"delta": delta}]}
            yield TimedChunk(chunk.time, f"data: {json.dumps(event)}\n\n".encode())
