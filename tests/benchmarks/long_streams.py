"""Streams that are long or wide in one place, where a cost that grows would show."""

import json
import time

from stream_struct import LimitError, read_stream, stream_deltas, stream_partial_json
from stream_struct.analysis.timeline import build_timeline
from stream_struct.files.loading import import_recordings
from tests.benchmarks.documents import cut
from tests.benchmarks.tables import Table, at_most
from tests.benchmarks.timing import draining, microseconds
from tests.scripts.synthetic_wire import openai_chat


def run():
    yield _growth()
    yield _wide_object()
    yield _refusal()


def _chunks(deltas=(), calls=()):
    return [part.encode() for part in openai_chat(deltas, calls, "stop")]


def _growth():
    def prose(count):
        return _chunks(['{"a": 1}\n', *["and then some more words "] * count])

    def calls(count):
        return _chunks(calls=[("f", cut(f'{{"number": {n}}}')) for n in range(count)])

    rows = []
    for name, make, count in [
        ("deltas of prose after the document", prose, 20_000),
        ("tool calls", calls, 250),
    ]:
        jobs = {size: draining(read_stream, make(size)) for size in (count, 4 * count)}
        few, many = microseconds(jobs, rounds=2).values()
        ratio = at_most(many / few, 1.3) if make is prose else many / few
        rows.append([f"{count:,} {name}", few, many, ratio])
    header = ["Stream", "As it is", "Four times as long", "Ratio"]
    return Table("read_stream, in microseconds per event", header, rows)


def _wide_object():
    rows = []
    for key in ("k{}", "customer_number_{}"):
        chunks = _chunks(cut(json.dumps({key.format(n): n for n in range(14_000)})))
        jobs = {
            "frames": draining(lambda chunks: stream_partial_json(stream_deltas(chunks)), chunks),
            "updates": draining(read_stream, chunks),
        }
        frames, updates = microseconds(jobs, rounds=2).values()
        rows.append([f"`{key.format(7)}`", frames, updates, at_most(updates / frames, 1.5)])
    header = ["Keys like", "Frames", "read_stream", "Ratio"]
    return Table("One object of 14,000 keys, in microseconds per event", header, rows)


def _refusal():
    rows = []
    for name, items in [
        ("numbers", range(800_000)),
        ("strings", map("item {}".format, range(420_000))),
    ]:
        data = json.dumps(list(items)).encode()
        start = time.process_time()
        try:
            build_timeline(*import_recordings(data, "flat.json"))
        except LimitError:
            rows.append([name, len(data) / 1e6, time.process_time() - start])
    return Table("Refusing a flat array that is too large to play", ["Of", "MB", "Seconds"], rows)
