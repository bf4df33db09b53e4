"""A dialect takes one module and one entry in `PROVIDERS`: add one, and use it everywhere."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from stream_struct import SourceError, read_stream
from stream_struct.analysis.timeline import build_timeline
from stream_struct.files.cutting import cut_deltas
from stream_struct.live.replies import error_reply, reply_for
from stream_struct.player.snippet import snippet
from tests.files.samples import SCHEMA, entry, har, load, result
from tests.support import ROOT

IMPORT = "from stream_struct.wire.providers.lantern import Lantern\n"


def events(response_id, *deltas):
    last = {"lantern_id": response_id, "out": "stop"}
    return [*({"lantern_id": response_id, "glow": text} for text in deltas), last]


def lines(events, prefix=""):
    return "".join(f"{prefix}{json.dumps(event)}\n" for event in events)


def use_the_dialect():
    """Runs in a process of its own, which has the copy of the package."""
    first, second = events("a", "[1", "0]"), events("b", "[2", "0]")
    *_, last = read_stream([lines(first)])
    assert (last.dialect, last.ending, last.channels[0].value) == ("lantern", "complete", [10])

    interleaved = [event for pair in zip(first, second, strict=True) for event in pair]
    logged = load(lines(interleaved, "INFO "))
    assert [*map(result, logged)] == [("complete", [[10]]), ("complete", [[20]])]
    with pytest.raises(SourceError, match="printed repr"):
        load(repr(first))
    with pytest.raises(SourceError, match="a whole answer, not a stream"):
        load('{"lantern_answer": "[10]"}')

    refused = entry("No.", 500, {"lantern_schema": SCHEMA}, "text/plain")
    refused["request"]["url"] = "https://api.example.test/shine"
    assert load(har(refused))[0].schema == SCHEMA

    recording = logged[0]
    cut = [json.loads(chunk.data).get("glow") for chunk in cut_deltas(recording.chunks, 1)]
    assert cut == [*"[10]", None]
    assert reply_for(recording, raw=False).content_type == "application/x-ndjson"
    assert error_reply(429, "Wait.", "lantern").chunks[0].data == b'{"lantern_fault": 429}'
    assert "lantern.shine(...)" in snippet("log.txt", build_timeline(recording), {})


@pytest.mark.slow
def test_a_new_dialect_works_in_the_library_the_importers_the_server_and_the_player(tmp_path):
    package = shutil.copytree(ROOT / "stream_struct", tmp_path / "stream_struct")
    providers = package / "wire" / "providers"
    shutil.copy(Path(__file__).with_name("lantern.py"), providers)
    listing = providers / "__init__.py"
    source = listing.read_text().replace("    LangChain,\n", "    LangChain,\n    Lantern,\n")
    listing.write_text(IMPORT + source)

    program = f"import sys; sys.path.insert(1, {str(ROOT)!r}); from {__name__} import *; "
    run = [sys.executable, "-c", program + "use_the_dialect()"]
    finished = subprocess.run(run, cwd=tmp_path, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
