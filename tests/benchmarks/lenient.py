"""What lenient reading costs, and how messy documents fare with it and with json-repair."""

import json
import random
from collections import Counter
from functools import partial

from stream_struct import Parser
from stream_struct.parsing.arguments import arguments
from tests.benchmarks import peers
from tests.benchmarks.accuracy import judge, reparsed
from tests.benchmarks.documents import DELTA_LENGTH, SHAPES, cut, document
from tests.benchmarks.tables import Table, at_most
from tests.benchmarks.timing import draining, microseconds
from tests.parsing.messy import TEXT_HABITS, write
from tests.parsing.oracle import same

TARGET = 2
RATE = 0.25  # of the places where a habit could stand, the share that has it
FAULTS = ("Wrong values", "Unfinished numbers", "Retractions", "Exceptions")


def run():
    yield Table(
        "Lenient `feed` of 20 KB, in times strict `feed` of valid JSON, per delta",
        ["Shape", "Valid JSON", "Every habit", "Python's `repr`", "Valid tool arguments"],
        [[shape, *_costs(document(shape, "20 KB"))] for shape in SHAPES],
    )
    parsers = {
        **{f"stream_struct, {policy}": partial(_ours, policy) for policy in ("growing", "stable")},
        "json-repair": partial(reparsed, *peers.REPARSERS["json-repair"]),
    }
    cases = _messy_cases()
    yield Table(
        f"{len(cases)} messy documents, after every delta",
        ["Parser", "Final values right", "Frames", *FAULTS, "Microseconds per delta"],
        [[name, *_accuracy(parser, cases)] for name, parser in parsers.items()],
    )


def _costs(text):
    value = json.loads(text)
    messy, _ = write(value, random.Random(0), TEXT_HABITS, rate=RATE)
    call = json.dumps({"input": value})
    lenient = partial(Parser, lenient=True)
    strict, *others, strict_call, lenient_call = microseconds(
        {
            "strict": _feeding(Parser, text),
            "valid": _feeding(lenient, text),
            "messy": _feeding(lenient, messy),
            "repr": _feeding(lenient, repr(value)),
            "strict call": _feeding(partial(arguments, "growing"), call),
            "lenient call": _feeding(partial(arguments, "growing", lenient=True), call),
        }
    ).values()
    ratios = [*(cost / strict for cost in others), lenient_call / strict_call]
    return [at_most(ratio, TARGET) for ratio in ratios]


def _feeding(new_parser, text):
    return draining(lambda deltas: map(new_parser().feed, deltas), cut(text))


def _messy_cases():
    """Return each value with one habit at a time, where it has a place for it, and with all."""
    values = [json.loads(document(shape, size)) for shape in SHAPES for size in ("150 B", "2 KB")]
    mixes = [*({habit} for habit in sorted(TEXT_HABITS)), TEXT_HABITS]
    written = (
        (*write(value, random.Random(0), habits, rate=RATE), value)
        for value in values
        for habits in mixes
    )
    return [(text, value) for text, repairs, value in written if repairs]


def _ours(policy, text, length):
    parser = Parser(policy=policy, lenient=True)
    for delta in cut(text, length):
        parser.feed(delta)
        yield parser.value


def _accuracy(parser, cases):
    counts, frames = Counter(), []

    def read_all(_):
        frames[:] = [list(parser(text, DELTA_LENGTH)) for text, _ in cases]
        return ()

    deltas = [delta for text, _ in cases for delta in cut(text)]
    (cost,) = microseconds({"all": draining(read_all, deltas)}, rounds=1).values()
    for shown, (_, value) in zip(frames, cases, strict=True):
        counts += judge(shown, value) + Counter(right=same(shown[-1], value))
    return [counts["right"], counts["Prefixes"], *(counts[fault] for fault in FAULTS), cost]
