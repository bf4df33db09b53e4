"""OpenAI chat completions, and the many vendors that imitate it loosely."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import ClassVar, Final

from stream_struct.errors import ProviderError
from stream_struct.wire import fields
from stream_struct.wire.fields import Event
from stream_struct.wire.providers.facts import Facts, LogFacts, ReplayFacts, RequestFacts
from stream_struct.wire.providers.openai_chat_calls import Calls
from stream_struct.wire.providers.openai_chat_parts import separate_chunk
from stream_struct.wire.providers.repeats import check_repeat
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
            event_patterns=(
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
        self._calls: defaultdict[int, Calls] = defaultdict(Calls)
        self._texts: defaultdict[int, list[str]] = defaultdict(list)  # until the choice stops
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
        self._texts[number].append(text)
        # `tuple.__new__` takes half the time of `Delta(...)`, which fills in the defaults.
        return (tuple.__new__(Delta, ("text", text, number, 0, 0, None, None, False, False)),)

    def _read(self, event: Event) -> Iterator[Signal]:
        if "x_groq" in event and (error := fields.child(event, "x_groq").get("error")):
            yield Stop("error", fields.error_message(error))
        for choice in fields.children(event, "choices"):
            number = fields.number(choice, "index") or 0
            self._streamed |= choice.get("delta") is not None
            if choice.get("message") and not self._streamed and event.get("object") != _CHUNK:
                raise ProviderError('This is a whole answer, not a stream. Send "stream": true.')
            for signal in self._read_delta(fields.child(choice, "delta"), number):
                if type(signal) is Delta and signal.kind == "text":
                    self._texts[number].append(signal.text)
                yield signal
            if isinstance(completion := choice.get("text"), str) and not self._streamed:
                yield Delta("text", completion, number)  # the older /completions endpoint
            if choice.get("error"):
                yield Stop("error", fields.error_message(choice["error"]), number)
            if reason := fields.text(choice, "finish_reason"):
                yield stop_for("finish_reason", reason, number)
                yield from self._check_message(choice, number)

    def _check_message(self, choice: Event, number: int) -> Iterator[Signal]:
        """Compare the deltas with the whole answer, which vendors such as Perplexity repeat."""
        received = self._texts.pop(number, [])
        message, delta = choice.get("message"), fields.child(choice, "delta")
        if not (isinstance(message, dict) and self._streamed):
            return
        # Others put a copy of only that delta there.
        if isinstance(text := message.get("content"), str) and text != delta.get("content"):
            yield from check_repeat(Delta("text", "", number), "".join(received), text)
        if message.get("tool_calls") != delta.get("tool_calls"):
            yield from self._calls[number].check(fields.children(message, "tool_calls"), number)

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
