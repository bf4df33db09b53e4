"""OpenAI Responses. Items are told apart by `output_index`, since proxies rewrite `item_id`.

Content comes as deltas, then whole in a `done` event, in its item and in the last event. A server
may leave out any of these, so each later form supplies only what has not yet arrived. A
later form that contradicts the deltas is an error.
"""

from collections.abc import Iterator
from itertools import chain
from typing import ClassVar, Final

from stream_struct.wire import fields
from stream_struct.wire.fields import Event
from stream_struct.wire.providers.facts import Facts, LogFacts, ReplayFacts, RequestFacts
from stream_struct.wire.providers.repeats import differ, missing_end
from stream_struct.wire.signals import (
    Delta,
    Dialect,
    Ending,
    Kind,
    Note,
    Refusal,
    Resume,
    Signal,
    Stop,
    Withdrawal,
)

_CALL_ITEMS: Final = ("function_call", "custom_tool_call", "mcp_call", "mcp_approval_request")


class OpenAIResponses:
    """Reads `response.*` events."""

    dialect: ClassVar[Dialect] = "openai-responses"
    facts: ClassVar[Facts] = Facts(
        client_call="client.responses.create(..., stream=True)",
        is_whole_answer=lambda body: body.get("object") == "response" and "output" in body,
        request=RequestFacts(
            text_schema=("/text/format/schema",),
            tools=("/tools/*",),
            tool_schema=("/parameters",),
            forced_tool=("/tool_choice/name",),
        ),
        log=LogFacts(
            event_types=(r"response\.(?:created|\w+\.delta)",), number_key="sequence_number"
        ),
        replay=ReplayFacts(deltas=("/delta",)),
    )

    def __init__(self) -> None:
        self._arguments: dict[int, list[str]] = {}  # what each call has received, in order
        self._names: dict[int, str | None] = {}
        self._texts: dict[int, list[str]] = {}  # what each message has received
        self._parts: dict[tuple[int, int], list[str]] = {}  # the same, by item and content index
        self._commentary: set[int] = set()  # the messages that lead up to the answer
        self._refused = False
        self._index = 0
        self._first_call = 0  # added to an index, to keep the calls of several responses apart
        self._text_channel = 0
        self._left_incomplete = False

    @staticmethod
    def recognises(event: Event) -> bool:
        """Whether only this provider would send the event."""
        kind = event.get("type")
        if kind == "error":
            return "sequence_number" in event or "message" in event
        return isinstance(kind, str) and kind.startswith("response.")

    def read(self, event: Event) -> Iterator[Signal]:
        """Yield what the event says."""
        kind = fields.text(event, "type").removeprefix("response.")
        if (index := fields.number(event, "output_index")) is not None:
            self._index = index
        elif kind == "output_item.added":  # llama.cpp sends items in turn, with no index
            self._index += 1
        match kind:
            case "created":
                self._begin_response()
                yield Resume()
            case "output_text.delta":
                yield from self._text(fields.text(event, "delta"), _part(event))
            case "output_text.done":
                yield from self._rest_of_part(fields.text(event, "text"), _part(event))
            case "content_part.done":
                if (part := fields.child(event, "part")).get("type") == "output_text":
                    yield from self._rest_of_part(fields.text(part, "text"), _part(event))
            case "reasoning_text.delta" | "reasoning_summary_text.delta":
                yield Delta("reasoning", fields.text(event, "delta"))
            case "refusal.delta":
                yield from self._refusal(fields.text(event, "delta"))
            case "refusal.done" if not self._refused:
                yield Refusal(fields.text(event, "refusal"))
                self._refused = True
            case (
                "function_call_arguments.delta"
                | "mcp_call_arguments.delta"
                | "custom_tool_call_input.delta"
            ):
                yield self._call({}, fields.text(event, "delta"))
            case (
                "function_call_arguments.done"
                | "mcp_call_arguments.done"
                | "custom_tool_call_input.done"
            ):
                yield from self._rest_of_call(event)
            case "output_item.added":
                if (item := fields.child(event, "item")).get("type") in _CALL_ITEMS:
                    yield self._call(item, "")
                elif item.get("phase") == "commentary":
                    self._commentary.add(self._index)
            case "output_item.done":
                yield from self._whole_item(fields.child(event, "item"))
            case "completed" | "incomplete" | "failed":
                response = fields.child(event, "response")
                yield _stop(kind, response)
                yield from self._whole_output(fields.children(response, "output"))
                if self._left_incomplete:
                    yield Stop("truncated", "a call is marked incomplete")

    def _begin_response(self) -> None:
        self._first_call += max(self._arguments, default=-1) + 1
        for each in (self._arguments, self._names, self._texts, self._parts, self._commentary):
            each.clear()

    def _whole_output(self, items: list[Event]) -> Iterator[Signal]:
        """Read the last event's items. It may omit some, so their order gives no `output_index`."""
        messages = {"".join(self._texts[index]): index for index in reversed(self._texts)}
        for item in items:
            if item.get("phase") == "commentary" and (text := _content(item, "text")) in messages:
                yield from self._mark_commentary(messages[text])
        yield from self._whole_text(items)
        streamed_calls = iter(list(self._arguments))
        streamed_arguments = {"".join(each) for each in self._arguments.values()}
        streamed = {index in self._commentary for index in self._texts}
        first_free = max([-1, *self._arguments, *self._texts]) + 1
        for unused, item in enumerate(items, first_free):
            if item.get("type") in _CALL_ITEMS:
                self._index = next(streamed_calls, unused)
                self._left_incomplete |= item.get("status") == "incomplete"
                if self._index == unused or _arguments(item) not in streamed_arguments:
                    yield from self._rest_of_call(item)
            elif (item.get("phase") == "commentary") not in streamed:
                self._index = unused
                yield from self._whole_item(item)

    def _whole_text(self, items: list[Event]) -> Iterator[Signal]:
        """Compare the answer's text with the last event's, if any message there differs."""
        known = {"".join(each): index in self._commentary for index, each in self._texts.items()}
        messages = [
            i for i in items if i.get("type") == "message" and i.get("phase") != "commentary"
        ]
        repeated = [text for each in messages if not known.get(text := _content(each, "text"))]
        answer = [index for index in self._texts if index not in self._commentary]
        if answer and not known.keys() >= set(repeated):
            self._index = answer[-1]
            received = [text for index in answer for text in self._texts[index]]
            yield from self._rest_of_text(received, "".join(repeated), 0)

    def _whole_item(self, item: Event) -> Iterator[Signal]:
        if item.get("type") in _CALL_ITEMS:
            yield from self._rest_of_call(item)
        elif (kind := fields.text(item, "type")).endswith("_call"):
            yield Note(f"An item of type {kind} is not a function call, and is left out.")
        elif kind == "message":
            if item.get("phase") == "commentary":
                yield from self._mark_commentary(self._index)
            yield from self._rest_of_text(
                self._texts.get(self._index, []), _content(item, "text"), 0
            )
            if not self._refused:
                yield from self._refusal(_content(item, "refusal"))

    def _text(self, text: str, part: int) -> Iterator[Delta]:
        if text:
            self._texts.setdefault(self._index, []).append(text)
            self._parts.setdefault((self._index, part), []).append(text)
            kind: Kind = "reasoning" if self._index in self._commentary else "text"
            yield Delta(kind, text, 0, self._text_channel if kind == "text" else 0)

    def _rest_of_part(self, repeated: str, part: int) -> Iterator[Signal]:
        return self._rest_of_text(self._parts.get((self._index, part), []), repeated, part)

    def _rest_of_text(self, received: list[str], repeated: str, part: int) -> Iterator[Signal]:
        rest = missing_end("".join(received), repeated)
        # The end of a message cannot be put in its place once a later message has begun.
        is_too_late = (
            received and rest and rest.strip() and self._index != next(reversed(self._texts))
        )
        if rest is not None and not is_too_late:
            yield from self._text(rest, part)
        elif self._index not in self._commentary:
            yield differ(Delta("text", ""))

    def _mark_commentary(self, index: int) -> Iterator[Signal]:
        """Mark a message as commentary. If it was passed on as text, restart that without it."""
        is_late = index in self._texts and index not in self._commentary
        self._commentary.add(index)
        if is_late:
            reason = "A message turned out to be commentary, so it is left out."
            yield Withdrawal(("text", 0, self._text_channel), reason)
            self._text_channel += 1
            kept = (self._texts[other] for other in self._texts if other not in self._commentary)
            yield Delta("text", "".join(chain.from_iterable(kept)), 0, self._text_channel)

    def _refusal(self, text: str) -> Iterator[Refusal]:
        if text:
            self._refused = True
            yield Refusal(text)

    def _rest_of_call(self, item: Event) -> Iterator[Signal]:
        """Yield what the whole arguments add to the deltas, and an error if the two differ."""
        self._left_incomplete |= item.get("status") == "incomplete"
        rest = missing_end("".join(self._arguments.get(self._index, ())), _arguments(item))
        delta = self._call(item, rest or "")
        yield delta
        if rest is None:
            yield differ(delta._replace(name=self._names[self._index]))

    def _call(self, item: Event, text: str) -> Delta:
        index = self._index
        self._arguments.setdefault(index, []).append(text)
        id_field = "id" if item.get("type") == "mcp_approval_request" else "call_id"
        name, call_id = fields.text(item, "name") or None, fields.text(item, id_field) or None
        hosted, free_text = item.get("type") == "mcp_call", item.get("type") == "custom_tool_call"
        self._names[index] = name or self._names.get(index)
        return Delta(
            "tool", text, 0, self._first_call + index, index, name, call_id, hosted, free_text
        )


def _part(event: Event) -> int:
    return fields.number(event, "content_index") or 0


def _arguments(call: Event) -> str:
    return fields.arguments(call, "arguments") or fields.text(call, "input")


def _content(message: Event, key: str) -> str:
    return "".join(fields.text(part, key) for part in fields.children(message, "content"))


def _stop(kind: str, response: Event) -> Stop:
    status = response.get("status")
    if "failed" in (kind, status) or response.get("error"):
        return Stop("error", fields.error_message(response.get("error") or "The response failed."))
    if kind == "completed" and status not in ("incomplete", "cancelled"):
        return Stop("complete")
    reason = fields.text(fields.child(response, "incomplete_details"), "reason")
    ending: Ending = "refused" if reason == "content_filter" else "truncated"
    return Stop(ending, f"the response is incomplete: {reason or 'no reason given'}")
