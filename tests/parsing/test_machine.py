"""The grammar, its errors and its limits."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_struct import InvalidJSONError, LimitError, NoDocumentError, Parser, TruncatedError
from stream_struct.parsing.policies import POLICIES
from tests.parsing.oracle import loads_strictly, same
from tests.parsing.outcome import outcome
from tests.parsing.strategies import chunkings, damaged, documents, every_chunking, policies
from tests.support import more_examples


def parse(deltas, **options):
    parser = Parser(**options)
    for delta in deltas:
        parser.feed(delta)
    return parser.close()


@given(documents, policies, st.data())
def test_the_final_value_equals_json_loads(text, policy, data):
    assert same(parse(data.draw(chunkings(text)), policy=policy), json.loads(text))


@more_examples(3)
@given(damaged(), st.booleans())
def test_text_passes_as_complete_exactly_when_json_loads_accepts_it(text, strict):
    try:
        expected = loads_strictly(text, strict=strict)
    except ValueError:
        with pytest.raises((InvalidJSONError, TruncatedError, NoDocumentError)):
            parse([text], strict=strict)
    else:
        assert same(parse([text], strict=strict), expected)


@more_examples(2)
@given(damaged(), policies, st.data())
def test_an_error_is_the_same_in_every_detail_however_the_text_is_cut(text, policy, data):
    whole = outcome(Parser(policy=policy), [text])
    assert outcome(Parser(policy=policy), text) == whole
    assert outcome(Parser(policy=policy), data.draw(chunkings(text))) == whole


@given(damaged(), policies)
def test_an_error_points_at_the_first_impossible_character_and_keeps_what_was_shown(text, policy):
    parser = Parser(policy=policy)
    for offset, char in enumerate(text):
        before = parser.value
        try:
            parser.feed(char)
        except InvalidJSONError as error:
            lines = text[:offset].split("\n")
            assert error.offset == offset
            assert (error.line, error.column) == (len(lines), len(lines[-1]) + 1)
            assert same(error.partial, before)
            return


@pytest.mark.parametrize(
    ("text", "offset", "path", "expected"),
    [
        ('{"a": oops}', 6, "/a", "a value"),
        ('{"a": NaN}', 6, "/a", "a value"),
        ("[-Infinity]", 2, "/0", "a digit"),
        ("[1,]", 3, "/1", "a value"),
        ('{"a": 1,}', 8, "", "a key in double quotes"),
        ("{'a': 1}", 1, "", "a key in double quotes"),
        ('{"a" 1}', 5, "/a", "':'"),
        ('{"a": [1, 2}', 11, "/a/1", "',' or ']'"),
        ('{"a": {"b": "x"]', 15, "/a", "',' or '}'"),
        ("[01]", 2, "/0", "',' or ']'"),
        ("[1.e3]", 3, "/0", "a digit"),
        ("[trve]", 3, "/0", "'true'"),
        ('{"a/b~": "C:\\Users"}', 13, "/a~1b~0", 'an escape such as \\\\, \\" or \\n'),
        ('["\\u12x4"]', 6, "/0", "four hex digits after \\u"),
        ('["\\ud83d\\ud8"]', 12, "/0", "four hex digits after \\u"),
        ('["a\nb"]', 3, "/0", "an escape in place of a control character"),
        ('["\\ud83d\n"]', 8, "/0", "an escape in place of a control character"),
        ("{} {}", 3, "", "nothing after the document"),
        ("1,", 1, "", "nothing after the document"),
        ("\ufeff{}", 0, "", "a value"),
        ("Sure: {}", 0, "", "a value"),
    ],
)
def test_invalid_text_says_where_and_what_was_expected(text, offset, path, expected):
    for deltas in every_chunking(text):
        with pytest.raises(InvalidJSONError) as raised:
            parse(deltas)
        error = raised.value
        assert (error.offset, error.path, error.expected) == (offset, path, expected)


def test_the_message_gives_the_place_and_what_was_found():
    with pytest.raises(InvalidJSONError) as raised:
        parse(['{\n  "a": [\n    ?'])
    assert str(raised.value) == (
        "Invalid JSON at line 3, column 5 (offset 15, in /a/0): expected a value, found '?'."
    )


@pytest.mark.parametrize(
    ("text", "partial"),
    [("[1, 2", [1]), ('{"a": "b', {"a": "b"}), ('"\\u00', ""), ("tru", None), ("1e", None)],
)
def test_input_that_ends_inside_the_document_is_truncated(text, partial):
    with pytest.raises(TruncatedError) as raised:
        parse([text])
    assert raised.value.partial == partial


@pytest.mark.parametrize("text", ["", " \n"])
def test_blank_input_holds_no_document(text):
    with pytest.raises(NoDocumentError):
        parse([text])


def test_a_string_with_thousands_of_escapes_is_read_whole():
    text = json.dumps("\n🚀" * 2500)
    assert parse([text]) == json.loads(text)


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize(("opener", "closer"), [("[", "]"), ('{"k":', "}")])
def test_nesting_works_at_the_limit_and_is_refused_past_it(opener, closer, policy):
    deepest = opener * 128 + "0" + closer * 128
    assert parse([deepest], policy=policy) == json.loads(deepest)
    with pytest.raises(LimitError, match="128 levels"):
        parse([opener * 129], policy=policy)


@pytest.mark.parametrize("longest", ["9" * 4300, "-" + "9" * 4299, "0." + "3" * 4298], ids=len)
@pytest.mark.parametrize("policy", POLICIES)
def test_a_number_works_at_the_limit_and_is_refused_past_it(longest, policy):
    assert parse([f"[{longest}]"], policy=policy) == [json.loads(longest)]
    whole = outcome(Parser(policy=policy), [f"[{longest}1]"])
    assert whole[0] is LimitError
    assert outcome(Parser(policy=policy), ["[", longest, "1"]) == whole


def test_an_error_holds_the_text_so_far():
    deltas = ["[", *['"abc", '] * 500, "?]"]
    with pytest.raises(InvalidJSONError) as raised:
        parse(deltas)
    assert raised.value.text == "".join(deltas)
