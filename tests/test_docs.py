"""Run the examples in the README and the docs.

Each `python` block stands alone. A `text` block straight after it is what it must print; a block
that starts with `>>>` is a doctest.
"""

import doctest
import re
import sys
from types import ModuleType

import pytest

from tests.support import ROOT

BLOCK = re.compile(r"^```python\n(.*?)^```\n(?:\n*```text\n(.*?)^```$)?", re.DOTALL | re.MULTILINE)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def examples():
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        for block in BLOCK.finditer(text):
            line = text.count("\n", 0, block.start()) + 1
            yield pytest.param(*block.groups(), id=f"{page.name}:{line}")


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
        execute(code, monkeypatch)
        assert output is None or capsys.readouterr().out == output


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_within_the_project_leads_somewhere(page):
    text = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r'(?:\]\(|src=")(?!http)([^)"#]*)#?([^)"]*)', text):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
