"""The main job: a usable frame after every delta, against each peer."""

from contextlib import suppress
from functools import partial

from stream_struct import stream_partial_json
from tests.benchmarks import peers
from tests.benchmarks.documents import ALL_SHAPES, DELTA_LENGTH, cut, document
from tests.benchmarks.tables import Table, at_least
from tests.benchmarks.timing import Job, drain, draining, microseconds

SIZES = ("150 B", "2 KB", "20 KB", "200 KB")
TARGETS = {
    "records": {"2 KB": 1.5, "20 KB": 12, "200 KB": 60},
    "report": {"2 KB": 1, "20 KB": 10, "200 KB": 100},
    "long string": {"2 KB": 0.5, "20 KB": 3, "200 KB": 15},
}
# A peer whose cost grows with the buffer is timed on this many evenly spaced deltas.
JITER_SAMPLES = 500
SLOW_SAMPLES = 10


def run():
    yield peers.versions()
    costs = {
        (shape, size): microseconds(_jobs(document(shape, size)))
        for shape in ALL_SHAPES
        for size in SIZES
    }
    yield Table(
        "Times faster than jiter",
        ["Shape", *SIZES],
        [
            [shape, *(_ratio(shape, size, costs[shape, size]) for size in SIZES)]
            for shape in ALL_SHAPES
        ],
    )
    yield Table(
        "Microseconds per delta",
        ["Shape", "Size", *costs["records", "2 KB"]],
        [[*case, *cost.values()] for case, cost in costs.items()],
    )


def _ratio(shape, size, cost):
    ratio = cost["jiter"] / cost["stream_struct"]
    return at_least(ratio, TARGETS[shape][size]) if size in TARGETS.get(shape, ()) else ratio


def _jobs(text):
    return {
        "stream_struct": draining(partial(stream_partial_json, policy="eager"), cut(text)),
        **{name: _reparsing(name, text) for name in peers.REPARSERS},
        f"{peers.INCREMENTAL}, snapshots": _snapshots(text.encode()),
        f"{peers.INCREMENTAL}, live value": draining(_live_values, cut(text.encode())),
    }


def _sample_starts(text, count):
    """Return where the middle delta starts in each of `count` equal stretches of the text."""
    starts = range(0, len(text), DELTA_LENGTH)
    count = min(count, len(starts))
    return [starts[(2 * n + 1) * len(starts) // (2 * count)] for n in range(count)]


def _reparsing(name, text):
    encode, parse = peers.REPARSERS[name]
    starts = _sample_starts(text, JITER_SAMPLES if name == "jiter" else SLOW_SAMPLES)
    buffers = [encode(text[: start + DELTA_LENGTH]) for start in starts]
    buffers = [buffer for buffer in buffers if _accepts(parse, buffer)]
    return Job(lambda buffers: drain(map(parse, buffers)), len(buffers), lambda: buffers)


def _accepts(parse, buffer):
    """A buffer that a peer rejects is left out here, and counted in the accuracy section."""
    with suppress(ValueError):
        parse(buffer)
        return True
    return False


def _live_values(deltas):
    parser = peers.incremental_parser()
    return (parser.feed(delta).value for delta in deltas)


def _snapshots(body):
    starts = _sample_starts(body, SLOW_SAMPLES)

    def prepare():
        parsers = [peers.incremental_parser() for _ in starts]
        for parser, start in zip(parsers, starts, strict=True):
            parser.feed(body[:start])
        return parsers

    def work(parsers):
        for parser, start in zip(parsers, starts, strict=True):
            parser.feed(body[start : start + DELTA_LENGTH], copy_value=True)

    return Job(work, len(starts), prepare)
