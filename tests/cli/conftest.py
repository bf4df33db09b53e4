import sys
from types import SimpleNamespace

import pytest


@pytest.fixture
def launches(monkeypatch):
    calls = []
    module = SimpleNamespace(launch=lambda *args, **options: calls.append((*args, options)))
    monkeypatch.setitem(sys.modules, "stream_struct.ui.launch", module)
    return calls
