"""Bytes to decoded events, in whichever framing the body turns out to use."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from stream_struct.errors import InvalidJSONError
from stream_struct.wire.json_sequence import JsonSequence
from stream_struct.wire.payloads import BOM, DONE, Payload
from stream_struct.wire.sse import BARE, EventStream

Framing = Literal["sse", "json-lines", "json-array"]


class EventDecoder:
    """Decodes a body's events as JSON. Unless `framing` is given, the first byte decides it."""

    def __init__(self, framing: Framing | None = None) -> None:
        self.framing = framing
        self.done = False  # whether `[DONE]` has arrived
        self._head = b""
        self._sse = EventStream()
        self._json = JsonSequence()

    def feed(self, chunk: bytes) -> Iterator[tuple[str, Any]]:
        """Yield the name and value of each event that this chunk finishes."""
        if self.framing is None:
            self._head += chunk
            if BOM.startswith(self._head):
                return
            chunk, self._head = self._head.removeprefix(BOM).lstrip(), b""
            if not chunk:
                return
            self.framing = _sniff(chunk)
        yield from self._decode(self._splitter.feed(chunk))

    def close(self) -> Iterator[tuple[str, Any]]:
        """Yield the last event; raise `TruncatedError` if the body ended inside one."""
        return self._decode(self._splitter.close())

    @property
    def _splitter(self) -> EventStream | JsonSequence:
        return self._sse if self.framing == "sse" else self._json

    def _decode(self, payloads: Iterable[Payload]) -> Iterator[tuple[str, Any]]:
        if self.done:
            return
        for payload in payloads:
            text = payload.text.strip()
            if text == DONE:
                self.done = True
                return
            if not text:
                continue
            try:
                value = payload.decode()
            except InvalidJSONError:
                if payload.name == "error":
                    yield payload.name, {"error": text}
                elif payload.name not in (BARE, "ping"):
                    raise
            else:
                if payload.name != BARE or "error" in value:
                    yield payload.name, value


def _sniff(head: bytes) -> Framing:
    if head.startswith(b"{"):
        return "json-lines"
    return "json-array" if head.startswith(b"[") else "sse"
