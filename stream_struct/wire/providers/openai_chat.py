"""OpenAI chat completions, and the many vendors that imitate it loosely."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import ClassVar, Final

from stream_struct.errors import ProviderError
from stream_struct.wire import fields
from stream_struct.wire.fields import Event
from stream_struct.wire.providers.facts import Facts, LogFacts, ReplayFacts, RequestFacts
from stream_struct.wire.providers.openai_chat_parts import separate_chunk
from stream_struct.wire.signals import Delta, Dialect, Refusal, Signal, Stop
from stream_struct.wire.stop_reasons import stop_for

_CHUNK: Final = "chat.completion.chunk"


def _has_choice_with(event: Event, *keys: str) -> bool:
    choices = event.get("choices")
    return isinstance(choices, list) and any(
        isinstance(choice, dict) and key in choice for choice in choices for key in keys
    )


def _is_whole_answer(body: Event) -> bool:
    # Perplexity gives its chunks the `object` of a whole answer, so that alone is no proof.
    return body.get("object") == "chat.completion" and not _has_choice_with(body, "delta")


def _is_lookalike(value: Event) -> bool:
    # A model may well write a quiz with "choices".
    return "object" not in value and not _has_choice_with(
        value, "delta", "finish_reason", "finishReason"
    )


def _has_role(event: Event) -> bool:
    # The role is all that marks a response's first chunk, and some vendors repeat it.
    match event.get("choices"):
        case [{"delta": {"role": str()}} as choice, *_]:
            return not (choice.get("index") or event.get("usage"))
    return False


class OpenAIChat:
    """Reads `chat.completion.chunk` events."""

    dialect: ClassVar[Dialect] = "openai-chat"
    facts: ClassVar[Facts] = Facts(
        client_call="client.chat.completions.create(..., stream=True)",
        is_whole_answer=_is_whole_answer,
        request=RequestFacts(
            text_schema=("/response_format/json_schema/schema",),
            tools=("/tools/*/function",),
            tool_schema=("/parameters",),
            forced_tool=("/tool_choice/function/name",),
        ),
        log=LogFacts(
            event_types=(r"chat\.completion\.chunk",),
            marks=(
                r"choices\W{2,40}(?:index\W{1,9}\d\W{1,40})?delta\W{2}",
                r"finish_reason\W{1,9}(?:null|None)",
                r"ChatCompletionChunk\(\s*\w+=",
            ),
            is_lookalike=_is_lookalike,
            id_key="id",
            may_open=_has_role,
            text_after_stop="always",
        ),
        replay=ReplayFacts(
            deltas=(
                "/choices/0/delta/content",
                "/choices/0/delta/content/0/text",
                "/choices/0/delta/tool_calls/0/function/arguments",
                "/choices/0/delta/function_call/arguments",
            ),
            separate=separate_chunk,
        ),
    )

    def __init__(self) -> None:
        self._calls: defaultdict[int, _Calls] = defaultdict(_Calls)
        self._streamed = False

    @staticmethod
    def recognises(event: Event) -> bool:
        """Whether only this provider would send the event."""
        event = _unwrapped(event)
        return "choices" in event or event.get("object") == _CHUNK

    def read(self, event: Event) -> Iterable[Signal]:
        """Return what the event says."""
        # Nearly every event is a piece of text and nothing else, and needs none of the checks.
        try:
            (choice,) = event["choices"]
            delta, number = choice["delta"], choice["index"]
            text = delta["content"]
            usual = len(delta) == 1 and type(text) is str and type(number) is int
        except (KeyError, TypeError, ValueError):
            usual = False
        if not usual or choice.get("finish_reason") or "error" in choice or "x_groq" in event:
            return self._read(_unwrapped(event))
        self._streamed = True
        # Made as `_make` would make it, in half the time that filling in the defaults takes.
        return (tuple.__new__(Delta, ("text", text, number, 0, 0, None, None, False, False)),)

    def _read(self, event: Event) -> Iterator[Signal]:
        if "x_groq" in event and (error := fields.child(event, "x_groq").get("error")):
            yield Stop("error", fields.error_message(error))
        for choice in fields.children(event, "choices"):
            number = fields.number(choice, "index") or 0
            self._streamed |= choice.get("delta") is not None
            if choice.get("message") and not self._streamed and event.get("object") != _CHUNK:
                raise ProviderError('This is a whole answer, not a stream. Send "stream": true.')
            yield from self._read_delta(fields.child(choice, "delta"), number)
            if isinstance(completion := choice.get("text"), str) and not self._streamed:
                yield Delta("text", completion, number)  # the older /completions endpoint
            if choice.get("error"):
                yield Stop("error", fields.error_message(choice["error"]), number)
            if reason := fields.text(choice, "finish_reason"):
                yield stop_for("finish_reason", reason, number)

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
            yield from self._calls[choice].read(fragment, choice)


@dataclass(slots=True)
class _Call:
    number: int
    index: int | None
    name: str | None = None


class _Calls:
    """Decides which call of one choice a fragment belongs to.

    Vendors omit the index, the id or the name, repeat them on every fragment, or give every call
    the same one, so none of the three can be trusted alone.
    """

    def __init__(self) -> None:
        self._count = 0
        self._by_id: dict[str | None, _Call] = {}
        self._latest: dict[int | None, _Call] = {}  # by the provider's index; None is the last call

    def read(self, fragment: Event, choice: int) -> Iterator[Delta]:
        custom = fields.child(fragment, "custom")
        function = custom or fields.child(fragment, "function")
        index = fields.number(fragment, "index")
        call_id = fields.text(fragment, "id") or None
        name = fields.text(function, "name") or None
        text = fields.arguments(function, "input" if custom else "arguments")

        call = self._by_id.get(call_id)
        if call is None or index not in (None, call.index):
            call = self._latest.get(index)
        if call is None and not (call_id or name or text):
            return  # a placeholder, which some vendors put beside ordinary text
        if call is None or (name and self._begins_another(call, name, call_id, index, text)):
            call = _Call(self._count, index)
            self._count += 1

        call.name = call.name or name
        self._latest[index] = self._latest[None] = call
        if call_id:
            self._by_id[call_id] = call
        number = call.number
        place = number if index is None else index
        yield Delta("tool", text, choice, number, place, name, call_id, free_text=bool(custom))

    def _begins_another(
        self, call: _Call, name: str, call_id: str | None, index: int | None, text: str
    ) -> bool:
        """Whether a fragment that has a name is a new call, rather than a repeat of the name."""
        if call.name is None:
            return False
        if call_id and call_id not in self._by_id:
            return True
        if name != call.name:
            return index is None or text.startswith("{")
        return index is None and call_id is None and text.startswith("{")


def _unwrapped(event: Event) -> Event:
    """Return the chunk in an event of OpenAI's `.stream()` helper or of Mistral's SDK."""
    if event.get("type") == "chunk":
        inner = event.get("chunk")
    else:
        inner = event.get("data") if len(event) == 1 else None
    return inner if isinstance(inner, dict) and "choices" in inner else event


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
        elif isinstance(part.get("thinking"), str):
            yield Delta("reasoning", part["thinking"], choice)
        elif part.get("type") == "thinking":
            for thought in fields.children(part, "thinking"):
                yield Delta("reasoning", fields.text(thought, "text"), choice)
