"""The address says what is on screen, in the app and in an export, and the history stays whole."""

from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    BACK_TWICE,
    POSITION,
    choose_source,
    open_live,
    position,
    press,
    running_app,
    seek,
    seek_to_end,
)
from tests.browser.sidebar import pick
from tests.cli.running import run
from tests.live.servers import replaying

CLIPBOARD = ["clipboard-read", "clipboard-write"]
TOUR = """
[[lesson]]
title = "One"
text = "It loops."
recording = "growth"
at = 20
policy = "growing"
loop = true

[[lesson]]
title = "Two"
text = "It is mended."
recording = "messy"
at = "end"
lenient = true

[[lesson]]
title = "Three"
text = "It has a schema of its own."
recording = "growth"
schema = "schema.json"
at = 30
"""


@pytest.fixture
def tour(tmp_path):
    (tmp_path / "schema.json").write_text('{"properties": {"title": {"title": "Dish"}}}')
    path = tmp_path / "tour.toml"
    path.write_text(TOUR)
    return path


def query(page):
    return dict(parse_qsl(urlsplit(page.evaluate("location.href")).query, keep_blank_values=True))


def open_recording(page, title):
    page.get_by_test_id("stSidebar").get_by_text(title).click()
    expect(page.locator(".ss-title")).to_contain_text(title)


def expect_policy(page, policy):
    expect(page.locator('[aria-label="Policy"] [aria-pressed="true"]')).to_have_text(policy)


def expect_ending(page, ending):
    expect(page.locator("[data-ending]")).to_have_attribute("data-ending", ending)


def test_going_back_twice_at_once_only_reads_the_history(app, visit):
    page = visit(f"{app}?at=10#code=kept")
    titles = ["An invoice", "Cut at the token limit", "Three parallel tool calls"]
    for number, title in enumerate(titles, 11):
        open_recording(page, title)
        seek(page, number)
    entries = page.evaluate("history.length")
    # The second press comes before, while or after the server answers the first.
    for milliseconds in (0, 40, 120, 400):
        page.evaluate(BACK_TWICE, milliseconds)
        expect(page).to_have_url(f"{app}/?recording=invoice&at=11#code=kept")
        expect(page.locator(".ss-title")).to_contain_text("An invoice")
        expect(page.locator(POSITION)).to_have_value("11")
        for number, title in enumerate(titles[1:], 12):
            page.go_forward()
            expect(page.locator(".ss-title")).to_contain_text(title)
            expect(page.locator(POSITION)).to_have_value(str(number))
    assert page.evaluate("history.length") == entries


def test_choices_outlast_playing_reload_back_and_a_look_at_another_source(app, visit):
    def expect_choices():
        expect(page.locator(".ss-root")).to_have_attribute("data-view", "compare")
        expect(page.locator(".ss-root")).to_have_attribute("data-panel", "why")
        expect_policy(page, "growing")

    page = visit(f"{app}?speed=0.1")
    for name in ("growing", "Why held?", "Side by side"):
        press(page, name)
    open_recording(page, "An invoice")
    choices = {"policy": "growing", "view": "compare", "panel": "why", "speed": "0.1"}
    assert query(page) == {"recording": "invoice", **choices}
    page.reload()
    expect_choices()
    seek(page, 40)

    choose_source(page, "Live")
    expect(page.get_by_text("Watch your own model")).to_be_visible()
    choose_source(page, "Lessons")
    expect(page).to_have_url(f"{app}/?lesson=1")
    expect(page.get_by_label("Speed")).to_have_value("1")
    choose_source(page, "Recordings")
    expect_choices()
    expect(page.locator(POSITION)).to_have_value("40")
    assert query(page) == {"recording": "invoice", "at": "40", **choices}

    page.evaluate("history.go(-4)")
    expect(page.locator(".ss-title")).to_contain_text("recipe card")
    expect_choices()
    assert query(page) == {"recording": "growth", "at": str(position(page)), **choices}


def test_each_live_capture_remembers_how_it_was_read(app, visit):
    page = visit(app)
    with replaying("messy") as server:
        press(open_live(page, server.url), "Send")
        press(page, "Read leniently")
        expect_ending(page, "complete")
        press(page, "Send")
        expect_ending(page, "error")
    pick(page, "Captures of this visit", "1: ")
    expect(page).to_have_url(f"{app}/?source=live&lenient=1")
    seek_to_end(page)
    expect_ending(page, "complete")
    choose_source(page, "Recordings")
    expect(page.locator(".ss-title")).to_contain_text("recipe card")
    choose_source(page, "Live")
    expect(page.get_by_role("button", name="Read strictly")).to_be_visible()


def test_an_edited_lesson_shows_its_edits_and_its_settings_stay_with_it(visit, tour):
    with running_app("--lessons", tour) as url:
        page = visit(url)
        press(page, "Step forward")
        press(page, "Repair")
        assert query(page) == {"lesson": "1", "at": "21", "panel": "repair"}
        tour.write_text(TOUR.replace("at = 20", "at = 100").replace("growing", "stable"))
        page.reload()
        expect(page.locator(POSITION)).to_have_value("100")
        expect_policy(page, "stable")
        expect(page).to_have_url(f"{url}/?lesson=1&panel=repair")

        press(page, "Play")
        expect(page.locator(POSITION)).not_to_have_value("100")
        tour.write_text(TOUR.replace("at = 20", "at = 5"))
        page.reload()
        expect(page.locator(POSITION)).to_have_value("5")
        expect_policy(page, "growing")

        press(page, "Next")
        press(page, "Read strictly")
        expect_ending(page, "error")
        assert query(page) == {"lesson": "2", "lenient": "0"}
        page.reload()
        expect_ending(page, "error")

        page.goto(f"{url}?tour=tour&lesson=10")
        press(page, "Next")
        expect(page.get_by_text("Lesson 11 of 11")).to_be_visible()
        assert query(page) == {"tour": "tour", "lesson": "11"}


def test_an_export_gives_its_options_to_every_lesson_and_a_link_keeps_a_strict_reading(visit, tour):
    path = tour.with_suffix(".html")
    options = ["--speed", "0.5", "--plotly", "cdn"]
    assert run("export", "--lessons", tour, *options, "-o", path).exit_code == 0
    page = visit(path.as_uri(), permissions=CLIPBOARD)
    expect(page.locator('optgroup[label="Recordings"] option')).to_have_count(2)
    press(page, "Next")
    expect_ending(page, "complete")
    expect(page.get_by_label("Speed")).to_have_value("0.5")
    assert query(page) == {"lesson": "2"}

    press(page, "Read strictly")
    expect_ending(page, "error")
    press(page, "Copy link")
    expect(page.get_by_text("Copied")).to_be_visible()
    expect_ending(visit(page.evaluate("navigator.clipboard.readText()")), "error")

    # A link's own loop goes on to later lessons, even from one that loops by itself.
    page.goto(f"{path.as_uri()}?lesson=1&loop=1")
    press(page, "Step forward")
    press(page, "Next")
    expect_ending(page, "complete")
    press(page, "Next")
    expect(page.get_by_text("Dish")).to_be_visible()
    assert query(page) == {"lesson": "3", "loop": "1"}
