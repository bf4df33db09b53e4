import pytest

from stream_struct import read_stream, stream_deltas
from tests.wire.answers import message_chunk
from tests.wire.reading import read, sse
from tests.wire.synthetic import chat, chat_calls, fragment

STOP = chat("stop")
ANSWER = [("text", None, "AB")]
ONE_CALL = [("tool", "f", '{"a": {"b": 1}}')]
TWO_CALLS = [("tool", "f", '{"a": 1}'), ("tool", "g", '{"b": 2}')]

ANSWERS = {
    "empty choices first and last": [{"choices": []}, chat(content="AB"), STOP, {"choices": []}],
    "no choices key": [chat(content="AB"), {"usage": {}}, STOP],
    "no finish_reason key or index": [{"choices": [{"delta": {"content": "AB"}}]}, STOP],
    "done with no finish_reason": [chat(content="A"), chat(content="B"), "[DONE]"],
    "cumulative message and no done": [
        {"choices": [{"delta": {"content": "A"}, "message": {"content": "A"}}]},
        {"choices": [{"delta": {"content": "B"}, "message": {"content": "AB"}}]},
        {"choices": [{"message": {"content": "AB"}, "finish_reason": "stop"}]},
    ],
    "empty content after the stop": [chat("stop", content="AB"), chat(content="")],
    "placeholders for calls": [
        chat(content="A", tool_calls=[fragment("", index=0)]),
        chat("stop", content="B", tool_calls=None, function_call={"name": "", "arguments": ""}),
    ],
    "the completions endpoint": [{"choices": [{"text": "AB", "finish_reason": "stop"}]}],
}


def in_pieces(first, later):
    return [fragment('{"a": ', **first), fragment('{"b": 1}', **later), fragment("}", **later)]


def interleaved(f, g, f_later, g_later):
    return [
        fragment('{"a"', "f", **f),
        fragment('{"b"', "g", **g),
        fragment(": 1}", **f_later),
        fragment(": 2}", **g_later),
    ]


OPENER = {"name": "f", "index": 0, "id": "c1"}
SINGLE_CALLS = {
    "plain": in_pieces(OPENER, {"index": 0}),
    "id repeated": in_pieces(OPENER, {"index": 0, "id": "c1"}),
    "id and name empty": in_pieces(OPENER, {"index": 0, "id": "", "name": ""}),
    "id changing": in_pieces(OPENER, {"index": 0, "id": "c2"}),
    "name repeated": in_pieces(OPENER, {"index": 0, "name": "f"}),
    "everything repeated": in_pieces(OPENER, OPENER),
    "name late": in_pieces({"index": 0}, {"index": 0, "name": "f"}),
    "first index is 1": in_pieces({**OPENER, "index": 1}, {"index": 1}),
    "no index": in_pieces({"name": "f", "id": "c1"}, {}),
    "no index later": in_pieces(OPENER, {"name": "f", "id": "c1"}),
    "arguments as an object": [fragment({"a": {"b": 1}}, **OPENER)],
}
PARALLEL_CALLS = {
    "by index": interleaved({"index": 0}, {"index": 1}, {"index": 0}, {"index": 1}),
    "by id": interleaved({"id": "c1"}, {"id": "c2"}, {"id": "c1"}, {"id": "c2"}),
    "by id, one index": interleaved(*({"index": 0, "id": id_} for id_ in "1212")),
    "by index, one id": interleaved(*({"index": index, "id": "c"} for index in (0, 1, 0, 1))),
    **{
        f"whole, each with {labels}": [
            fragment('{"a": 1}', "f", **labels),
            fragment('{"b": 2}', "g", **labels),
        ]
        for labels in ({}, {"id": "null"}, {"index": 0, "id": ""})
    },
}


@pytest.mark.parametrize("quirk", ANSWERS)
def test_the_answer_is_read_despite_a_quirk(quirk):
    reading = read(sse(*ANSWERS[quirk]))
    assert (reading.channels, reading.ending) == (ANSWER, "complete")


@pytest.mark.parametrize("quirk", SINGLE_CALLS)
def test_the_fragments_of_one_call_are_joined(quirk):
    reading = read(*map(chat_calls, SINGLE_CALLS[quirk]), STOP)
    assert (reading.channels, reading.ending) == (ONE_CALL, "complete")


@pytest.mark.parametrize("quirk", PARALLEL_CALLS)
def test_parallel_calls_are_kept_apart_in_one_event_or_several(quirk):
    fragments = PARALLEL_CALLS[quirk]
    assert read(*map(chat_calls, fragments)).channels == TWO_CALLS
    assert read(chat_calls(*fragments)).channels == TWO_CALLS


def test_one_tool_called_twice_with_no_labels_makes_two_calls():
    assert read(chat_calls(*[fragment("{}", "f")] * 2)).channels == [("tool", "f", "{}")] * 2


@pytest.mark.parametrize(("sent", "text"), [("", "{}"), (None, "{}"), ({}, "{}"), ("null", "null")])
def test_a_call_may_have_no_arguments(sent, text):
    assert read(chat_calls(fragment(sent, **OPENER)), STOP).channels == [("tool", "f", text)]


def test_text_and_a_call_in_the_older_form_are_separate_channels():
    reading = read(
        chat(content="[1]", function_call={"name": "f", "arguments": "{"}),
        chat("function_call", function_call={"arguments": "}"}),
    )
    assert reading.channels == [("text", None, "[1]"), ("tool", "f", "{}")]


def test_interleaved_choices_are_separate_channels():
    events = [chat(choice=n % 2, content=text) for n, text in enumerate("AxBy")]
    assert read(*events).channels == [*ANSWER, ("text", None, "xy")]


@pytest.mark.parametrize(
    "delta",
    [
        {"reasoning": "Hm"},
        {"reasoning_content": "Hm"},
        {"reasoning_details": [{"text": "H"}, {"summary": "m"}, {"data": "opaque"}]},
        {"reasoning": "Hm", "reasoning_content": "Hm", "reasoning_details": [{"text": "Hm"}]},
        {"content": [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm"}]}]},
        {"content": [{"type": "thinking", "thinking": "Hm"}, {"type": "image"}]},
    ],
)
def test_reasoning_is_kept_apart_from_the_answer(delta):
    reading = read(chat(**delta), chat(content=[{"type": "text", "text": "AB"}]))
    assert reading.channels == [("reasoning", None, "Hm"), *ANSWER]


@pytest.mark.parametrize(
    ("reason", "ending"),
    [
        ("tool_calls", "complete"),
        ("eos", "complete"),
        ("length", "truncated"),
        ("MAX_TOKENS", "truncated"),
        ("content_filter", "refused"),
        ("content_filter: RECITATION", "refused"),
        ("function_call_filter: MALFORMED_FUNCTION_CALL", "error"),
        ("error", "error"),
    ],
)
def test_the_finish_reason_gives_the_ending(reason, ending):
    assert read(sse(chat(reason), "[DONE]")).ending == ending


def test_a_refusal_outranks_its_normal_stop():
    reading = read(chat(refusal="I will "), chat(refusal="not."), STOP)
    assert (reading.channels, reading.ending, reading.message) == ([], "refused", "I will not.")


@pytest.mark.parametrize(
    "error",
    [
        sse({"error": {"message": "Busy"}}),
        sse({"choices": [{"error": {"message": "Busy"}, "finish_reason": "error"}]}),
        sse({"choices": [], "x_groq": {"error": "Busy"}}),
        b'event: error\ndata: {"message": "Busy"}\n\n',
    ],
)
def test_an_error_outranks_an_earlier_finish_reason(error):
    reading = read(sse(chat("length")), error)
    assert (reading.ending, reading.message) == ("error", "Busy")


def test_an_answer_that_was_not_streamed_is_an_error_that_says_so():
    reading = read({"object": "chat.completion", "choices": [{"message": {"content": "AB"}}]})
    assert reading.ending == "error"
    assert '"stream": true' in reading.message


def labelled(*parts):
    """Calls at index 0, from triples of a name, arguments and an id."""
    return [chat_calls(fragment(text, name, index=0, id=id_)) for name, text, id_ in parts]


NAMES = {
    "then the arguments": labelled(("fire_", "", "c"), ("kiln", "", None), (None, "{}", None)),
    "with the arguments": labelled(("fire_", "", "c"), ("kiln", "{}", None)),
    "with the id again": labelled(("fi", "", "c"), ("re_", "", "c"), ("kiln", "{}", "c")),
    "with no id": labelled(("fire_", "", None), ("kiln", "{}", None)),
    "growing": labelled(("fire_", "", "c"), ("fire_kiln", "{", None), ("fire_kiln", "}", None)),
    "with no index": [
        chat_calls(fragment("", "fire_", id="c")),
        chat_calls(fragment("{}", "kiln")),
    ],
    "legacy": [
        chat(function_call={"name": "fire_"}),
        chat(function_call={"name": "kiln", "arguments": "{}"}),
    ],
}


@pytest.mark.parametrize("kind", NAMES)
def test_a_name_that_comes_in_pieces_is_joined(kind):
    *_, last = read_stream([*NAMES[kind], STOP])
    assert [(each.name, each.value) for each in last.channels] == [("fire_kiln", {})]
    assert list(stream_deltas([*NAMES[kind], STOP], channel="fire_kiln"))


def test_a_name_in_pieces_is_joined_through_langchain():
    parts = [("fire_", "", "c"), ("kiln", "{}", None)]
    calls = [{"name": name, "args": text, "id": id_, "index": 0} for name, text, id_ in parts]
    chunks = [message_chunk(tool_call_chunks=[call]) for call in calls]
    assert read(*chunks).channels == [("tool", "fire_kiln", "{}")]


def test_a_call_with_no_arguments_is_not_joined_to_one_with_another_id():
    reading = read(*labelled(("ping", "", "c"), ("get", "[1]", "d")), STOP)
    assert reading.channels == [("tool", "ping", "{}"), ("tool", "get", "[1]")]


@pytest.mark.parametrize("end", [[chat("stop", 3)], [chat("stop", 2)], [sse("[DONE]")]])
def test_an_index_that_counts_the_chunks_is_an_error_that_says_so(end):
    reading = read(*(chat(choice=n, content=text) for n, text in enumerate(["[1", "2", "]"])), *end)
    assert reading.ending == "error"
    assert "count its chunks in the choice's index" in reading.message


def test_real_choices_of_one_chunk_each_are_complete_and_a_cut_one_is_named():
    choices = [chat("stop", n, content="[1]") for n in range(3)]
    assert read(*choices).ending == "complete"
    assert "for choice 3, of 4" in read(*choices, chat(choice=3, content="[")).message


@pytest.mark.parametrize(("reason", "arguments"), [("tool_calls", "{}"), ("other", "")])
def test_only_a_known_normal_stop_makes_an_object_of_empty_arguments(reason, arguments):
    reading = read(*labelled(("save", "", "c")), chat(reason), sse("[DONE]"))
    assert reading.channels == [("tool", "save", arguments)]
