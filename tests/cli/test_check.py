import json
import shlex
from pathlib import Path

import pytest

from stream_struct.analysis.check.report import PROMISES
from stream_struct.cli.check import check
from stream_struct.files.bundled import load_bundled
from stream_struct.files.importers.untimed import from_deltas
from stream_struct.files.recording import dump_recording
from stream_struct.player.settings import measure
from tests.cli.running import refusal, run


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def verdict(*arguments):
    result = run("check", *arguments, "--json")
    report = json.loads(result.stdout)
    assert result.exit_code == (not report["ok"])
    return report


def kinds(*arguments):
    return {finding["kind"] for finding in verdict(*arguments)["findings"]}


def save(name, *deltas):
    Path(name).write_bytes(dump_recording(from_deltas(deltas)))


def write_frames(name, frames):
    lines = (json.dumps({"at": at, "value": value}) for at, value in frames.items())
    Path(name).write_text("\n".join(lines))


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("growing", set()),
        ("stable", set()),
        ("eager", {"taken-back"}),
        ("json.loads", {"late"}),
        ("json.loads --promise steady --promise ends-right", set()),
    ],
)
def test_the_verdict_on_the_ways_that_the_player_always_has(arguments, expected):
    assert kinds(*arguments.split()) == expected


def test_the_command_offers_every_promise():
    (option,) = (one for one in check.params if one.name == "promises")
    assert tuple(option.type.choices) == PROMISES


def test_json_has_the_documented_keys():
    save("a.jsonl", "[42]")
    report = verdict("eager", "a.jsonl")
    assert report["findings"][0].pop("message").startswith("A number was shown")
    finding = {"kind": "taken-back", "document": "a.jsonl", "at": 3, "path": "/0"}
    findings = [finding | {"before": 4, "after": 42}]
    assert report == {"ok": False, "documents": 1, "prefixes": 4, "findings": findings}


def test_every_call_of_every_stream_is_tried_and_an_empty_stream_is_noted():
    Path("turns").mkdir()
    save("turns/1.jsonl", "No JSON here.")
    Path("turns/2.jsonl").write_bytes(dump_recording(load_bundled("parallel-calls")))
    report = verdict("eager", "turns", "growth")
    assert report["documents"] == 4
    assert {one["document"] for one in report["findings"]} == {"turns stream 2 channel 2", "growth"}
    assert "Note: turns stream 1 holds no JSON document." in run("check", "eager", "turns").stdout
    assert verdict("eager", "turns", "--channel", 1)["ok"]


@pytest.mark.parametrize("files", [[], ["parallel-calls"], ["-it's $(odd).jsonl"], ["turns"]])
def test_the_play_command_opens_the_app_where_the_value_is_taken_back(files, launches):
    save("-it's $(odd).jsonl", "Sure! ", '{"total": 42}')
    Path("turns").mkdir()
    save("turns/1.jsonl", "[1]")
    save("turns/2.jsonl", "[1, 23]")
    printed = run("check", "jiter", "--", *files).stdout
    (command,) = (line[10:] for line in printed.splitlines() if line.startswith("  Play"))
    run(*shlex.split(command)[1:])
    ((setup, _),) = launches
    timeline = measure(setup.opening, setup.reading, setup.parsers).timeline
    channel = timeline.channel(int(setup.query["channel"]) if "channel" in setup.query else None)
    length = channel.offset_at(int(setup.query["at"])) - channel.start
    assert length in [at for at, _ in channel.ways["jiter"].replaced]
    assert setup.query["view"] == "compare"


def test_a_document_from_standard_input_is_played_through_a_pipe():
    printed = run("check", "eager", "-", input='{"it\'s": 42}').stdout
    assert (
        """printf %s '{"it'"'"'s": 42}' | stream-struct app - --plain --policy eager""" in printed
    )


def test_a_file_of_frames_is_judged_at_its_deltas():
    save("a.jsonl", '["a", "b', '", "c"]')
    write_frames("good.jsonl", {8: ["a"], 15: ["a", "b", "c"]})
    write_frames("late.jsonl", {15: ["a", "b", "c"]})
    assert (kinds("good.jsonl", "a.jsonl"), kinds("late.jsonl", "a.jsonl")) == (set(), {"late"})
    assert "Name that stream" in refusal("check", "good.jsonl")
    assert "there are 3" in refusal("check", "good.jsonl", "parallel-calls")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("nothing", "no parser called"),
        ("eager --promise fast", "'fast' is not one of"),
        ("eager missing.sse", "no file"),
        ("eager --stream 2", "needs a FILE"),
        ("eager --channel 2", "needs a FILE"),
        ("eager growth --channel 2", "no JSON document to try in growth channel 2"),
    ],
)
def test_a_mistake_in_the_command_is_no_verdict(arguments, cause):
    assert cause in refusal("check", *arguments.split())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return {}", {"final", "late"}),
        ("return undefined", {"raised"}),
        ("print(text); exit()", {"raised"}),
        ("return 10**5000", {"final", "late"}),
        ("while True: pass", {"timeout"}),
    ],
)
def test_a_users_parser_gets_a_verdict_whatever_it_does(body, expected):
    Path("mine.py").write_text(f"def parse(text):\n    {body}\n")
    assert kinds("mine.py:parse") == expected


@pytest.mark.slow
def test_inspect_shows_the_exception_of_a_parser_that_accepts_nothing_and_prints():
    Path("mine.py").write_text("def parse(text):\n    print(text)\n    return undefined\n")
    (score,) = json.loads(run("inspect", "growth", "--compare", "mine.py:parse", "--json").stdout)[
        "scores"
    ]
    assert score["warning"].endswith("name 'undefined' is not defined (line 3 of mine.py).")
