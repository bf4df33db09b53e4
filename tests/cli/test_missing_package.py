import subprocess
import sys

import pytest

from tests.support import ROOT

# Python refuses to import a module whose entry is None, as if it were not installed.
WITHOUT = """
import sys
sys.modules[sys.argv.pop(1)] = None
from stream_struct.__main__ import main
main()
"""


@pytest.mark.parametrize(
    ("package", "arguments"),
    [("click", ["--help"]), ("streamlit", ["--no-browser"]), ("uvicorn", ["serve", "growth"])],
)
@pytest.mark.slow
def test_the_command_says_what_to_install(package, arguments):
    command = [sys.executable, "-c", WITHOUT, package, *arguments]
    ended = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=60)
    assert ended.returncode == 2
    assert ended.stderr.startswith(f"Error: This command needs the package {package}, ")
    assert "`pip install .`" in ended.stderr
