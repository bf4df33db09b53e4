"""The quick way through one long text gives what the machine alone gives."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_struct import LimitError, parse_partial_json
from stream_struct.parsing import skim
from stream_struct.parsing.document import Document
from stream_struct.parsing.policies import POLICIES
from tests.parsing.messy import TEXT_HABITS, write
from tests.parsing.outcome import prefix_outcome
from tests.parsing.strategies import damaged, documents, policies, values
from tests.support import more_examples


def assert_same(text, policy, **options):
    quick, slow = skim.Skimmer(policy, **options), Document(policy, **options)
    expected = prefix_outcome(lambda: (slow.feed(text), slow.settle_prefix()), slow)
    assert prefix_outcome(lambda: quick.skim(text), quick) == expected


@more_examples(2)
@given(documents | damaged(), policies)
def test_every_prefix_gives_the_machines_value_or_error(text, policy):
    for cut in range(len(text) + 1):
        assert_same(text[:cut], policy)


@given(st.lists(values, max_size=3), st.randoms(use_true_random=True), policies, st.booleans())
def test_so_does_every_prefix_of_a_run_with_habits(run, rng, policy, lenient):
    text = "\n".join(write(value, rng, TEXT_HABITS, rate=0.1)[0] for value in run)
    for cut in range(len(text) + 1):
        assert_same(text[:cut], policy, lenient=lenient, multiple=True)


@pytest.mark.parametrize(
    "text",
    [
        '{"a": 1, "b": 2, "a": [3, {"c": 4, "c": "x", "d"',
        '{"a": {"b": 1}, "c": 2, "a": "x" 5',
        '[[1, NaN], {"a": -Infinity}]',
        '[["a,b", "c\\\\", "d\\",", "\\\\\\ud83d\\ud83d\\ude80\\ud83d\\\\"',
    ],
)
@pytest.mark.parametrize("policy", POLICIES)
def test_repeated_keys_constants_and_escapes_get_no_other_reading(text, policy):
    for cut in range(len(text) + 1):
        assert_same(text[:cut], policy)


@pytest.mark.parametrize(
    ("allowed", "refused"),
    [
        ("[" * 128 + "]" * 128, "[" * 129 + "]" * 129),
        ("[1, " + "[" * 127, "[1, " + "[" * 5000 + "]" * 5000),
        (f"[[0.{'3' * 4298}], 1", f"[[0.{'3' * 4299}], 1"),
        (f"[[-{'9' * 4299}], 1", f"[[-{'9' * 4300}], 1"),
    ],
    ids=["depth", "cut depth", "fraction", "integer"],
)
def test_the_limits_are_the_machines(allowed, refused):
    assert parse_partial_json(allowed)
    with pytest.raises(LimitError):
        parse_partial_json(refused)
    assert_same(allowed, "eager")
    assert_same(refused, "eager")


@pytest.mark.parametrize("opening", ["[", '[0, {"a": ' * 60 + "["])
def test_the_c_scanner_reads_nearly_all_of_a_cut_text_and_none_of_it_twice(opening, monkeypatch):
    text, lengths = opening + '{"id": [1, "x"]}, 2, ' * 500 + '"' + "a\\n" * 500, []
    monkeypatch.setattr(skim, "_decode", lambda part: lengths.append(len(part)) or json.loads(part))
    assert_same(text, "eager")
    assert 0.9 * len(text) < sum(lengths) < 1.01 * len(text)
