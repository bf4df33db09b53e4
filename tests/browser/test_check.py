"""A finding's command plays its moment, and a parser that fails says so on the page."""

import shlex

from playwright.sync_api import expect

from tests.browser.driving import position, running_app
from tests.cli.running import run


def test_the_play_command_shows_the_exception_and_its_line(visit, tmp_path):
    file = tmp_path / "my parser.py"
    file.write_text("def parse(text):\n    raise ValueError('<b>no</b>')\n")
    printed = run("check", f"{file}:parse", "hard:growing-number").stdout
    (command,) = (line for line in printed.splitlines() if line.startswith("  Play"))
    _, _, _, *arguments = shlex.split(command)
    with running_app(*arguments) as url:
        page = visit(url)
        expect(page.locator(".ss-way-warnings")).to_have_text(
            "my parser.py:parse: It accepted no prefix, and raised ValueError: <b>no</b> "
            "(line 2 of my parser.py)."
        )
        expect(page.locator('[data-way="my parser.py:parse"]')).to_be_visible()
        assert position(page) == int(arguments[-1])
        expect(page.get_by_role("button", name="per delta")).to_be_hidden()
        expect(page.get_by_role("button", name="per character")).to_be_visible()
