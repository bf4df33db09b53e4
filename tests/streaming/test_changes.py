import json

import pytest
from hypothesis import given

from stream_struct import Change, InvalidJSONError, stream_changes, stream_items
from tests.streaming.documents import containers, deltas_of, values
from tests.streaming.outcomes import run


def members(value):
    if isinstance(value, dict):
        return [(key.replace("~", "~0").replace("/", "~1"), item) for key, item in value.items()]
    return list(enumerate(value)) if isinstance(value, list) else []


def children_first(value, path=""):
    for step, member in members(value):
        yield from children_first(member, f"{path}/{step}")
    yield path, value


def test_a_change_says_what_happened_where_and_after_how_many_characters():
    assert list(stream_changes(['So: {"a/b": ["x', None, 'y", 12', "]}"])) == [
        Change("opened", "", 5, {}),
        Change("opened", "/a~1b", 13, []),
        Change("opened", "/a~1b/0", 14, ""),
        Change("appended", "/a~1b/0", 15, "x"),
        Change("appended", "/a~1b/0", 16, "y"),
        Change("completed", "/a~1b/0", 17, "xy"),
        Change("completed", "/a~1b/1", 21, 12),
        Change("completed", "/a~1b", 22, ["xy", 12]),
        Change("completed", "", 23, {"a/b": ["xy", 12]}),
    ]


@given(deltas_of(values))
def test_each_value_completes_once_and_before_its_parent(deltas):
    completed = [(c.path, c.value) for c in stream_changes(deltas) if c.kind == "completed"]
    assert completed == list(children_first(json.loads("".join(deltas))))


@given(deltas_of(values))
def test_only_the_size_of_appended_text_depends_on_the_cuts(deltas):
    changes, at_once = list(stream_changes(deltas)), list(stream_changes(["".join(deltas)]))
    assert [c for c in changes if c.kind != "appended"] == [
        c for c in at_once if c.kind != "appended"
    ]
    for end in changes:
        if end.kind == "completed" and isinstance(end.value, str):
            parts = [c.value for c in changes if (c.kind, c.path) == ("appended", end.path)]
            assert "".join(parts) == end.value


@given(deltas_of(containers))
def test_a_star_matches_every_member_at_its_level(deltas):
    children = [child for _, child in members(json.loads("".join(deltas)))]
    assert list(stream_items(deltas, "/*")) == children
    assert list(stream_items(deltas, "/*/*")) == [v for c in children for _, v in members(c)]


@pytest.mark.parametrize(
    ("pattern", "items"),
    [
        ("/r/*/id", [1, None]),
        ("/r/1", [{"id": None}]),
        ("/a~1b", [3]),
        ("/a/b", []),
        ("/r/*/*/*", []),
    ],
)
def test_a_pattern_is_a_json_pointer(pattern, items):
    assert list(stream_items('{"r": [{"id": 1}, {"id": null}], "a/b": 3}', pattern)) == items


def test_the_empty_pattern_is_the_whole_document():
    assert list(stream_items(["4", "2"], "")) == [42]


def test_an_item_comes_with_its_own_closing_bracket():
    deltas = iter(['[{"id": 1', "}", ", "])
    assert next(stream_items(deltas, "/*")) == {"id": 1}
    assert list(deltas) == [", "]


def test_items_in_the_same_delta_as_a_fault_come_first():
    items, error = run(stream_items(["[1, 2, ?"], "/*"))
    assert (items, type(error)) == ([1, 2], InvalidJSONError)


def test_a_pattern_with_no_leading_slash_is_refused_at_the_call():
    with pytest.raises(ValueError, match="must start with '/'"):
        stream_items([], "rows/*")
