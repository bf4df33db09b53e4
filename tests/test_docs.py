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


def examples():
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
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
