"""One request over HTTP: retry it, check that the answer is a stream, and pass the chunks on.

It is asynchronous so that cancelling closes the connection at once, wherever it is waiting.
"""

import asyncio
import math
import os
import re
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass
from typing import Final

import httpx

from stream_struct.errors import SourceError, StreamStructError
from stream_struct.files.answers import describe_body, describe_status
from stream_struct.files.limits import check_size
from stream_struct.files.recording import TimedChunk
from stream_struct.files.redaction import Redactor
from stream_struct.live.call import Call
from stream_struct.live.retry import MAX_RETRIES, is_transient, requested_wait
from stream_struct.wire.decoder import Decoder
from stream_struct.wire.ending import Failure, broke_off

_STREAM_TYPE: Final = re.compile("event-stream|ndjson|jsonl", re.IGNORECASE)
_STREAM_START: Final = re.compile(rb"\s*(?:data:|event:|:|\[)")
_ENCODINGS: Final = ("", "identity", "gzip", "deflate")
_BLOCK: Final = 1 << 16  # bytes
_MAX_EXPLANATION: Final = 1 << 18  # bytes read of a body that is not a stream
_UNREACHED: Final = "Check the URL and that the server is up."
_UNTRUSTED: Final = "To trust an authority of your own, set SSL_CERT_FILE to its certificate."
_UNFORCED: Final = (
    "Some models cannot be made to call a tool. Ask for structured text, or choose another model."
)


@dataclass(frozen=True, slots=True)
class Patience:
    """How many seconds a request may take over each thing."""

    connect: float = 10.0
    silence: float = 120.0  # a reasoning model, or one being loaded, can say nothing for a minute
    total: float = 900.0
    unwatched: float = 60.0  # longer than a hidden tab or a bad network pauses
    first_retry: float = 1.0  # doubled for the second, unless the server names a time
    longest_retry: float = 30.0


class Transfer:
    """Runs one call, appending to `chunks` and reporting progress."""

    def __init__(
        self,
        call: Call,
        patience: Patience,
        chunks: list[TimedChunk],
        report: Callable[[str], None],
    ) -> None:
        self._call = call
        self._patience = patience
        self._chunks = chunks
        self._report = report
        self._redactor = Redactor(call.secrets)
        self._decoder = Decoder()
        self._sent_at = 0.0
        self._refusal: str | None = None  # the server's answer, while a retry is awaited

    async def run(self) -> Failure | None:
        """Return when the stream has ended, with what went wrong if anything did."""
        timeout = httpx.Timeout(self._patience.silence, connect=self._patience.connect)
        try:
            client = httpx.AsyncClient(timeout=timeout, follow_redirects=False)
        except OSError as error:
            return Failure(f"The certificates cannot be read: {error}. Check SSL_CERT_FILE.")
        try:
            async with client, aclosing(await self._open(client)) as response:
                await self._receive(response)
        except httpx.HTTPError as error:
            return self._explain(error)
        except StreamStructError as error:
            return Failure(str(error))
        return None

    def cut_off(self, reason: str) -> Failure:
        """Describe an end that we made, without losing a refusal that was to be retried."""
        if self._refusal:
            return Failure(f"{self._refusal} No retry was answered: {reason}.")
        return broke_off(reason)

    async def _open(self, client: httpx.AsyncClient) -> httpx.Response:
        retries = 0
        while True:
            self._report(f"connecting to {self._call.server}")
            self._sent_at = time.monotonic()
            response = await client.send(self._call.request, stream=True)
            if response.is_success:
                self._refusal = None
                return response
            async with aclosing(response), aclosing(_blocks(response)) as blocks:
                body = await self._read_explanation(b"", blocks)
            problem = describe_status(response.status_code, body, self._redactor.text)
            if not is_transient(response.status_code, response.headers):
                unforced = self._call.forces_tool and "tool_choice" in body
                raise SourceError(f"{problem} {_UNFORCED}" if unforced else problem)
            if retries == MAX_RETRIES:
                raise SourceError(f"{problem} It was tried {retries + 1} times.")
            wait = requested_wait(response.headers)
            if wait is None:
                wait = self._patience.first_retry * 2**retries
            if wait > self._patience.longest_retry:
                raise SourceError(f"{problem} It asks for a wait of {wait:,.0f} s, so try later.")
            self._refusal = problem
            self._report(f"retrying in {math.ceil(wait)} s, after status {response.status_code}")
            await asyncio.sleep(wait)
            retries += 1

    async def _receive(self, response: httpx.Response) -> None:
        self._report("waiting for the first chunk")
        async with aclosing(_blocks(response)) as blocks:
            head = b""
            if not _STREAM_TYPE.search(response.headers.get("content-type", "")):
                head = await _read_at_least(len(b"event:"), blocks)
                if not _STREAM_START.match(head):
                    body = await self._read_explanation(head, blocks)
                    raise SourceError(describe_body(body, self._redactor.text))
            try:
                self._keep(self._redactor.feed(head))
                # After `[DONE]`, a server that keeps the connection open is not waited for.
                while not self._decoder.finished and (block := await anext(blocks, None)):
                    self._keep(self._redactor.feed(block))
            finally:
                self._keep(self._redactor.close())
        self._check_for_events()

    def _keep(self, data: bytes) -> None:
        if data:
            arrival = time.monotonic() - self._sent_at
            # Decoded first, so that an event past its limit never enters the recording.
            for _ in self._decoder.feed(data):
                pass
            self._chunks.append(TimedChunk(arrival, data))
            self._report("receiving")

    def _check_for_events(self) -> None:
        for _ in self._decoder.close():
            pass
        transcript = self._decoder.transcript
        if transcript.dialect is None and transcript.ending != "error":
            body = b"".join(chunk.data for chunk in self._chunks)[:_MAX_EXPLANATION]
            raise SourceError(describe_body(body.decode(errors="replace"), self._redactor.text))

    async def _read_explanation(self, head: bytes, blocks: AsyncIterator[bytes]) -> str:
        body = bytearray(head)
        # The status is the news. A body that then stalls or breaks must not hide it.
        with suppress(httpx.HTTPError, SourceError, TimeoutError):
            async with asyncio.timeout(self._patience.connect):
                while len(body) < _MAX_EXPLANATION and (block := await anext(blocks, None)):
                    body += block
        return (self._redactor.feed(bytes(body)) + self._redactor.close()).decode(errors="replace")

    def _explain(self, error: httpx.HTTPError) -> Failure:
        server, patience = self._call.server, self._patience
        cause = self._redactor.text(root_cause(error))
        match error:
            case httpx.ConnectTimeout():
                words = f"{server} did not accept a connection within {patience.connect:g} s."
            case httpx.ConnectError():
                advice = _UNTRUSTED if "CERTIFICATE_VERIFY_FAILED" in cause else _UNREACHED
                words = f"Cannot connect to {server}: {cause}. {advice}"
            case httpx.DecodingError():
                words = f"The compressed answer from {server} is damaged ({cause})."
            case httpx.TimeoutException():
                return self._lost(f"{server} sent nothing for {patience.silence:g} s")
            case _:
                return self._lost(f"the connection to {server} was lost ({cause})")
        return Failure(words)

    def _lost(self, reason: str) -> Failure:
        return broke_off(reason) if self._chunks else Failure(f"No answer came: {reason}.")


async def _blocks(response: httpx.Response) -> AsyncGenerator[bytes, None]:
    """Yield the body in blocks, up to the limit."""
    # httpx expands a chunk all at once. One layer of gzip bounds that at a thousandfold.
    if response.headers.get("content-encoding", "").lower() not in _ENCODINGS:
        raise SourceError("The server compressed its answer with something other than gzip.")
    size = 0
    async for chunk in response.aiter_bytes():
        for start in range(0, len(chunk), _BLOCK):
            block = chunk[start : start + _BLOCK]
            size += len(block)
            check_size(size, "The response")
            yield block
            await asyncio.sleep(0)  # stay cancellable


async def _read_at_least(count: int, blocks: AsyncIterator[bytes]) -> bytes:
    """Return the body's first bytes, not counting the blanks some servers send to keep alive."""
    head = b""
    while len(head) < count and (block := await anext(blocks, None)):
        head = (head + block).lstrip()
    return head


def root_cause(error: BaseException) -> str:
    """Return the innermost reason; those around it say only that something failed."""
    words = "no reason given"
    cause: BaseException | None = error
    while cause is not None:
        if isinstance(cause, ConnectionError) and cause.errno:
            # On Windows, `os.strerror` has no words for the errors of a socket.
            return str(cause.strerror) if os.name == "nt" else os.strerror(cause.errno)
        words = str(cause) or words
        inner = cause.exceptions[0] if isinstance(cause, BaseExceptionGroup) else None
        cause = inner or cause.__cause__ or cause.__context__
    return words.rstrip(".")
