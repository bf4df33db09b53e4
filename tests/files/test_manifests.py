"""Files as people saved them give what their manifests say, through `inspect --json`."""

import json

import pytest

from tests.cli.running import run
from tests.support import ROOT

ODD = ROOT / "tests" / "fixtures" / "odd-streams"
SAVED = [e for e in json.loads((ODD / "manifest.json").read_bytes()) if e["group"] == "files"]


def check(folder, entry):
    result = run("inspect", "--json", folder / entry["file"])
    if result.exit_code == 2:
        assert any(word in result.stderr for word in entry.get("or_refusal_naming", [])), entry
        return
    report, expected = json.loads(result.stdout), entry.get("expected", {})
    assert {key: report[key] for key in expected} == expected, entry["file"]
    assert result.exit_code == (report["ending"] != "complete")
    if "note_naming" in entry:
        assert any(word in report["note"] for word in entry["note_naming"])


@pytest.mark.parametrize("entry", SAVED, ids=lambda entry: entry["file"])
def test_an_oddly_saved_stream_gives_its_answer(entry):
    check(ODD, entry)


@pytest.mark.parametrize("name", ["streams", "more-streams"])
def test_every_public_stream_gives_its_answer(shared, name):
    manifest = json.loads((shared / name / "manifest.json").read_bytes())
    assert manifest
    for entry in manifest:
        check(shared / name, entry)
