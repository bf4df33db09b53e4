"""Extractors: one event in, one delta or `None` out. Each filters what a provider module reads."""

from collections.abc import Callable
from typing import Any

from stream_struct.wire.fields import as_event
from stream_struct.wire.providers import Provider
from stream_struct.wire.providers.anthropic import Anthropic
from stream_struct.wire.providers.gemini import Gemini
from stream_struct.wire.providers.openai_chat import OpenAIChat
from stream_struct.wire.signals import Delta, Dialect, Kind, Withdrawal

Extractor = Callable[[Any], str | None]


def openai_delta(event: Any) -> str | None:
    """Pick the answer's text from an OpenAI chat event, first choice only.

    >>> openai_delta({"choices": [{"delta": {"content": '{"ti'}}]})
    '{"ti'
    """
    return _text(OpenAIChat(), event)


def anthropic_delta(event: Any) -> str | None:
    """Pick tool arguments (`partial_json`) from an Anthropic event, whichever call they belong to.

    >>> delta = {"type": "input_json_delta", "partial_json": '{"ci'}
    >>> anthropic_delta({"type": "content_block_delta", "index": 1, "delta": delta})
    '{"ci'
    """
    provider = Anthropic()
    return _arguments(provider, _deltas(provider, event, "tool"))


def anthropic_text_delta(event: Any) -> str | None:
    """Pick the answer's text from an Anthropic event.

    >>> delta = {"type": "text_delta", "text": "Sure"}
    >>> anthropic_text_delta({"type": "content_block_delta", "index": 0, "delta": delta})
    'Sure'
    """
    return _text(Anthropic(), event)


def gemini_delta(event: Any) -> str | None:
    """Pick the answer's text from a Gemini event, first candidate only, without its thoughts.

    >>> gemini_delta({"candidates": [{"content": {"parts": [{"text": "[1, "}]}}]})
    '[1, '
    """
    return _text(Gemini(), event)


def openai_tool_delta(*, index: int | None = None) -> Extractor:
    """Make an extractor, for one stream, that stays on its first tool call or the one at `index`.

    >>> call = {"index": 0, "function": {"arguments": '{"ci'}}
    >>> openai_tool_delta()({"choices": [{"delta": {"tool_calls": [call]}}]})
    '{"ci'
    """
    return _CallFollower(OpenAIChat(), index)


def anthropic_tool_delta(*, index: int | None = None) -> Extractor:
    """Make an extractor, for one stream, that stays on its first client call or on block `index`.

    >>> delta = {"type": "input_json_delta", "partial_json": '{"ci'}
    >>> anthropic_tool_delta(index=2)({"type": "content_block_delta", "index": 2, "delta": delta})
    '{"ci'
    """
    return _CallFollower(Anthropic(), index)


def extractor_for(dialect: Dialect | None, kind: str) -> str | None:
    """Return the expression for the named extractor that reads such a channel, if there is one."""
    return {
        ("openai-chat", "text"): "openai_delta",
        ("openai-chat", "tool"): "openai_tool_delta()",
        ("anthropic", "text"): "anthropic_text_delta",
        ("anthropic", "tool"): "anthropic_tool_delta()",
        ("gemini", "text"): "gemini_delta",
    }.get((dialect or "", kind))


def follows_call(extractor: Extractor, delta: Delta) -> bool:
    """Whether the delta is of a tool call that this extractor, if a named one, follows."""
    if delta.kind != "tool" or delta.choice != 0:
        return False
    if isinstance(extractor, _CallFollower):
        return delta.call == extractor.followed
    return extractor is anthropic_delta


class _CallFollower:
    def __init__(self, provider: Provider, index: int | None) -> None:
        self._provider = provider
        self._index = index
        self._hosted: set[int] = set()
        self.followed: int | None = None

    def __call__(self, event: Any) -> str | None:
        deltas = []
        for signal in self._provider.read(as_event(event) or {}):
            if isinstance(signal, Withdrawal) and signal.key == ("tool", 0, self.followed):
                self.followed = None
            elif isinstance(signal, Delta) and signal.kind == "tool" and signal.choice == 0:
                if signal.hosted:
                    self._hosted.add(signal.call)
                if self.followed is None and self._wants(signal):
                    self.followed = signal.call
                if signal.call == self.followed:
                    deltas.append(signal)
        return _arguments(self._provider, deltas)

    def _wants(self, delta: Delta) -> bool:
        return delta.call not in self._hosted if self._index is None else delta.index == self._index


def _text(provider: Provider, event: Any) -> str | None:
    return "".join(delta.text for delta in _deltas(provider, event, "text")) or None


def _arguments(provider: Provider, deltas: list[Delta]) -> str | None:
    """Keep an empty fragment as "", since it is all that a call with no arguments sends."""
    if isinstance(provider, Anthropic):  # the start of a block names the call but is no fragment
        deltas = [delta for delta in deltas if delta.text or not delta.name]
    return "".join(delta.text for delta in deltas) if deltas else None


def _deltas(provider: Provider, item: object, kind: Kind) -> list[Delta]:
    signals = provider.read(as_event(item) or {})
    return [s for s in signals if isinstance(s, Delta) and s.kind == kind and s.choice == 0]
