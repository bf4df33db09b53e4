"""Every view finds the same document in prose, or gives the same reason that there is none."""

import random

import pytest

from stream_struct import (
    InvalidJSONError,
    NoDocumentError,
    parse_partial_json,
    read_stream,
    stream_changes,
    stream_deltas,
    stream_partial_json,
)
from tests.parsing.prose import cut, generate
from tests.wire.synthetic import chat, chat_calls, fragment

MARKUP = '<tool_call>\n<function=f>\n<parameter=ramp>\n{"rate": 60}\n</parameter>\n</function>'


def events_of(deltas):
    return [*(chat(content=delta) for delta in deltas), chat("stop")]


def last(results):
    return list(results)[-1]


@pytest.mark.parametrize("seed", range(10))
def test_every_view_gives_the_known_answer_of_generated_prose_at_any_cuts(seed):
    rng = random.Random(seed)
    for _ in range(15):
        text, value = generate(rng)
        deltas, lenient = cut(text, rng), rng.random() < 0.3
        update = last(read_stream(events_of(deltas), lenient=lenient))
        found = [
            update.channels[0].value,
            last(stream_partial_json(deltas, lenient=lenient)),
            last(stream_partial_json(stream_deltas(events_of(deltas)), lenient=lenient)),
            last(stream_changes(deltas, lenient=lenient)).value,
            parse_partial_json(text, lenient=lenient),
        ]
        assert (update.ending, found) == ("complete", [value] * len(found)), text


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (MARKUP, {}, "server left in the text"),
        (f'{{"a": 1}}\n{MARKUP}', {}, "server left in the text"),
        ('{"id":1}\n"id":2}\n{"id":3}', {"multiple": True}, "opening is lost"),
        ('{"id":1}\n"id":2}', {"multiple": True}, "opening is lost"),
        ("[1]]", {}, "nothing more"),
        ('So {"id": 1}, // the first\n"n": 2}', {}, "nothing more"),
        ('<|python_start|>[fire(ramp={"rate": 60}, cone=6)]', {}, "one argument of a call"),
        ('<|python_tag|>kiln.fire(cone=6, ramp={"rate": 60})', {}, "one argument of a call"),
        ('```tool_code\nfire(ramp={"rate": 60}, cone=6)\n```', {}, "nothing more"),
        ('> [\n>   {"id": 1}\n> ]', {}, "found '>'"),
        ('> {"id": 1},\n> {"id": 2}', {}, "nothing more"),
    ],
)
def test_what_read_stream_calls_an_error_the_other_views_raise(text, options, words):
    update = last(read_stream(events_of(text), **options))
    assert update.ending == "error"
    assert words in update.message
    for deltas in (text, stream_deltas(events_of(text))):
        with pytest.raises(InvalidJSONError, match=words):
            list(stream_partial_json(deltas, **options))


@pytest.mark.parametrize("multiple", [False, True])
def test_a_key_whose_object_has_lost_its_opening_is_not_taken_for_a_string(multiple):
    with pytest.raises(InvalidJSONError, match="found ':'"):
        list(stream_partial_json('"id": 2}\n{"id": 3}', multiple=multiple))


@pytest.mark.parametrize("text", ['I will send `{"a": 0}`.', 'Searching: ["x"]\n', MARKUP])
def test_a_real_tool_call_is_the_answer_and_what_the_text_held_gets_a_note(text):
    events = [chat(content=text), chat_calls(fragment('{"a": 1}', "f")), chat("tool_calls")]
    update = last(read_stream(events))
    values = [channel.value for channel in update.channels if channel.has_value]
    assert (update.ending, values, len(update.notes)) == ("complete", [{"a": 1}], 1)
    assert last(stream_partial_json(stream_deltas(events))) == {"a": 1}


def test_json_only_in_a_providers_reasoning_is_named():
    reasoning = [chat(reasoning_content=char) for char in 'Maybe {"a": 0}.']
    events = [*reasoning, *events_of(["I cannot say."])]
    (note,) = last(read_stream(events)).notes
    assert "only JSON is in the reasoning" in note
    with pytest.raises(NoDocumentError, match="only JSON is in the reasoning"):
        list(stream_deltas(events))
    assert not last(read_stream([*reasoning, *events_of(['{"a": 1}'])])).notes
    assert not last(read_stream([chat(reasoning_content="See [1]."), chat("stop")])).notes
