"""Run someone's own Streamlit script, from a folder that holds no configuration."""

import sys

from tests.browser.driving import running_app
from tests.support import ROOT


def running_script(script, folder):
    quiet = ["--server.headless=true", "--browser.gatherUsageStats=false"]
    command = [sys.executable, "-m", "streamlit", "run", str(script), *quiet]
    command += ["--server.address=127.0.0.1", "--server.port"]
    return running_app(command=command, cwd=folder, environment={"PYTHONPATH": str(ROOT)})
