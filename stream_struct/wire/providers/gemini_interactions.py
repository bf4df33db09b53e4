"""Gemini's Interactions API: numbered steps, and a status in place of a stop reason."""

from collections import defaultdict
from collections.abc import Iterator
from typing import ClassVar, Final

from stream_struct.wire import fields
from stream_struct.wire.fields import Event
from stream_struct.wire.providers.blocks import Blocks
from stream_struct.wire.providers.facts import Facts, LogFacts, ReplayFacts, RequestFacts
from stream_struct.wire.providers.repeats import check_repeat
from stream_struct.wire.signals import ChannelKey, Delta, Dialect, Kind, Resume, Signal, Stop
from stream_struct.wire.stop_reasons import stop_for

_RUNNING: Final = ("", "queued", "in_progress")
# Other steps hold text too, such as the user's own input and a tool's result.
_KINDS_OF_STEP: Final[dict[str, Kind]] = {
    "": "text",
    "model_output": "text",
    "thought": "reasoning",
}


class GeminiInteractions:
    """Reads step and interaction events. All of the model's output steps form one channel."""

    dialect: ClassVar[Dialect] = "gemini-interactions"
    facts: ClassVar[Facts] = Facts(
        client_call="client.interactions.create(..., stream=True)",
        request=RequestFacts(
            text_schema=("/response_format/*/schema",),
            tools=("/tools/*",),
            tool_schema=("/parameters",),
        ),
        log=LogFacts(event_types=(r"step\.delta",)),
        replay=ReplayFacts(deltas=("/delta/text", "/delta/arguments")),
    )

    def __init__(self) -> None:
        self._blocks = Blocks()
        self._steps: dict[int, Event] = {}
        self._received: defaultdict[ChannelKey, list[str]] = defaultdict(list)
        self._calls: dict[str | None, Delta] = {}  # the first delta of each, by id

    @staticmethod
    def recognises(event: Event) -> bool:
        """Whether only this provider would send the event."""
        kind = event.get("event_type")
        return isinstance(kind, str) and kind.startswith(("interaction.", "step."))

    def read(self, event: Event) -> Iterator[Signal]:
        """Yield what the event says."""
        for signal in self._read(event):
            if isinstance(signal, Delta):
                self._received[signal.key].append(signal.text)
                if signal.id:
                    self._calls[signal.id] = signal
            yield signal

    def _read(self, event: Event) -> Iterator[Signal]:
        index = fields.number(event, "index") or 0
        match event.get("event_type"):
            case "step.delta":
                yield from self._delta(fields.child(event, "delta"), index)
            case "step.start":
                yield from self._start(fields.child(event, "step"), index)
            case "content.delta":
                yield Stop(
                    "error", "This stream is from before the API had steps, and is not read."
                )
            case "interaction.created":
                self._steps.clear()
                self._received.clear()
                yield Resume()
            case "interaction.status_update" | "interaction.completed":
                interaction = fields.child(event, "interaction") or event
                steps = fields.children(interaction, "steps")
                if self._steps:
                    yield from self._check(steps)
                else:  # none was streamed
                    for number, step in enumerate(steps):
                        yield from self._start(step, number)
                if (status := fields.text(interaction, "status")) not in _RUNNING:
                    yield stop_for("status", status)

    def _check(self, steps: list[Event]) -> Iterator[Signal]:
        """Compare the deltas with the steps that a last event repeats, if it has any."""
        outputs = [step for step in steps if step.get("type") == "model_output"]
        parts = [part for step in outputs for part in fields.children(step, "content")]
        repeats = [(Delta("text", ""), "".join(fields.text(part, "text") for part in parts))]
        for step in steps:
            if (call := self._calls.get(fields.text(step, "id"))) and step.get("arguments"):
                repeats.append((call, fields.arguments(step, "arguments")))
        for channel, repeated in repeats:
            yield from check_repeat(channel, "".join(self._received[channel.key]), repeated)

    def _start(self, step: Event, index: int) -> Iterator[Signal]:
        self._steps[index] = step
        kind = fields.text(step, "type")
        if kind == "function_call" or (kind.endswith("_call") and step.get("arguments")):
            yield self._call(step, index)
        elif kind in _KINDS_OF_STEP:
            for part in fields.children(step, "content") + fields.children(step, "summary"):
                yield Delta(_KINDS_OF_STEP[kind], fields.text(part, "text"))
            if step.get("error"):
                yield Stop("error", fields.error_message(step["error"]))

    def _delta(self, delta: Event, index: int) -> Iterator[Delta]:
        step = self._steps.setdefault(index, {})
        match fields.text(delta, "type"):
            case "text" if channel_kind := _KINDS_OF_STEP.get(fields.text(step, "type")):
                yield Delta(channel_kind, fields.text(delta, "text"))
            case "thought_summary":
                yield Delta("reasoning", fields.text(fields.child(delta, "content"), "text"))
            case "arguments_delta":
                yield self._blocks.fragment(index, fields.arguments(delta, "arguments"))
            # One of Google's own tools, whose arguments come whole.
            case kind if kind.endswith("_call") and delta.get("arguments"):
                if delta["arguments"] != step.get("arguments"):
                    yield self._call({**step, **delta}, index)

    def _call(self, step: Event, index: int) -> Delta:
        kind = fields.text(step, "type")
        # Empty arguments are a placeholder for the deltas to come.
        text = fields.arguments(step, "arguments") if step.get("arguments") else ""
        name = fields.text(step, "name") or kind.removesuffix("_call")
        hosted = kind != "function_call"
        return self._blocks.start(index, text, name, fields.text(step, "id"), hosted=hosted)
