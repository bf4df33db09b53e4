"""Bytes to decoded events, in whichever framing the body turns out to use."""

import json
import re
from collections.abc import Iterable, Iterator
from json.scanner import make_scanner
from typing import Any, Final, Literal

from stream_struct.errors import InvalidJSONError, TruncatedError
from stream_struct.wire.fields import reports_error
from stream_struct.wire.json_sequence import JsonSequence
from stream_struct.wire.payloads import BOM, DONE, MAX_EVENT_BYTES, Payload
from stream_struct.wire.providers import PROVIDERS
from stream_struct.wire.sse import BARE, ERROR_LINE, EventStream

Framing = Literal["sse", "json-lines", "json-array"]

# Proxies fill these with a time or a word, which need not be JSON.
_KEEP_ALIVES: Final = ("ping", "heartbeat", "keepalive", "keep-alive")
_NAMED_OBJECT: Final = re.compile(r"event: (?!error\n).*+\ndata: (?=\{)").match
_decode_at: Final = make_scanner(json.JSONDecoder(strict=False))  # type: ignore[arg-type]


class EventDecoder:
    """Decodes a body's events as JSON. Unless `framing` is given, the first byte decides it."""

    def __init__(self, framing: Framing | None = None) -> None:
        self.framing = framing
        self.done = False  # whether `[DONE]` has arrived
        self._head: bytes | None = b""  # the first bytes, while they may yet be a BOM
        self._idle = False  # whether the event stream is known to be between events
        self._sse = EventStream()
        self._json = JsonSequence()

    def feed(self, chunk: bytes) -> Iterator[tuple[str, Any]]:
        """Yield the name and value of each event that this chunk finishes."""
        if self.framing is None:
            chunk = self._after_bom(chunk).lstrip()
            if not chunk:
                return iter(())
            self.framing = _sniff(chunk)
        if self.framing == "sse":
            return self._feed_sse(chunk)
        return self._decode(self._json.feed(chunk))

    def sole_event(self, chunk: bytes) -> Any:
        """Decode a chunk that is exactly one ordinary SSE event. This is the fast path.

        If it returns `None`, the caller must pass the chunk to `feed`.
        """
        if not self._idle:
            self._idle = not self.done and self._sse.is_between_events()
        if not self._idle or len(chunk) > MAX_EVENT_BYTES:
            return None
        try:
            text = chunk.decode()
            if text[:7] == "data: {":
                start = 6
            elif named := _NAMED_OBJECT(text):
                start = named.end()
            else:
                return None
            line_end = text.find("\n", start)
            if text[line_end:] != "\n\n" or "\r" in text:
                return None
            event, end = _decode_at(text, start)
        except (ValueError, StopIteration, RecursionError):
            return None
        return event if end == line_end else None

    def close(self) -> Iterator[tuple[str, Any]]:
        """Yield the last event; raise `TruncatedError` if the body ended inside one."""
        return self._decode(self._splitter.close())

    @property
    def _splitter(self) -> EventStream | JsonSequence:
        return self._sse if self.framing == "sse" else self._json

    def _feed_sse(self, chunk: bytes) -> Iterator[tuple[str, Any]]:
        """Cut the chunk after each blank line, so that each event can take the fast path."""
        start = 0
        while start < len(chunk):
            blank = chunk.find(b"\n\n", start)
            end = len(chunk) if blank < 0 else blank + 2
            part, start = chunk[start:end], end
            if (event := self.sole_event(part)) is not None:
                yield "", event
            else:
                self._idle = False
                yield from self._decode(self._sse.feed(part))

    def _after_bom(self, chunk: bytes) -> bytes:
        if self._head is None:
            return chunk
        head = self._head + chunk
        self._head = head if BOM.startswith(head) else None
        return head.removeprefix(BOM) if self._head is None else b""

    def _decode(self, payloads: Iterable[Payload]) -> Iterator[tuple[str, Any]]:
        if self.done:
            return
        for payload in payloads:
            if payload.text.strip() == DONE:
                self.done = True
                return
            for value in _values(payload):
                yield payload.name, value


def _values(payload: Payload) -> Iterator[Any]:
    """Yield the payload's value, unless it is one to skip."""
    if payload.name in ("error", ERROR_LINE):
        yield _as_error(payload)
    elif payload.name == BARE:
        yield from _bare_event(payload)
    elif payload.text.strip():
        try:
            yield payload.decode()
        except InvalidJSONError:
            if payload.name not in _KEEP_ALIVES:
                raise


def _as_error(payload: Payload) -> Any:
    """Make an `event: error` say so in its value, since `sse_json` passes on no names."""
    try:
        value = payload.decode()
    except (InvalidJSONError, TruncatedError):
        value = None
    if isinstance(value, dict) and reports_error(value):
        return value
    return {"error": value or payload.text.strip() or "an error event with no details"}


def _bare_event(payload: Payload) -> Iterator[Any]:
    """Keep an object from outside `data:` only if it is an error or could carry text."""
    try:
        value = payload.decode()
    except InvalidJSONError:
        value = {"error": payload.text.strip()} if '"error"' in payload.text else {}
    if reports_error(value) or any(provider.recognises(value) for provider in PROVIDERS):
        yield value


def _sniff(head: bytes) -> Framing:
    if head.startswith(b"{"):
        return "json-lines"
    return "json-array" if head.startswith(b"[") else "sse"
