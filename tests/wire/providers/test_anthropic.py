from typing import get_args

import pytest
from anthropic.types.beta import BetaStopReason

from tests.wire.reading import read, sse
from tests.wire.synthetic import block_delta, block_start, message_delta

STOP = {"type": "message_stop"}
ENDINGS = {
    "end_turn": "complete",
    "tool_use": "complete",
    "stop_sequence": "complete",
    "pause_turn": "truncated",
    "compaction": "truncated",
    "max_tokens": "truncated",
    "model_context_window_exceeded": "truncated",
    "server_timeout": "truncated",
    "refusal": "refused",
    "schema_enforcement_failed": "error",
}


def call(index, name, *fragments, kind="tool_use"):
    yield block_start(index, kind, id=f"c{index}", name=name, input={})
    yield from (block_delta(index, "input_json_delta", partial_json=text) for text in fragments)


def message_start(*content, **message):
    return {"type": "message_start", "message": {"content": list(content), **message}}


@pytest.mark.parametrize("kind", ["tool_use", "server_tool_use", "mcp_tool_use"])
def test_text_blocks_form_one_channel_and_each_call_another(kind):
    reading = read(
        block_start(0, "text", text=""),
        block_delta(0, "text_delta", text="A"),
        *call(1, "f", "", "{", "}", kind=kind),
        block_start(2, "web_search_tool_result", content=[{"text": "a result"}]),
        block_start(3, "text", text="B"),
        block_delta(3, "citations_delta", citation={"cited_text": "a source"}),
        *call(4, "g", "[]"),
    )
    assert reading.channels == [("text", None, "AB"), ("tool", "f", "{}"), ("tool", "g", "[]")]


def test_thinking_is_kept_apart_and_its_signature_skipped():
    reading = read(
        block_start(0, "thinking", thinking=""),
        block_delta(0, "thinking_delta", thinking="Hm"),
        block_delta(0, "signature_delta", signature="opaque"),
        block_start(1, "redacted_thinking", data="opaque"),
    )
    assert reading.channels == [("reasoning", None, "Hm")]


def test_a_call_whose_only_fragment_is_empty_has_no_arguments():
    assert read(*call(0, "f", ""), STOP).channels == [("tool", "f", "{}")]


def test_a_call_made_from_code_comes_whole_in_a_start_event():
    block = {"name": "f", "input": {"a": 1}}
    in_message = message_start({"type": "tool_use", **block}, stop_reason="tool_use")
    for events in ([block_start(0, "tool_use", **block), STOP], [in_message]):
        reading = read(*events)
        assert (reading.channels, reading.ending) == ([("tool", "f", '{"a": 1}')], "complete")


def test_blocks_of_later_messages_are_new_calls():
    reading = read(message_start(), *call(0, "f", "{}"), STOP, message_start(), *call(0, "g", "[]"))
    assert reading.channels == [("tool", "f", "{}"), ("tool", "g", "[]")]


def test_a_call_cut_by_the_token_limit_is_left_unfinished():
    reading = read(*call(0, "f", '{"a": 1'), message_delta("max_tokens"), STOP)
    assert (reading.channels, reading.ending) == ([("tool", "f", '{"a": 1')], "truncated")


@pytest.mark.parametrize("reason", get_args(BetaStopReason))
def test_every_stop_reason_in_the_sdk_gives_its_ending(reason):
    assert read(message_delta(reason), STOP).ending == ENDINGS[reason]


def test_a_refusal_needs_no_content_and_gives_its_explanation():
    reading = read(message_start(), message_delta("refusal", stop_details={"explanation": "No."}))
    assert (reading.channels, reading.ending, reading.message) == ([], "refused", "No.")


def test_an_error_event_follows_events_padded_with_spaces():
    error = {"type": "error", "error": {"type": "overloaded_error", "message": "Busy"}}
    reading = read(b'event: ping\ndata: {"type": "ping"   }  \n\nevent: error\n', sse(error))
    assert (reading.dialect, reading.message) == ("anthropic", "Busy (overloaded_error)")


@pytest.mark.parametrize(("reason", "arguments"), [("tool_use", "{}"), ("other", "")])
def test_only_a_known_normal_stop_makes_an_object_of_empty_arguments(reason, arguments):
    call = {"type": "tool_use", "name": "save", "input": {}}
    reading = read(
        {"type": "content_block_start", "index": 0, "content_block": call},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}},
        {"type": "message_stop"},
    )
    assert reading.channels == [("tool", "save", arguments)]
