"""LangChain's `AIMessageChunk`, which keeps each provider's own name for the stop reason."""

from collections.abc import Iterator
from typing import ClassVar, Final

from stream_struct.wire import fields
from stream_struct.wire.fields import Event
from stream_struct.wire.providers.facts import Facts, LogFacts
from stream_struct.wire.providers.openai_chat import OpenAIChat
from stream_struct.wire.signals import Delta, Dialect, Ending, Note, Refusal, Resume, Signal, Stop
from stream_struct.wire.stop_reasons import stop_for

_STOP_FIELDS: Final = ("finish_reason", "stop_reason", "stopReason", "done_reason", "status")
_STILL_RUNNING: Final = (None, "", "queued", "in_progress", "FINISH_REASON_UNSPECIFIED")
_CALLS: Final = ("_call", "_call_chunk", "tool_use", "approval_request")  # suffixes of block types
_CALLS_IN_FRAGMENTS: Final = (
    "tool_call", "tool_call_chunk", "invalid_tool_call", "tool_use", "function_call",
    "custom_tool_call",
)  # fmt: skip
_NAMELESS: Final = "LangChain gave a tool call with no name, so the calls may have lost arguments."
_NO_REASON: Final = "The model gave LangChain no stop reason, so its last chunk was taken for one."


class LangChain:
    """Reads message chunks, and the whole message that a model yields if it cannot stream."""

    dialect: ClassVar[Dialect] = "langchain"
    facts: ClassVar[Facts] = Facts(
        client_call="model.stream(...)", log=LogFacts(event_patterns=(r"AIMessageChunk\(\s*\w+=",))
    )

    def __init__(self) -> None:
        self._calls = OpenAIChat()  # LangChain's call fragments follow the same rules as these
        self._commentary: set[str] = set()  # the indexes of this message's commentary blocks
        self._left_out: set[str] = set()  # the indexes of calls whose fragments are skipped
        self._names: dict[int, str | None] = {}  # of the calls that have a name or an id
        self._stopped = False
        self._expects_stop_reason = False

    @staticmethod
    def recognises(event: Event) -> bool:
        """Whether only this provider would send the event."""
        kind = event.get("type")
        return kind == "AIMessageChunk" or (kind == "ai" and "response_metadata" in event)

    def read(self, event: Event) -> Iterator[Signal]:
        """Yield what the event says."""
        if not self.recognises(event):
            return
        signals = [*self._content(event), *self._tool_calls(event)]
        if self._stopped and any(isinstance(each, Delta) and each.text for each in signals):
            self._stopped = False
            yield Resume()
        yield from signals
        for signal in self._stop(event):
            self._stopped = True
            self._commentary.clear()
            self._left_out.clear()
            yield signal
            if not all(self._names.values()):  # LangChain loses the name when Gemini streams a call
                yield Stop("error", _NAMELESS)

    def _content(self, event: Event) -> Iterator[Signal]:
        extra, content = fields.child(event, "additional_kwargs"), event.get("content")
        yield Delta("reasoning", fields.text(extra, "reasoning_content"))
        if refusal := fields.text(extra, "refusal"):
            yield Refusal(refusal)
        for block in content if isinstance(content, list) else [fields.text(event, "content")]:
            if isinstance(block, str):
                yield Delta("text", block)
            elif isinstance(block, dict):
                yield from self._block(block)
            else:
                raise fields.wrong_shape("content", "a list of strings and objects", block)

    def _block(self, block: Event) -> Iterator[Signal]:
        if block.get("type") == "non_standard":
            block = fields.child(block, "value")
        match block.get("type"):
            case "text" | "text_delta" | None:
                index = str(block.get("index"))
                if "commentary" in (block.get("phase"), fields.child(block, "extras").get("phase")):
                    self._commentary.add(index)
                text = fields.text(block, "text")
                yield Delta("reasoning" if index in self._commentary else "text", text)
            case "thinking" | "reasoning" | "reasoning_content" as key:
                for part in (block.get(key), *fields.children(block, "summary")):
                    thought = part.get("text") if isinstance(part, dict) else part
                    yield Delta("reasoning", thought if isinstance(thought, str) else "")
            case "refusal":
                yield Refusal(fields.text(block, "refusal"))
            case str(kind) if kind.endswith(_CALLS) and kind not in _CALLS_IN_FRAGMENTS:
                self._left_out.add(str(block.get("index")))
                yield Note(f"LangChain does not count a {kind} as a tool call, so it is left out.")

    def _tool_calls(self, event: Event) -> Iterator[Signal]:
        # A chunk's `tool_calls` are LangChain's guess from that one fragment, so they are not used.
        lists = (
            ("tool_calls", "invalid_tool_calls") if event["type"] == "ai" else ("tool_call_chunks",)
        )
        fragments = [
            {**call, "function": {"name": call.get("name"), "arguments": call.get("args")}}
            for key in lists
            for call in fields.children(event, key)
            if not self._is_left_out(call)
        ]
        for signal in self._calls.read({"choices": [{"delta": {"tool_calls": fragments}}]}):
            if isinstance(signal, Delta) and (signal.name or signal.id):
                self._names[signal.call] = self._names.get(signal.call) or signal.name
            yield signal

    def _is_left_out(self, fragment: Event) -> bool:
        index = fields.number(fragment, "index")
        if fragment.get("name"):
            self._left_out.discard(str(index))
        return index is not None and str(index) in self._left_out

    def _stop(self, event: Event) -> Iterator[Signal]:
        metadata = fields.child(event, "response_metadata")
        self._expects_stop_reason |= "model_provider" in metadata
        blocked = fields.child(metadata, "prompt_feedback").get("block_reason")
        if blocked and "UNSPECIFIED" not in str(blocked):
            yield Stop("refused", f"block_reason is {blocked}")
        elif reason := fields.text(fields.child(metadata, "incomplete_details"), "reason"):
            yield stop_for("incomplete_details.reason", reason, unknown="truncated")
        elif field := next(
            (key for key in _STOP_FIELDS if metadata.get(key) not in _STILL_RUNNING), None
        ):
            is_gemini = fields.text(metadata, "model_provider").startswith("google")
            unknown: Ending = "error" if is_gemini else "complete"  # as in Gemini's own dialect
            yield stop_for(field, fields.text(metadata, field), unknown=unknown)
        elif event["type"] == "ai":
            yield Stop("complete")
        # LangChain marks a last chunk even after a dropped connection, so that counts only for a
        # model with no `model_provider`, such as a fake one in a test.
        elif event.get("chunk_position") == "last" and not (
            self._expects_stop_reason or self._stopped
        ):
            yield Stop("complete")
            yield Note(_NO_REASON)
