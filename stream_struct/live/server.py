"""Serve recordings over HTTP, as their provider would, or as a bad network would."""

import asyncio
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Final

from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from stream_struct.errors import SourceError
from stream_struct.files.cutting import cut_deltas
from stream_struct.files.loading import choose_stream, open_recordings
from stream_struct.files.playback import first_bytes, recut
from stream_struct.files.recording import Recording, TimedChunk
from stream_struct.live.loopback import LOCAL_ORIGINS, WITHOUT_BODY, local_only, wait_for_disconnect
from stream_struct.live.replies import Reply, error_reply, reply_for

_GONE: Final = 410
_HEADERS: Final = {
    "cache-control": "no-store",
    # A saved body may be a web page. Opened in a browser, it must not run as one on localhost.
    "content-security-policy": "sandbox",
    "x-content-type-options": "nosniff",
}


@dataclass(frozen=True, slots=True)
class Delivery:
    """What is sent, and how: the options of `serve`.

    `stall_after` and `drop_after` count bytes of each successful body that has so many. `fail`
    gives the status of each request that is to fail, by the request's number.
    """

    speed: float = 1.0
    chunk_size: int | None = None
    stall_after: int | None = None
    drop_after: int | None = None
    in_order: bool = False
    fail: Mapping[int, int] = field(default_factory=dict)
    delta_size: int | None = None
    raw: bool = False

    def __post_init__(self) -> None:
        if not self.speed > 0:
            raise SourceError("The speed must be more than 0.")
        if any(size is not None and size < 1 for size in (self.chunk_size, self.delta_size)):
            raise SourceError("The size of a chunk or a delta must be at least 1.")
        if self.stall_after is not None and self.drop_after is not None:
            raise SourceError("A stream can stall or be dropped, not both.")
        if self.raw and self.delta_size:
            raise SourceError("A raw body is sent as it was, so its deltas cannot be cut.")


def read_failures(rules: Iterable[str]) -> dict[int, int]:
    """Read each `N:STATUS` as the number of a request and the status that it gets.

    >>> read_failures(["2:429", "3:500"])
    {2: 429, 3: 500}
    """
    failures: dict[int, int] = {}
    for rule in rules:
        if not (match := re.fullmatch("([1-9][0-9]{0,8}):([45][0-9]{2})", rule)):
            raise SourceError(
                f"{rule!r} does not say which request fails. Give its number, from 1, and a "
                "status from 400 to 599, as in 2:429."
            )
        if failures.setdefault(int(match[1]), int(match[2])) != int(match[2]):
            raise SourceError(f"Request {match[1]} is given two statuses. Choose one.")
    return failures


def recordings_to_serve(
    source: str | os.PathLike[str],
    delivery: Delivery,
    *,
    stream: int | None,
    pointer: str | None,
    plain: bool,
) -> Sequence[Recording]:
    """Return the streams that will be sent: all of them if in order, or else the chosen one."""
    if delivery.raw and (pointer or plain):
        raise SourceError("A raw body is not read, so it takes no pointer and is not plain text.")
    whole_run = delivery.in_order and stream is None
    recordings = open_recordings(
        source, pointer=pointer, plain=plain, raw=delivery.raw, whole_run=whole_run
    )
    return recordings if whole_run else [choose_stream(recordings, stream)]


def replay_app(recordings: Sequence[Recording], delivery: Delivery) -> ASGIApp:
    """Return an app that answers every request with the first recording, or with each in turn."""
    return local_only(
        CORSMiddleware(
            _Replay(recordings, delivery),
            allow_origin_regex=LOCAL_ORIGINS,
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=["retry-after"],
        )
    )


class _Replay:
    """Plain ASGI, because dropping a connection means leaving the response unfinished."""

    def __init__(self, recordings: Sequence[Recording], delivery: Delivery) -> None:
        self._delivery = delivery
        self._dialects = [recording.provider for recording in recordings]
        replies = [reply_for(recording, raw=delivery.raw) for recording in recordings]
        if delivery.delta_size:
            replies = _with_deltas_cut(replies, delivery.delta_size)
        self._replies = _with_ends_cut(replies, delivery)
        self._requests = self._used = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        reply = self._next_reply()
        headers = {"content-type": reply.content_type, "retry-after": reply.retry_after} | _HEADERS
        encoded = [(name.encode(), value.encode()) for name, value in headers.items() if value]
        await send({"type": "http.response.start", "status": reply.status, "headers": encoded})
        departure = asyncio.create_task(wait_for_disconnect(receive))
        try:
            if scope["method"] != "HEAD" and reply.status not in WITHOUT_BODY:
                await self._send_chunks(reply.chunks, send, departure)
            if reply.end == "stall":
                await departure
            elif reply.end == "finish":
                await send({"type": "http.response.body"})
        finally:
            departure.cancel()

    def _next_reply(self) -> Reply:
        self._requests += 1
        number, count = self._requests, len(self._replies)
        if status := self._delivery.fail.get(number):
            return self._error(status, f"Request {number} was set to fail with status {status}.")
        if not self._delivery.in_order:
            return self._replies[0]
        if self._used == count:
            return self._error(
                _GONE,
                f"The replay has no stream left for request {number}: all {count} have been sent. "
                "The app makes more requests than were recorded.",
            )
        self._used += 1
        return self._replies[self._used - 1]

    def _error(self, status: int, message: str) -> Reply:
        """Write an error in the dialect of the stream that is due, or else of the nearest one."""
        nearest = [*self._dialects[self._used :], *reversed(self._dialects[: self._used])]
        return error_reply(status, message, next(filter(None, nearest), None))

    async def _send_chunks(
        self, chunks: Iterable[TimedChunk], send: Send, departure: asyncio.Task[None]
    ) -> None:
        size = self._delivery.chunk_size
        clock = asyncio.get_running_loop().time
        start = clock()
        for chunk in recut(chunks, size) if size else chunks:
            due = start + chunk.time / self._delivery.speed
            await asyncio.wait([departure], timeout=max(0.0, due - clock()))
            if departure.done():
                return
            await send({"type": "http.response.body", "body": chunk.data, "more_body": True})


def _is_success(reply: Reply) -> bool:
    return reply.status < 300


def _with_deltas_cut(replies: Sequence[Reply], size: int) -> list[Reply]:
    """Cut the streams that have deltas. A run may also hold errors, and calls that came whole."""
    cut = [cut_deltas(reply.chunks, size) if _is_success(reply) else None for reply in replies]
    if not any(cut):
        raise SourceError(
            "There are no deltas to cut. Gemini and Ollama send a tool call as values, not text. "
            "LangChain's chunks and events of an unknown shape are sent only as they are."
        )
    return [
        replace(reply, chunks=chunks or reply.chunks)
        for reply, chunks in zip(replies, cut, strict=True)
    ]


def _with_ends_cut(replies: Sequence[Reply], delivery: Delivery) -> list[Reply]:
    """Keep only the bytes before a stall or a drop. A run's shorter answers stay whole."""
    end = delivery.drop_after if delivery.stall_after is None else delivery.stall_after
    sizes = [sum(len(chunk.data) for chunk in reply.chunks) for reply in replies]
    longest = max((n for n, r in zip(sizes, replies, strict=True) if _is_success(r)), default=None)
    if end is None or longest is None:
        return list(replies)
    if not 0 <= end <= longest:
        which = "longest stream" if replies[1:] else "stream"
        raise SourceError(f"The {which} ends after {longest:,} bytes, so it has no byte {end:,}.")
    stalls = delivery.stall_after is not None
    return [
        replace(reply, chunks=first_bytes(reply.chunks, end), end="stall" if stalls else "drop")
        if _is_success(reply) and end <= size
        else reply
        for reply, size in zip(replies, sizes, strict=True)
    ]
