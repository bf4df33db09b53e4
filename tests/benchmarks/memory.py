"""The peak of traced memory while streaming, against `json.loads` of the whole text."""

import json
import tracemalloc

from stream_struct import stream_changes, stream_partial_json
from tests.benchmarks.documents import SHAPES, cut, document
from tests.benchmarks.tables import Table, at_most
from tests.benchmarks.timing import drain

# A frame copies what is open, so documents of megabytes belong to changes.
CASES = ((stream_partial_json, "200 KB"), (stream_changes, "200 KB"), (stream_changes, "2 MB"))
TARGET = 3


def run():
    yield Table(
        "Peak memory in KB",
        ["Function", "Size", "Shape", "stream_struct", "`json.loads`", "Ratio"],
        [_row(stream, size, shape) for stream, size in CASES for shape in SHAPES],
    )


def _row(stream, size, shape):
    text = document(shape, size)
    deltas = cut(text)
    ours = _peak(lambda: drain(stream(deltas)))
    baseline = _peak(lambda: json.loads(text))
    return [f"`{stream.__name__}`", size, shape, ours, baseline, at_most(ours / baseline, TARGET)]


def _peak(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1000
    finally:
        tracemalloc.stop()
