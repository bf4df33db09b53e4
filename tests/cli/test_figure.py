import json
import os
import re
import subprocess

import pytest
from PIL import Image
from pypdfium2 import PdfDocument

from stream_struct.parsing.policies import POLICIES
from tests.analysis.streams import recording_of
from tests.cli.running import COMMAND, refusal, run
from tests.paper import brightest_edge
from tests.support import ROOT, chromium


def test_figure_prints_the_published_numbers_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    numbers = json.loads(run("figure", "--json").stdout)
    assert [way["name"] for way in numbers.pop("ways")] == ["json.loads", *POLICIES]
    assert numbers == {
        "prefixes": 150,
        "json_loads_accepted": 1,
        "partial_accepted": 150,
        "fields": 8,
        "notches": [68],
    }
    assert json.loads(run("figure", "--json", "--policy", "stable").stdout)["notches"] == []
    assert list(tmp_path.iterdir()) == []


def test_figure_refuses_to_write_if_the_published_numbers_stop_holding(tmp_path, monkeypatch):
    monkeypatch.setattr("stream_struct.files.loading.load_bundled", lambda _: recording_of(["[]"]))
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


@pytest.mark.slow
def test_figure_writes_the_format_of_the_suffix(tmp_path):
    chromium()
    assert (
        run("figure", "-o", tmp_path / "a.PNG", "--size", "801x450", "--theme", "dark").exit_code
        == 0
    )
    with Image.open(tmp_path / "a.PNG") as picture:
        assert (picture.format, picture.size) == ("PNG", (801, 450))
        assert picture.convert("L").getpixel((0, 0)) < 40
    assert run("figure", "-o", tmp_path / "a.pdf", "--bare", "--theme", "dark").exit_code == 0
    (page,) = PdfDocument(tmp_path / "a.pdf")
    assert brightest_edge(page) < 64


def test_figure_scores_a_compared_parser_per_character():
    result = run("figure", "-", "--json", "--compare", "jiter", input='{"n": 4.5}')
    assert json.loads(result.stdout)["ways"][-1] == {
        "name": "jiter",
        "accepted": 10,
        "first_field": 7,
        "wrong": 1,
        "taken_back": 1,
        "curve": [[7, 1], [8, 0], [9, 1]],
        "sampled": False,
    }


@pytest.mark.parametrize(("name", "code"), [("a.html", 0), ("a.svg", 2), ("a.png", 2)])
@pytest.mark.slow
def test_without_chrome_only_html_is_written(name, code, tmp_path):
    environment = os.environ | {"BROWSER_PATH": str(tmp_path / "no-chrome")}
    command = [*COMMAND, "figure", "-o", tmp_path / name]
    result = subprocess.run(command, capture_output=True, text=True, env=environment)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, (tmp_path / name).exists()) == (code, code == 0)
    assert ("Install one" in line) == (code == 2)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("figure -o out.gif", ".svg, .png, .pdf, .html or .csv"),
        ("figure --size 9", "WxH"),
        ("figure --compare nothing", "jiter"),
        ("figure --compare nowhere_at_all:parse", "No module named"),
        ("figure -o nowhere/out.html", "cannot be written"),
        ("figure --channel 3", "Channel 3 has no document. Choose from: 0."),
        ("figure --check nowhere.svg", "cannot be read"),
        ("figure --check a.svg -o a.svg", "not both"),
    ],
)
def test_an_error_is_one_line_and_exit_2(args, cause):
    assert cause in refusal(*args.split())


COMPARING = (ROOT / "docs/reference/comparing.md").read_text(encoding="utf-8")


def test_the_comparison_figure_is_current_and_says_what_the_docs_do(monkeypatch):
    monkeypatch.chdir(ROOT)
    command = re.search(r"stream-struct figure -o (.*?)\n```", COMPARING, re.DOTALL)[1]
    svg, *options = command.replace("\\", "").split()
    result = run("figure", "--json", "--check", svg, *options)
    assert result.exit_code == 0, result.stderr
    ways = {way["name"]: way for way in json.loads(result.stdout)["ways"]}
    assert min(ways, key=lambda name: ways[name]["first_field"]) == "json-repair"
    assert run("figure", "invoice", "--check", svg, *options).exit_code == 1


def test_the_docs_node_program_writes_frames_that_can_be_compared(tmp_path):
    program, frames = tmp_path / "frames.mjs", tmp_path / "mine.jsonl"
    program.write_text(re.search(r"```js\n(.*?)```", COMPARING, re.DOTALL)[1], encoding="utf-8")
    answer = '{"launch": "🚀", "stage": 2}'
    deltas = run("inspect", "-", "--deltas", input=answer).stdout_bytes
    frames.write_bytes(subprocess.check_output(["node", program], input=deltas))
    result = run("figure", "-", "--json", "--compare", frames, input=answer)
    mine = json.loads(result.stdout)["ways"][-1]
    assert (mine["name"], mine["curve"], mine["wrong"]) == ("mine.jsonl", [[len(answer), 2]], 0)
