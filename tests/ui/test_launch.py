import os
import signal
import subprocess
import sys

import httpx
import pytest

from stream_struct.player.assets import plotly_script
from tests.browser.driving import free_port
from tests.live.servers import wait_until
from tests.support import ROOT

PLOTLY_ROUTE = "component/stream_struct.ui.components.plotly/plotly.min.js"


@pytest.mark.slow
def test_the_command_opens_a_browser_on_a_page_that_answers_and_ends_quietly(tmp_path):
    opened, browser, port = tmp_path / "opened", tmp_path / "browser", free_port()
    browser.write_text(f'#!/bin/sh\nprintf %s "$1" > {opened}.part && mv {opened}.part {opened}\n')
    browser.chmod(0o755)
    command = [sys.executable, "-m", "stream_struct", "--port", str(port)]
    environment = os.environ | {"BROWSER": str(browser)}
    with subprocess.Popen(
        command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as app:
        try:
            wait_until(opened.exists, timeout=90)
            assert opened.read_text() == f"http://127.0.0.1:{port}"
            assert httpx.get(opened.read_text(), trust_env=False, timeout=60).is_success
            script = f"{opened.read_text()}/{PLOTLY_ROUTE}"
            assert (
                httpx.get(script, trust_env=False, timeout=60).content
                == plotly_script().read_bytes()
            )
            app.send_signal(signal.SIGINT)
            printed, _ = app.communicate(timeout=60)
        finally:
            app.kill()
    assert (app.returncode, b"Traceback" in printed) == (0, False), printed
