"""Where things are, and what a test does when something it needs is absent."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"


def unavailable(reason):
    """Skip, except in CI, where a missing prerequisite must not pass for success."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)
