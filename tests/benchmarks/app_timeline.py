"""The timeline that the server computes: its time, payload and memory against its size."""

import time
import tracemalloc

from stream_struct.analysis.parsers import named_parser
from stream_struct.player.scene import prepare
from tests.analysis.streams import recording_of
from tests.benchmarks.documents import SHAPES, cut, document
from tests.benchmarks.tables import Table, at_most


def per_character(text):
    recording = recording_of(cut(text))
    timings = []
    for _ in range(3):
        began = time.process_time()
        payload = len(prepare(recording).patch)
        timings.append(time.process_time() - began)
    tracemalloc.start()
    prepare(recording)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return [amount / len(text) for amount in (min(timings) * 1e6, payload, peak)]


def with_jiter(shape):
    recording = recording_of(cut(document(shape, "20 KB")))
    seconds, payloads = [], []
    for parsers in ([], [named_parser("jiter")]):
        began = time.process_time()
        payloads.append(len(prepare(recording, parsers=parsers).patch))
        seconds.append(time.process_time() - began)
    return [shape, at_most(seconds[1] - seconds[0], 3), at_most(payloads[1] / payloads[0], 2)]


def run():
    rows = []
    for shape in SHAPES:
        small, large = (per_character(document(shape, size)) for size in ("20 KB", "200 KB"))
        ratios = [at_most(after / before, 1.5) for before, after in zip(small, large, strict=True)]
        rows.append([shape, *large, *ratios])
    header = ["Shape", "µs", "Payload bytes", "Peak bytes", "Time", "Payload", "Memory"]
    yield Table(
        "The timeline, per character at 200 KB, and as a multiple of that at 20 KB", header, rows
    )
    yield Table(
        "What `--compare jiter` adds at 20 KB, on every delta",
        ["Shape", "Seconds", "Payload, as a multiple"],
        [with_jiter(shape) for shape in SHAPES],
    )
