"""`lenient`, `multiple` and `on_repair`, on every function that takes them."""

import asyncio
import dataclasses
import json
import pickle
from typing import Any

import pytest

import stream_struct
from stream_struct import (
    InvalidJSONError,
    Repair,
    TruncatedError,
    aio,
    openai_delta,
    openai_tool_delta,
    read_stream,
    stream_deltas,
    stream_items,
    stream_partial_json,
    stream_partial_json_from,
)
from tests.streaming.bodies import chat, events_of
from tests.streaming.outcomes import arriving, chunkings, run, run_async
from tests.streaming.patching import frames_of

MESSY = "Here:\n{'a': True, \"b\": [1,]}"
REPAIRS = [
    Repair("single-quotes", 7, "/a"),
    Repair("python-literal", 12, "/a"),
    Repair("trailing-comma", 25, "/b"),
]
LINES = '{"n": 1}\n{"n": 2}\n'
SHAPE = dict[str, Any] | list[Any]


def events(deltas):
    return events_of(chat(*deltas))


def last(results):
    return results[-1]


# What each function reads, its other arguments, and how its value is found in what it yields.
FUNCTIONS = {
    "stream_partial_json": (list, [], last),
    "stream_partial": (list, [SHAPE], last),
    "stream_partial_json_from": (events, [openai_delta], last),
    "stream_partial_from": (events, [openai_delta, SHAPE], last),
    "stream_changes": (list, [], lambda changes: changes[-1].value),
    "stream_items": (list, [""], last),
    "stream_snapshots": (list, [], lambda snapshots: snapshots[-1].value),
    "stream_patches": (list, [], lambda patches: frames_of(patches)[-1]),
    "stream_deltas": (events, [], None),
    "read_stream": (events, [], lambda updates: updates[-1].channels[0].value),
}


def call(name, is_async, deltas, **options):
    source, arguments, value_of = FUNCTIONS[name]
    if is_async:
        stream = getattr(aio, name)(arriving(source(deltas)), *arguments, **options)
        results, error = asyncio.run(run_async(stream))
    else:
        results, error = run(getattr(stream_struct, name)(source(deltas), *arguments, **options))
    return error or (value_of(results) if value_of else "".join(results))


def test_every_function_is_listed():
    names = {name for name in stream_struct.__all__ if name.startswith(("stream_", "read_"))}
    assert names == set(FUNCTIONS)


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_function_takes_the_options_and_reports_each_repair_once(name, is_async):
    raw = name == "stream_deltas"
    for deltas in chunkings(MESSY)[:3]:
        repairs = []
        value = call(name, is_async, deltas, lenient=True, on_repair=repairs.append)
        assert (value, repairs) == (MESSY if raw else {"a": True, "b": [1]}, REPAIRS)
    assert call(name, is_async, LINES, multiple=True) == (LINES if raw else [{"n": 1}, {"n": 2}])


@pytest.mark.parametrize("name", sorted(set(FUNCTIONS) - {"read_stream"}))
def test_without_the_option_the_error_names_it_and_holds_the_text(name):
    error = call(name, False, ['{"a": [1,', "]}"])
    assert (type(error), error.text) == (InvalidJSONError, '{"a": [1,]}')
    assert "lenient=True" in str(error)


def test_a_channel_has_the_repairs_of_its_own_moment():
    updates = list(read_stream(chat(MESSY[:17], MESSY[17:]), lenient=True))
    assert [len(update.channels[0].repairs) for update in updates] == [2, 3, 3]
    assert updates[-1].channels[0].repairs == tuple(REPAIRS)


def test_a_repair_is_reported_before_its_frame_and_before_a_later_error():
    seen = []
    with pytest.raises(InvalidJSONError):
        for frame in stream_partial_json(
            ["[None, ", "True, ?"], lenient=True, on_repair=seen.append
        ):
            seen.append(frame)
    assert [getattr(each, "path", each) for each in seen] == ["/0", [None], "/1", [None, True]]


@pytest.mark.parametrize("place", ["inner", "outer", "both"])
def test_an_option_may_be_given_to_either_of_two_joined_functions(place):
    repairs = []
    options = {"lenient": True, "multiple": True, "on_repair": repairs.append}
    inner, outer = (options if place in (side, "both") else {} for side in ("inner", "outer"))
    items = stream_items(stream_deltas(chat('{"n": 1,}\n', '{"n": 2}'), **inner), "/*", **outer)
    assert (list(items), len(repairs)) == ([{"n": 1}, {"n": 2}], 1)


@pytest.mark.parametrize(
    ("fragments", "kind"),
    [
        (['{"n": 1}', '{"n": 1}'], "resent"),
        (["{}", '{"n"', ": 1}"], "resent"),
        (['{"n', '{"n": ', '{"n": 1}'], "resent"),
        ([json.dumps('{"n": 1}')], "encoded-twice"),
    ],
)
def test_lenient_arguments_come_once_and_decoded_by_every_way(fragments, kind):
    stream, repairs = chat(calls=[("f", fragments)]), []
    options = {"lenient": True, "on_repair": repairs.append}
    assert json.loads("".join(stream_deltas(stream, **options))) == {"n": 1}
    assert last(list(stream_partial_json(stream_deltas(stream), **options))) == {"n": 1}
    frames = stream_partial_json_from(events_of(stream), openai_tool_delta(), **options)
    assert last(list(frames)) == {"n": 1}
    assert {repair.kind for repair in repairs} == {kind}
    assert isinstance(run(stream_deltas(stream))[1], InvalidJSONError)


@pytest.mark.parametrize(
    ("text", "finish"), [(LINES + '{"n', "stop"), (LINES, "length"), (LINES, None)]
)
def test_a_run_of_documents_is_whole_only_if_the_stream_is(text, finish):
    stream = chat(text, finish=finish)
    assert last(list(read_stream(stream, multiple=True))).ending == "truncated"
    items, error = run(stream_items(stream_deltas(stream), "/*", multiple=True))
    assert (items, type(error)) == ([{"n": 1}, {"n": 2}], TruncatedError)


def test_further_documents_are_trailing_text_with_a_note_that_names_the_option():
    *earlier, update = read_stream(chat(*LINES))
    assert (update.channels[0].value, update.channels[0].trailing) == ({"n": 1}, '\n{"n": 2}\n')
    assert "multiple=True" in update.notes[0]
    assert not any(each.notes for each in earlier)
    assert "multiple=True" in str(run(stream_partial_json(stream_deltas(chat(*LINES))))[1])


def test_the_error_of_a_channel_holds_all_its_text_at_the_end():
    *_, update = read_stream(chat(calls=[("f", ['{"a": ?', "}"])]))
    assert update.channels[0].error.text == '{"a": ?}'


def test_a_channel_keeps_the_repairs_of_its_own_moment():
    updates = list(read_stream(chat("[True, ", "1, ", "None]"), lenient=True))
    channels = [update.channels[0] for update in updates]
    assert [len(channel.repairs) for channel in channels] == [1, 1, 2, 2]
    first = channels[0]
    for twin in (dataclasses.replace(first), pickle.loads(pickle.dumps(first))):
        assert (twin, twin.repairs) == (first, (Repair("python-literal", 1, "/0"),))
    assert dataclasses.replace(first, repairs=()).repairs == ()


def test_an_on_repair_that_cannot_be_called_is_refused_at_the_call():
    with pytest.raises(TypeError, match="on_repair must be a function, not list"):
        stream_partial_json([], on_repair=[])
