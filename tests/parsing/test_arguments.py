"""Tool arguments: sent once, sent again, and encoded twice."""

import json
from itertools import accumulate, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_struct import InvalidJSONError, Repair, TruncatedError
from stream_struct.parsing.arguments import arguments
from tests.parsing.oracle import ABSENT, grows_into
from tests.parsing.outcome import mended, outcome
from tests.parsing.strategies import chunkings, containers, every_chunking, objects
from tests.support import more_examples

WHOLE = '{"kind": "rowan", "count": 60}'
RESENT = [
    ([WHOLE, WHOLE], [30]),
    ([f"{WHOLE}\n", WHOLE], [31]),
    ([WHOLE, '{"count":60,"kind":"rowan"}', WHOLE], [30, 57]),
    (["{}", WHOLE], [0]),
    (["{", '{"', WHOLE[:4], WHOLE], [1, 3, 7]),
    (['{"', WHOLE], [2]),
    ([WHOLE[:13], WHOLE[:28], WHOLE], [13, 41]),
    ([WHOLE[:9], WHOLE[:12], WHOLE], [9, 21]),
]


def lenient(policy="growing"):
    return arguments(policy, lenient=True)


@pytest.mark.parametrize("text", ['Sure: {"a": 1}', '{"a": 1} thanks', '<think></think>{"a": 1}'])
@pytest.mark.parametrize("options", [{}, {"lenient": True}])
def test_arguments_are_json_and_nothing_else(text, options):
    (result,) = {outcome(arguments("growing", **options), d) for d in every_chunking(text)}
    assert result[0] is InvalidJSONError


@pytest.mark.parametrize(("text", "needed"), [("12", True), ('"\\u00', False), ("[12", False)])
def test_only_a_bare_number_needs_the_end(text, needed):
    machine = arguments("growing")
    machine.feed(text)
    assert machine.needs_the_end is needed


@pytest.mark.parametrize(("sent", "offsets"), RESENT)
def test_arguments_sent_again_are_read_once(sent, offsets):
    expected = (repr(json.loads(WHOLE)), [Repair("resent", offset, "") for offset in offsets])
    for deltas in every_chunking("".join(sent)):
        machine = lenient()
        assert mended(machine, deltas) == expected
        assert ("".join(machine.take_mended()), machine.text) == (WHOLE, "".join(sent))


@pytest.mark.parametrize(
    ("text", "habit"),
    [*(("".join(sent), "resent") for sent, _ in RESENT), (json.dumps(WHOLE), "encoded-twice")],
)
def test_without_lenient_the_error_names_the_habit_and_the_option(text, habit):
    for deltas in every_chunking(text):
        kind, message, _ = outcome(arguments("growing"), deltas)
        assert kind is InvalidJSONError
        assert f"({habit})" in message
        assert "lenient=True" in message


@pytest.mark.parametrize(
    "text",
    ['{"a":{"a":{"a":1}}}', '{":{":1}', '{"a":[{"a":[]}]}', '{"s":"{\\"s\\":"}', "{}", '"a"', '""'],
)
def test_valid_json_that_repeats_its_beginning_is_left_alone(text):
    for deltas in every_chunking(text):
        assert mended(lenient(), deltas) == (repr(json.loads(text)), [])


@pytest.mark.parametrize("text", ['{"a":{"a":1,}}', "{a:{a:1}}", "{'a': {'a': 1}}"])
def test_another_habit_does_not_make_nesting_a_resend(text):
    for deltas in every_chunking(text):
        value, repairs = mended(lenient(), deltas)
        assert value == repr({"a": {"a": 1}})
        assert "resent" not in {repair.kind for repair in repairs}


@given(containers, st.data())
def test_valid_arguments_give_the_same_value_and_no_repair(text, data):
    assert mended(lenient(), data.draw(chunkings(text))) == (repr(json.loads(text)), [])


@more_examples(2)
@given(objects, st.data())
def test_cumulative_arguments_give_the_value_with_nothing_taken_back(value, data):
    value = {"id": 1, **value}
    text = "".join(accumulate(filter(None, data.draw(chunkings(json.dumps(value))))))
    machine, frames = lenient(), []
    for char in text:
        machine.feed(char)
        frames.append(machine.frame() if machine.has_value else ABSENT)
    result = mended(machine, [])
    assert result == mended(lenient(), [text])
    assert all(grows_into(earlier, later) for earlier, later in pairwise(frames))
    could_be_cut = outcome(arguments("stable"), [text])[0] is TruncatedError
    assert result[0][0] is TruncatedError if could_be_cut else result[0] == repr(value)


@pytest.mark.parametrize("second", ['{"kind": "oak", "count": 60}', "{}", "{?"])
def test_different_arguments_after_whole_ones_are_an_error(second):
    (result,) = {outcome(lenient(), deltas) for deltas in every_chunking(WHOLE + second)}
    assert result[0] is InvalidJSONError
    assert "more arguments, which differ" in result[1]


@pytest.mark.parametrize(
    "text",
    [WHOLE + WHOLE[:-1], "{}{", WHOLE[:13] + WHOLE[:20], json.dumps(WHOLE)[:-1], json.dumps("{")],
)
def test_a_cut_is_never_mended(text):
    for deltas in every_chunking(text):
        machine = lenient()
        assert outcome(machine, deltas)[0] is TruncatedError
        assert not machine.done


@given(objects, st.sampled_from([None, 2]), st.data())
def test_arguments_encoded_twice_are_decoded_as_they_come(value, indent, data):
    inner = json.dumps(value, indent=indent, ensure_ascii=False)
    text, machine = json.dumps(inner), lenient()
    expected = (repr(value), [Repair("encoded-twice", 0, "")])
    assert mended(machine, data.draw(chunkings(text))) == expected
    assert ("".join(machine.take_mended()), machine.start, machine.end) == (inner, 0, len(text))


def test_offsets_in_encoded_arguments_count_the_text_as_it_was_sent():
    text, machine = json.dumps('{"a": "b", "c": True, "d": ?}'), lenient()
    with pytest.raises(InvalidJSONError) as raised:
        machine.feed(text)
    assert machine.repairs[1] == Repair("python-literal", text.index("True"), "/c")
    assert (raised.value.offset, raised.value.text) == (text.index("?"), text)


def test_in_a_run_of_documents_a_repeat_is_one_more():
    machine = arguments("growing", lenient=True, multiple=True)
    assert mended(machine, [WHOLE, WHOLE]) == (repr([json.loads(WHOLE)] * 2), [])


def test_recursive_arguments_are_held_only_briefly_as_a_possible_resend():
    leaves = [{"type": "text", "label": f"Item number {n}"} for n in range(30)]
    tree = {"type": "group", "children": [{"type": "group", "children": leaves}]}
    text, machine, strict = json.dumps(tree), lenient(), arguments("growing")
    for offset, char in enumerate(text):
        machine.feed(char)
        strict.feed(char)
        if offset > 200 and char != '"':  # lenient reading waits a character after a quote
            assert machine.frame() == strict.frame()
    assert mended(machine, []) == (repr(tree), [])
