"""Where things are, and what a test does when something it needs is absent."""

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"


def unavailable(reason):
    """Skip, except in CI, where a missing prerequisite must not pass for success."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def node():
    """Return the path of Node.js."""
    return shutil.which("node") or unavailable("no Node.js on PATH")


def chromium():
    """Return the path of a Chromium or Chrome, named by BROWSER_PATH or found on PATH."""
    names = [os.environ.get("BROWSER_PATH", ""), "chromium", "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        unavailable("no Chromium on PATH; install one, or set BROWSER_PATH")
    return path


def more_examples(times):
    """Give a property test this many times the usual number of examples."""
    return settings(max_examples=times * settings().max_examples)
