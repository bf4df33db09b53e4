"""The timeline that the server computes: its time, payload and memory against its size."""

import time
import tracemalloc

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
