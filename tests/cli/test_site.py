import json
import re
import shlex

import pytest
import yaml

from stream_struct.engine import files
from stream_struct.errors import SourceError
from stream_struct.site import page
from tests.cli.running import refusal, run
from tests.files import samples
from tests.support import ROOT

LESSON = 'title = "My talk"\n[[lesson]]\ntitle = "Mine"\ntext = "Look."\nrecording = "invoice"\n'


@pytest.fixture(autouse=True)
def _with_no_network_or_browser(tmp_path, monkeypatch):
    """The browser tests build a site with the real engine and a real picture."""
    engine = files.Engine({"engine-1.json": b"{}", "licences/pyodide.txt": b"MPL"}, "engine-1.json")
    monkeypatch.setattr(files, "engine_files", lambda *_: engine)
    monkeypatch.setattr(page, "preview_png", lambda _: b"a picture")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "talk.toml").write_text(LESSON)
    (tmp_path / "a.har").write_text(samples.har(samples.entry(), samples.entry(samples.NAMED_SSE)))


def build(folder, *arguments):
    """Return the page, what it lists, and the content of each file by its name."""
    result = run("site", *arguments, "-o", folder)
    assert result.exit_code == 0, result.stderr
    held = {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.*")}
    index = held["index.html"].decode()
    return index, json.loads(re.search('id="data">(.*?)</script>', index)[1]), held


def test_a_site_of_a_file_holds_its_streams_and_neither_its_keys_nor_the_bundled_ones(tmp_path):
    _, site, held = build(tmp_path / "out", "a.har")
    (group,) = site["groups"]
    assert [one["file"] in held for one in group["recordings"]] == [True, True]
    assert (site["tours"], site["opening"]) == ([], {"recording": group["recordings"][0]["name"]})
    assert not any(samples.KEY.encode() in content for content in held.values())
    licences = held[site["licences"]].decode()
    assert all(words in licences for words in ("stream-struct", "Plotly", "MIT", "MPL"))


def test_a_second_build_renames_only_what_changed(tmp_path):
    *_, first = build(tmp_path / "out", "a.har", "--lessons", "talk.toml")
    (tmp_path / "talk.toml").write_text(LESSON.replace("Look.", "See."))
    *_, second = build(tmp_path / "out", "a.har", "--lessons", "talk.toml")
    assert [name[:13] for name in first.keys() ^ second.keys()] == ["data/lessons-"] * 2
    changed = {name for name in first.keys() & second.keys() if first[name] != second[name]}
    assert changed == {"index.html", ".stream-struct-site.json"}


def test_a_link_card_has_its_words_as_text_and_the_whole_address_of_its_picture(tmp_path):
    card = ["--title", "A <b>", "--description", '"><i>', "--url", "https://example.org/talk"]
    index, _, held = build(tmp_path / "out", "growth", *card)
    assert "<title>A &lt;b&gt; ·" in index
    assert '<meta name="description" content="&quot;&gt;&lt;i&gt;">' in index
    picture = re.search('"og:image" content="https://example.org/talk/(.*?)"', index)[1]
    assert held[picture] == b"a picture"


@pytest.mark.slow
def test_the_picture_of_a_tour_passes_over_a_lesson_of_words_alone(tmp_path, monkeypatch):
    words = '[[lesson]]\ntitle = "Welcome"\ntext = "Hello."\n[[lesson]]'
    (tmp_path / "talk.toml").write_text(LESSON.replace("[[lesson]]", words))
    monkeypatch.setattr(page, "preview_png", lambda playable: playable.recording.title.encode())
    *_, held = build(tmp_path / "out", "--lessons", "talk.toml")
    assert b"An invoice, full of numbers" in held.values()


def test_an_engine_that_cannot_be_fetched_into_runtime_leaves_the_old_site(tmp_path, monkeypatch):
    def unreachable(runtime, _):
        raise SourceError(f"Nothing came for {runtime}.")

    *_, before = build(tmp_path / "out", "growth")
    monkeypatch.setattr(files, "engine_files", unreachable)
    assert "Nothing came for kept." in refusal("site", "invoice", "--runtime", "kept", "-o", "out")
    assert {name: (tmp_path / "out" / name).read_bytes() for name in before} == before


def test_with_no_browser_the_site_is_written_without_a_picture(tmp_path, monkeypatch):
    def no_browser(_):
        raise SourceError("It needs Chromium.")

    monkeypatch.setattr(page, "preview_png", no_browser)
    assert "no picture. It needs Chromium." in run("site", "growth", "-o", "out").stderr
    assert "og:image" not in (tmp_path / "out" / "index.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_command_in_the_documented_workflow_opens_on_its_tour(tmp_path):
    guide = (ROOT / "docs/guides/site.md").read_text(encoding="utf-8")
    workflow = yaml.safe_load(re.search(r"(?s)```yaml\n(.*?)```", guide)[1])
    steps = [step.get("run", "") for step in workflow["jobs"]["publish"]["steps"]]
    (command,) = (step for step in steps if step.startswith("stream-struct site"))
    arguments = shlex.split(command.replace("$URL", "https://example.org"))[2:]
    index, site, _ = build(tmp_path / "public", *arguments)
    assert ("<title>My talk ·" in index, site["opening"]) == (True, {"lesson": "1"})
    assert [tour["link"] for tour in site["tours"][:2]] == [{}, {"tour": "tour"}]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("growth", "--output"),
        ("nowhere.sse -o out", "There is no file"),
        ("growth --lessons nowhere.toml -o out", "There is no file nowhere.toml"),
        ("--pointer /a -o out", "--pointer needs a FILE"),
        ("growth --url example.org -o out", "the whole address"),
        ("growth -o talk.toml", "is a file"),
    ],
)
def test_an_error_is_one_line_and_writes_nothing(args, cause, tmp_path):
    assert cause in refusal("site", *args.split())
    assert not (tmp_path / "out").exists()
