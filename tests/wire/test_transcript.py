"""How the signals of a stream add up to its ending."""

import pytest

from tests.wire.reading import read, sse
from tests.wire.synthetic import block_start, chat, chat_calls, fragment

ERROR, REFUSAL, CUT, STOP = {"error": "Busy"}, chat(refusal="No."), chat("length"), chat("stop")


@pytest.mark.parametrize(
    ("events", "ending"),
    [
        ([ERROR, REFUSAL, CUT, STOP], "error"),
        ([REFUSAL, CUT, STOP], "refused"),
        ([CUT, STOP], "truncated"),
        ([STOP], "complete"),
        ([], "truncated"),
    ],
)
def test_the_worst_ending_wins_in_either_order(events, ending):
    assert read(*events).ending == read(*reversed(events)).ending == ending


@pytest.mark.parametrize(
    ("event", "message"),
    [
        ({"error": {"message": "Busy", "code": 429}}, "Busy (429)"),
        ({"error": {"message": "Busy", "code": None, "type": "overloaded"}}, "Busy (overloaded)"),
        ({"error": {"message": "Busy", "code": 503, "status": "DOWN"}}, "Busy (DOWN)"),
        ({"type": "error", "message": "Busy"}, "Busy"),
        ({"object": "error", "message": "Busy", "code": 400}, "Busy (400)"),
        ({"error": "Busy"}, "Busy"),
        ({"error": {"detail": "Busy"}}, '{"detail": "Busy"}'),
    ],
)
def test_an_error_is_given_in_the_providers_own_words(event, message):
    reading = read(chat(content="A"), event, {"error": "a later one"})
    assert (reading.ending, reading.message) == ("error", message)


def test_an_empty_error_field_is_no_error():
    assert read({**STOP, "error": None}, {**STOP, "error": {}}).ending == "complete"


def test_every_choice_must_stop():
    events = [chat(content="A"), chat(choice=1, content="B"), STOP]
    assert read(*events).ending == "truncated"
    assert read(*events, chat("stop", choice=1)).ending == "complete"


@pytest.mark.parametrize(
    ("end", "last"), [(sse(STOP), "{}"), (sse("[DONE]"), "{}"), (sse(CUT), ""), (b"", "")]
)
def test_empty_arguments_are_an_empty_object_unless_the_stream_may_have_cut_them(end, last):
    calls = chat_calls(fragment("", "first", index=0), fragment("", "last", index=1))
    assert read(sse(calls), end).channels == [("tool", "first", last), ("tool", "last", last)]


def test_an_anthropic_call_with_no_arguments_is_whole_once_the_next_begins():
    starts = [block_start(n, "tool_use", name=name, input={}) for n, name in enumerate("ab")]
    assert read(sse(*starts)).channels == [("tool", "a", "{}"), ("tool", "b", "")]
