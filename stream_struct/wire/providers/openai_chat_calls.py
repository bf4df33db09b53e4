"""Decide which tool call a fragment of an OpenAI chat chunk belongs to."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from stream_struct.wire import fields
from stream_struct.wire.fields import Event
from stream_struct.wire.providers.repeats import check_repeat
from stream_struct.wire.signals import Delta, Signal


@dataclass(slots=True)
class _Call:
    number: int
    index: int | None
    name: str = ""
    id: str | None = None
    arguments: list[str] = field(default_factory=list)  # the fragments that were not empty


class Calls:
    """The calls of one choice.

    Vendors omit the index, the id or the name, repeat them on every fragment, give every call the
    same one, or send the name in pieces. So none of the three can be trusted alone.
    """

    def __init__(self) -> None:
        self._calls: list[_Call] = []
        self._by_id: dict[str | None, _Call] = {}
        self._latest: dict[int | None, _Call] = {}  # by the provider's index; None is the last call

    def read(self, fragment: Event, choice: int) -> Iterator[Delta]:
        """Yield the fragment as a delta of its call."""
        custom = fields.child(fragment, "custom")
        function = custom or fields.child(fragment, "function")
        index = fields.number(fragment, "index")
        call_id = fields.text(fragment, "id") or None
        name = fields.text(function, "name")
        text = fields.arguments(function, "input" if custom else "arguments")

        call = self._by_id.get(call_id)
        if call is None or index not in (None, call.index):
            call = self._latest.get(index)
        if call is None and not (call_id or name or text):
            return  # a placeholder, which some vendors put beside ordinary text
        if call is None or (name and self._begins_another(call, name, call_id, index, text)):
            call = _Call(len(self._calls), index)
            self._calls.append(call)

        if name and not (call.name and call.arguments):
            # This is the next piece of the name, unless it repeats the name so far.
            call.name = name if name.startswith(call.name) else call.name + name
        if text:
            call.arguments.append(text)
        self._latest[index] = self._latest[None] = call
        if call_id:
            self._by_id[call_id], call.id = call, call_id
        yield _delta(call, choice)._replace(
            text=text, name=call.name if name else None, id=call_id, free_text=bool(custom)
        )

    def check(self, repeated: list[Event], choice: int) -> Iterator[Signal]:
        """Compare the calls with the whole copies of them in a last chunk's `message`."""
        if len(repeated) == len(self._calls):
            for call, copy in zip(self._calls, repeated, strict=True):
                whole = fields.arguments(fields.child(copy, "function"), "arguments")
                yield from check_repeat(_delta(call, choice), "".join(call.arguments), whole)

    def _begins_another(
        self, call: _Call, name: str, call_id: str | None, index: int | None, text: str
    ) -> bool:
        """Whether a named fragment begins a new call, rather than repeat or continue the name."""
        if not call.name:
            return False
        if call_id and call_id not in self._by_id:
            return True
        if not call.arguments and (call.id or index is not None):
            return False
        if name != call.name:
            return index is None or text.startswith("{")
        return index is None and call_id is None and text.startswith("{")


def _delta(call: _Call, choice: int) -> Delta:
    index = call.number if call.index is None else call.index
    return Delta("tool", "", choice, call.number, index, call.name or None)
