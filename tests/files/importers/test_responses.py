"""Several responses in one file are several streams."""

import json
from itertools import chain, count, zip_longest

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.files.samples import DELTAS, WHOLE, load, read, result
from tests.scripts import synthetic_wire as wire

OTHER = ['{"n"', ": 4", "2}"]
BOTH = [WHOLE, ("complete", [{"n": 42}])]
WRITERS = {
    "chat": wire.openai_chat,
    "responses": wire.openai_responses,
    "anthropic": lambda deltas: wire.anthropic(calls=[("f", deltas)]),
    "gemini": lambda deltas: wire.gemini([{"text": delta} for delta in deltas]),
    "ollama": wire.ollama,
}


def with_ids(events, ids, key="id"):
    """Return chat or Gemini events as JSON Lines, with no `[DONE]`."""
    values = [json.loads(event[6:]) for event in events if "[DONE]" not in event]
    return [json.dumps(value | {key: str(next(ids))}) + "\n" for value in values]


def response(name, deltas, identity):
    events = list(WRITERS[name](deltas))
    key = {"chat": "id", "gemini": "responseId"}.get(name)
    return with_ids(events, count(identity, 0), key) if key else events


def results(*events):
    return list(map(result, load("".join(chain(*events)))))


@pytest.mark.parametrize("second", WRITERS)
@pytest.mark.parametrize("first", WRITERS)
def test_one_response_after_another_is_a_stream_of_its_own(first, second):
    assert results(response(first, DELTAS, 1), response(second, OTHER, 2)) == BOTH


def test_a_chat_response_begins_with_its_role_even_if_the_id_is_the_same():
    assert results(response("chat", DELTAS, 1), response("chat", OTHER, 1)) == BOTH


def test_text_after_the_stop_of_an_opened_response_is_anothers():
    ((ending, _),) = results(WRITERS["anthropic"](DELTAS), list(WRITERS["anthropic"](OTHER))[1:])
    assert ending == "error"


@pytest.mark.parametrize("identity", [{}, {"responseId": "same"}])
@pytest.mark.parametrize(
    "parts",
    [[{"text": '{"n"'}, {"text": ": 42}"}], [{"functionCall": {"name": "f", "args": {"n": 42}}}]],
)
def test_gemini_responses_that_no_id_tells_apart_end_with_their_answers(parts, identity):
    events = [json.dumps(json.loads(event[6:]) | identity) + "\n" for event in wire.gemini(parts)]
    assert results(events, events) == [BOTH[1], BOTH[1]]


def test_geminis_text_goes_on_after_a_stop_until_its_document_is_whole():
    assert results(*(wire.gemini([{"text": delta}]) for delta in ["See ", *DELTAS])) == [WHOLE]


def test_done_ends_a_response_even_if_the_next_has_the_same_id():
    assert results(wire.openai_chat(DELTAS), wire.openai_chat(OTHER)) == BOTH


@pytest.mark.parametrize("name", ["chat", "responses", "gemini"])
def test_a_response_that_was_cut_is_not_finished_by_the_next(name):
    cut, whole = results(response(name, DELTAS, 1)[:6], response(name, OTHER, 2))
    assert (cut[0], whole) == ("truncated", BOTH[1])


def test_a_response_below_an_unended_one_with_no_ids_is_apart_only_if_that_was_cut_in_an_event():
    first, second = "".join(response("anthropic", DELTAS, 1)[:6]), response("anthropic", OTHER, 2)
    assert results(first[:-9], "\n", second)[1] == BOTH[1]
    assert "line 20 may be interleaved" in load(first + "".join(second))[1].failure.message


# Ollama is left out: with neither ids nor an opening event, some overlaps look like one response.
@pytest.mark.parametrize("name", ["anthropic", "responses"])
@given(turns=st.lists(st.booleans(), min_size=8, max_size=40))
def test_overlapping_responses_in_a_log_that_stops_anywhere_are_right_or_not_complete(name, turns):
    answers = [{"a": "one two three four"}, {"b": "five six", "c": [7]}]
    sources = [iter(WRITERS[name](wire.tokens(json.dumps(each), 2))) for each in answers]
    for ending, documents in results(next(sources[turn], "") for turn in turns):
        assert ending != "complete" or (documents and all(each in answers for each in documents))


def test_a_damaged_line_among_interleaved_responses_may_be_eithers():
    events = [*chain(*zip(response("chat", DELTAS, 1), response("chat", DELTAS, 2), strict=True))]
    events[6] = events[6][40:]
    assert [ending for ending, _ in results(events)] == ["error", "error"]


def test_an_opening_event_that_a_proxy_repeats_begins_no_response():
    events = response("anthropic", DELTAS, 1)
    assert results(events[:1], events) == [WHOLE]


def test_the_done_of_one_response_does_not_end_the_next_before_it_speaks():
    first, second = list(wire.openai_chat(DELTAS)), list(wire.openai_chat(OTHER))
    assert results(first[:-1], second[:1], first[-1:], second[1:]) == BOTH


def interleaved(name):
    pairs = zip_longest(response(name, DELTAS, 1), response(name, OTHER, 2), fillvalue="")
    return results(*pairs)


@pytest.mark.parametrize("name", ["chat", "gemini"])
def test_interleaved_responses_are_told_apart_by_their_ids(name):
    assert interleaved(name) == BOTH


@pytest.mark.parametrize("name", ["anthropic", "responses"])
def test_interleaved_responses_with_no_ids_are_never_complete(name):
    assert all(ending != "complete" for ending, _ in interleaved(name))


@pytest.mark.parametrize("repeats", [1, 3])
def test_a_server_that_changes_the_id_within_a_response_still_sends_one(repeats):
    ids = (number // repeats for number in count())
    assert read("".join(with_ids(wire.openai_chat(DELTAS), ids))) == WHOLE


def test_a_paused_turn_goes_on_in_the_next_message():
    paused = "".join(WRITERS["anthropic"](DELTAS)).replace(
        '"stop_reason":"tool_use"', '"stop_reason":"pause_turn"'
    )
    assert results(paused, WRITERS["anthropic"](OTHER)) == [("complete", [*WHOLE[1], {"n": 42}])]
