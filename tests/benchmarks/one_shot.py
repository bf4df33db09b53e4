"""One call on one prefix, cut near its end, against `json.loads` of the whole text."""

import json

from stream_struct import parse_partial_json
from tests.benchmarks import peers
from tests.benchmarks.documents import ALL_SHAPES, document
from tests.benchmarks.tables import Table, at_most
from tests.benchmarks.timing import Job, drain, microseconds

SIZES = ("150 B", "20 KB")
CALLS = 5
CUT = 7  # characters
WHOLE = "`json.loads` of the whole"
TARGET = 5


def run():
    costs = {
        (shape, size): microseconds(_jobs(document(shape, size)))
        for shape in ALL_SHAPES
        for size in SIZES
    }
    yield Table(
        "`parse_partial_json` of 20 KB, in times `json.loads`",
        ["Shape", "Ratio"],
        [
            [shape, at_most(cost["stream_struct"] / cost[WHOLE], TARGET)]
            for (shape, size), cost in costs.items()
            if size == "20 KB"
        ],
    )
    yield Table(
        "Microseconds for one parse",
        ["Shape", "Size", *costs["records", "150 B"]],
        [[*case, *cost.values()] for case, cost in costs.items()],
    )


def _jobs(text):
    prefix = text[:-CUT]
    parsers = {
        "stream_struct": (str, parse_partial_json),
        **peers.REPARSERS,
        peers.INCREMENTAL: (str.encode, lambda body: peers.incremental_parser().feed(body).value),
    }
    jobs = {name: _job(parse, encode(prefix)) for name, (encode, parse) in parsers.items()}
    return {WHOLE: _job(json.loads, text), **jobs}


def _job(parse, buffer):
    return Job(lambda buffers: drain(map(parse, buffers)), CALLS, lambda: [buffer] * CALLS)
