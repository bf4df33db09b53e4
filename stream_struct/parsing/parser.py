"""The public faces of the machine: an incremental parser and the one-shot functions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from stream_struct.parsing.changes import Repair
from stream_struct.parsing.mender import Mender
from stream_struct.parsing.policies import Policy
from stream_struct.parsing.skim import Skimmer
from stream_struct.parsing.states import State

OnRepair = Callable[[Repair], object]


class Parser:
    """An incremental RFC 8259 parser that takes JSON only, with no prose around it.

    `strict=False` allows control characters in strings, as in `json.loads`. `lenient=True` mends
    the habits of models and lists each in `repairs`. `multiple=True` reads a run of documents as
    one array. A value that has been handed out is never changed, but values share their finished
    parts: treat them as read-only.

    >>> parser = Parser()
    >>> parser.feed('{"dish": "Lemon pa'), parser.value
    (True, {'dish': 'Lemon pa'})
    >>> parser.feed('sta", "serves": 2}'), parser.close()
    (True, {'dish': 'Lemon pasta', 'serves': 2})
    """

    def __init__(
        self,
        *,
        policy: Policy = "growing",
        strict: bool = True,
        lenient: bool = False,
        multiple: bool = False,
    ) -> None:
        self._machine = Mender(policy, strict=strict, lenient=lenient, multiple=multiple)

    def feed(self, text: str) -> bool:
        """Consume a delta and return whether the shown value changed.

        No frame is built, so a repeated key counts as a change even if its value is the same.
        """
        machine = self._machine
        if machine.error is not None:
            raise machine.error
        return machine.feed(text if type(text) is str else require_text(text))

    def close(self) -> Any:
        """End the input and return the final value, or raise the reason that there is none."""
        return self._machine.close()

    def state(self, pointer: str) -> State:
        """Say how far the value at a JSON Pointer has come, whatever the policy shows of it.

        It is `absent` if its parent has ended without it.

        >>> parser = Parser()
        >>> _ = parser.feed('{"to": {"name": "Ada"}, "total": 4')
        >>> [parser.state(pointer) for pointer in ("/to/name", "/to/city", "/total", "/note")]
        ['final', 'absent', 'arriving', 'waiting']
        """
        return self._machine.state(pointer)

    @property
    def repairs(self) -> tuple[Repair, ...]:
        """What lenient reading has mended so far."""
        return tuple(self._machine.repairs)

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


def parse_partial_json(
    text: str,
    *,
    policy: Policy = "eager",
    lenient: bool = False,
    multiple: bool = False,
    on_repair: OnRepair | None = None,
) -> Any:
    """Return the value that a prefix holds so far, or `None` for nothing yet.

    `lenient` and `multiple` are as for `Parser`, and `on_repair` is called with each repair.

    >>> parse_partial_json('{"title": "The quick bro')
    {'title': 'The quick bro'}
    """
    return parse_partial_json_result(
        text, policy=policy, lenient=lenient, multiple=multiple, on_repair=on_repair
    ).value


def parse_partial_json_result(
    text: str,
    *,
    policy: Policy = "eager",
    lenient: bool = False,
    multiple: bool = False,
    on_repair: OnRepair | None = None,
) -> PartialResult:
    """Like `parse_partial_json`, but tell a real `null` from nothing yet.

    >>> parse_partial_json_result("nul"), parse_partial_json_result("null")
    (PartialResult(has_value=False, value=None), PartialResult(has_value=True, value=None))
    """
    document = Skimmer(policy, lenient=lenient, multiple=multiple)
    try:
        document.skim(require_text(text))
    finally:
        if on_repair is not None:
            for repair in document.repairs:
                on_repair(repair)
    if document.error is not None:
        raise document.error
    return PartialResult(document.has_value, document.frame())


def require_text(text: object) -> str:
    """Return `text` if it is a string; otherwise say what to call instead."""
    if not isinstance(text, str):
        raise TypeError(
            f"Expected text, not {type(text).__name__}. For a provider's bytes or events, "
            "get the deltas with stream_deltas() or use read_stream()."
        )
    return text
