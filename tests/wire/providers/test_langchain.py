import pytest
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, AIMessageChunk

from stream_struct import read_stream
from tests.wire.reading import read


@pytest.mark.parametrize("field", ["finish_reason", "stop_reason", "stopReason", "done_reason"])
def test_the_stop_reason_is_found_under_each_providers_name(field):
    assert (
        read(AIMessageChunk("[1]", response_metadata={field: "max_tokens"})).ending == "truncated"
    )


def test_reasoning_in_any_form_is_not_text():
    blocks = [
        {"type": "reasoning", "reasoning": "b"},
        {"type": "reasoning", "summary": [{"type": "summary_text", "text": "c"}]},
        {"type": "reasoning_content", "reasoning_content": {"text": "d"}},
        {"type": "text", "text": "", "phase": "commentary", "index": 1},
        {"type": "text", "text": "e", "index": 1},
        {"type": "input_json_delta", "partial_json": "{", "index": 2},
        {"type": "text", "text": "[1", "index": 3},
        "]",
    ]
    reading = read(AIMessageChunk(blocks, additional_kwargs={"reasoning_content": "a"}))
    assert reading.channels == [("reasoning", None, "abcde"), ("text", None, "[1]")]


def test_a_refusal_is_one():
    reading = read(AIMessageChunk([{"type": "refusal", "refusal": "No."}], chunk_position="last"))
    assert (reading.ending, reading.message) == ("refused", "No.")


def test_whole_calls_with_no_index_are_apart():
    calls = [{"name": "f", "args": {"a": n}, "id": f"c{n}"} for n in (1, 2)]
    for message in AIMessageChunk("", tool_calls=calls), AIMessage("", tool_calls=calls):
        assert [text for *_, text in read(message).channels] == ['{"a": 1}', '{"a": 2}']


def test_a_model_with_no_stop_reasons_is_complete_at_its_last_chunk_with_a_note():
    *_, last = read_stream(GenericFakeChatModel(messages=iter(['{"a": 1}'])).stream("Hi"))
    assert (last.ending, last.channels[0].value) == ("complete", {"a": 1})
    assert "no stop reason" in last.notes[0]


def test_a_blocked_prompt_is_refused():
    metadata = {"prompt_feedback": {"block_reason": "SAFETY"}}
    assert read(AIMessageChunk("", response_metadata=metadata)).ending == "refused"


@pytest.mark.parametrize(
    ("kind", "noted"),
    [("server_tool_use", True), ("mcp_approval_request", True), ("tool_use", False)],
)
def test_a_call_that_is_only_in_the_content_gets_a_note(kind, noted):
    for block in {"type": kind}, {"type": "non_standard", "value": {"type": kind}}:
        *_, last = read_stream(
            [AIMessageChunk([block], response_metadata={"stop_reason": "end_turn"})]
        )
        assert (kind in " ".join(last.notes)) == noted


def test_a_call_that_lost_its_name_is_an_error():
    calls = [
        {"name": name, "args": "{}", "id": f"c{n}", "index": n} for n, name in enumerate(["f", ""])
    ]
    reading = read(AIMessageChunk("", tool_call_chunks=calls, chunk_position="last"))
    assert reading.ending == "error" and "no name" in reading.message


@pytest.mark.parametrize(
    ("reason", "ending"), [("OTHER", "error"), ("FINISH_REASON_UNSPECIFIED", "truncated")]
)
def test_geminis_reasons_mean_what_they_do_in_its_own_dialect(reason, ending):
    metadata = {"finish_reason": reason, "model_provider": "google_genai"}
    assert read(AIMessageChunk("[1]", response_metadata=metadata)).ending == ending
