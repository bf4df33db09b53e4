"""The public faces of the machine: an incremental parser and the one-shot functions."""

from dataclasses import dataclass
from typing import Any

from stream_struct.parsing.document import Document
from stream_struct.parsing.machine import Machine, Policy


class Parser:
    """An incremental RFC 8259 parser that takes JSON only, with no prose around it.

    `strict=False` allows control characters in strings, as in `json.loads`. A value that has been
    handed out is never changed, but values share their finished parts: treat them as read-only.

    >>> parser = Parser()
    >>> parser.feed('{"dish": "Lemon pa'), parser.value
    (True, {'dish': 'Lemon pa'})
    >>> parser.feed('sta", "serves": 2}'), parser.close()
    (True, {'dish': 'Lemon pasta', 'serves': 2})
    """

    def __init__(self, *, policy: Policy = "growing", strict: bool = True) -> None:
        self._machine = Machine(policy, strict=strict)

    def feed(self, text: str) -> bool:
        """Consume a delta and return whether the shown value changed.

        No frame is built, so a repeated key counts as a change even if its value is the same.
        """
        if self._machine.error is not None:
            raise self._machine.error
        return self._machine.feed(require_text(text))

    def close(self) -> Any:
        """End the input and return the final value, or raise the reason that there is none."""
        return self._machine.close()

    @property
    def value(self) -> Any:
        """What the policy shows now, built on each read; `None` while `has_value` is false."""
        return self._machine.frame()

    @property
    def has_value(self) -> bool:
        """Whether the policy shows anything yet."""
        return self._machine.has_value

    @property
    def done(self) -> bool:
        """Whether the top-level value has ended."""
        return self._machine.done


@dataclass(frozen=True, slots=True)
class PartialResult:
    """The value so far; `has_value` tells a real `null` from nothing yet."""

    has_value: bool
    value: Any


def parse_partial_json(text: str, *, policy: Policy = "eager") -> Any:
    """Return the value that a prefix holds so far, or `None` for nothing yet.

    >>> parse_partial_json('{"title": "The quick bro')
    {'title': 'The quick bro'}
    """
    return parse_partial_json_result(text, policy=policy).value


def parse_partial_json_result(text: str, *, policy: Policy = "eager") -> PartialResult:
    """Like `parse_partial_json`, but tell a real `null` from nothing yet.

    >>> parse_partial_json_result("nul"), parse_partial_json_result("null")
    (PartialResult(has_value=False, value=None), PartialResult(has_value=True, value=None))
    """
    document = Document(policy)
    document.feed(require_text(text))
    if document.error is not None:
        raise document.error
    document.accept_bare_value()
    return PartialResult(document.has_value, document.frame())


def require_text(text: object) -> str:
    """Return `text` if it is a string; otherwise say what to call instead."""
    if not isinstance(text, str):
        raise TypeError(
            f"Expected text, not {type(text).__name__}. For a provider's bytes or events, "
            "get the deltas with stream_deltas() or use read_stream()."
        )
    return text
