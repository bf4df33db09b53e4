"""What must hold alike in each dialect that has a writer."""

import json

import pytest

from stream_struct import read_stream, stream_deltas
from tests.wire.answers import WRITERS
from tests.wire.reading import read, sse

ANSWER = ['{"a": ', "1}"]
DRAFT = '{"a": 0}'

each_dialect = pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)


def last(events):
    *_, update = read_stream([sse(*events)])
    return update


@pytest.mark.parametrize("dialect", WRITERS)
def test_reasoning_text_and_calls_are_apart(dialect):
    calls = [("f", "c1", ANSWER), ("g", "c2", [])]
    reading = read(*WRITERS[dialect](["On ", "it."], calls, reasoning="Hm"))
    assert (reading.dialect, reading.ending) == (dialect, "complete")
    assert reading.channels == [
        ("reasoning", None, "Hm"),
        ("text", None, "On it."),
        ("tool", "f", '{"a": 1}'),
        ("tool", "g", "{}"),
    ]


@each_dialect
def test_a_draft_is_not_the_answer(write):
    for events in (
        write(ANSWER, reasoning=DRAFT),
        write([], [("f", "c1", ANSWER)], reasoning=DRAFT),
        write([f"<thinking>{DRAFT}</thinking>", *ANSWER]),
    ):
        assert "".join(stream_deltas(events)).endswith('{"a": 1}')


@each_dialect
def test_a_stream_with_no_stop_is_truncated_and_invents_no_arguments(write):
    reading = read(*write(ANSWER, [("f", "c1", [])], stop=None))
    assert (reading.ending, reading.channels[-1]) == ("truncated", ("tool", "f", ""))


@each_dialect
def test_a_second_message_has_its_own_calls_and_needs_its_own_stop(write):
    reading = read(*write([], [("f", "c1", ANSWER)]), *write([], [("f", "c2", [DRAFT])], stop=None))
    assert [text for *_, text in reading.channels] == ['{"a": 1}', DRAFT]
    assert reading.ending == "truncated"


@each_dialect
def test_a_repeated_call_is_an_error(write):
    assert last(write([], [("f", "c1", ANSWER), ("f", "c1", ANSWER)])).ending == "error"


@each_dialect
def test_an_unknown_stop_reason_gets_a_note(write):
    update = last(write(ANSWER, stop="tea_time"))
    assert update.ending == "complete"
    assert "tea_time" in " ".join(update.notes)


# Every value of each SDK's type, apart from the statuses of an interaction that is still running.
STOPS = {
    "bedrock": {
        "complete": "end_turn tool_use stop_sequence",
        "truncated": "max_tokens model_context_window_exceeded",
        "refused": "guardrail_intervened content_filtered",
        "error": "malformed_model_output malformed_tool_use",
    },
    "cohere": {
        "complete": "COMPLETE STOP_SEQUENCE TOOL_CALL",
        "truncated": "MAX_TOKENS TIMEOUT",
        "error": "ERROR",
    },
    "gemini-interactions": {
        "complete": "completed requires_action idle",
        "truncated": "incomplete cancelled budget_exceeded requires_continuation",
        "error": "failed",
    },
    "ai-sdk-ui": {
        "complete": "stop tool-calls",
        "truncated": "length",
        "refused": "content-filter",
        "error": "error",
    },
    "langchain": {"truncated": "pause_turn MAX_TOKENS", "refused": "SAFETY"},
}


@pytest.mark.parametrize("dialect", STOPS)
def test_each_stop_reason_has_its_ending(dialect):
    for ending, reasons in STOPS[dialect].items():
        for reason in reasons.split():
            update = last(WRITERS[dialect](ANSWER, stop=reason))
            assert (reason, update.ending, update.notes) == (reason, ending, ())


@each_dialect
def test_arguments_encoded_twice_are_an_error(write):
    assert last(write([], [("f", "c1", [json.dumps(DRAFT)])])).ending == "error"


@pytest.mark.parametrize("dialect", WRITERS)
def test_an_unknown_stop_reason_does_not_make_an_object_of_empty_arguments(dialect):
    reading = read(*WRITERS[dialect]([], [("f", "c1", [])], stop="other"))
    assert reading.channels == [("tool", "f", "")]
