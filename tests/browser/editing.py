"""Work the editor as a visitor would."""

from playwright.sync_api import expect

from tests.browser.driving import press

# Python takes a second or two to start on an idle machine, and far longer on a busy one.
PATIENCE = 180_000
GROWING = """from stream_struct import parse_partial_json

def parse(text):
    return parse_partial_json(text, policy="growing")
"""


def code_box(page):
    return page.get_by_role("textbox", name="Code", exact=True)


def results(page):
    return page.get_by_role("group", name="Result")


def open_editor(page, language=None):
    press(page, "Write a parser")
    code_box(page).wait_for(timeout=PATIENCE)
    if language:
        press(page, language)


def write(page, code):
    code_box(page).focus()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(code)


def run(page, code=None):
    """Run some code, or what is in the box, and return `pass` or `fail`."""
    if code is not None:
        write(page, code)
    press(page, "Run")
    return outcome(page)


def outcome(page):
    headline = page.locator("[data-verdict], [data-ran]")
    expect(headline).to_be_visible(timeout=PATIENCE)
    return headline.get_attribute("data-verdict") or headline.get_attribute("data-ran")
