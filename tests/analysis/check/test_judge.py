import json
from decimal import Decimal
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stream_struct import LimitError, Parser, SourceError, flickers, parse_partial_json
from stream_struct.analysis.check import check
from stream_struct.analysis.check.prefixes import prefix_lengths
from stream_struct.analysis.outcomes import Outcome, outcomes_of
from stream_struct.testing import check_parser

growing = partial(parse_partial_json, policy="growing")
eager = partial(parse_partial_json, policy="eager")

SCALARS = st.none() | st.booleans() | st.integers() | st.floats(-1e30, 1e30) | st.text(max_size=4)
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=6,
)


def found(parse, text, *promises):
    report = check_parser(parse, [text], **({"promises": promises} if promises else {}))
    return [(one.kind, one.at, one.path, one.before, one.after) for one in report.findings]


class Impostor:
    """Is equal to anything, and prints as the string `a`."""

    __hash__ = None

    def __eq__(self, other):
        return True

    def __repr__(self):
        return "a"


def scripted(frames):
    """Return a parser that gives these frames at these lengths, and otherwise nothing."""
    return lambda text: frames.get(len(text))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(VALUES, max_size=3), st.booleans(), st.sampled_from([None, 1]))
def test_our_steady_policies_pass_and_eager_fails_only_where_it_flickers(value, ascii, indent):
    text = json.dumps(value, ensure_ascii=ascii, indent=indent)
    for policy in ("growing", "stable"):
        assert found(partial(parse_partial_json, policy=policy), text) == []
    frames = [eager(text[: length + 1]) for length in range(len(text))]
    expected = [
        ("taken-back", one.index + 1) for one in flickers(frames) if one.before != one.after
    ]
    assert [finding[:2] for finding in found(eager, text)] == expected


def test_a_field_is_due_when_the_next_value_begins_and_no_sooner():
    whole = {"a": "x", "b": "y"}
    text = json.dumps(whole)
    begins = text.index('"y"') + 1
    assert found(scripted({begins: {"a": "x"}, len(text): whole}), text) == []
    tardy = scripted({begins + 1: {"a": "x"}, len(text): whole})
    assert found(tardy, text) == [("late", begins, "/a", None, "x")]


def test_an_element_is_not_due_until_stable_shows_it():
    assert found(json.loads, '[{"a": 1, "b": 2}]') == []
    assert found(json.loads, '[{"a": 1, "b": 2}, 3]') == [("late", 20, "/0/a", None, 1)]


@pytest.mark.parametrize(
    ("text", "frame", "is_right"),
    [
        ("[true]", [1], False),
        ("[0]", [False], False),
        ("[1]", ["1"], False),
        ("[null]", [], False),
        ('{"a": 1}', {"a": 1, "b": 2}, False),
        ('["ab"]', ["a"], False),
        ("[1.0, 2e1]", [1, 20], True),
        ('{"a": 1, "b": 2}', {"b": 2, "a": 1}, True),
        ("[1e999]", [float("inf")], True),
        ("[1.2345678901234567e19]", [12345678901234567000], True),
        ("[9007199254740993]", [9007199254740992.0], False),
        ("[0.1]", [Decimal("0.1")], True),
        ('[[1], "a"]', ((1,), "a"), True),
        ("[null]", [float("nan")], False),
        ('["a"]', [Impostor()], False),
        ('["a"]', [b"a"], False),
        ("[1]", {1}, False),
        ("[1]", "[1]", False),
        ("null", None, True),
        ("[]", None, False),
    ],
)
def test_the_last_frame_is_compared_as_json(text, frame, is_right):
    assert (found(lambda _: frame, text, "ends-right") == []) is is_right


def test_a_value_that_becomes_another_type_is_taken_back_but_an_equal_number_is_not():
    assert found(scripted({1: [1], 2: [1.0], 3: [True]}), "[true]", "steady") == [
        ("taken-back", 3, "/0", 1.0, True)
    ]


def test_a_repeated_key_excuses_only_what_it_replaces():
    assert found(growing, '{"a": {"x": 1}, "b": 2, "a": {"y": [3]}, "a": "z", "c": 4}') == []
    assert found(eager, '{"a": 12, "a": 34}') == [
        ("taken-back", 8, "/a", 1, 12),
        ("taken-back", 17, "/a", 3, 34),
    ]


def test_a_parser_that_changes_its_frame_in_place_is_still_caught():
    frame = {}
    assert found(lambda text: frame.update(eager(text)) or frame, '{"n": 42}')[0][0] == "taken-back"


def test_a_right_parser_may_return_the_same_object_each_time():
    frame = {}
    assert found(lambda text: frame.update(growing(text)) or frame, '{"n": 42, "s": "ab"}') == []


def test_an_object_that_is_not_json_ends_wrong_but_is_no_flicker():
    kept = []
    findings = found(lambda _: kept.append(object()) or kept[-1], "[1]")
    assert findings == [("final", 3, "", "<object object>", [1])]


def incremental(new_text):
    """Return a parser that keeps a `Parser` between calls, and gives it what it takes to be new."""
    seen, parser = "", None

    def parse(text):
        nonlocal seen, parser
        if len(text) == 1:
            seen, parser = "", Parser(policy="growing")
        parser.feed(new_text(seen, text))
        seen = text
        return parser.value

    return parse


def test_a_parser_may_keep_state_only_if_its_answer_depends_on_the_text_alone():
    assert check_parser(incremental(lambda seen, text: text.removeprefix(seen))).ok
    (finding,) = check_parser(incremental(lambda _, text: text[-1])).findings
    assert (finding.kind, finding.prefix) == ("final", finding.text)
    assert "not on earlier calls" in finding.message


@pytest.mark.parametrize("promise", ["ends-right", "steady", "keeps-up"])
def test_a_parser_that_always_raises_fails_any_promise_with_its_line(promise):
    def parse(text):
        return undefined  # noqa: F821

    (finding,) = check_parser(parse, ["[1, 2]"], promises=[promise]).findings
    assert (finding.kind, finding.at, finding.line) == (
        "raised",
        6,
        parse.__code__.co_firstlineno + 1,
    )
    assert f"NameError: name 'undefined' is not defined (line {finding.line} of " in finding.message


def test_a_timeout_ends_the_check():
    report = check({"a": "[1]", "b": "[2]"}, lambda *_: [Outcome(1, stopped="timeout")])
    assert ([one.kind for one in report.findings], report.documents) == (["timeout"], 1)
    assert "The check stopped in a" in str(report)


def test_a_cut_document_is_judged_as_far_as_it_goes_and_claims_no_ending():
    cut = {"cut": '{"a": "x", "n": 42'}
    assert [one.kind for one in check(cut, partial(outcomes_of, eager)).findings] == ["taken-back"]
    assert "Passed: steady and keeps-up hold" in str(check(cut, partial(outcomes_of, growing)))
    with pytest.raises(SourceError, match="No document is whole"):
        check(cut, partial(outcomes_of, growing), ["ends-right"])


def test_frames_that_nest_without_end_are_refused():
    def nested(inner):
        for _ in range(5000):
            inner = [inner]
        return inner

    with pytest.raises(LimitError, match="nest too deeply"):
        check({"a": "[1]"}, lambda *_: [Outcome(1, nested(1)), Outcome(2, nested(2))])


def test_one_odd_spot_far_into_a_long_document_is_among_the_prefixes():
    text = json.dumps(["x" * 31_234, 1.5, "y" * 20_000])
    lengths = prefix_lengths(text)
    assert {text.index("1.5") + n for n in (1, 2, 3)} | {5000, len(text)} <= set(lengths)
    assert len(lengths) < 6100


@pytest.mark.slow
def test_skipped_prefixes_are_noted_and_never_make_a_field_late():
    def at_commas(text):
        return json.loads(text.rstrip(",]") + "]") if text[-1] in ",]" else None

    report = check_parser(at_commas, [json.dumps(["word"] * 1500, indent=1)])
    assert report.ok
    assert "evenly spaced runs" in str(report)
