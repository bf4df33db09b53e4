import json

import pytest

from stream_struct.analysis import child
from tests.cli.running import run


def test_inspect_scores_another_parser_beside_a_policy():
    arguments = [
        "inspect",
        "growth",
        "--policy",
        "growing",
        "--compare",
        "jiter",
        "--per-character",
    ]
    ours, theirs = json.loads(run(*arguments, "--json").stdout)["scores"]
    assert (ours["policy"], ours["taken_back"]) == ("growing", 0)
    assert (theirs["policy"], theirs["sampled"]) == ("jiter", False)
    assert "  /rating at 68: 4 -> nothing (growing avoids it)" in run(*arguments).stdout


def test_a_flicker_gives_its_place_in_the_document_where_that_differs_from_the_stream():
    printed = run("inspect", "night-sky", "--policy", "eager", "--per-character").stdout
    assert " at 158 (78 in the document): " in printed


def test_plain_text_is_scored_per_character():
    printed = run("inspect", "-", "--policy", "eager", input='{"total":  4.5}').stdout
    assert "under eager, per character: first field at 12, 1 wrong, 1 taken back" in printed


def test_a_channel_is_inspected_alone_and_a_file_of_frames_may_describe_it(tmp_path):
    chosen = ["inspect", "parallel-calls", "--channel", 2]
    deltas = [json.loads(line) for line in run(*chosen, "--deltas").stdout.splitlines()]
    text = "".join(deltas)
    frames = tmp_path / "mine.jsonl"
    frames.write_text(json.dumps({"at": len(text), "value": json.loads(text)}))
    report = json.loads(run(*chosen, "--compare", frames, "--per-character", "--json").stdout)
    assert [document["value"] for document in report["documents"]] == [json.loads(text)]
    (score,) = report["scores"]
    assert (score["channel"], score["counted_per"], score["warning"]) == (2, "delta", None)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "has_fields", "warning"),
    [
        ("async def parse(text): return json.loads(text)", True, None),
        ("def parse(text): print('{'); return json.loads(text)", True, None),
        ("def parse(text): return 10**5000", True, None),
        ("def parse(text): time.sleep(60)", False, "did not return within"),
        ("def parse(text): sys.exit(4)", False, "SystemExit: 4 (line 2 of mine.py)"),
        ("def parse(text): os._exit(4)", False, "exit code 4"),
    ],
)
def test_a_compared_parser_is_scored_whatever_it_does(
    code, has_fields, warning, tmp_path, monkeypatch
):
    if "sleep" in code:
        monkeypatch.setattr(child, "TIME_LIMIT_SECONDS", 0.2)
    file = tmp_path / "mine.py"
    file.write_text(f"import json, os, sys, time\n{code}")
    printed = run("inspect", "-", "--compare", f"{file}:parse", "--json", input='["a"]').stdout
    (score,) = json.loads(printed)["scores"]
    assert (score["first_position"] is not None) == has_fields
    assert score["wrong"] == ("10**" in code)
    assert warning in score["warning"] if warning else score["warning"] is None


def test_frames_of_another_stream_get_a_warning(tmp_path):
    frames = tmp_path / "mine.jsonl"
    frames.write_text('{"at": 13, "value": {"name": "Tea"}}')
    printed = run("inspect", "growth", "--compare", frames, "--per-character").stdout
    assert "under mine.jsonl, per frame:" in printed
    assert "Warning: Its last frame has values that this document does not." in printed


@pytest.mark.parametrize(("command", "output"), [("export", "a.html"), ("figure", "a.csv")])
def test_a_command_that_writes_a_file_passes_the_warning_on(command, output, tmp_path):
    frames = tmp_path / "mine.jsonl"
    frames.write_text('{"at": 13, "value": {"name": "Tea"}}')
    result = run(command, "growth", "--compare", frames, "-o", tmp_path / output)
    assert "Warning: mine.jsonl: Its last frame has values" in result.stderr
