"""The chunks and events of a stream as text, and what each named extractor gets from them."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Final

from stream_struct.analysis.columns import NONE
from stream_struct.errors import ProviderError
from stream_struct.wire import extractors
from stream_struct.wire.fields import json_text

# The wire is some fifty times the size of the answer, so only this much of it is kept for display.
_BUDGET: Final = 1_000_000
_LONGEST_TEXT: Final = 1600


@dataclass(frozen=True, slots=True)
class LoggedEvent:
    """An event, the number of the chunk that finished it, and each extractor's pick from it."""

    chunk: int
    text: str
    picks: list[str | None]


class WireLog:
    r"""Keeps the start of a stream's wire. Bytes that are not whole characters read as `\xNN`."""

    def __init__(self) -> None:
        self.chunks: list[str] = []
        self.events: list[LoggedEvent] = []
        self.is_whole = True
        self.extractors: dict[str, extractors.Extractor] = {
            "openai_delta": extractors.openai_delta,
            "openai_tool_delta()": extractors.openai_tool_delta(),
            "anthropic_text_delta": extractors.anthropic_text_delta,
            "anthropic_delta": extractors.anthropic_delta,
            "anthropic_tool_delta()": extractors.anthropic_tool_delta(),
            "gemini_delta": extractors.gemini_delta,
        }
        self._size = 0

    def add_chunk(self, data: bytes) -> None:
        """Log a chunk, while there is room."""
        if self._has_room():
            self.chunks.append(self._keep(data.decode(errors="backslashreplace")))

    def add_event(self, event: Any) -> int:
        """Log an event of the latest chunk and return its number, or `NONE` if there is no room."""
        if event is None or not self._has_room():
            return NONE
        picks = [_pick(extractor, event) for extractor in self.extractors.values()]
        self.events.append(LoggedEvent(len(self.chunks) - 1, self._keep(json_text(event)), picks))
        return len(self.events) - 1

    def _has_room(self) -> bool:
        self.is_whole = self._size < _BUDGET
        return self.is_whole

    def _keep(self, text: str) -> str:
        if len(text) > _LONGEST_TEXT:
            half = _LONGEST_TEXT // 2
            text = f"{text[:half]} … {len(text) - 2 * half:,} characters … {text[-half:]}"
        self._size += len(text) + 1
        return text


def _pick(extractor: extractors.Extractor, event: Any) -> str | None:
    with suppress(ProviderError):  # the stream's own provider reports a wrong shape
        return extractor(event)
    return None
