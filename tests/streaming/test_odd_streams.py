"""Synthetic streams that could pass a wrong answer as complete, through `inspect --json`."""

import json

import pytest

from tests.cli.running import run
from tests.support import ROOT

FOLDER = ROOT / "tests" / "fixtures" / "odd-streams"
ENTRIES = [e for e in json.loads((FOLDER / "manifest.json").read_bytes()) if e["group"] == "reader"]
CAUSES = {
    "ai-sdk-interrupted.sse": "interrupted",
    "arguments-cumulative.sse": "lenient",
    "arguments-encoded-twice.sse": "lenient",
    "arguments-sent-twice.sse": "lenient",
    "bare-keys-inner-object.sse": "lenient",
    "comment-inner-object.sse": "lenient",
    "cut-array-inner-object.sse": "unfinished",
    "empty-object-first.sse": "lenient",
    "incomplete-at-pause.sse": "pause_turn",
    "one-id-two-indexes.sse": "lenient",
    "pause-turn.sse": "pause_turn",
    "vllm-repetition.sse": "repetition",
}


def inspect(entry, *options):
    report = json.loads(run("inspect", "--json", FOLDER / entry["file"], *options).stdout)
    repairs = [document.pop("repairs", []) for document in report["documents"]]
    return report, repairs


def each(entries):
    return pytest.mark.parametrize("entry", entries, ids=lambda entry: entry["file"])


@each(ENTRIES)
def test_an_odd_stream_gives_what_its_manifest_says(entry):
    report, _ = inspect(entry)
    if "or_refusal_naming" in entry and report["ending"] != "complete":
        assert any(word in report["message"] for word in entry["or_refusal_naming"])
    elif "expected" in entry:
        assert {key: report[key] for key in entry["expected"]} == entry["expected"]
    elif entry.get("not_complete"):
        assert report["ending"] != "complete"
        assert CAUSES[entry["file"]] in report["message"]
    else:
        assert any(word in report["note"] for word in entry["note_naming"])


@each([entry for entry in ENTRIES if "with" in entry])
def test_an_option_mends_it_and_reports_any_repair(entry):
    for option, expected in entry["with"].items():
        report, repairs = inspect(entry, option)
        assert {key: report[key] for key in expected} == expected
        assert any(repairs) == (option == "--lenient")
