"""Follow the commands in the README and the guides, as a reader would."""

import re
import shlex
import signal
from pathlib import Path
from textwrap import dedent, indent

import httpx
import pytest

from stream_struct.engine import files
from stream_struct.files.bundled import load_bundled
from stream_struct.files.recording import dump_recording
from stream_struct.testing import serve
from tests.cli.running import interruptible, run
from tests.support import ROOT, chromium

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def launches(tmp_path, monkeypatch):
    """Work in an empty folder, and note each start of the app instead of waiting."""
    started = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("stream_struct.ui.launch.launch", lambda *given, **_: started.append(given))
    return started


def blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(f"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


def commands(page):
    lines = "".join(blocks(page, "sh")).splitlines()
    return [shlex.split(line)[1:] for line in lines if line.startswith("stream-struct")]


def capture(arguments):
    """Run a page's proxy command in front of a bundled recording, and make one request."""
    with serve("growth") as upstream:
        local = [upstream if word.startswith("https://") else word for word in arguments]
        with interruptible(*local, "--port", "0") as proxy:
            try:
                httpx.post(proxy.stdout.readline().split()[1] + "/chat/completions")
            finally:
                proxy.send_signal(signal.SIGINT)
            proxy.communicate(timeout=60)
    assert proxy.returncode == 0


def follow(page):
    """Run a page's commands in order, and return all that they print."""
    printed = ""
    for arguments in commands(page):
        if arguments[:2] == ["record", "--proxy"]:
            capture(arguments)
        elif arguments[:1] != ["serve"]:  # it never returns, and the page's Python runs it
            result = run(*arguments)
            assert result.exit_code == 0, (arguments, result.output)
            printed += result.stdout
    return printed


def written():
    return {path.name for path in Path().iterdir()}


def test_the_readme_leads_to_a_tour_and_from_a_capture_to_its_flicker(launches):
    assert "/minutes at 54: 1 -> 15" in follow("README.md")
    assert (written(), len(launches)) == ({"tour.html", "run"}, 1)


def test_the_quick_start_opens_and_inspects_an_answer(launches):
    page = "docs/quickstart.md"
    (answer,) = re.findall("echo '(.*)' > answer.json", "".join(blocks(page, "sh")))
    Path("answer.json").write_text(answer + "\n")
    assert (follow(page), len(launches)) == (blocks(page, "text")[0], 2)


def test_the_flicker_guide_leads_from_a_capture_to_a_test_that_can_fail():
    page = "docs/guides/flicker.md"
    assert follow(page).endswith(*blocks(page, "text"))
    (code,) = blocks(page, "python")
    code = code.replace('"growth"', '"run"') + "test_nothing_is_taken_back()"
    exec(code, {})
    with pytest.raises(AssertionError):
        exec(code.replace('"growing"', '"eager"'), {})


def test_the_talk_guide_leads_from_a_capture_to_a_page_and_slides(launches):
    chromium()
    Path("captures").mkdir()
    Path("captures/invoice.jsonl").write_bytes(dump_recording(load_bundled("invoice")))
    Path("talk.toml").write_text(*blocks("docs/guides/talk.md", "toml"))
    follow("docs/guides/talk.md")
    assert (written(), len(launches)) == ({"captures", "talk.toml", "talk.html", "talk.pdf"}, 2)
    assert "The total lies" in Path("talk.html").read_text(encoding="utf-8")


def test_the_class_guide_leads_to_a_site_and_a_grade(monkeypatch):
    engine = files.Engine({"engine-1.json": b"{}"}, "engine-1.json")  # spares a download
    monkeypatch.setattr(files, "engine_files", lambda *_: engine)
    (tour,) = blocks("docs/guides/class.md", "toml")
    Path("class.toml").write_text(tour)
    Path("my_parser.py").write_text(re.search("(?s)solution = '''(.*?)'''", tour)[1])
    assert "Passed" in follow("docs/guides/class.md")
    assert "Numbers in a stream" in Path("public/index.html").read_text(encoding="utf-8")


def test_the_editor_guides_lines_stop_the_first_code_flickering():
    tasks = (ROOT / "stream_struct/player/web/editor/tasks.js").read_text(encoding="utf-8")
    starter = re.search("(?s)python: `(.*?)`", tasks)[1]
    guide = (ROOT / "docs/guides/editor.md").read_text(encoding="utf-8")
    lines = indent(dedent(re.search("(?s)```text\n(.*?) *```", guide)[1]), "    ")
    verdicts = []
    for code in (starter, starter.replace("(text):\n", "(text):\n" + lines)):
        Path("mine.py").write_text(code)
        verdicts.append(run("check", "mine.py:parse", "growth", "--promise", "steady").exit_code)
    assert verdicts == [1, 0]


def test_each_kind_of_export_is_written():
    chromium()
    follow("docs/reference/export.md")
    assert written() == {"demo.html", "invoice.html", "slides.pdf", "invoice.gif", "invoice.pdf"}
