"""What each policy shows."""

import json
from itertools import accumulate, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_struct import Parser, parse_partial_json_result
from stream_struct.parsing.machine import Machine
from stream_struct.parsing.policies import NOTHING, POLICIES
from tests.parsing.oracle import ABSENT, grows_into, same, shown
from tests.parsing.strategies import chunkings, documents, policies

NESTED = {"u": {"n": "A", "tags": [["x"], ["y"]]}}
POLICY_TABLE = [
    ('{"title": "The quick bro', {"title": "The quick bro"}, {"title": "The quick bro"}, {}),
    ('{"a": 1, "tags": ["x"', *[{"a": 1, "tags": ["x"]}] * 3),
    ('{"a": 1, "colo', *[{"a": 1}] * 3),
    ('{"titl', {}, {}, {}),
    ('{"rating": 4', {"rating": 4}, {}, {}),
    ('{"rating": 4.', {}, {}, {}),
    ('{"ok": tr', {}, {}, {}),
    ('{"ok": true', *[{"ok": True}] * 3),
    ('{"s": "caf\\u00', {"s": "caf"}, {"s": "caf"}, {}),
    ('{"s": "caf\\ud83d', {"s": "caf"}, {"s": "caf"}, {}),
    ('[{"a": 1}, {"b', [{"a": 1}, {}], [{"a": 1}, {}], [{"a": 1}]),
    (
        '{"u": {"n": "A", "tags": [["x"], ["y"',
        NESTED,
        NESTED,
        {"u": {"n": "A", "tags": [["x"]]}},
    ),
    ("12", 12, ABSENT, ABSENT),
    *[(prefix, ABSENT, ABSENT, ABSENT) for prefix in ("", " \n", "tr", "12.")],
]


def visible(source):
    return source.value if source.has_value else ABSENT


def frames(deltas, policy):
    parser = Parser(policy=policy)
    for delta in deltas:
        parser.feed(delta)
        yield visible(parser)


@pytest.mark.parametrize("row", POLICY_TABLE, ids=lambda row: row[0])
def test_each_policy_shows_its_column_of_the_table(row):
    prefix, *columns = row
    for policy, expected in zip(POLICIES, columns, strict=True):
        assert same(next(frames([prefix], policy)), expected)
        assert same(visible(parse_partial_json_result(prefix, policy=policy)), expected)


@pytest.mark.parametrize("policy", POLICIES)
@given(documents)
def test_every_prefix_shows_what_the_oracle_does(policy, text):
    for cut, frame in enumerate(frames(text, policy), 1):
        assert same(frame, shown(text, cut, policy)), text[:cut]


@given(documents, policies, st.data())
def test_what_is_shown_does_not_depend_on_the_cuts(text, policy, data):
    deltas = data.draw(chunkings(text))
    for cut, frame in zip(accumulate(map(len, deltas)), frames(deltas, policy), strict=True):
        assert same(frame, shown(text, cut, policy))


@given(documents, st.sampled_from(["growing", "stable"]))
def test_growing_and_stable_take_nothing_back(text, policy):
    values = [*frames(text, policy), json.loads(text)]
    assert all(grows_into(earlier, later) for earlier, later in pairwise(values))


@given(documents, policies, st.data())
def test_feed_is_true_exactly_when_the_shown_value_changed(text, policy, data):
    for deltas in (text, data.draw(chunkings(text))):
        parser = Parser(policy=policy)
        for delta in deltas:
            before = visible(parser)
            assert parser.feed(delta) is not same(before, visible(parser))


@given(documents, policies)
def test_a_frame_is_never_changed_by_later_input(text, policy):
    kept = [(frame, repr(frame)) for frame in frames(text, policy)]
    assert all(repr(frame) == as_handed_out for frame, as_handed_out in kept)


def test_frames_share_their_finished_parts():
    first, second = frames(['[{"id": 1}, "a', "b"], "growing")
    assert first[0] is second[0]


@pytest.mark.parametrize("policy", POLICIES)
def test_the_last_of_a_repeated_key_wins_and_keeps_the_first_place(policy):
    first, second = frames(['{"a": 1, "b": 2, "a"', ": 3}"], policy)
    assert same([first, second], [{"a": 1, "b": 2}, {"a": 3, "b": 2}])


@pytest.mark.parametrize("read_every", [1, 7, 1000])
def test_a_long_string_and_a_long_key_are_right_whenever_they_are_read(read_every):
    key, text = "k" * 3000, "".join(f"{n}é " if n % 500 else "🚀" for n in range(1, 2000))
    parser = Parser()
    for delta in ('{"', *key, '": "'):
        parser.feed(delta)
    readings = {}
    for count, char in enumerate(text, 1):
        parser.feed(char)
        if count % read_every == 0:
            assert parser.value == {key: text[:count]}
        if count % 997 == 0:
            readings[count] = parser.value[key]
    parser.feed('", "next": "short"}')
    assert parser.close() == {key: text, "next": "short"}
    assert readings == {count: text[:count] for count in readings}


def test_levels_and_leaf_describe_what_is_open_and_shown():
    growing, stable = Machine("growing", strict=True), Machine("stable", strict=True)
    for machine in (growing, stable):
        machine.feed('{"rows": [1, {"name": "A')
    assert growing.levels() == [({}, "rows"), ([1], None), ({}, "name")]
    assert (growing.leaf(), growing.path()) == ("A", "/rows/1/name")
    assert stable.levels() == [({}, "rows"), ([1], None)]
    assert stable.leaf() is NOTHING


def test_an_unknown_policy_is_refused():
    with pytest.raises(ValueError, match="'eager', 'growing' or 'stable', not 'lazy'"):
        Parser(policy="lazy")
