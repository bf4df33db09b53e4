"""How long a new process takes to import the library, and to print the command's help."""

import subprocess
import sys
import sysconfig
import time
from pathlib import Path

from tests.benchmarks.tables import Table, at_most

ROUNDS = 15
_TIMED_IMPORT = (
    "from time import perf_counter as now; start = now(); import stream_struct; "
    "print(now() - start)"
)


def run():
    rows = [
        ["`import stream_struct`", at_most(_best(_import_seconds), 50)],
        ["`stream-struct --help`", at_most(_best(_help_seconds), 300)],
    ]
    yield Table("Start-up", ["What", "Milliseconds"], rows)


def _best(measure):
    return min(measure() for _ in range(ROUNDS)) * 1000


def _import_seconds():
    return float(subprocess.check_output([sys.executable, "-c", _TIMED_IMPORT]))


def _help_seconds():
    start = time.perf_counter()
    subprocess.check_output([Path(sysconfig.get_path("scripts"), "stream-struct"), "--help"])
    return time.perf_counter() - start
