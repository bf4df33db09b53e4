"""What builds no frame is linear: a delta costs the same in a long document as in a short one."""

from stream_struct import Parser, stream_changes
from tests.benchmarks.documents import SHAPES, cut, document
from tests.benchmarks.tables import Table, at_most
from tests.benchmarks.timing import draining, microseconds

SMALL, LARGE = "20 KB", "2 MB"
TARGET = 1.5


def feed(deltas):
    return map(Parser().feed, deltas)


def run():
    rows = []
    for name, stream in {"`Parser.feed`": feed, "`stream_changes`": stream_changes}.items():
        for shape in SHAPES:
            jobs = {size: draining(stream, cut(document(shape, size))) for size in (SMALL, LARGE)}
            small, large = microseconds(jobs, rounds=3).values()
            rows.append([name, shape, small, large, at_most(large / small, TARGET)])
    yield Table(
        "Microseconds per delta, with no frames", ["Function", "Shape", SMALL, LARGE, "Ratio"], rows
    )
