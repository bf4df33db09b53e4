import shlex
import subprocess
import sys

import pytest

from tests.cli.running import COMMAND


@pytest.mark.parametrize("args", [["--help"], ["inspect", "growth"]])
def test_help_and_inspect_load_no_heavy_package(args):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], *args]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in loaded
    assert not loaded & {"streamlit", "plotly", "httpx", "pydantic", "yaml", "uvicorn"}


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("inspect growth >&-", 2, "Error: Standard output cannot be written: it is closed.\n"),
        ("inspect - <&-", 2, "Error: Standard input is closed.\n"),
        ("inspect growth | true", 0, ""),
        ("figure -o a.html 2>&-", 0, ""),
    ],
)
@pytest.mark.slow
def test_a_closed_standard_stream_gives_no_false_verdict(line, code, message, tmp_path):
    command = ["bash", "-o", "pipefail", "-c", f"{shlex.join(COMMAND)} {line}"]
    result = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert (result.returncode, result.stderr) == (code, message)
