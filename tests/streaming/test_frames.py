import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import stream_struct
from stream_struct import InvalidJSONError, stream_partial_json
from tests.streaming.documents import deltas_of, extends, values
from tests.streaming.outcomes import chunkings, run

policies = st.sampled_from(["eager", "growing", "stable"])


@pytest.mark.parametrize(
    ("policy", "deltas", "frames"),
    [
        ("growing", ['{"kg": 2', ".", "25", "}"], [{}, {"kg": 2.25}]),
        ("eager", ['{"kg": 2', ".", "25", "}"], [{"kg": 2}, {}, {"kg": 2.25}]),
        ("growing", ["[5E-", "1", "]"], [[], [0.5]]),
        ("eager", ['["ice", -', "4]"], [["ice"], ["ice", -4]]),
        ("eager", ['["Z\\u0', '0fcrich"]'], [["Z"], ["Zürich"]]),
        ("growing", ['["go \\ud83c', '\\udf0a"]'], [["go "], ["go 🌊"]]),
        ("eager", ['{"open": ', "true}"], [{}, {"open": True}]),
        ("eager", ["\r\n ", "[]"], [[]]),
        ("growing", ["n", "ull", " ", " "], [None]),
        ("growing", ["-", "17"], [-17]),
        ("eager", ["17", " "], [17]),
        ("growing", ["[1,", " ", "2", "]"], [[1], [1, 2]]),
        (
            "stable",
            ['{"n": 1, "r": [[1], [', "2]]}"],
            [{"n": 1, "r": [[1]]}, {"n": 1, "r": [[1], [2]]}],
        ),
        ("growing", ["[1234567890123", "4567890123]"], [[], [12345678901234567890123]]),
        ("growing", ["`", '``json\n["a', '"]\n``', "`"], [["a"]]),
        ("growing", [None, '"a', None, "", 'b"'], ["a", "ab"]),
    ],
)
def test_a_frame_follows_each_delta_that_changed_the_value(policy, deltas, frames):
    assert repr(list(stream_partial_json(deltas, policy=policy))) == repr(frames)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("```\n[true]\n```", [True]),
        ('Certainly.\n{"ok": 1}\nShall I go on?', {"ok": 1}),
        ('Of course: {"ok": 1}', {"ok": 1}),
        ('none of it failed:\n{"ok": 1}', {"ok": 1}),
        ('As in [2], fill {slot}:\n{"ok": 1}', {"ok": 1}),
        ('<think>Try {"ok": 0}.</think>{"ok": 1}', {"ok": 1}),
        ('```json\n["```sh\\nls\\n```"]\n```', ["```sh\nls\n```"]),
        ('\ufeff["raw\ttab\nand line"]', ["raw\ttab\nand line"]),
    ],
)
def test_the_document_is_found_in_what_models_write(text, value):
    for deltas in chunkings(text):
        frames = list(stream_partial_json(deltas))
        assert frames[-1] == value
        assert all(extends(value, frame) for frame in frames)


def test_reasoning_that_was_never_opened_is_an_error_that_names_the_tag():
    with pytest.raises(InvalidJSONError, match="</think>"):
        list(stream_partial_json('Perhaps {"ok": 0}.</think>{"ok": 1}'))


def test_every_shared_case_holds(shared):
    for case in json.loads((shared / "cases.json").read_text(encoding="utf-8"))["cases"]:
        frames, _ = run(stream_partial_json(case["deltas"], policy=case["policy"]))
        assert frames == case.get("frames", frames), case["name"]
        for deltas in [case["deltas"], *chunkings("".join(case["deltas"]))]:
            frames, error = run(stream_partial_json(deltas, policy=case["policy"]))
            if "error" in case:
                assert type(error) is getattr(stream_struct, case["error"]), case["name"]
                assert error.partial == case.get("partial", error.partial), case["name"]
            else:
                final = case["final"] if "final" in case else case["frames"][-1]
                assert (frames[-1], error) == (final, None), case["name"]


@given(deltas_of(values), policies)
def test_frames_end_in_the_document_and_are_never_changed(deltas, policy):
    seen = [(frame, repr(frame)) for frame in stream_partial_json(deltas, policy=policy)]
    assert seen[-1][1] == repr(json.loads("".join(deltas)))
    assert all(repr(frame) == at_first for frame, at_first in seen)


@given(deltas_of(values), st.sampled_from(["growing", "stable"]))
def test_each_frame_adds_something_and_takes_nothing_back(deltas, policy):
    for earlier, later in pairwise(stream_partial_json(deltas, policy=policy)):
        assert extends(later, earlier)
        assert later != earlier


def test_an_unknown_policy_is_refused_at_the_call():
    with pytest.raises(ValueError, match="policy must be"):
        stream_partial_json([], policy="lazy")


def test_bytes_in_place_of_text_name_the_function_to_use():
    with pytest.raises(TypeError, match="stream_deltas"):
        list(stream_partial_json([b"{}"]))


def test_a_generator_is_read_lazily_and_closed_with_the_stream():
    log = []

    def deltas():
        try:
            for delta in ["{", '"a', '": 1}']:
                log.append(delta)
                yield delta
        finally:
            log.append("closed")

    source = deltas()
    frames = stream_partial_json(source)
    assert next(frames) == {}
    frames.close()
    assert log == ["{", "closed"]
