import pytest

from stream_struct import (
    SourceError,
    TruncatedError,
    read_stream,
    stream_deltas,
    stream_partial_json,
    stream_partial_json_from,
)
from tests.files import samples
from tests.wire.answers import ai_sdk_ui
from tests.wire.reading import read, sse

START, STEP, RESET = ({"type": kind} for kind in ("start", "start-step", "reset-step"))
FINISH = {"type": "finish"}


def whole(call_id, value, phase="available", **more):
    call = {"toolCallId": call_id, "toolName": "f", "input": value}
    return {"type": f"tool-input-{phase}", **call, **more}


def say(part, text):
    return {"type": "text-delta", "id": part, "delta": text}


def test_a_whole_input_counts_only_if_it_was_not_streamed():
    streamed = ai_sdk_ui([], [("f", "c1", ['{"a":', "1}"])], stop=None)
    reading = read(*streamed, whole("c1", {"a": 1}), whole("c2", {"b": 2}), FINISH)
    assert [text for *_, text in reading.channels] == ['{"a":1}', '{"b": 2}']


def test_a_providers_tool_its_output_and_free_text_are_not_the_answer():
    events = [
        whole("c1", {"q": 1}, providerExecuted=True),
        {"type": "tool-output-available", "toolCallId": "c1", "output": {"r": 1}},
        {"type": "tool-input-start", "toolCallId": "c2", "toolName": "g", "inputEncoding": "text"},
        {"type": "tool-input-delta", "toolCallId": "c2", "inputTextDelta": "ls -l"},
        whole("c3", "pwd"),
        say("t", "[2]"),
        FINISH,
    ]
    assert list(stream_deltas(events)) == ["[2]"]
    assert list(read_stream(events))[-1].ending == "complete"


def test_a_rejected_call_is_noted_and_gives_way_to_its_retry():
    events = [whole("c1", {"a": "x"}, "error", errorText="Not a number"), whole("c2", {"a": 1})]
    *_, last = read_stream([*events, FINISH])
    assert [channel.value for channel in last.channels if channel.value] == [{"a": 1}]
    assert "Not a number" in " ".join(last.notes)


def test_interleaved_text_parts_are_not_mixed():
    reading = read(say("a", "[1"), say("b", "[2"), say("a", "]"), say("b", "]"), FINISH)
    assert [text for *_, text in reading.channels] == ["[1]", "[2]"]


def test_data_parts_are_left_out_with_a_note():
    *_, last = read_stream([say("t", "Hi"), {"type": "data-weather", "data": {"c": 3}}, FINISH])
    assert "data parts" in " ".join(last.notes)


def test_an_error_and_an_abort_outrank_the_finish():
    reading = read({"type": "error", "errorText": "Busy"}, FINISH)
    assert (reading.dialect, reading.ending, reading.message) == ("ai-sdk-ui", "error", "Busy")
    assert read(say("t", "[1]"), {"type": "abort"}, b"data: [DONE]\n\n").ending == "truncated"


def test_a_home_made_stream_with_the_same_words_is_not_taken_for_it():
    events = [{"type": "start"}, {"type": "text-delta", "text": "[1]"}, FINISH]
    assert read(*events).dialect is None
    assert list(stream_partial_json_from(events, lambda event: event.get("text"))) == [[1]]
    assert read({"type": "start-step"}, *events).ending == "error"


def part(name, text, size=3):
    deltas = [say(name, text[at : at + size]) for at in range(0, len(text), size)]
    return [{"type": "text-start", "id": name}, *deltas, {"type": "text-end", "id": name}]


def outcome(*events):
    *_, last = read_stream(events)
    return last.ending, [channel.value for channel in last.channels if channel.has_value]


@pytest.mark.parametrize(
    ("reason", "expected"),
    [
        ("interrupted", ("truncated", [])),
        ("other", ("truncated", [])),
        ("stop", ("complete", [{}])),
    ],
)
def test_the_sdks_own_empty_input_counts_only_after_a_normal_stop(reason, expected):
    assert outcome(STEP, whole("c", {}), {**FINISH, "finishReason": reason}) == expected


def test_an_empty_input_counts_once_the_model_has_gone_on():
    assert outcome(STEP, whole("c", {}), STEP) == ("truncated", [{}])


def test_a_reset_withdraws_its_own_steps_text_and_calls_and_no_others():
    first = [STEP, *part("a", "Paying: "), whole("c1", {"n": 1})]
    failed = [STEP, *part("b", '{"paid": 1'), whole("c2", {"n": 2}), RESET]
    again = [*part("b", '{"paid": 250}'), whole("c2", {"n": 3}), FINISH]
    *_, last = read_stream([START, *first, *failed, *again])
    assert [each.value for each in last.channels] == [{"n": 1}, {"paid": 250}, {"n": 3}]
    assert last.ending == "complete"
    assert "reset" in " ".join(last.notes)


ATTEMPT = '{"kiln": "north side", "ramp": [{"rate": 60}, {"rate": 9}]}'
VALUE = {"kiln": "north side", "ramp": [{"rate": 60}, {"rate": 9}]}


@pytest.mark.parametrize("before", ["", "```json\n", "Here is the plan that you asked for:\n"])
def test_a_retry_replaces_an_attempt_that_stopped_anywhere_in_its_document(before):
    for cut in range(2, len(ATTEMPT)):
        attempts = [*part("a", before + ATTEMPT[:cut]), *part("b", before + ATTEMPT)]
        assert outcome(STEP, *attempts, FINISH) == ("complete", [VALUE]), cut


def test_a_retry_may_begin_with_another_key_and_is_named_to_one_who_cannot_go_back():
    events = [STEP, *part("a", '{"note": "ab'), *part("b", ATTEMPT), FINISH]
    assert outcome(*events) == ("complete", [VALUE])
    with pytest.raises(TruncatedError, match="streamRetries"):
        list(stream_partial_json(stream_deltas(events)))


@pytest.mark.parametrize("text", [ATTEMPT, '[[{"a": "{"}], [{"a": "`"}]]'])
def test_one_answer_split_into_parts_anywhere_is_joined(text):
    for cut in range(1, len(text)):
        reading = read(STEP, *part("a", text[:cut]), *part("b", text[cut:]), FINISH)
        assert reading.channels == [("text", None, text)], cut


def test_whole_documents_in_parts_of_their_own_are_no_retry():
    reading = read(STEP, *part("a", ATTEMPT), *part("b", ATTEMPT), FINISH)
    assert reading.channels == [("text", None, ATTEMPT * 2)]


@pytest.mark.parametrize(
    "events",
    [
        [START],
        [{**START, "messageId": "m"}],
        [START, STEP],
        [START, {"type": "text-start", "id": "a"}],
    ],
)
def test_a_stream_cut_before_any_text_is_truncated_also_in_a_file(events):
    assert (read(*events).dialect, read(*events).ending) == ("ai-sdk-ui", "truncated")
    assert samples.read(sse(*events)) == ("truncated", [])


def test_a_home_made_file_that_opens_with_start_is_still_asked_for_a_pointer():
    with pytest.raises(SourceError, match="looks like /text"):
        samples.load(sse(START, *({"type": "token", "text": text} for text in ('{"a"', ": 1}"))))


@pytest.mark.parametrize("rest", [[FINISH], [whole("c2", {"a": 1}), FINISH]])
def test_a_call_that_was_never_closed_is_not_given_empty_arguments(rest):
    begun = {"type": "tool-input-start", "toolCallId": "c1", "toolName": "f"}
    *_, last = read_stream([START, STEP, begun, *rest])
    assert (last.ending, last.channels[0].done) == ("truncated", False)
