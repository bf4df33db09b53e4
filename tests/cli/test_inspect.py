import json

import pytest

from stream_struct import replay
from stream_struct.files.loading import open_recordings
from tests.cli.running import refusal, run
from tests.files import samples
from tests.scripts import synthetic_wire as wire
from tests.support import ROOT


@pytest.mark.parametrize(
    ("name", "ending"),
    [("llama-ticket", "complete"), ("llama-recipe", "complete"), ("llama-no-schema", "error")],
)
def test_a_bundled_capture_names_its_source(name, ending):
    (recording,) = open_recordings(name)
    assert (recording.origin, recording.timed) == ("captured", True)
    assert recording.model and "llama.cpp" in recording.server
    assert json.loads(run("inspect", "--json", name).stdout)["ending"] == ending


def test_inspect_takes_the_first_of_several_streams_and_says_so():
    result = run("inspect", "-", input=samples.har(samples.entry(), samples.entry("", 500)))
    assert "holds 2 streams; this is the first" in result.stdout
    assert result.exit_code == 0


def test_inspect_follows_a_pointer():
    result = run("inspect", "-", "--json", "--pointer", samples.POINTER, input=samples.UNKNOWN_SSE)
    assert json.loads(result.stdout)["documents"][0]["value"] == samples.VALUE


@pytest.mark.parametrize("text", ['["\x1b[2J\x9b\x7f', r'["\u001b[2J\u009b\ud83d"]'])
def test_model_text_cannot_command_the_terminal_or_break_printing(text):
    output = run("inspect", "-", input=text).stdout
    assert r"\u001b[2J\u009b" in output
    assert output.replace("\n", "").isprintable()


def test_inspect_prints_valid_json_for_a_number_too_large_for_a_float():
    output = run("inspect", "-", "--json", input='[-1e999, "Infinity"]').stdout
    report = json.loads(output, parse_constant=pytest.fail)
    assert report["documents"][0]["value"] == [float("-inf"), "Infinity"]


def test_inspect_lists_a_policys_flickers():
    lines = run("inspect", "growth", "--policy", "eager", "--per-character").stdout.splitlines()
    assert "  /rating at 68: 4 -> nothing (growing avoids it)" in lines
    (score,) = json.loads(run("inspect", "growth", "--policy", "growing", "--json").stdout)[
        "scores"
    ]
    assert (score["counted_per"], score["wrong"], score["flickers"]) == ("delta", 0, [])


def test_inspect_finds_the_provider_of_a_recording_that_names_none():
    chunk = {"time": 0, "text": b"".join(replay("growth")).decode()}
    lines = [{"format": "stream_struct recording", "version": 1}, chunk]
    assert "openai-chat" in run("inspect", "-", input="\n".join(map(json.dumps, lines))).stdout


def test_lenient_lists_each_repair_and_without_it_the_ending_names_the_habit():
    text = "{'ready': True}\n"
    strict = run("inspect", "-", input=text)
    assert strict.exit_code == 1
    assert "single-quotes" in strict.stdout and "--lenient" in strict.stdout
    (document,) = json.loads(run("inspect", "-", "--lenient", "--json", input=text).stdout)[
        "documents"
    ]
    assert document["value"] == {"ready": True}
    assert document["repairs"][1] == {"kind": "python-literal", "offset": 10, "path": "/ready"}
    page = (ROOT / "docs/reference/commands.md").read_text(encoding="utf-8")
    assert f"```text\n{run('inspect', '-', '--lenient', input=text).stdout}```" in page


def test_multiple_reads_a_run_of_documents_and_without_it_the_note_names_the_option():
    text = '{"a": 1}\n{"a": 2}\n'
    assert "--multiple" in json.loads(run("inspect", "-", "--json", input=text).stdout)["note"]
    report = json.loads(run("inspect", "-", "--json", "--multiple", input=text).stdout)
    assert report["documents"][0]["value"] == [{"a": 1}, {"a": 2}]


def test_deltas_are_those_of_the_document_without_its_prose():
    stream = "".join(wire.openai_chat(["Here", ': {"é', '": ', "", "1} Enjoy", "!"]))
    result = run("inspect", "-", "--deltas", input=stream)
    assert list(map(json.loads, result.stdout.splitlines())) == ['{"é', '": ', "1}"]
    assert result.exit_code == 0


def test_deltas_of_a_cut_stream_come_with_its_ending():
    result = run("inspect", "token-limit", "--deltas")
    assert "".join(map(json.loads, result.stdout.splitlines())).endswith('"amount": 12')
    assert result.exit_code == 1 and "truncated" in result.stderr


def test_the_docs_show_what_inspect_prints():
    page = (ROOT / "docs/reference/commands.md").read_text(encoding="utf-8")
    assert f"```text\n{run('inspect', 'token-limit').stdout}```" in page


def test_the_docs_show_the_flickers_that_inspect_prints():
    page = (ROOT / "docs/guides/flicker.md").read_text(encoding="utf-8")
    lines = run("inspect", "growth", "--compare", "jiter").stdout.splitlines(keepends=True)
    assert f"```text\n{''.join(lines[-3:])}```" in page


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("inspect", "Missing argument"),
        ("inspect .", "holds no recordings"),
        ("inspect -", "empty"),
        ("inspect growth --deltas --json", "prints nothing else"),
        ("inspect growth --per-character", "needs a --policy"),
        ("inspect growth --policy quick", "'eager', 'growing', 'stable'"),
    ],
)
def test_an_error_is_one_line_and_exit_2(args, cause):
    assert cause in refusal(*args.split())
