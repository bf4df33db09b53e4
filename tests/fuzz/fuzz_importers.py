"""Fuzz the importers: `python -m tests.fuzz.fuzz_importers -max_total_time=180`.

Only `StreamStructError` may come out, and whatever is imported must survive being saved.
"""

import gzip
import json
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["stream_struct"]):
    import stream_struct.files.importers.bounded_yaml  # noqa: F401 (otherwise imported lazily)
    from stream_struct.cli.inspection import as_json, inspect_recording
    from stream_struct.errors import StreamStructError
    from stream_struct.files.loading import import_recordings
    from stream_struct.files.playback import as_sse, chunks_with_failure
    from stream_struct.files.recording import dump_recording

from tests.files import samples
from tests.support import ROOT


def check(data):
    for pointer in (None, samples.POINTER):
        try:
            recordings = import_recordings(data, "fuzz", pointer=pointer)
        except StreamStructError:
            continue
        assert recordings
        for recording in recordings:
            (saved,) = import_recordings(dump_recording(recording), "saved")
            assert [c.data for c in saved.chunks] == [c.data for c in recording.chunks]
            with suppress(StreamStructError):
                as_json(inspect_recording(recording))
                list(as_sse(chunks_with_failure(recording)))


def seeds():
    texts = [*samples.FILES.values(), samples.UNKNOWN_SSE, "\n".join(samples.UNKNOWN)]
    yield from (text.encode() for text in texts)
    yield from map(Path.read_bytes, sorted((ROOT / "tests/fixtures/odd-streams").iterdir()))
    yield json.dumps({"log": samples.SSE}).encode()
    yield dump_recording(samples.load(samples.SSE)[0])
    yield samples.cassette(samples.interaction(gzip.compress(b'"[1"\n"]"'))).encode()
    yield samples.har(samples.entry('{"error": {"message": "No"}}', 401)).encode()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds()):
            Path(corpus, str(number)).write_bytes(seed)
        atheris.Setup([*sys.argv, corpus], check)
        atheris.Fuzz()
