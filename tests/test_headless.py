"""The browser that draws pictures is closed, however the work ends."""

import asyncio
import os
import signal
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from choreographer import Browser

from stream_struct.errors import SourceError
from stream_struct.headless import in_browser
from tests.cli.running import interruptible
from tests.support import chromium

pytestmark = pytest.mark.slow

INTERRUPTIONS = [(signal.SIGTERM, 143), (signal.SIGINT, 1)]


@pytest.fixture
def temporary(monkeypatch):
    chromium()
    # Chromium puts a socket in this folder, and the path of a socket must be short.
    with TemporaryDirectory() as folder:
        monkeypatch.setenv("TMPDIR", folder)
        yield Path(folder)


@contextmanager
def interrupted_cleanly(command, interruption, status):
    """Start a command, and after the block signal its whole process group, as a terminal does."""
    process = interruptible(*command, process_group=0)
    try:
        yield process
        os.killpg(process.pid, interruption)
        printed, _ = process.communicate(timeout=60)
    finally:
        process.kill()
    assert "Traceback" not in printed
    assert process.returncode == status


@pytest.mark.parametrize(("interruption", "status"), INTERRUPTIONS)
def test_an_interrupted_animation_leaves_no_file(interruption, status, temporary, tmp_path):
    command = ["export", "invoice", "-o", tmp_path / "a.gif"]
    with interrupted_cleanly(command, interruption, status) as process:
        assert any("Filming" in line for line in process.stdout)
        assert any(temporary.glob("tmp*"))  # the browser's profile
    assert [*temporary.iterdir(), *tmp_path.iterdir()] == []


@pytest.mark.parametrize(("interruption", "status"), INTERRUPTIONS)
def test_an_interrupted_figure_leaves_no_file(interruption, status, temporary, tmp_path):
    command = ["figure", "-o", tmp_path / "a.png"]
    with interrupted_cleanly(command, interruption, status) as process:
        while not any(temporary.glob("tmp*/Default")):  # the browser has begun to fill its profile
            assert process.poll() is None
            time.sleep(0.01)
    assert [*temporary.iterdir(), *tmp_path.iterdir()] == []


def test_work_that_waits_for_a_dead_browser_ends_in_a_message():
    chromium()

    async def wait_after_the_browser_has_gone(browser):
        with suppress(asyncio.CancelledError):  # it may go before it answers
            await browser.send_command("Browser.close")
        await asyncio.sleep(60)

    with pytest.raises(SourceError, match="The browser stopped"):
        in_browser(Browser, wait_after_the_browser_has_gone)
