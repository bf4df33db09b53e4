"""The wire layer as a whole: providers, endings and events of the wrong shape."""

import json

import pytest
from openai.types.chat import ChatCompletionChunk

from stream_struct import LimitError
from stream_struct.wire.decoder import Decoder
from tests.wire.reading import read, sse
from tests.wire.synthetic import STREAMS, chat, ollama, replacements, responses


@pytest.mark.parametrize("dialect", STREAMS)
def test_a_stream_reads_the_same_as_events_and_in_every_framing(dialect):
    events = STREAMS[dialect]
    expected = read(*events)
    assert (expected.dialect, expected.ending) == (dialect, "complete")
    for body in (sse(*events), "\n".join(map(json.dumps, events)), json.dumps(events)):
        assert read(body) == read(*(body[n : n + 1] for n in range(len(body)))) == expected


@pytest.mark.parametrize("dialect", STREAMS)
def test_a_stream_without_its_last_event_is_truncated(dialect):
    reading = read(*STREAMS[dialect][:-1])
    assert reading.ending == "truncated"
    assert "no stop reason" in reading.message


@pytest.mark.parametrize("dialect", STREAMS)
def test_unknown_events_and_fields_are_skipped(dialect):
    strangers = [{"type": "ping"}, {"type": "new_kind", "delta": 5}, {}]
    events = [e for event in STREAMS[dialect] for e in (*strangers, {**event, "new": [1]})]
    assert read(*events) == read(*STREAMS[dialect])


@pytest.mark.parametrize("dialect", STREAMS)
@pytest.mark.parametrize("odd", [None, True, -1, 1.5, "x", [], [1], [{}], {}, {"a": 1}], ids=repr)
def test_no_field_of_any_type_raises(dialect, odd):
    for events in replacements(STREAMS[dialect], odd):
        reading = read(sse(*events))
        assert all(isinstance(text, str) for _, _, text in reading.channels)
        assert (reading.message is None) == (reading.ending == "complete")


@pytest.mark.parametrize(
    ("event", "complaint"),
    [
        ({"choices": {}}, "'choices' should be a list, but holds a value of type dict"),
        ({"choices": ["a"]}, "'choices' should be a list of objects"),
        ({"choices": [{"delta": "a"}]}, "'delta' should be an object"),
        (chat(content=5), "'content' should be a string"),
        (chat(choice=True), "'index' should be an integer"),
        ([chat(content="lost")], "'data' should be an object"),
        ("<html>", "An event is not JSON"),
    ],
)
def test_an_event_that_cannot_be_read_is_an_error_and_nothing_after_it_is_used(event, complaint):
    reading = read(sse(chat(content="A"), event, chat("stop", content="B")), sse("[DONE]"))
    assert (reading.channels, reading.ending) == ([("text", None, "A")], "error")
    assert complaint in reading.message


def test_an_event_with_a_name_of_its_own_need_not_be_an_object():
    assert read(b"event: progress\ndata: 50\n\n", sse(chat("stop"))).ending == "complete"


def test_arguments_that_are_not_json_are_an_error():
    reading = read(ollama("stop", tool_calls=[{"function": {"arguments": {"a": b"bytes"}}}]))
    assert reading.ending == "error"
    assert "not JSON" in reading.message


def test_events_of_no_known_provider_are_an_error_that_says_what_to_do():
    reading = read({"token": "A"})
    assert (reading.dialect, reading.ending) == (None, "error")
    assert "your own extractor" in reading.message


@pytest.mark.parametrize("body", [b"", b"<html>Bad gateway</html>"])
def test_a_body_with_no_event_says_so(body):
    reading = read(body)
    assert reading.ending == "truncated"
    assert "no provider's event" in reading.message


def test_a_body_cut_inside_an_event_is_truncated():
    reading = read(sse(chat(content="A"), chat("stop", content="B"))[:-9])
    assert (reading.channels, reading.ending) == ([("text", None, "A")], "truncated")


def test_an_sdk_object_reads_as_its_dict_does():
    event = chat("stop", content="A", reasoning_content="Hm")
    assert read(ChatCompletionChunk.construct(**event)) == read(event)


def test_half_a_surrogate_in_a_text_chunk_is_visibly_replaced():
    body = 'data: {"choices": [{"delta": {"content": "\ud83d"}}]}'
    assert set(read(body).channels[0][2]) == {"\ufffd"}


def test_a_ping_from_a_proxy_does_not_settle_the_provider():
    reading = read({"type": "ping"}, responses("output_text.delta", 0, delta="A"))
    assert (reading.dialect, reading.channels) == ("openai-responses", [("text", None, "A")])


@pytest.mark.parametrize("last", ["[DONE]", "oops"])
def test_the_decoder_is_finished_after_done_or_an_unreadable_event(last):
    decoder = Decoder()
    list(decoder.feed(sse(chat("stop"))))
    assert not decoder.finished
    list(decoder.feed(sse(last)))
    assert decoder.finished


def test_an_oversize_event_raises():
    with pytest.raises(LimitError):
        read(b"data: " + b"x" * 2**25)


def test_a_body_passed_in_place_of_its_chunks_is_refused_with_advice():
    with pytest.raises(TypeError, match="Wrap a whole body in a list"):
        read(*b"data")
