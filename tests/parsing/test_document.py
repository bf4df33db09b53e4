"""Finding the JSON in what a model writes."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stream_struct import InvalidJSONError, LimitError, NoDocumentError, TruncatedError
from stream_struct.parsing.document import Document
from stream_struct.parsing.machine import POLICIES
from tests.parsing.oracle import same
from tests.parsing.outcome import outcome
from tests.parsing.strategies import chunkings, containers, every_chunking, policies

PIECES = (
    "<think>", "</think>", "<", "```", "\n", " ", "so", "true", "1", "-", ",", '"', "[", "]", "{",
    "}", '{"a": ', '{"a": 1}', "[2]", "\ufeff", " " * 250,
)  # fmt: skip


def read(deltas, *, policy="growing", forgiving=False, arguments=False):
    document = Document(policy, forgiving=forgiving)
    if arguments:
        document.take_as_arguments()
    for delta in deltas:
        document.feed(delta)
    return document


def errors(text, kind, **options):
    for deltas in every_chunking(text):
        with pytest.raises(kind) as raised:
            read(deltas, **options).close()
        yield raised.value


@pytest.mark.parametrize(
    ("before", "own", "after"),
    [
        ("\ufeff \n", '{"a": 1}', ""),
        ("", '"a string"', " and prose"),
        ("", '{"poem": "one\ntwo"}', ""),
        ("```json\n", '{"md": "```py\\nx\\n```"}', "\n```"),
        ("```\r\n  ", "[1, 2]", "\r\n```\r\n"),
        ("```json ", '{"a": 1}', "```"),
        ("Sure! ", '[ { "a": 1 } ]', " Anything else?"),
        ("Nothing matched:\n", "[]", ""),
        ("Nothing is set:\n", "{ }", ""),
        ("A grid:\n", "[[null], [-1]]", ""),
        ("See [1], {name} and [[2]]:\n", '{"a": 1}', " as in [3] or {x}"),
        ("Links:\n[one](y)\n{braces}\n", '{"a": 1}', ""),
        ("true, the answer is ", '{"a": 1}', ""),
        ("3 results:\n", '["x"]', ""),
        ("<b>Answer</b> a < b ", '{"a": 1}', " <end>"),
        ('<think>maybe {"a": 0}?\n[1]</think>\n', '{"a": 1}', ""),
        ("<think>a</think><think>b</think>Here:\n", "[1]", ""),
        ("no JSON in this reasoning</think>", "[1]", ""),
        ("", '{"a": "</think>"}', '<think>or {"a": 2}</think>'),
        (" ", "-1.5e3", "\n"),
        ("<think>hm</think>", "null", ""),
    ],
)
def test_the_document_is_found_however_the_text_is_cut(before, own, after):
    for deltas in every_chunking(before + own + after):
        document = read(deltas)
        assert same(document.close(), json.loads(own, strict=False))
        assert (document.start, document.end) == (len(before), len(before + own))


@given(containers, policies, st.data())
def test_any_object_or_array_is_found_in_a_fence(own, policy, data):
    deltas = data.draw(chunkings(f"<think>{own}</think>Here [1]:\n```json\n{own}\n```\nDone."))
    assert same(read(deltas, policy=policy).close(), json.loads(own))


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join), policies, st.booleans())
def test_any_mix_of_prose_tags_and_json_ends_the_same_way_however_it_is_cut(
    text, policy, forgiving
):
    whole = outcome(Document(policy, forgiving=forgiving), [text])
    assert outcome(Document(policy, forgiving=forgiving), text) == whole


@pytest.mark.parametrize(
    "text", ["", "I cannot help.", "42 is the answer", "nullable", "See [1].", '<think>{"a": 1}']
)
def test_text_without_a_document_says_so(text):
    assert all(error.partial is None for error in errors(text, NoDocumentError))


def test_a_fence_that_ends_inside_the_document_is_truncated():
    assert all(e.partial == {"a": 1} for e in errors('```json\n{"a": 1, "b', TruncatedError))


@pytest.mark.parametrize("after", [",", " }", "\n]", '{"a": 2}', ' or {"a": 2}', "\nOr:\n[2, 3]"])
@pytest.mark.parametrize("before", ["", "Sure: "])
def test_more_json_after_the_document_is_an_error(before, after):
    found = errors(before + '{"a": 1}' + after, InvalidJSONError)
    assert all(error.partial == {"a": 1} for error in found)


def test_a_start_is_not_reconsidered_and_offsets_count_from_the_start_of_the_text():
    for error in errors('Like\n{"a": ...}, so:\n{"a": 1}', InvalidJSONError):
        assert (error.offset, error.line, error.column, error.path) == (11, 2, 7, "/a")


def test_a_fault_raises_at_once_unless_prose_came_first():
    with pytest.raises(InvalidJSONError):
        read(['{"a": ?'])
    assert isinstance(read(['Maybe {"a": ?']).error, InvalidJSONError)


UNOPENED = ['Try {"a": 0} first.</think>', 'Try {"a": ...}</think>', '{"a": 0}</think>']


@pytest.mark.parametrize("reasoning", UNOPENED)
def test_an_unopened_think_tag_after_json_is_named_in_the_error(reasoning):
    found = errors(reasoning + '{"a": 1}', InvalidJSONError)
    assert all("</think> with no opening tag" in str(error) for error in found)


@pytest.mark.parametrize("reasoning", UNOPENED)
def test_a_forgiving_document_looks_again_after_an_unopened_think_tag(reasoning):
    for deltas in every_chunking(reasoning + '{"a": 1}'):
        document = read(deltas, forgiving=True)
        assert (document.close(), document.start) == ({"a": 1}, len(reasoning))


def test_lines_are_counted_across_faults_that_were_only_reasoning():
    text = "{\n?</think>\n{\n\n?</think>\n{\n ?"
    assert {(e.line, e.column) for e in errors(text, InvalidJSONError, forgiving=True)} == {(7, 2)}


def test_a_forgiving_document_takes_a_quotation_and_a_second_document_for_prose():
    for deltas in every_chunking('"Hi", she said. {"a": 1}{"a": 2}'):
        assert read(deltas, forgiving=True).close() == {"a": 1}


@pytest.mark.parametrize("text", ['Sure: {"a": 1}', '{"a": 1} thanks', '<think></think>{"a": 1}'])
def test_tool_arguments_are_json_and_nothing_else(text):
    assert (
        len({str(e) for e in errors(text, InvalidJSONError, forgiving=True, arguments=True)}) == 1
    )


@pytest.mark.parametrize(("text", "needed"), [("12", True), ('"\\u00', False), ("[12", False)])
def test_only_a_bare_number_in_arguments_needs_the_end(text, needed):
    assert read([text], arguments=True).needs_the_end is needed


@pytest.mark.parametrize("policy", POLICIES)
def test_only_eager_shows_a_bare_value_before_the_end(policy):
    document = read(["true"], policy=policy)
    assert (document.has_value, document.needs_the_end) == (policy == "eager", True)
    assert document.close() is True


def test_prose_that_begins_with_a_number_changes_nothing():
    assert not Document("eager").feed("12 monkeys")


def test_a_bare_number_has_the_same_limit():
    assert read(["9" * 4300]).close() == int("9" * 4300)
    with pytest.raises(LimitError):
        read(["9" * 4301])


@pytest.mark.parametrize("filler", ["[x] {y} <z> ", "[ ", "\n[[[x", "<think", " "])
def test_little_of_a_long_stretch_of_prose_is_kept_to_be_read_again(filler):
    document = read(["Notes: "])
    for _ in range(1000):
        document.feed(filler)
        assert len(document.unfinished_token) < 256
    document.feed('x {"a": 1}')
    assert document.close() == {"a": 1}
