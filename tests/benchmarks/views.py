"""Snapshots and patches, against the plain frames of the same deltas."""

import json

from stream_struct import stream_partial_json, stream_patches, stream_snapshots
from tests.benchmarks.documents import SHAPES, SIZES, cut, document
from tests.benchmarks.tables import Table, at_most
from tests.benchmarks.timing import draining, microseconds

PATCH_DELTA_LENGTH = 16
# An operation takes some 40 bytes, so elements of under 6 bytes cannot meet the target.
FLAT_ARRAYS = {"array of prices": lambda n: 1000.25 + n % 9000, "array of digits": lambda n: n % 10}


def run():
    sizes = ("2 KB", "20 KB", "200 KB")
    yield Table(
        "Snapshots, in times the plain frames",
        ["Shape", *sizes],
        [[shape, *(_snapshots(document(shape, size)) for size in sizes)] for shape in SHAPES],
    )
    texts = {
        (shape, size): _text(shape, size) for shape in [*SHAPES, *FLAT_ARRAYS] for size in sizes[1:]
    }
    yield Table(
        f"Patches, with deltas of {PATCH_DELTA_LENGTH} characters",
        [
            "Shape",
            "Size",
            "Bytes, in times the document",
            "Microseconds per delta",
            "Frames, likewise",
        ],
        [[*case, *_patches(case[0], text)] for case, text in texts.items()],
    )


def _snapshots(text):
    deltas = cut(text)
    cost = microseconds(
        {each: draining(each, deltas) for each in (stream_snapshots, stream_partial_json)}
    )
    return at_most(cost[stream_snapshots] / cost[stream_partial_json], 1.5)


def _text(shape, size):
    if shape in SHAPES:
        return document(shape, size)
    element = FLAT_ARRAYS[shape]
    return json.dumps([element(n) for n in range(SIZES[size] // len(f"{element(0)}, "))])


def _patches(shape, text):
    deltas = cut(text, PATCH_DELTA_LENGTH)
    lines = (json.dumps(patch, separators=(",", ":")) for patch in stream_patches(deltas))
    ratio = sum(len(line) + 1 for line in lines) / len(text)
    jobs = {each: draining(each, deltas) for each in (stream_patches, stream_partial_json)}
    size = ratio if shape == "array of digits" else at_most(ratio, 7)
    return size, *microseconds(jobs, rounds=3).values()
