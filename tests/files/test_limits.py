"""Each limit is tried in a process whose memory is capped, so a missing one fails the test."""

import gzip
import json
import subprocess
import sys

import pytest

from stream_struct import LimitError
from stream_struct.files import limits
from stream_struct.files.limits import MAX_BYTES
from tests.files.samples import SSE, VALUE, cassette, interaction, load

MIB = 1 << 20
CAPPED = f"""
import resource
resource.setrlimit(resource.RLIMIT_DATA, ({768 * MIB},) * 2)
from stream_struct.cli import main
main()
"""


def zeros(mebibytes):
    return gzip.compress(b"0" * MIB) * mebibytes


def padded(size):
    """Return a stream of exactly that size, most of it comments between the events."""
    comment = b": " + b"x" * (MIB - 3) + b"\n"
    body = b"".join(comment + event + b"\n\n" for event in SSE.encode().split(b"\n\n")[:-1])
    body += (comment + b"data: [DONE]\n\n") * (63 - body.count(comment))
    return body.ljust(size, b"\n")


def aliases(template):
    levels = [f"a{n}: &a{n} " + template % ", ".join([f"*a{n - 1}"] * 9) for n in range(1, 12)]
    return "\n".join(["a0: &a0 {k: v}", *levels, "interactions: [*a11]"]).encode()


def inspect_capped(tmp_path, data):
    path = tmp_path / "input"
    path.write_bytes(data)
    command = [sys.executable, "-c", CAPPED, "inspect", "--json", path]
    run = subprocess.run(command, capture_output=True, text=True, timeout=120)
    path.unlink()
    return run


HOSTILE = {
    "one byte too many": lambda: padded(MAX_BYTES + 1),
    "gzip bomb": lambda: zeros(2048),
    "gzip bomb in a cassette": lambda: cassette(interaction(zeros(1024))).encode(),
    "aliases": lambda: aliases("[%s]"),
    "merge keys": lambda: aliases("{<<: [%s]}"),
    "deep YAML": lambda: b"interactions: " + b"[" * 129 + b"]" * 129,
    "base-60 number": lambda: b"interactions: 1" + b":1" * 500_000,
    "too many lines": lambda: b"{}\n" * (MAX_BYTES // 3),
    "endless line": lambda: SSE.encode()[:400] + b"x" * (17 * MIB),
}


@pytest.mark.parametrize("kind", HOSTILE)
@pytest.mark.slow
def test_input_past_a_limit_is_refused_in_one_line(tmp_path, kind):
    run = inspect_capped(tmp_path, HOSTILE[kind]())
    assert run.returncode == 2
    (line,) = run.stderr.splitlines()
    assert "than the limit" in line


@pytest.mark.slow
def test_a_file_at_the_limit_is_read(tmp_path):
    run = inspect_capped(tmp_path, padded(MAX_BYTES))
    assert json.loads(run.stdout)["documents"][0]["value"] == VALUE


def test_the_number_of_events_is_bounded(monkeypatch):
    monkeypatch.setattr(limits, "MAX_EVENTS", SSE.count("data:"))
    load(SSE)
    with pytest.raises(LimitError, match="more events"):
        load("data: {}\n\n" + SSE)
