import json
import os
import shlex
import signal
import subprocess
import sys
from types import SimpleNamespace

import httpx
import pytest
from click.testing import CliRunner
from starlette.responses import JSONResponse

from stream_struct import replay
from stream_struct.cli import main
from stream_struct.sources.live import PRESETS, SERVICES
from stream_struct.sources.loading import open_recordings
from tests.analysis.streams import recording_of
from tests.sources import samples
from tests.sources.servers import replaying, serving
from tests.support import ROOT, chromium

COMMAND = [sys.executable, "-m", "stream_struct"]


def run(*args, **options):
    return CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False, **options)


@pytest.fixture
def launches(monkeypatch):
    calls = []
    module = SimpleNamespace(launch=lambda *args, **options: calls.append((*args, options)))
    monkeypatch.setitem(sys.modules, "stream_struct.ui.launch", module)
    return calls


def test_with_no_command_the_app_starts(launches):
    run()
    run("--port", 9000, "growth", "--public", "--no-browser")
    assert launches == [
        ([], {"port": None, "host": "127.0.0.1", "public": False, "browser": True}),
        (
            open_recordings("growth"),
            {"port": 9000, "host": "127.0.0.1", "public": True, "browser": False},
        ),
    ]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("nowhere.sse", "no file or bundled recording called 'nowhere.sse'"),
        ("--port x", "--port"),
        ("--pointer /a", "needs a FILE"),
        ("inspect", "Missing argument"),
        ("inspect .", "Is a directory"),
        ("inspect -", "empty"),
        ("inspect growth --per-character", "needs a --policy"),
        ("inspect growth --policy quick", "'eager', 'growing', 'stable'"),
        ("figure -o out.pdf", ".svg, .png or .html"),
        ("figure -o nowhere/out.html", "cannot be written"),
        ("figure --channel 3", "Channel 3 has no document. Choose from: 0."),
        ("figure --check nowhere.svg", "cannot be read"),
        ("figure --check a.svg -o a.svg", "not both"),
        ("record -o - --prompt Hi", "Name a file"),
        ("export growth", "--output"),
        ("export growth -o growth.jsonl", "must end in .html"),
        ("record -o out", "--prompt"),
        ("record -o out --preset other", "recipe"),
        ("record -o out --prompt Hi --schema nowhere", "cannot be read"),
        ("record -o out --prompt Hi --key-env NOT_SET_ANYWHERE", "not set"),
        ("serve growth --speed nan", "speed"),
        ("serve growth --drop-after 999999", "ends after"),
        ("serve growth --drop-after 1 --stall-after 1", "not both"),
    ],
)
def test_an_error_is_one_line_and_exit_2(args, cause, launches):
    result = run(*args.split())
    (line,) = result.stderr.splitlines()
    assert cause in line
    assert (result.exit_code, result.stdout, launches) == (2, "", [])


def test_inspect_gives_the_expected_answer_for_every_real_stream(shared):
    manifest = json.loads((shared / "streams" / "manifest.json").read_bytes())
    assert manifest
    for entry in manifest:
        result = run("inspect", "--json", shared / "streams" / entry["file"])
        report, expected = json.loads(result.stdout), entry["expected"]
        assert {key: report[key] for key in expected} == expected, entry["file"]
        assert result.exit_code == (expected["ending"] != "complete")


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


def test_figure_prints_the_published_numbers_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert json.loads(run("figure", "--json").stdout) == {
        "prefixes": 150,
        "json_loads_accepted": 1,
        "partial_accepted": 150,
        "fields": 8,
        "notches": [68],
    }
    assert json.loads(run("figure", "--json", "--policy", "stable").stdout)["notches"] == []
    assert list(tmp_path.iterdir()) == []


def test_figure_refuses_to_write_if_the_published_numbers_stop_holding(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "stream_struct.sources.loading.load_bundled", lambda _: recording_of(["[]"])
    )
    result = run("figure", "-o", tmp_path / "growth.html")
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert "not the published" in result.stderr


def test_figure_says_when_the_stream_was_cut():
    result = run("figure", "token-limit", "--json")
    assert json.loads(result.stdout)["json_loads_accepted"] == 0
    assert "truncated" in result.stderr


def test_the_readmes_figure_is_current_and_would_not_pass_for_another():
    svg = ROOT / "docs" / "growth.svg"
    assert run("figure", "--check", svg).exit_code == 0
    assert run("figure", "--check", svg, "--policy", "stable").exit_code == 1
    other = run("figure", "invoice", "--check", svg)
    assert (other.exit_code, "prefixes" in other.stderr) == (1, True)
    assert "not an SVG that" in run("figure", "--check", ROOT / "LICENSE").stderr


def test_figure_writes_the_format_of_the_suffix(tmp_path):
    chromium()
    assert run("figure", "-o", tmp_path / "a.PNG").exit_code == 0
    assert (tmp_path / "a.PNG").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("name", "code"), [("a.html", 0), ("a.svg", 2), ("a.png", 2)])
def test_without_chrome_only_html_is_written(name, code, tmp_path):
    environment = os.environ | {"BROWSER_PATH": str(tmp_path / "no-chrome")}
    command = [*COMMAND, "figure", "-o", tmp_path / name]
    result = subprocess.run(command, capture_output=True, text=True, env=environment)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, (tmp_path / name).exists()) == (code, code == 0)
    assert ("Install one" in line) == (code == 2)


def test_export_writes_the_stream_into_one_page(tmp_path):
    result = run("export", "-", "-o", tmp_path / "a.html", input='{"dish": "Okra </script>"}')
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert (result.exit_code, "Okra" in page, "Okra </script>" in page) == (0, True, False)


@pytest.mark.parametrize("args", [["--help"], ["inspect", "growth"]])
def test_help_and_inspect_load_no_heavy_package(args):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], *args]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in loaded
    assert not loaded & {"streamlit", "plotly", "httpx", "pydantic", "yaml", "uvicorn"}


def test_the_help_names_every_provider_and_preset():
    text = "".join(run("record", "--help").stdout.split())
    assert all(name in text for name in [*SERVICES, *PRESETS])


def test_record_saves_the_stream_and_sends_the_named_key(tmp_path):
    path = tmp_path / "out.jsonl"
    with replaying("growth") as server:
        options = ["--base-url", server.url, "--preset", "recipe", "--key-env", "MINE"]
        result = run("record", *options, "-o", path, env={"MINE": samples.KEY})
    assert result.exit_code == 0
    assert server.requests[0].headers["authorization"] == f"Bearer {samples.KEY}"
    assert b"".join(replay(path)) == b"".join(replay("growth"))
    assert open_recordings(path)[0].schema == PRESETS["recipe"].schema


def test_record_finds_an_unwritable_output_before_it_asks(tmp_path):
    with replaying("growth") as server:
        result = run("record", "--base-url", server.url, "--prompt", "Hi", "-o", tmp_path / "a/b")
    assert (result.exit_code, server.requests) == (2, [])


def test_a_request_that_never_streams_leaves_an_earlier_file_alone(tmp_path):
    path = tmp_path / "out.jsonl"
    path.write_bytes(b"earlier")
    with serving(JSONResponse({"error": "Bad key"}, 401)) as server:
        result = run("record", "--base-url", server.url, "--prompt", "Hi", "-o", path)
    assert (result.exit_code, path.read_bytes()) == (2, b"earlier")
    assert "Bad key" in result.stderr


def interruptible(*args):
    return subprocess.Popen(
        [*COMMAND, *args],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        # A test run in the background would otherwise pass on its ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_saves_what_arrived(interruption, tmp_path):
    path = tmp_path / "out.jsonl"
    with replaying("growth", stall_after=2000) as server:
        process = interruptible("record", "--base-url", server.url, "--prompt", "Hi", "-o", path)
        assert "receiving\n" in process.stdout
        process.send_signal(interruption)
        output, _ = process.communicate(timeout=60)
    assert process.returncode == 1
    assert "it was stopped" in output
    assert samples.result(open_recordings(path)[0])[0] == "truncated"


def test_record_goes_on_when_no_one_reads_its_progress(tmp_path):
    path = tmp_path / "out.jsonl"
    with replaying("growth") as server:
        process = interruptible("record", "--base-url", server.url, "--prompt", "Hi", "-o", path)
        process.stdout.close()
        assert process.wait(60) == 0
    assert b"".join(replay(path)) == b"".join(replay("growth"))


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("inspect growth >&-", 2, "Error: Standard output cannot be written: it is closed.\n"),
        ("inspect - <&-", 2, "Error: Standard input is closed.\n"),
        ("inspect growth | true", 0, ""),
        ("figure -o a.html 2>&-", 0, ""),
    ],
)
def test_a_closed_standard_stream_gives_no_false_verdict(line, code, message, tmp_path):
    command = ["bash", "-o", "pipefail", "-c", f"{shlex.join(COMMAND)} {line}"]
    result = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert (result.returncode, result.stderr) == (code, message)


def test_inspect_finds_the_provider_of_a_recording_that_names_none():
    chunk = {"time": 0, "text": b"".join(replay("growth")).decode()}
    lines = [{"format": "stream_struct recording", "version": 1}, chunk]
    assert "openai-chat" in run("inspect", "-", input="\n".join(map(json.dumps, lines))).stdout


def test_serve_answers_until_ctrl_c():
    process = interruptible("serve", "growth", "--port", "0", "--speed", "inf")
    try:
        (url,) = [word for word in process.stdout.readline().split() if word.startswith("http")]
        assert httpx.post(f"{url}/v1/chat/completions").content == b"".join(replay("growth"))
    finally:
        process.send_signal(signal.SIGINT)
        output, _ = process.communicate(timeout=60)
    assert (process.returncode, output) == (0, "")


def test_the_docs_show_what_inspect_prints():
    page = (ROOT / "docs" / "sources.md").read_text(encoding="utf-8")
    assert f"```text\n{run('inspect', 'token-limit').stdout}```" in page


def test_the_docs_show_the_flickers_that_inspect_prints():
    page = (ROOT / "docs" / "app.md").read_text(encoding="utf-8")
    lines = run("inspect", "growth", "--policy", "eager").stdout.splitlines(keepends=True)
    assert f"```text\n{''.join(lines[-3:])}```" in page
