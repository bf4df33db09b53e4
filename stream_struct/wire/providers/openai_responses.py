"""OpenAI Responses. Items are told apart by `output_index`, since proxies rewrite `item_id`."""

from collections.abc import Iterator
from typing import ClassVar, Final

from stream_struct.wire import fields
from stream_struct.wire.fields import Event
from stream_struct.wire.signals import Delta, Dialect, Ending, Refusal, Signal, Stop

_CALL_ITEMS: Final = ("function_call", "mcp_call")


class OpenAIResponses:
    """Reads `response.*` events."""

    dialect: ClassVar[Dialect] = "openai-responses"

    def __init__(self) -> None:
        self._arguments: dict[int, int] = {}  # how many characters each call has received
        self._with_text: set[int] = set()
        self._refused = False
        self._index = 0

    @staticmethod
    def recognises(event: Event) -> bool:
        """Whether only this provider would send the event."""
        kind = event.get("type")
        if kind == "error":
            return "sequence_number" in event
        return isinstance(kind, str) and kind.startswith("response.")

    def read(self, event: Event) -> Iterator[Signal]:
        """Yield what the event says."""
        kind = fields.text(event, "type").removeprefix("response.")
        if (index := fields.number(event, "output_index")) is not None:
            self._index = index
        elif kind == "output_item.added":  # llama.cpp sends items in turn, with no index
            self._index += 1
        match kind:
            case "output_text.delta":
                self._with_text.add(self._index)
                yield Delta("text", fields.text(event, "delta"))
            case "output_text.done":
                yield from self._whole_text(fields.text(event, "text"))
            case "reasoning_text.delta" | "reasoning_summary_text.delta":
                yield Delta("reasoning", fields.text(event, "delta"))
            case "refusal.delta":
                self._refused = True
                yield Refusal(fields.text(event, "delta"))
            case "refusal.done" if not self._refused:
                yield Refusal(fields.text(event, "refusal"))
            case "function_call_arguments.delta" | "mcp_call_arguments.delta":
                yield self._call({}, fields.text(event, "delta"))
            case "function_call_arguments.done":
                yield self._rest_of_call(event)
            case "output_item.added" | "output_item.done":
                yield from self._item(fields.child(event, "item"), done=kind.endswith("done"))
            case "completed" | "incomplete" | "failed":
                yield _stop(kind, fields.child(event, "response"))

    def _item(self, item: Event, *, done: bool) -> Iterator[Signal]:
        if item.get("type") in _CALL_ITEMS:
            yield self._rest_of_call(item) if done else self._call(item, "")
        elif done and item.get("type") == "message":
            parts = fields.children(item, "content")
            yield from self._whole_text("".join(fields.text(part, "text") for part in parts))

    def _whole_text(self, text: str) -> Iterator[Delta]:
        if text and self._index not in self._with_text:
            self._with_text.add(self._index)
            yield Delta("text", text)

    def _rest_of_call(self, item: Event) -> Delta:
        """Return what the whole arguments add to the deltas; some servers send no deltas."""
        received = self._arguments.get(self._index, 0)
        return self._call(item, fields.arguments(item, "arguments")[received:])

    def _call(self, item: Event, text: str) -> Delta:
        index = self._index
        self._arguments[index] = self._arguments.get(index, 0) + len(text)
        name, call_id = fields.text(item, "name"), fields.text(item, "call_id")
        return Delta("tool", text, call=index, index=index, name=name or None, id=call_id or None)


def _stop(kind: str, response: Event) -> Stop:
    if kind == "failed" or response.get("error"):
        return Stop("error", fields.error_message(response.get("error") or "The response failed."))
    if kind == "completed" and response.get("status") != "incomplete":
        return Stop("complete")
    reason = fields.text(fields.child(response, "incomplete_details"), "reason")
    ending: Ending = "refused" if reason == "content_filter" else "truncated"
    return Stop(ending, f"the response is incomplete: {reason or 'no reason given'}")
