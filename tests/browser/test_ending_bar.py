"""The bar under the form, for a paste or a live answer that is no plain success."""

import pytest
from playwright.sync_api import expect

from tests.analysis.streams import recording_of
from tests.browser.driving import choose_source, open_live, press, seek_to_end, type_into
from tests.live.servers import replaying

IS_GREEN = """(bar) => {
    const [red, green, blue] = getComputedStyle(bar).color.match(/\\d+/g).map(Number);
    return green > Math.max(red, blue);
}"""


def paste(page, text):
    """Paste a text, go to its end and return the bar."""
    choose_source(page, "Your file")
    type_into(page, "Or paste one", text)
    expect(page.get_by_text("No recorded timing")).to_be_visible()
    seek_to_end(page)
    return page.locator(".ss-ending")


@pytest.mark.parametrize(
    ("text", "button", "path"),
    [
        ('{"a": 1}\n{"a": 2}\n{"a": NaN}\n{"a": 4}', "Read all the documents", "/2/a"),
        ("{name: 'Ada', score: NaN}", "Read leniently", "/score"),
    ],
)
def test_a_reading_that_gets_further_has_a_button_and_leads_to_the_real_obstacle(
    app, visit, text, button, path
):
    page = visit(app, color_scheme="dark")
    bar = paste(page, text)
    expect(bar).to_contain_text(f"press “{button}”")
    assert not bar.evaluate(IS_GREEN)
    press(page, button)
    expect(bar).not_to_contain_text(button)
    seek_to_end(page)
    expect(bar).to_have_attribute("data-ending", "error")
    expect(bar).to_contain_text(f"in {path}")


def test_a_paste_that_is_cut_is_said_to_be_unfinished(app, visit):
    bar = paste(visit(app), '{"a": "cu')
    expect(bar).to_contain_text("unfinished")
    expect(bar).not_to_contain_text("normally")


def test_a_pasted_string_is_a_success(app, visit):
    bar = paste(visit(app), '"hello"')
    expect(bar).to_have_text("Complete")
    assert bar.evaluate(IS_GREEN)


def test_a_live_answer_that_is_no_success_does_not_look_like_one(app, visit):
    for answer, caveat in [("I would rather chat.", "no JSON"), ('{"title": 1}', "its schema")]:
        with replaying(recording_of([answer])) as server:
            page = open_live(visit(app), server.url)
            press(page, "Send")
            bar = page.locator('[data-ending="complete"]')
            expect(bar).to_contain_text(caveat)
        assert not bar.evaluate(IS_GREEN)
