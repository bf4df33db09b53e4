"""What each parser shows at every prefix, judged against the finished document."""

import json
from collections import Counter
from functools import partial

from streaming_json_parser import ParseStatus

from stream_struct import parse_partial_json
from tests.benchmarks import peers
from tests.benchmarks.documents import SHAPES, document
from tests.benchmarks.tables import Table
from tests.parsing.oracle import grows_into

SIZES = ("150 B", "2 KB")
COUNTS = ("Prefixes", "Wrong values", "Unfinished numbers", "Retractions", "Exceptions")


def run():
    parsers = {
        **{
            f"stream_struct, {policy}": partial(reparsed, str, _ours(policy))
            for policy in ("eager", "growing", "stable")
        },
        **{name: partial(reparsed, *peer) for name, peer in peers.REPARSERS.items()},
        peers.INCREMENTAL: _incremental,
    }
    texts = [document(shape, size) for shape in SHAPES for size in SIZES]
    rows = []
    for name, parser in parsers.items():
        counts = sum((judge(parser(text), json.loads(text)) for text in texts), Counter())
        rows.append([name, *(counts[count] for count in COUNTS)])
    yield Table("Faults over every prefix", ["Parser", *COUNTS], rows)


def _ours(policy):
    return partial(parse_partial_json, policy=policy)


def reparsed(encode, parse, text, length=1):
    for end in range(length, len(text) + length, length):
        try:
            yield parse(encode(text[:end]))
        except Exception as error:
            yield error


def _incremental(text):
    parser = peers.incremental_parser()
    for char in text:
        result = parser.feed(char.encode(), copy_value=True)
        yield ValueError(result.error) if result.status is ParseStatus.INVALID else result.value


def judge(frames, final):
    """Count the faults. No document here is `null`, so `None` means that nothing is shown."""
    counts, previous = Counter(), None
    for frame in frames:
        counts["Prefixes"] += 1
        if isinstance(frame, Exception):
            counts["Exceptions"] += 1
            continue
        if frame is not None and not grows_into(frame, final):
            only_a_number = grows_into(_without_numbers(frame), _without_numbers(final))
            counts["Unfinished numbers" if only_a_number else "Wrong values"] += 1
        if previous is not None and not grows_into(previous, frame):
            counts["Retractions"] += 1
        previous = frame
    return counts


def _without_numbers(value):
    if isinstance(value, dict):
        return {key: _without_numbers(member) for key, member in value.items()}
    if isinstance(value, list):
        return [_without_numbers(member) for member in value]
    return 0 if type(value) in (int, float) else value
