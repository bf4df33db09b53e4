import tomllib
from types import SimpleNamespace

import pytest

from stream_struct.ui import access
from stream_struct.ui.launch import OPTIONS
from tests.support import ROOT


@pytest.mark.parametrize(
    ("listening", "asked_for", "variable", "public"),
    [
        ("127.0.0.1", "127.0.0.1:8501", "", False),
        ("localhost", "localhost:8501", "0", False),
        ("::1", "[::1]:8501", "", False),
        ("127.0.0.1", "localhost:8501", "1", True),
        ("0.0.0.0", "localhost:8501", "", True),
        (None, "localhost:8501", "", True),
        ("127.0.0.1", "demo.example", "", True),
        ("127.0.0.1", "127.0.0.1.example:8501", "", True),
    ],
)
def test_the_app_is_private_only_on_loopback(listening, asked_for, variable, public, monkeypatch):
    context = SimpleNamespace(headers={"Host": asked_for})
    options = {"server.address": listening}
    monkeypatch.setattr(access, "st", SimpleNamespace(context=context, get_option=options.get))
    monkeypatch.setenv(access.PUBLIC_VARIABLE, variable)
    assert access.is_public() is public


def test_streamlit_run_gets_the_same_options_as_the_command():
    def flatten(table, prefix=""):
        for key, value in table.items():
            if isinstance(value, dict):
                yield from flatten(value, f"{prefix}{key}.")
            else:
                yield prefix + key, value

    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text("utf-8"))
    assert dict(flatten(config)) == OPTIONS
