"""Where incremental parsing in Python loses: one call on one long prefix."""

from stream_struct import parse_partial_json
from tests.benchmarks import peers
from tests.benchmarks.documents import SHAPES, document
from tests.benchmarks.tables import Table
from tests.benchmarks.timing import Job, drain, microseconds

SIZES = ("150 B", "20 KB")
CALLS = 5


def run():
    costs = {
        (shape, size): microseconds(_jobs(document(shape, size)[:-1]))
        for shape in SHAPES
        for size in SIZES
    }
    yield Table(
        "Microseconds for one parse",
        ["Shape", "Size", *costs["records", "150 B"]],
        [[*case, *cost.values()] for case, cost in costs.items()],
    )


def _jobs(prefix):
    parsers = {
        "stream_struct": (str, parse_partial_json),
        **peers.REPARSERS,
        peers.INCREMENTAL: (str.encode, lambda body: peers.incremental_parser().feed(body).value),
    }
    return {name: _job(parse, encode(prefix)) for name, (encode, parse) in parsers.items()}


def _job(parse, buffer):
    return Job(lambda buffers: drain(map(parse, buffers)), CALLS, lambda: [buffer] * CALLS)
