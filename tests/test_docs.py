"""Run the Python in the README and the docs, and check the links, options and files they name.

Each `python` block stands alone. A `text` block straight after it is what it must print; a block
that starts with `>>>` is a doctest, and a function named `test_*` is called. `test_guides.py` runs
the commands.
"""

import doctest
import re
import shlex
import sys
from types import ModuleType

import pytest

from stream_struct.cli import main
from tests.support import ROOT

BLOCK = re.compile(r"^```python\n(.*?)^```\n(?:\n*```text\n(.*?)^```$)?", re.DOTALL | re.MULTILINE)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def name(page):
    return page.relative_to(ROOT).as_posix()


def examples():
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        for block in BLOCK.finditer(text):
            line = text.count("\n", 0, block.start()) + 1
            yield pytest.param(*block.groups(), id=f"{name(page)}:{line}")


def execute(code, monkeypatch):
    module = ModuleType("example")
    monkeypatch.setitem(sys.modules, "example", module)  # dataclasses look their module up
    exec(compile(code, "<example>", "exec"), vars(module))
    return module


@pytest.mark.parametrize(("code", "output"), list(examples()))
def test_an_example_runs_and_prints_what_is_shown(code, output, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    if code.startswith(">>>"):
        session = doctest.DocTestParser().get_doctest(code, {}, "example", None, 0)
        assert doctest.DocTestRunner(verbose=False).run(session).failed == 0
    else:
        for defined, value in vars(execute(code, monkeypatch)).items():
            if defined.startswith("test_"):
                value()
        assert output is None or capsys.readouterr().out == output


def without_blocks(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", without_blocks(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def links(page):
    """Yield the file and the anchor of each relative link."""
    text = re.sub(r"`[^`]*`", "", without_blocks(page))
    for path, anchor in re.findall(r'(?:\]\(|src="|href=")(?!http)([^)"#]*)#?([^)"]*)', text):
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_every_link_within_the_project_leads_somewhere(page):
    for target, anchor in links(page):
        assert target.exists(), target
        assert not anchor or anchor in anchors(target), f"{target}#{anchor}"


def test_the_readme_links_to_every_page():
    readme, *others = PAGES
    assert {page.resolve() for page in others} <= {target for target, _ in links(readme)}


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_every_command_that_is_shown_has_the_options_that_it_is_given(page):
    text = page.read_text(encoding="utf-8").replace("\\\n", "")
    for line in re.findall(r"(?m)(?:^|`|\$ |\| )stream-struct ([^`|\n]+)", text):
        first, *rest = shlex.split(line, comments=True)
        command = main.commands.get(first, main.commands["app"])
        known = {"--help", *(option for each in command.params for option in each.opts)}
        assert {word for word in (first, *rest) if re.match("--?[a-z]", word)} <= known, line


def test_every_option_that_the_prose_names_exists():
    known = {option for c in main.commands.values() for each in c.params for option in each.opts}
    named = {
        option for page in PAGES for option in re.findall("`(--[a-z-]+)", without_blocks(page))
    }
    assert named - known <= {"--help", "--no-deps"}  # the second is pip's


def test_every_file_that_the_architecture_names_exists():
    text = without_blocks(ROOT / "docs/architecture.md")
    paths = re.findall(r"`(\.?\w+(?:/[\w.-]+)+)`", text)
    assert len(paths) > 20
    for path in paths:
        assert (ROOT / path).exists() or (ROOT / "stream_struct" / path).exists(), path


def test_every_page_that_the_source_names_exists():
    for file in (ROOT / "stream_struct").rglob("*.py"):
        for page in re.findall(r"docs/[\w/-]+\.md", file.read_text(encoding="utf-8")):
            assert (ROOT / page).exists(), file
