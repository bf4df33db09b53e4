"""No command writes over a file that it read, by whatever name."""

import subprocess
from pathlib import Path

import pytest

from tests.cli.running import COMMAND, refusal, run
from tests.files.samples import SSE
from tests.live.servers import replaying

TOUR = '[[lesson]]\ntitle = "A"\ntext = "B"\nrecording = "{}"\n{}'
SCHEMA = '{"type": "object"}'
# The input's name and content, and the command that reads it.
COMMANDS = {
    "record's schema": ("in.json", SCHEMA, "record --base-url {url} --prompt Hi --schema"),
    "export's stream": ("in.html", SSE, "export"),
    "export's schema": ("in.html", SCHEMA, "export growth --schema"),
    "an animation's stream": ("in.gif", SSE, "export"),
    "figure's stream": ("in.csv", SSE, "figure"),
    "a file of frames": ("in.jsonl", '{"at": 1, "value": {}}', "figure --compare"),
    "a tour": ("in.html", TOUR.format("growth", ""), "export --lessons"),
}


@pytest.fixture(scope="module")
def server():
    with replaying("growth") as server:
        yield server


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
@pytest.mark.parametrize("case", COMMANDS)
def test_an_output_that_is_a_link_to_an_input_is_refused(case, link, server):
    name, content, command = COMMANDS[case]
    source, output = Path(name), Path(name.replace("in", "out").replace("jsonl", "csv"))
    source.write_text(content)
    link(output, source)
    result = run(*command.format(url=server.url).split(), source, "-o", output)
    assert (result.exit_code, server.requests) == (2, [])
    assert f"{output} is the same file as the input {source}" in result.stderr
    assert source.read_text() == output.read_text() == content


@pytest.mark.parametrize(
    ("tour", "content"),
    [(TOUR.format("in.html", ""), SSE), (TOUR.format("growth", 'schema = "in.html"'), SCHEMA)],
    ids=["recording", "schema"],
)
def test_a_file_that_a_tour_names_is_an_input(tour, content):
    Path("tour.toml").write_text(tour)
    Path("in.html").write_text(content)
    assert "is an input" in refusal("export", "--lessons", "tour.toml", "-o", "in.html")
    assert Path("in.html").read_text() == content


@pytest.mark.slow
def test_a_file_given_as_standard_input_is_an_input():
    Path("in.csv").write_text(SSE)
    with Path("in.csv").open() as file:
        result = subprocess.run([*COMMAND, "figure", "-", "-o", "in.csv"], stdin=file)
    assert (result.returncode, Path("in.csv").read_text()) == (2, SSE)


def test_what_one_command_read_a_later_one_may_replace():
    Path("out.csv").write_text(SSE)
    assert run("inspect", "out.csv").exit_code == 0
    assert run("figure", "-o", "out.csv").exit_code == 0
