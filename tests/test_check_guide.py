"""Hold the guide and the reference of `check` to what it says of each library and recipe."""

import json
import re
import shlex
import shutil
import subprocess

import pytest

from tests.cli.running import run
from tests.support import ROOT, node, unavailable

DOCS = "".join(
    (ROOT / "docs" / part / "check.md").read_text(encoding="utf-8")
    for part in ("guides", "reference")
)
NPM_PACKAGES = {"partial-json": "0.1.7", "ai": "6.0.347", "zod": "4.6.7"}
STREAMS = ["escapes", "invoice", "parallel-calls", "token-limit"]

NUMBER, EMOJI = "A number was shown", "Half an emoji"

pytestmark = pytest.mark.slow


def recipe(heading):
    return re.search(rf"(?s)# {heading}\n.*?```(?:python|js)\n(.*?)```", DOCS)[1]


def findings(way, *files):
    return json.loads(run("check", way, *files, "--json").stdout)["findings"]


def assert_takes_back(way, *causes):
    found = findings(way)
    assert {finding["kind"] for finding in found} == {"taken-back"}
    assert {next(c for c in causes if c in finding["message"]) for finding in found} == set(causes)


def assert_passes(file, heading):
    file.write_text(recipe(heading))
    assert findings(f"{file}:parse") == findings(f"{file}:parse", *STREAMS) == []


def test_the_example_prints_what_is_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert_passes(tmp_path / "my_parser.py", "2. Fix it")
    sessions = re.findall(r"(?s)```console\n\$ stream-struct (.*?)\n(.*?)```", DOCS)
    assert len(sessions) == 2
    for command, output in sessions:
        assert run(*shlex.split(command)).stdout == output


@pytest.mark.parametrize(
    ("way", "heading", "causes"),
    [
        ("langchain", "LangChain", [NUMBER, EMOJI, "ended in half an escape"]),
        ("partial-json-parser", "partial-json-parser", [NUMBER, EMOJI]),
    ],
)
def test_a_python_library_fails_as_described_and_its_recipe_passes(way, heading, causes, tmp_path):
    assert_takes_back(way, *causes)
    assert_passes(tmp_path / "recipe.py", heading)


def test_json_repair_fails_as_described_and_its_recipe_passes(tmp_path):
    found = findings("json-repair")
    late = {finding["document"] for finding in found if finding["kind"] != "taken-back"}
    assert late == {"short-escapes", "escaped-backslash"}
    for cause in ("Half a key", "Half a literal", "made up"):
        assert any(cause in finding["message"] for finding in found)
    assert_passes(tmp_path / "recipe.py", "json-repair")


def test_the_npm_libraries_fail_as_described_and_their_recipes_pass(tmp_path):
    node()
    if (npm := shutil.which("npm")) is None:
        unavailable("npm is not on PATH")
    (tmp_path / "package.json").write_text(json.dumps({"dependencies": NPM_PACKAGES}))
    install = [npm, "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"]
    installed = subprocess.run(install, cwd=tmp_path, capture_output=True, text=True)
    if installed.returncode:
        unavailable(f"npm could not install the libraries: {installed.stderr[-300:]}")
    assert f"| {NPM_PACKAGES['partial-json']} |" in DOCS
    assert f"| ai {NPM_PACKAGES['ai']} |" in DOCS

    libraries = tmp_path / "libraries.mjs"
    libraries.write_text(
        'import { parsePartialJson } from "ai";\n'
        'export { parse } from "partial-json";\n'
        "export const ai = async (text) => (await parsePartialJson(text)).value;\n"
    )
    for function, heading in (("parse", "npm's partial-json"), ("ai", "The AI SDK")):
        assert_takes_back(f"{libraries}:{function}", NUMBER, EMOJI)
        assert_passes(tmp_path / "recipe.mjs", heading)
