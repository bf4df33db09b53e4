"""OpenAI chat completions, and the many vendors that imitate it loosely."""

from collections.abc import Iterator
from typing import ClassVar, Final

from stream_struct.errors import ProviderError
from stream_struct.wire import fields
from stream_struct.wire.fields import Event
from stream_struct.wire.signals import Delta, Dialect, Ending, Refusal, Signal, Stop

# Vendors invent their own words for a normal stop, so any other reason counts as one.
_ENDINGS: Final[dict[str, Ending]] = {
    "length": "truncated",
    "model_length": "truncated",
    "content_filter": "refused",
    "error": "error",
    "insufficient_system_resource": "error",
}


class OpenAIChat:
    """Reads `chat.completion.chunk` events."""

    dialect: ClassVar[Dialect] = "openai-chat"

    def __init__(self) -> None:
        self._calls: dict[int, _Calls] = {}
        self._streamed = False

    @staticmethod
    def recognises(event: Event) -> bool:
        """Whether only this provider would send the event."""
        return "choices" in event or event.get("object") == "chat.completion.chunk"

    def read(self, event: Event) -> Iterator[Signal]:
        """Yield what the event says."""
        for choice in fields.children(event, "choices"):
            number = fields.number(choice, "index") or 0
            self._streamed |= choice.get("delta") is not None
            if choice.get("message") and not self._streamed:
                raise ProviderError('This is a whole answer, not a stream. Send "stream": true.')
            yield from self._read_delta(fields.child(choice, "delta"), number)
            if isinstance(completion := choice.get("text"), str) and not self._streamed:
                yield Delta("text", completion, number)  # the older /completions endpoint
            if choice.get("error"):
                yield Stop("error", fields.error_message(choice["error"]), number)
            if reason := fields.text(choice, "finish_reason"):
                yield Stop(_ENDINGS.get(reason, "complete"), f"finish_reason is {reason}", number)

    def _read_delta(self, delta: Event, choice: int) -> Iterator[Signal]:
        if reasoning := _reasoning(delta):
            yield Delta("reasoning", reasoning, choice)
        if isinstance(delta.get("content"), list):
            yield from _content_parts(fields.children(delta, "content"), choice)
        elif delta.get("content") is not None:
            yield Delta("text", fields.text(delta, "content"), choice)
        if refusal := fields.text(delta, "refusal"):
            yield Refusal(refusal)
        fragments = fields.children(delta, "tool_calls")
        if legacy := fields.child(delta, "function_call"):
            fragments = [*fragments, {"index": 0, "function": legacy}]
        for fragment in fragments:
            yield self._calls.setdefault(choice, _Calls()).read(fragment, choice)


class _Calls:
    """Decides which call of one choice a fragment belongs to."""

    def __init__(self) -> None:
        self._count = 0
        self._by_id: dict[str, int] = {}
        self._latest: dict[int | None, int] = {}  # by the provider's index; None is the last call
        self._named: set[int] = set()

    def read(self, fragment: Event, choice: int) -> Delta:
        function = fields.child(fragment, "function")
        index = fields.number(fragment, "index")
        call_id = fields.text(fragment, "id") or None
        name = fields.text(function, "name") or None
        text = fields.arguments(function, "arguments")

        call = self._latest.get(index)
        if call_id in self._by_id and index is None:
            call = self._by_id[call_id]
        elif name and call in self._named:
            # A second name is a repeat, unless a new id or a new document comes with it: some
            # vendors give every call the same index, or none.
            unlabelled = call_id is None and index is None and text.startswith("{")
            if unlabelled or (call_id is not None and call_id not in self._by_id):
                call = None
        if call is None:
            call = self._count
            self._count += 1

        self._latest[index] = self._latest[None] = call
        if call_id:
            self._by_id.setdefault(call_id, call)
        if name:
            self._named.add(call)
        return Delta("tool", text, choice, call, call if index is None else index, name, call_id)


def _reasoning(delta: Event) -> str:
    """Return the first of the fields that vendors use; some fill several with the same text."""
    for key in ("reasoning", "reasoning_content"):
        if isinstance(text := delta.get(key), str) and text:
            return text
    details = fields.children(delta, "reasoning_details")
    return "".join(fields.text(part, "text") or fields.text(part, "summary") for part in details)


def _content_parts(parts: list[Event], choice: int) -> Iterator[Delta]:
    """Read Mistral's form of `content`."""
    for part in parts:
        if part.get("type") == "text":
            yield Delta("text", fields.text(part, "text"), choice)
        elif part.get("type") == "thinking":
            for thought in fields.children(part, "thinking"):
                yield Delta("reasoning", fields.text(thought, "text"), choice)
