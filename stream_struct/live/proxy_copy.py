"""The proxy's copy of one response, and the recording that is made of it."""

import time
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Final
from urllib.parse import SplitResult

from stream_struct.errors import LimitError
from stream_struct.files import limits
from stream_struct.files.answers import describe_status, is_whole_answer
from stream_struct.files.importers.pointer import decode
from stream_struct.files.importers.request_schema import schema_and_model
from stream_struct.files.recording import Recording, TimedChunk, header_value, status_to_save
from stream_struct.files.redaction import MASKED_NOTE, Redactor, request_credentials
from stream_struct.live.loopback import WITHOUT_BODY
from stream_struct.wire.decoder import Decoder
from stream_struct.wire.ending import Failure, broke_off

READABLE_ENCODINGS: Final = ("identity", "gzip", "deflate")

_GZIP_OR_ZLIB: Final = zlib.MAX_WBITS | 32
_UNNAMED_TYPE: Final = "application/octet-stream"


class ResponseCopy:
    """Keeps the chunks as they pass. All other work waits for `recording`, to delay no chunk."""

    def __init__(self, url: SplitResult, request_headers: Mapping[str, str]) -> None:
        self.request_body = b""
        self.status: int | None = None  # until the response begins
        self.failure: Failure | None = None
        self.withheld = b""  # the last chunk, if the app is to get it only once the file is saved
        self.heard_at = self._sent_at = time.monotonic()
        self._headers: Mapping[str, str] = {}
        self._stated_size: int | None = None
        self._server = url.hostname
        self._secrets = request_credentials(url, request_headers)
        self._chunks: list[TimedChunk] = []
        self._size = 0
        self._has_client_left = False

    @property
    def is_whole(self) -> bool:
        """Whether the response has a stated length, and all of it has come."""
        return self._size == self._stated_size

    def begin(self, status: int, headers: Mapping[str, str]) -> None:
        """Keep the response's status and headers."""
        self.status, self._headers = status, headers
        length = "0" if status in WITHOUT_BODY else headers.get("content-length", "")
        self._stated_size = int(length) if length.isdecimal() else None

    def add(self, data: bytes) -> None:
        """Keep a chunk, unless the response is past the size limit."""
        self.heard_at = time.monotonic()
        if self._size <= limits.MAX_BYTES:
            self._chunks.append(TimedChunk(self.heard_at - self._sent_at, data))
        self._size += len(data)

    def note_that_the_client_left(self) -> None:
        """Mark the copy as cut, unless it turns out that the stream had ended by then."""
        self._has_client_left = True

    def recording(self, title: str) -> Recording:
        """Return the response, decompressed and with any credential of the request masked."""
        status = self.status or 502
        redactor = Redactor(self._secrets, failed=status >= 300)
        sent = list(self._decompressed())
        chunks = tuple(_masked(sent, redactor))
        body = b"".join(chunk.data for chunk in chunks)
        text = body.decode(errors="replace")
        failure, dialect = self.failure, None
        if status >= 300:
            failure = failure or Failure(describe_status(status, text, redactor.text))
        elif not is_whole_answer(decode(text)):
            dialect, has_ended = _skim(chunks, to_the_end=self._has_client_left)
            # An SDK closes the connection as soon as it has read the last event.
            self._has_client_left &= not has_ended
        if self._has_client_left and not self.is_whole:
            failure = failure or broke_off("the app closed the connection")
        request = decode(self.request_body.decode(errors="replace"))
        schema, model = schema_and_model(request, redactor)
        return Recording(
            title=title,
            provider=dialect,
            origin="captured",
            chunks=chunks,
            schema=schema,
            model=model,
            server=self._server,
            note=None if body == b"".join(chunk.data for chunk in sent) else MASKED_NOTE,
            failure=failure and failure._replace(message=redactor.text(failure.message)),
            status=status_to_save(status),
            retry_after=header_value(self._headers.get("retry-after")),
            content_type=header_value(self._headers.get("content-type")) or _UNNAMED_TYPE,
        )

    def _decompressed(self) -> Iterator[TimedChunk]:
        """Yield the chunks until they pass the size limit, which `recording_file` then reports."""
        encoding = self._headers.get("content-encoding", "").lower() or "identity"
        if encoding == "identity":
            yield from self._chunks
            return
        inflater, room = zlib.decompressobj(_GZIP_OR_ZLIB), limits.MAX_BYTES + 1
        try:
            for arrival, compressed in self._chunks:
                data = inflater.decompress(compressed, room)
                yield TimedChunk(arrival, data)
                if not (room := room - len(data)):
                    return
        except zlib.error:
            self.failure = Failure(f"The body is not saved whole: its {encoding} cannot be undone.")


def _masked(chunks: Iterable[TimedChunk], redactor: Redactor) -> Iterator[TimedChunk]:
    arrival = 0.0
    for arrival, data in chunks:
        if masked := redactor.feed(data):
            yield TimedChunk(arrival, masked)
    if rest := redactor.close():
        yield TimedChunk(arrival, rest)


def _skim(chunks: tuple[TimedChunk, ...], *, to_the_end: bool) -> tuple[str | None, bool]:
    """Return a body's dialect, and whether the provider had ended the stream in what was read."""
    decoder = Decoder()
    with suppress(LimitError):
        for chunk in chunks:
            for _ in decoder.feed(chunk.data):
                pass
            if decoder.transcript.dialect and not to_the_end:
                break
    is_open = any(reason.cause == "dropped" for reason in decoder.transcript.reasons())
    return decoder.transcript.dialect, decoder.finished or not is_open
