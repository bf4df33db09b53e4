"""A run of documents, read as one array."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_struct import (
    InvalidJSONError,
    NoDocumentError,
    Parser,
    TruncatedError,
    parse_partial_json,
)
from stream_struct.parsing.document import Document
from tests.parsing.oracle import same
from tests.parsing.outcome import outcome
from tests.parsing.strategies import chunkings, every_chunking, policies, values


@given(st.lists(values, min_size=1, max_size=4), policies, st.booleans(), st.data())
def test_json_lines_are_read_as_the_array_of_them(run, policy, lenient, data):
    deltas = data.draw(chunkings("\n".join(map(json.dumps, run))))
    assert outcome(Parser(policy=policy, lenient=lenient, multiple=True), deltas) == repr(run)
    document = Document(policy, channel=True, lenient=lenient, multiple=True)
    assert outcome(document, deltas) == repr(run)
    assert not document.repairs


@pytest.mark.parametrize(
    ("text", "run"),
    [
        ('{"a": 1}', [{"a": 1}]),
        ('{"a": 1}{"a": 2} [3, 4][5, 6]', [{"a": 1}, {"a": 2}, [3, 4], [5, 6]]),
        ('One:\n```json\n{"a": 1}\n```\nTwo [1]:\n```json\n[2]\n```\nBye', [{"a": 1}, [2]]),
        ('1. {"a": 1}\n2. {"a": 2}\n[1, 2] Sources', [{"a": 1}, {"a": 2}]),
        ('<think>{"a": 0}</think>```jsonl\n{"a": 1}\n7\n```', [{"a": 1}, 7]),
    ],
)
def test_documents_are_found_between_prose_and_fences(text, run):
    for deltas in every_chunking(text):
        assert outcome(Document("growing", multiple=True), deltas) == repr(run)
    assert parse_partial_json(text, multiple=True) == run


@pytest.mark.parametrize("last", ['{"a": 2', "{", "[", "[4", "tru", '"x', "Next: {", "```json\n"])
def test_a_cut_last_document_is_truncated(last):
    for deltas in every_chunking(f'{{"a": 1}}\n{last}'):
        assert outcome(Document("stable", multiple=True), deltas)[0] is TruncatedError


@pytest.mark.parametrize("second", ['{"a": ?}', "[1, oops]", ', {"a": 2}', "{a: 2}"])
def test_a_broken_document_is_not_skipped(second):
    text = f'{{"a": 1}}\n{second}\n{{"a": 3}}'
    assert outcome(Document("growing", multiple=True), [text])[0] is InvalidJSONError


def test_no_document_is_not_an_empty_array():
    assert outcome(Parser(multiple=True), [" "])[0] is NoDocumentError


def test_the_array_is_shown_by_the_policy_and_ends_only_with_the_input():
    parser = Parser(policy="stable", multiple=True)
    parser.feed('{"a": 1}\n{"a": "b')
    assert (parser.value, parser.state("/0"), parser.state("/1")) == (
        [{"a": 1}],
        "final",
        "arriving",
    )
    parser.feed('"}\n')
    assert (parser.done, parser.state("/2")) == (False, "waiting")
    assert same(parser.close(), [{"a": 1}, {"a": "b"}])
    assert (parser.done, parser.state("/2")) == (True, "absent")


@pytest.mark.parametrize("read", [Parser().feed, parse_partial_json])
def test_without_it_the_error_names_the_option(read):
    with pytest.raises(InvalidJSONError, match="multiple=True") as raised:
        read('{"a": 1}\n{"a": 2}')
    assert raised.value.habit == "multiple"


FRAGMENTS = ['"id":2}', 'id": 2, "x": 3}', ":2}", '"tags": ["a"]}', '"id": 2,', "2, 3]"]


@pytest.mark.parametrize("line", [*FRAGMENTS, "long " * 60 + 'text"}'], ids=lambda line: line[:9])
@pytest.mark.parametrize(
    "text", ["{}\nLINE\n{}", "{}\r\nNext\r\nLINE", "Rows\nLINE\n{}", '{}LINE{"a": 1}']
)
def test_a_record_that_has_lost_its_opening_is_not_skipped(text, line):
    chunkings = every_chunking(text.replace("LINE", line))
    (result,) = {outcome(Document("stable", multiple=True), deltas) for deltas in chunkings}
    assert result[0] is InvalidJSONError
    assert f"(offset {text.index('LINE')}" in result[1]
    assert "opening is lost" in result[1]


@pytest.mark.parametrize("line", ['The field "id": 2 is next.', "It is in (0, 1]", "Hi {name}"])
def test_prose_that_only_resembles_a_record_is_skipped(line):
    assert parse_partial_json(f"{{}}\n{line}\n{{}}", multiple=True) == [{}, {}]


def test_examples_in_code_are_the_run_only_if_it_has_no_other_document():
    examples = '1. `{"a": 1}`\n2. `{"a": 2}`\n'
    assert parse_partial_json(examples, multiple=True) == [{"a": 1}, {"a": 2}]
    assert parse_partial_json(examples + '{"a": 3}', multiple=True) == [{"a": 3}]
