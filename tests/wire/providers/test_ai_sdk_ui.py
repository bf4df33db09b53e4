from stream_struct import read_stream, stream_deltas, stream_partial_json_from
from tests.wire.answers import ai_sdk_ui
from tests.wire.reading import read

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
