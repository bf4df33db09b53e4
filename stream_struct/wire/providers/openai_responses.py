"""OpenAI Responses. Items are told apart by `output_index`, since proxies rewrite `item_id`.

Content comes as deltas, then whole in a `done` event, in its item and in the last event. A server
may leave out any of these, so each later form supplies only what has not yet arrived.
"""

from collections.abc import Iterator
from itertools import chain
from typing import ClassVar, Final

from stream_struct.wire import fields
from stream_struct.wire.fields import Event
from stream_struct.wire.providers.facts import Facts, LogFacts, ReplayFacts, RequestFacts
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
        self._texts: dict[int, list[str]] = {}  # likewise for each message
        self._parts: set[tuple[int, int]] = set()  # the item and content indexes that had text
        self._commentary: set[int] = set()  # the messages that lead up to the answer
        self._refused = False
        self._index = 0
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
                yield Resume()
            case "output_text.delta":
                yield from self._text(fields.text(event, "delta"), _part(event))
            case "output_text.done" if (self._index, _part(event)) not in self._parts:
                yield from self._text(fields.text(event, "text"), _part(event))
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
                yield self._rest_of_call(event)
            case "output_item.added":
                if (item := fields.child(event, "item")).get("type") in _CALL_ITEMS:
                    yield self._call(item, "")
                elif item.get("phase") == "commentary":
                    self._commentary.add(self._index)
            case "output_item.done":
                yield from self._whole_item(fields.child(event, "item"))
            case "completed" | "incomplete" | "failed":
                response = fields.child(event, "response")
                yield from self._whole_output(fields.children(response, "output"))
                yield _stop(kind, response)
                if self._left_incomplete:
                    yield Stop("truncated", "a call is marked incomplete")

    def _whole_output(self, items: list[Event]) -> Iterator[Signal]:
        """Read the last event's items. Some may be left out, so a place is no `output_index`."""
        messages = {"".join(self._texts[index]): index for index in reversed(self._texts)}
        for item in items:
            if item.get("phase") == "commentary" and (text := _content(item, "text")) in messages:
                yield from self._mark_commentary(messages[text])
        streamed_calls = iter(list(self._arguments))
        streamed = {index in self._commentary for index in self._texts}
        first_free = max([-1, *self._arguments, *self._texts]) + 1
        for unused, item in enumerate(items, first_free):
            if item.get("type") in _CALL_ITEMS:
                self._index = next(streamed_calls, unused)
                if (delta := self._rest_of_call(item)).text or self._index == unused:
                    yield delta
            elif (item.get("phase") == "commentary") not in streamed:
                self._index = unused
                yield from self._whole_item(item)

    def _whole_item(self, item: Event) -> Iterator[Signal]:
        if item.get("type") in _CALL_ITEMS:
            yield self._rest_of_call(item)
        elif (kind := fields.text(item, "type")).endswith("_call"):
            yield Note(f"An item of type {kind} has no JSON arguments, and was passed over.")
        elif kind == "message":
            if item.get("phase") == "commentary":
                yield from self._mark_commentary(self._index)
            if self._index not in self._texts:
                yield from self._text(_content(item, "text"), 0)
            if not self._refused:
                yield from self._refusal(_content(item, "refusal"))

    def _text(self, text: str, part: int) -> Iterator[Delta]:
        if text:
            self._texts.setdefault(self._index, []).append(text)
            self._parts.add((self._index, part))
            kind: Kind = "reasoning" if self._index in self._commentary else "text"
            yield Delta(kind, text, 0, self._text_channel if kind == "text" else 0)

    def _mark_commentary(self, index: int) -> Iterator[Signal]:
        """Take a message for commentary. If it has passed for text, the text starts again."""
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

    def _rest_of_call(self, item: Event) -> Delta:
        """Return what the whole arguments add. If a proxy has respaced them, the deltas stand."""
        received = "".join(self._arguments.get(self._index, ()))
        whole = fields.arguments(item, "arguments") or fields.text(item, "input")
        self._left_incomplete |= item.get("status") == "incomplete"
        return self._call(item, whole[len(received) :] if whole.startswith(received) else "")

    def _call(self, item: Event, text: str) -> Delta:
        index = self._index
        self._arguments.setdefault(index, []).append(text)
        id_field = "id" if item.get("type") == "mcp_approval_request" else "call_id"
        name, call_id = fields.text(item, "name") or None, fields.text(item, id_field) or None
        hosted, free_text = item.get("type") == "mcp_call", item.get("type") == "custom_tool_call"
        return Delta("tool", text, 0, index, index, name, call_id, hosted, free_text)


def _part(event: Event) -> int:
    return fields.number(event, "content_index") or 0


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
