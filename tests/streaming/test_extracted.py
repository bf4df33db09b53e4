import pytest

from stream_struct import (
    InvalidJSONError,
    NoDocumentError,
    TruncatedError,
    anthropic_delta,
    anthropic_text_delta,
    anthropic_tool_delta,
    gemini_delta,
    openai_delta,
    openai_tool_delta,
    read_stream,
    stream_partial_json_from,
)
from tests.scripts.synthetic_wire import anthropic, gemini
from tests.streaming.bodies import chat, chat_event, events_of
from tests.streaming.outcomes import run

DELTAS = ['{"to": "O', 'slo"}']
CALLS = [("first", ['{"n": 1}']), ("second", DELTAS)]


@pytest.mark.parametrize(
    ("stream", "extractor"),
    [
        (chat(*DELTAS, then=[chat_event(1, content="[]")]), openai_delta),
        (chat("Hm.", calls=CALLS[::-1]), openai_tool_delta()),
        (chat(calls=CALLS), openai_tool_delta(index=1)),
        (anthropic(DELTAS, CALLS), anthropic_text_delta),
        (anthropic(["Hm."], CALLS[1:]), anthropic_delta),
        (anthropic(["Hm."], CALLS), anthropic_tool_delta(index=2)),
        (gemini([{"text": "[0]", "thought": True}, *({"text": d} for d in DELTAS)]), gemini_delta),
    ],
)
def test_each_extractor_follows_its_own_channel(stream, extractor):
    frames = stream_partial_json_from(events_of(stream), extractor)
    assert list(frames) == [{"to": "O"}, {"to": "Oslo"}]


def test_an_extractor_may_read_a_shape_of_its_own():
    events = [{"piece": "4"}, {"beat": 1}, {"piece": "2"}]
    assert list(stream_partial_json_from(events, lambda event: event.get("piece"))) == [42]


def test_empty_arguments_are_an_empty_object():
    events = events_of(anthropic(calls=[("now", [""])]))
    assert list(stream_partial_json_from(events, anthropic_delta)) == [{}]
    events = events_of(chat(calls=[("now", [])]))
    assert list(stream_partial_json_from(events, openai_tool_delta())) == [{}]


@pytest.mark.parametrize("extractor", [anthropic_delta, anthropic_tool_delta()])
def test_a_call_that_sends_no_fragment_at_all_is_an_empty_object(extractor):
    events = [e for e in events_of(anthropic(calls=[("now", [])])) if "partial_json" not in str(e)]
    assert list(stream_partial_json_from(events, extractor)) == [{}]


@pytest.mark.parametrize("finish", ["length", None])
def test_arguments_that_never_came_are_not_taken_for_empty_ones(finish):
    events = events_of(chat(calls=[("now", [])], finish=finish))
    frames, error = run(stream_partial_json_from(events, openai_tool_delta()))
    assert (frames, type(error)) == ([], TruncatedError)


def test_a_dropped_stream_gives_no_empty_arguments_to_a_call_that_may_be_interleaved():
    events = events_of(chat(calls=[("delete", []), ("notify", [])], finish=None))
    frames, error = run(stream_partial_json_from(events, openai_tool_delta()))
    assert (frames, type(error)) == ([], TruncatedError)


@pytest.mark.parametrize(
    ("stream", "cause"), [([], "held no event"), (chat("Hm", finish=None), "may have dropped")]
)
def test_a_missing_document_is_put_down_to_its_cause(stream, cause):
    with pytest.raises(NoDocumentError, match=cause):
        list(stream_partial_json_from(events_of(stream), openai_delta))


def test_arguments_are_never_searched():
    events = events_of(chat(calls=[("f", ['Use {"n": 1}'])]))
    frames, error = run(stream_partial_json_from(events, openai_tool_delta()))
    assert (frames, type(error)) == ([], InvalidJSONError)


def test_a_missing_document_is_explained_by_the_notes():
    chunks = chat('<think>{"draft": 1}')
    *_, last = read_stream(chunks)
    _, error = run(stream_partial_json_from(events_of(chunks), openai_delta))
    assert type(error) is NoDocumentError
    assert last.notes
    assert all(note in str(error) for note in last.notes)
