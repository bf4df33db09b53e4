"""Amazon Bedrock's ConverseStream, as its SDKs decode it: an object whose one key is the event."""

from collections.abc import Iterator
from typing import ClassVar, Final

from stream_struct.wire import fields
from stream_struct.wire.fields import Event
from stream_struct.wire.providers.blocks import Blocks
from stream_struct.wire.providers.facts import Facts, LogFacts, ReplayFacts, RequestFacts
from stream_struct.wire.signals import Delta, Dialect, Resume, Signal, Stop
from stream_struct.wire.stop_reasons import stop_for

_EVENTS: Final = ("messageStart", "contentBlockStart", "contentBlockDelta", "messageStop")
_ERRORS: Final = (
    "internalServerException",
    "modelStreamErrorException",
    "serviceUnavailableException",
    "throttlingException",
    "validationException",
)


class Bedrock:
    """Reads message and content block events. All text blocks form one channel."""

    dialect: ClassVar[Dialect] = "bedrock"
    facts: ClassVar[Facts] = Facts(
        client_call='client.converse_stream(...)["stream"]',
        is_whole_answer=lambda body: body.keys() >= {"output", "stopReason", "usage"},
        request=RequestFacts(
            stream_url="converse-stream|with-response-stream",
            text_schema=("/outputConfig/textFormat/structure/jsonSchema/schema",),
            tools=("/toolConfig/tools/*/toolSpec",),
            tool_schema=("/inputSchema/json",),
            forced_tool=("/toolConfig/toolChoice/tool/name",),
        ),
        log=LogFacts(event_patterns=(r"contentBlockDelta\W{2}",)),
        replay=ReplayFacts(
            deltas=("/contentBlockDelta/delta/text", "/contentBlockDelta/delta/toolUse/input"),
            error_body=lambda _, message: {"message": message},
        ),
    )

    def __init__(self) -> None:
        self._blocks = Blocks()

    @staticmethod
    def recognises(event: Event) -> bool:
        """Whether only this provider would send the event."""
        return any(name in event for name in _EVENTS + _ERRORS)

    def read(self, event: Event) -> Iterator[Signal]:
        """Yield what the event says."""
        for name in event:
            if name in _EVENTS:
                yield from self._read(name, fields.child(event, name))
            elif str(name).endswith("Exception") and (error := fields.child(event, name)):
                yield Stop("error", fields.error_message({**error, "code": name}))

    def _read(self, name: str, body: Event) -> Iterator[Signal]:
        index = fields.number(body, "contentBlockIndex") or 0
        match name:
            case "contentBlockDelta":
                delta = fields.child(body, "delta")
                if call := fields.child(delta, "toolUse"):
                    yield self._blocks.fragment(index, fields.arguments(call, "input"))
                yield Delta(
                    "reasoning", fields.text(fields.child(delta, "reasoningContent"), "text")
                )
                yield Delta("text", fields.text(delta, "text"))
            case "contentBlockStart":
                if call := fields.child(fields.child(body, "start"), "toolUse"):
                    tool, call_id = fields.text(call, "name"), fields.text(call, "toolUseId")
                    hosted = call.get("type") == "server_tool_use"
                    yield self._blocks.start(index, "", tool, call_id, hosted=hosted)
            case "messageStart":
                yield Resume()
            case "messageStop" if reason := fields.text(body, "stopReason"):
                yield stop_for("stopReason", reason)
