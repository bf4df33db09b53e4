"""How long a new process takes to import the library, and to print the command's help."""

import os
import subprocess
import sys
import sysconfig
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.tables import Table, at_most

ROUNDS = 15
IMPORTS = (
    "import stream_struct",
    "from stream_struct import read_stream",
    "import dataclasses, json, typing",
)
_TIMED = "from time import perf_counter as now; start = now(); {}; print(now() - start)"


def run():
    with TemporaryDirectory() as cache:
        # An installed package has bytecode, whatever this shell's settings say.
        env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
        turns = [[_import_seconds(code, env) for code in IMPORTS] for _ in range(ROUNDS)]
        package, *others = (min(seconds) * 1000 for seconds in zip(*turns, strict=True))
        helping = min(_help_seconds(env) for _ in range(ROUNDS)) * 1000
    figures = [at_most(package, 50), *others, at_most(helping, 300)]
    names = [*IMPORTS, "stream-struct --help"]
    rows = [[f"`{name}`", figure] for name, figure in zip(names, figures, strict=True)]
    yield Table("Start-up", ["What", "Milliseconds"], rows)


def _import_seconds(code, env):
    return float(subprocess.check_output([sys.executable, "-c", _TIMED.format(code)], env=env))


def _help_seconds(env):
    start = time.perf_counter()
    subprocess.check_output(
        [Path(sysconfig.get_path("scripts"), "stream-struct"), "--help"], env=env
    )
    return time.perf_counter() - start
