"""Follow docs/reference/tours.md from top to bottom. `test_docs.py` runs its Python."""

import json
import re
import shlex

import pytest

from stream_struct.files.bundled import load_bundled
from stream_struct.files.recording import dump_recording
from tests.cli.running import run
from tests.support import ROOT, chromium

pytestmark = pytest.mark.slow

PAGE = (ROOT / "docs/reference/tours.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(f"^```{language}\n(.*?)^```$", PAGE, re.DOTALL | re.MULTILINE)


def test_the_commands_lead_from_a_capture_to_a_talk(tmp_path, monkeypatch):
    chromium()
    invoice, launches = load_bundled("invoice"), []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        "stream_struct.ui.launch.launch", lambda *given, **_: launches.append(given)
    )
    (tmp_path / "captures").mkdir()
    (tmp_path / "captures" / "invoice.jsonl").write_bytes(dump_recording(invoice))
    (tmp_path / "invoice.schema.json").write_text(json.dumps(invoice.schema))
    (tmp_path / "talk.toml").write_text(*blocks("toml"))

    for line in "".join(blocks("sh")).splitlines():
        result = run(*shlex.split(line)[1:])
        assert result.exit_code == 0, (line, result.stderr)
    written = {path.name for path in tmp_path.iterdir() if path.suffix in (".html", ".gif", ".pdf")}
    assert (written, len(launches)) == (
        {"talk.html", "demo.html", "invoice.html", "slides.pdf", "invoice.gif", "invoice.pdf"},
        2,
    )
    assert "The total lies" in (tmp_path / "talk.html").read_text(encoding="utf-8")
