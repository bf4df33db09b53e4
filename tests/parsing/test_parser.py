"""The public faces of the machine."""

import pytest

from stream_struct import (
    InvalidJSONError,
    Parser,
    PartialResult,
    TruncatedError,
    parse_partial_json,
    parse_partial_json_result,
)


def test_the_parser_defaults_to_growing_and_the_one_shot_functions_to_eager():
    parser = Parser()
    parser.feed('["a", 4')
    assert parser.value == ["a"]
    assert parse_partial_json('["a", 4') == parse_partial_json_result('["a", 4').value == ["a", 4]


def test_done_says_that_the_top_level_value_has_ended():
    parser = Parser()
    parser.feed("[[]")
    assert not parser.done
    parser.feed("] ")
    assert parser.done


def test_only_the_end_of_the_input_finishes_a_bare_number():
    parser = Parser()
    parser.feed("42")
    assert (parser.has_value, parser.done) == (False, False)
    assert parser.close() == parser.close() == parser.value == 42
    assert parser.done


def test_has_value_tells_null_from_nothing_yet():
    parser = Parser()
    assert (parser.feed("nul"), parser.has_value, parser.value) == (False, False, None)
    assert (parser.feed("l"), parser.has_value, parser.value) == (True, True, None)


def test_only_a_lax_parser_allows_control_characters():
    parser = Parser(strict=False)
    parser.feed('"one\ttwo\n"')
    assert parser.close() == "one\ttwo\n"
    with pytest.raises(InvalidJSONError):
        Parser().feed('"one\ttwo\n"')


@pytest.mark.parametrize(("text", "kind"), [("[1 2", InvalidJSONError), ("[1, ", TruncatedError)])
def test_after_an_error_feed_and_close_raise_it_again(text, kind):
    parser = Parser()
    with pytest.raises(kind) as first:
        parser.feed(text)
        parser.close()
    for call in (lambda: parser.feed("]"), parser.close):
        with pytest.raises(kind) as again:
            call()
        assert again.value is first.value
    assert parser.value == first.value.partial == [1]


@pytest.mark.parametrize("call", [Parser().feed, parse_partial_json])
def test_bytes_are_refused_with_advice(call):
    with pytest.raises(TypeError, match=r"not bytes.*stream_deltas"):
        call(b"{}")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No JSON here.", PartialResult(False, None)),
        ('Sure:\n```json\n{"poem": "one\ntw', PartialResult(True, {"poem": "one\ntw"})),
        ("true", PartialResult(True, True)),
        ("12 ", PartialResult(True, 12)),
        ("12 monkeys", PartialResult(False, None)),
    ],
)
def test_one_shot_parsing_finds_the_document_and_never_complains_of_its_end(text, expected):
    assert parse_partial_json_result(text, policy="growing") == expected


def test_one_shot_parsing_raises_a_fault_that_follows_prose():
    with pytest.raises(InvalidJSONError) as raised:
        parse_partial_json('Sure: {"a": 1, "b": oops')
    assert raised.value.partial == {"a": 1}


def test_no_prefix_of_prose_around_a_document_is_an_error():
    text = 'See [a](u), as in: {x: 1} or\n[Smith, 2020] says {y: 2}\n{"a": 1}\n[1] Source'
    values = [parse_partial_json(text[:cut]) for cut in range(len(text) + 1)]
    assert values[-1] == {"a": 1}
