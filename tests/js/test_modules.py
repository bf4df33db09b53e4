"""The player's pure JavaScript, under Node's own test runner."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import node


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("*.test.js")), ids=lambda path: path.name
)
@pytest.mark.slow
def test_node_passes(path):
    env = os.environ | {"PYTHON": sys.executable}  # for the timelines that `measured.js` asks for
    run = subprocess.run(
        [node(), "--test", path], env=env, capture_output=True, text=True, check=False
    )
    assert run.returncode == 0, run.stdout + run.stderr
