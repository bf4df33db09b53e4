"""Install the package outside the checkout and use it. Run with `pytest -m release`."""

import json
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from stream_struct.analysis.growth import PUBLISHED
from stream_struct.files.bundled import bundled_names
from tests.browser.driving import running_app, seek_to_end, value
from tests.support import ROOT

pytestmark = pytest.mark.release

WITH_NO_DEPENDENCIES = """
import importlib.resources, importlib.util
import stream_struct as ss, stream_struct.aio
assert not any(map(importlib.util.find_spec, ["streamlit", "httpx", "pydantic", "click"]))
assert (importlib.resources.files(ss) / "py.typed").is_file()
*_, frame = ss.stream_partial_json(ss.stream_deltas(ss.replay("growth")))
*_, update = ss.read_stream(ss.replay("rate-limit"))
print(frame["rating"], update.ending)
"""


def output_of(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def install(folder, *arguments):
    """Return the folder of scripts of a new virtual environment."""
    output_of(sys.executable, "-m", "venv", "venv", cwd=folder)
    output_of(folder / "venv/bin/pip", "install", "-q", *arguments, cwd=folder)
    return folder / "venv/bin"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """The wheel is built from the source distribution, so both are checked."""
    folder = tmp_path_factory.mktemp("dist")
    output_of(sys.executable, "-m", "build", "--outdir", folder, ROOT, cwd=folder)
    (path,) = folder.glob("*.whl")
    return path


def test_the_library_works_with_no_dependencies(wheel, tmp_path):
    scripts = install(tmp_path, "--no-deps", wheel)
    assert output_of(scripts / "python", "-c", WITH_NO_DEPENDENCIES, cwd=tmp_path) == "4.5 error\n"
    ended = subprocess.run([scripts / "stream-struct"], capture_output=True, text=True)
    assert ended.returncode == 2 and "needs the package click" in ended.stderr


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_app_plays_and_draws_the_figure(source, wheel, visit, tmp_path):
    requirement = wheel if source == "wheel" else f"git+{ROOT.as_uri()}"
    command = install(tmp_path, requirement) / "stream-struct"

    printed = output_of(command, "figure", "--json", "-o", "growth.svg", cwd=tmp_path)
    assert json.loads(printed).items() >= PUBLISHED.items()
    assert "The notch" in (tmp_path / "growth.svg").read_text(encoding="utf-8")
    output_of(command, "export", "--lessons", "tour", "-o", "tour.html", cwd=tmp_path)
    assert (tmp_path / "tour.html").stat().st_size > 1_000_000

    with running_app(command=[command, "--no-browser", "--port"], cwd=tmp_path) as url:
        expect(value(visit(f"{url}?at=69"), "/rating")).to_have_text("4.5")
        for name in bundled_names():
            page = visit(f"{url}?recording={name}&at=0")
            seek_to_end(page)
            expect(page.locator('[data-state="final"]').first).to_be_attached()
            page.close()
