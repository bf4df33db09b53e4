"""Chunks or lines of an event stream to its payloads, as text or as JSON."""

from collections.abc import Iterable, Iterator
from typing import Any

from stream_struct.streaming.transform import Transform
from stream_struct.wire.framing import EventDecoder
from stream_struct.wire.payloads import DONE, Chunk, Payload, as_bytes
from stream_struct.wire.sse import BARE, ERROR_LINE, EventStream


class SseData(Transform[str]):
    """Hands out the data of each event."""

    def __init__(self) -> None:
        self._stream = EventStream()

    def feed(self, item: Chunk) -> Iterator[str]:
        """Consume a chunk."""
        return self._data(self._stream.feed(as_bytes(item)))

    def close(self) -> Iterator[str]:
        """Yield a last event that had no closing blank line."""
        return self._data(() if self.finished else self._stream.close())

    def _data(self, payloads: Iterable[Payload]) -> Iterator[str]:
        for payload in payloads:
            if payload.text.strip() == DONE:
                self.finished = True
                return
            if payload.name not in (BARE, ERROR_LINE):
                yield payload.text


class SseDataFromLines(SseData):
    """The same for input that is already split into lines."""

    def feed(self, item: Chunk) -> Iterator[str]:
        """Consume a line, with or without its line end."""
        return super().feed(as_bytes(item).rstrip(b"\r\n") + b"\n")


class SseJson(Transform[Any]):
    """Hands out the decoded JSON of each event."""

    def __init__(self) -> None:
        self._decoder = EventDecoder("sse")

    def feed(self, item: Chunk) -> Iterator[Any]:
        """Consume a chunk."""
        for _, event in self._decoder.feed(as_bytes(item)):
            yield event
        self.finished = self._decoder.done

    def close(self) -> Iterator[Any]:
        """Yield a last event that had no closing blank line."""
        return (event for _, event in self._decoder.close())
