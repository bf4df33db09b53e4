"""Serve a recording over HTTP on loopback, as its provider would, or as a bad network would."""

import asyncio
import json
import os
import socket
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Final

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from stream_struct.errors import SourceError
from stream_struct.files.playback import as_sse, chunks_with_failure, first_bytes, recut
from stream_struct.files.recording import Recording, TimedChunk

HOST: Final = "127.0.0.1"

# A recording may be private, so only pages from this machine may read it.
_LOCAL_NAMES: Final = [HOST, "localhost"]
_LOCAL_ORIGINS: Final = r"https?://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?"

_ENVELOPE: Final = {
    "id": "replay",
    "object": "chat.completion.chunk",
    "created": 0,
    "model": "replay",
}


@dataclass(frozen=True, slots=True)
class Delivery:
    """How the chunks are sent. `stall_after` and `drop_after` count bytes of the body."""

    speed: float = 1.0
    chunk_size: int | None = None
    stall_after: int | None = None
    drop_after: int | None = None

    def __post_init__(self) -> None:
        if not self.speed > 0:
            raise SourceError("The speed must be more than 0.")
        if self.stall_after is not None and self.drop_after is not None:
            raise SourceError("A stream can stall or be dropped, not both.")


def replay_app(recording: Recording, delivery: Delivery) -> Starlette:
    """Return an app that answers any GET or POST with the recording."""
    return Starlette(
        routes=[Route("/{path:path}", _Replay(recording, delivery), methods=["GET", "POST"])],
        middleware=[
            Middleware(TrustedHostMiddleware, allowed_hosts=_LOCAL_NAMES),
            Middleware(
                CORSMiddleware,
                allow_origin_regex=_LOCAL_ORIGINS,
                allow_methods=["*"],
                allow_headers=["*"],
            ),
        ],
    )


class _Replay:
    """Plain ASGI, because dropping a connection means leaving the response unfinished."""

    def __init__(self, recording: Recording, delivery: Delivery) -> None:
        self._delivery = delivery
        self._chunks, self._content_type = _as_the_provider_sends(recording)
        cut = delivery.drop_after if delivery.stall_after is None else delivery.stall_after
        if cut is not None:
            size = sum(len(chunk.data) for chunk in self._chunks)
            if cut > size:
                raise SourceError(f"The stream ends after {size:,} bytes, before byte {cut:,}.")
            self._chunks = first_bytes(self._chunks, cut)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:  # noqa: ARG002
        headers = [(b"content-type", self._content_type), (b"cache-control", b"no-store")]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        departure = asyncio.create_task(_wait_for_disconnect(receive))
        try:
            await self._send_chunks(send, departure)
            if self._delivery.stall_after is not None:
                await departure
            elif self._delivery.drop_after is None:
                await send({"type": "http.response.body"})
        finally:
            departure.cancel()

    async def _send_chunks(self, send: Send, departure: asyncio.Task[None]) -> None:
        size = self._delivery.chunk_size
        chunks: Iterable[TimedChunk] = recut(self._chunks, size) if size else self._chunks
        clock = asyncio.get_running_loop().time
        start = clock()
        for chunk in chunks:
            due = start + chunk.time / self._delivery.speed
            await asyncio.wait([departure], timeout=max(0.0, due - clock()))
            if departure.done():
                return
            await send({"type": "http.response.body", "body": chunk.data, "more_body": True})


def _as_the_provider_sends(recording: Recording) -> tuple[Sequence[TimedChunk], bytes]:
    if recording.is_dressed:
        recording = replace(recording, chunks=tuple(_in_full(recording.chunks)))
    chunks = chunks_with_failure(recording)
    first = next((chunk.data.lstrip() for chunk in chunks if chunk.data.strip()), b"")
    if first.startswith((b"{", b"[")):
        if recording.provider == "ollama":
            return chunks, b"application/x-ndjson"
        chunks = list(as_sse(chunks))
    return chunks, b"text/event-stream; charset=utf-8"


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


async def _wait_for_disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


def listen(port: int) -> tuple[socket.socket, str]:
    """Return a socket that listens on loopback, and its URL. Port 0 takes a free one."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise SourceError(f"Port {port} cannot be used: {reason}. Choose another.") from None
    return listener, f"http://{HOST}:{listener.getsockname()[1]}"


def make_server(app: ASGIApp) -> uvicorn.Server:
    """Return a server to `run` on a socket. When stopped, it waits for no stalled stream."""
    # uvicorn logs a response that is left unfinished as an error, and here that is the point.
    config = uvicorn.Config(app, lifespan="off", log_level="critical", timeout_graceful_shutdown=0)
    return uvicorn.Server(config)
