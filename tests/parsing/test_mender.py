"""Lenient reading, and the errors that name a habit without it."""

import ast
import json
import pickle
from dataclasses import asdict, replace
from itertools import pairwise

import json5
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_struct import (
    InvalidJSONError,
    NoDocumentError,
    Parser,
    Repair,
    TruncatedError,
    parse_partial_json,
)
from tests.parsing.messy import JSON5_HABITS, TEXT_HABITS, write
from tests.parsing.oracle import ABSENT, grows_into, same
from tests.parsing.outcome import mended, outcome
from tests.parsing.strategies import (
    chunkings,
    documents,
    every_chunking,
    objects,
    policies,
    unprintable_values,
    values,
)
from tests.support import more_examples

HABITS = [
    ("[1, 2,]", [1, 2], "trailing-comma", 5, ""),
    ('{"a": {"b": 1,\n}}', {"a": {"b": 1}}, "trailing-comma", 13, "/a"),
    ('{"a": "x"\n "b": 2}', {"a": "x", "b": 2}, "missing-comma", 11, "/b"),
    ("[1\r2]", [1, 2], "missing-comma", 3, "/1"),
    ('{"a": 1// x\n}', {"a": 1}, "comment", 7, ""),
    ('{"a": /* x */ 1}', {"a": 1}, "comment", 6, "/a"),
    ("[# x\n]", [], "comment", 1, ""),
    ("['b\"\\'']", ["b\"'"], "single-quotes", 1, "/0"),
    ("{'a/b': 1}", {"a/b": 1}, "single-quotes", 1, "/a~1b"),
    ("{a_1: 2}", {"a_1": 2}, "bare-key", 1, "/a_1"),
    ("{größe : 2}", {"größe": 2}, "bare-key", 1, "/größe"),
    ('{"a": None}', {"a": None}, "python-literal", 6, "/a"),
    ('["it\\\'s"]', ["it's"], "bad-escape", 4, "/0"),
    ('["C:\\Users"]', ["C:\\Users"], "bad-escape", 4, "/0"),
    ('["C:\\users"]', ["C:\\users"], "bad-escape", 4, "/0"),
    ('["\\x41"]', ["\\x41"], "bad-escape", 2, "/0"),
    ('["\\ud83d\\q"]', ["\ud83d\\q"], "bad-escape", 8, "/0"),
    ('{"a": "5" / 6 tall"}', {"a": '5" / 6 tall'}, None, 8, "/a"),
    ('{"a": "5" tall"}', {"a": '5" tall'}, "inner-quote", 8, "/a"),
    ('{"5"x": 1}', {'5"x': 1}, "inner-quote", 3, '/5"x'),
]
TOKENS = (
    "{", "}", "[", "]", ",", ":", '"', "'", " ", "\n", "a", "1", "True", "N", "//", "/*", "*/", "#",
    "/", "\\", "\\ud83d", "\\x41", '{"a":', '"b"', "{a: ",
)  # fmt: skip


def read(deltas, **options):
    parser = Parser(lenient=True, **options)
    for delta in deltas:
        parser.feed(delta)
    return parser.close(), sorted(parser.repairs, key=lambda repair: repair.offset)


@pytest.mark.parametrize(("text", "value", "kind", "offset", "path"), HABITS)
def test_a_habit_is_mended_and_reported_however_it_is_cut(text, value, kind, offset, path):
    expected = (value, [Repair(kind or "inner-quote", offset, path)])
    assert all(read(deltas) == expected for deltas in every_chunking(text))
    repairs = []
    assert (parse_partial_json(text, lenient=True, on_repair=repairs.append), repairs) == expected


@pytest.mark.parametrize(("text", "kind"), [(row[0], row[2]) for row in HABITS if row[2]])
def test_without_lenient_the_error_names_the_habit_and_the_option(text, kind):
    for deltas in every_chunking(text):
        parser = Parser()
        with pytest.raises(InvalidJSONError, match=f"{kind}.*lenient=True") as raised:
            any(parser.feed(delta) is None for delta in deltas)
        assert raised.value.habit == kind
    with pytest.raises(InvalidJSONError, match=kind):
        parse_partial_json(f"Here:\n```json\n{text}\n```")


@pytest.mark.parametrize(
    "text",
    [
        "[,]", "[1,,2]", "{,}", '{"a": }', '{"a": ,}', "{a}", "[1 2]", '{"a": 1 "b": 2}', "[NaN]",
        "[undefined]", "[Trueish]", "{1: 2}", "{a-b: 1}", '{"a": oops}', "[1 / 2]", "[.5]", "[0x1]",
        "[1/**/2]", '{"a": 1]', "[1],", "[(1, 2)]", '{"a": "x" "b": "y"}', '["a\nb"]',
    ],
)  # fmt: skip
def test_what_is_no_habit_stays_an_error_that_does_not_advise_lenient(text):
    with pytest.raises(InvalidJSONError) as raised:
        read([text])
    assert "lenient" not in str(raised.value)


@pytest.mark.parametrize("text", ["[1] /* x", "[1] /", '["a"', "[1,", "{a", "[Tru", "'a"])
def test_a_cut_is_never_mended(text):
    with pytest.raises(TruncatedError):
        read([text])


def test_a_comment_alone_is_no_document():
    with pytest.raises(NoDocumentError):
        read(["// nothing"], multiple=True)


def test_a_quote_is_held_until_what_follows_decides_it():
    parser = Parser(lenient=True)
    seen = [(parser.feed(delta), parser.value) for delta in ('["a "', " ", "b", '"', "]")]
    assert seen[:4] == [(True, ["a "]), (False, ["a "]), (True, ['a " b']), (False, ['a " b'])]
    assert parser.close() == ['a " b']


@given(documents, policies, st.data())
def test_valid_json_gives_the_same_value_and_no_repair(text, policy, data):
    assert same(read(data.draw(chunkings(text)), policy=policy), (json.loads(text), []))
    assert same(parse_partial_json(text, lenient=True, on_repair=pytest.fail), json.loads(text))


@more_examples(2)
@given(values | unprintable_values, st.data())
def test_a_repr_is_read_as_python_reads_it(value, data):
    text = repr(value)
    assert same(read(data.draw(chunkings(text)))[0], ast.literal_eval(text))
    assert same(parse_partial_json(f"[{text}]", lenient=True), [value])


@given(values, st.randoms(use_true_random=True))
def test_what_is_also_json5_is_read_as_json5_reads_it(value, rng):
    text, _ = write(value, rng, JSON5_HABITS, comments=("// 'x'\n", '/* "y" */'))
    theirs = json.loads(json.dumps(json5.loads(text)))  # which leaves surrogate pairs apart
    assert read([text])[0] == theirs == value


@more_examples(2)
@given(values, st.randoms(use_true_random=True), policies, st.data())
def test_any_mix_of_habits_gives_the_value_and_each_repair_in_its_place(value, rng, policy, data):
    text, repairs = write(value, rng, TEXT_HABITS)
    for deltas in ([text], text, data.draw(chunkings(text))):
        assert same(read(deltas, policy=policy), (value, repairs))


@given(objects, st.randoms(use_true_random=True), st.sampled_from(["growing", "stable"]))
def test_nothing_shown_of_messy_text_is_taken_back_and_no_prefix_is_whole(value, rng, policy):
    text, _ = write(value, rng, TEXT_HABITS)
    parser, frames = Parser(policy=policy, lenient=True), []
    for char in text:
        assert not parser.done
        parser.feed(char)
        frames.append(parser.value if parser.has_value else ABSENT)
    assert all(grows_into(earlier, later) for earlier, later in pairwise([*frames, value]))


@more_examples(3)
@given(st.lists(st.sampled_from(TOKENS), max_size=10).map("".join), policies, st.booleans())
def test_any_text_gives_the_same_result_and_repairs_at_every_cut(text, policy, multiple):
    results = (
        mended(Parser(policy=policy, lenient=True, multiple=multiple), deltas)
        for deltas in every_chunking(text)
    )
    first = next(results)
    assert all(result == first for result in results)


def test_a_repair_is_plain_frozen_data():
    (repair,) = read(['{"a": [True]}'])[1]
    assert asdict(repair) == {"kind": "python-literal", "offset": 7, "path": "/a/0"}
    assert {pickle.loads(pickle.dumps(repair)), replace(repair), repair} == {repair}
    with pytest.raises(AttributeError):
        repair.path = ""


def test_repairs_before_a_fault_are_still_reported():
    repairs = []
    with pytest.raises(InvalidJSONError):
        parse_partial_json("{a: ?}", lenient=True, on_repair=repairs.append)
    assert repairs == [Repair("bare-key", 1, "/a")]


@pytest.mark.parametrize("word", ["NaN", "NULL", "TRUE", "Tom", "Fals"])
def test_a_word_that_only_begins_as_a_python_literal_gets_no_advice(word):
    for deltas in every_chunking(f'{{"a": {word}}}'):
        kind, message, _ = outcome(Parser(), deltas)
        assert kind is InvalidJSONError
        assert "offset 6" in message
        assert "lenient" not in message
