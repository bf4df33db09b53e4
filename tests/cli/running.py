"""Run the command, in this process or in its own."""

import signal
import subprocess
import sys

from click.testing import CliRunner

from stream_struct.cli import main

COMMAND = [sys.executable, "-m", "stream_struct"]


def run(*args, **options):
    return CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False, **options)


def heed_interruptions():
    """Undo what a test run inherits: in the background it ignores SIGINT, under nohup SIGHUP."""
    for interruption in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(interruption, signal.SIG_DFL)


def interruptible(*args, **options):
    return subprocess.Popen(
        [*COMMAND, *args],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=heed_interruptions,
        **options,
    )


def refusal(*args, **options):
    """Run a command that must fail, and return its one line."""
    result = run(*args, **options)
    (line,) = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (2, "")
    return line
