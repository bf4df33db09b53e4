import json
import random
from copy import deepcopy
from itertools import count
from types import SimpleNamespace

import jsonpatch
import pytest

from stream_struct import stream_partial_json, stream_patches
from stream_struct.parsing.policies import POLICIES
from stream_struct.streaming import transform
from tests.benchmarks import documents
from tests.streaming.outcomes import chunkings, cut, run
from tests.streaming.patching import frames_of

KEYS = ["a", "a", "b", "", "/", "~", "~1", "a/b", "0", "-", "__proto__"]
SCALARS = ['""', '"xy"', '"é\\n\\ud83d\\ude80z"', "0", "-12", "4.0", "1.5e3", "true", "null"]


def written(rng, depth=3):
    """JSON text in which keys often repeat."""
    shape = rng.choice("{[" if depth == 3 else "{[ss" if depth else "s")
    if shape == "s":
        return rng.choice(SCALARS)
    members = [written(rng, depth - 1) for _ in range(rng.randrange(5))]
    if shape == "[":
        return f"[{', '.join(members)}]"
    return "{" + ", ".join(f'"{rng.choice(KEYS)}": {member}' for member in members) + "}"


def streams(number=150):
    for seed in range(number):
        rng = random.Random(seed)
        text = written(rng)
        text = text[: rng.randrange(len(text))] if seed % 10 == 0 else text
        yield list(text) if seed % 3 == 0 else cut(text, rng.choices(range(len(text) + 1), k=6))


def check(deltas, append=True, **options):
    """Compare as JSON, which tells 4 from 4.0 and keeps the order of keys."""
    frames, expected = run(stream_partial_json(deltas, **options))
    patches, error = run(stream_patches(deltas, append=append, **options))
    assert json.dumps(frames_of(patches)) == json.dumps(frames), deltas
    assert (repr(error), error and error.partial) == (repr(expected), expected and expected.partial)
    return patches, frames


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("interval", [0, 3])
def test_the_patches_applied_in_order_give_exactly_the_frames(policy, interval, monkeypatch):
    monkeypatch.setattr(transform, "time", SimpleNamespace(monotonic=count().__next__))
    for deltas in streams():
        check(deltas, policy=policy, min_interval=interval)


@pytest.mark.parametrize("policy", POLICIES)
def test_without_append_each_patch_is_one_that_the_jsonpatch_package_takes(policy):
    for deltas in streams():
        patches, frames = check(deltas, append=False, policy=policy)
        for before, patch, after in zip(frames, patches[1:], frames[1:], strict=False):
            assert jsonpatch.apply_patch(before, deepcopy(patch)) == after
        assert patches[:1] == [[{"op": "add", "path": "", "value": first}] for first in frames[:1]]


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize(
    ("text", "options"),
    [
        ('"a string"', {}),
        ("-1.50", {}),
        ('12 apples: {"a": "b"} and [1]', {}),
        ('{"a": "b", "c": ?', {}),
        ('{"a": "x"}\n[1, "yz"]\n{"b": 2}', {"multiple": True}),
        ('{a: \'it\\\'s\', "b": "a "big" dog", // no\n \'c\': [True, 1,],}', {"lenient": True}),
    ],
)
def test_patches_follow_the_frames_of_any_kind_of_text(text, options, policy):
    for deltas in chunkings(text):
        check(deltas, policy=policy, **options)


def test_a_guess_that_gives_way_to_an_equal_value_of_another_type_is_replaced():
    check(["[1", "] ", "A source\n[true]\n."], policy="eager")


def test_a_patch_is_never_changed_afterwards():
    for deltas in streams(30):
        kept, _ = run((patch, deepcopy(patch)) for patch in stream_patches(deltas))
        assert all(patch == copy for patch, copy in kept)


@pytest.mark.parametrize("shape", documents.SHAPES)
def test_the_patches_are_a_small_multiple_of_the_document(shape):
    text = documents.document(shape, "20 KB")
    patches = stream_patches(documents.cut(text, 16))
    assert sum(len(json.dumps(patch)) for patch in patches) <= 7 * len(text)
