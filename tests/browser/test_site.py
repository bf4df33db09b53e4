"""The site as its host and its first visitor meet it. `test_site_pastes.py` has the rest."""

from urllib.parse import quote

import httpx
import pytest
from playwright.sync_api import expect

from stream_struct.player.links import BUNDLED_TOURS
from stream_struct.player.topics import RECORDINGS_BY_TOPIC
from stream_struct.player.tour_file import TourFile
from stream_struct.site import page as site_page
from tests.browser.driving import final_fields, position, press, seek, value
from tests.browser.hosting import (
    build_site,
    ending_of,
    paste_box,
    serving,
    warnings,
    watch,
)
from tests.files import samples

RECIPE = "A recipe card in 150 characters"
INVOICE = "An invoice, full of numbers"
PHONE = {"size": (360, 740), "is_mobile": True, "has_touch": True}


def fetched(page):
    return page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")


def link(page, name):
    return page.get_by_role("link", name=name)


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Build a site of the test's own. Its picture would need a second Playwright."""
    monkeypatch.setattr(site_page, "preview_png", lambda _: b"a picture")
    return lambda *arguments: build_site(tmp_path, *arguments)


def test_the_recipe_fills_beside_the_chart_with_no_part_of_the_engine(visit, site):
    page = visit(site, chart=True)
    expect(page.locator(".ss-plot .trace").first).to_be_visible()
    expect(page.locator('[data-ending="complete"]')).to_be_visible()
    assert final_fields(page)["/title"] == "Lemon linguine"
    assert sorted(url.removeprefix(site).split("-")[0] for url in fetched(page)) == [
        "data/growth",
        "plotly",
    ]


def test_every_recording_and_lesson_opens_from_data(visit, site):
    page = visit(site)
    recordings = page.locator(".ss-places:visible a")
    assert recordings.count() == sum(map(len, RECORDINGS_BY_TOPIC.values()))
    for one in recordings.all():
        one.click()
        expect(page.locator(".ss-title")).to_have_text(one.text_content())

    press(page, "Lessons")
    lessons = [lesson for name in BUNDLED_TOURS for lesson in TourFile(name).read().lessons]
    links = page.locator(".ss-places:visible a")
    expect(links).to_have_text([lesson.title for lesson in lessons])
    for one, lesson in zip(links.all(), lessons, strict=True):
        if lesson.exercise:  # it opens the editor, which needs the engine
            continue
        one.click()
        expect(page.locator(".ss-lesson")).to_contain_text(lesson.title)
        expect(one).to_have_attribute("aria-current", "page")
        expect(warnings(page)).to_have_count(0)
    assert [url for url in fetched(page) if "/engine/" in url] == []


def test_back_and_reload_return_to_the_same_moment(visit, site):
    page = visit(f"{site}?at=68")
    press(page, "stable")
    seek(page, 90)
    link(page, INVOICE).click()
    expect(page.locator(".ss-title")).to_have_text(INVOICE)
    press(page, "Lessons")
    press(page, "Next")
    expect(page).to_have_url(f"{site}?lesson=2")
    page.reload()
    expect(page.locator(".ss-lesson")).to_contain_text("Lesson 2 of")
    page.evaluate("history.go(-3)")
    expect(link(page, RECIPE)).to_have_attribute("aria-current", "page")
    expect(page.locator('[data-policy="stable"]')).to_be_visible()
    assert position(page) == 90


def test_next_stays_in_the_tour_that_a_link_names_and_the_list_follows(visit, site):
    *_, before_last, last = (lessons := TourFile("course").read().lessons)
    page = visit(f"{site}?tour=course&lesson={len(lessons) - 1}", ready=".ss-lesson")
    expect(page.locator(".ss-lesson")).to_contain_text(before_last.title)
    press(page, "Next")
    expect(page.locator(".ss-lesson")).to_contain_text(last.title)
    expect(page.locator("a[aria-current]")).to_have_text(last.title)
    expect(page.locator("a[aria-current]")).to_be_in_viewport()


def test_a_link_to_what_the_site_lacks_says_so_and_plays_the_first_screen(visit, site):
    page = visit(f"{site}?recording=<b>none</b>&lesson=99")
    expect(warnings(page)).to_contain_text("recording=<b>none</b> is ignored: use one of growth")
    expect(warnings(page)).to_contain_text("lesson=99 is ignored")
    expect(page.locator(".ss-title")).to_have_text(RECIPE)


def test_a_recording_that_did_not_arrive_can_be_tried_again(visit, site):
    page = visit(site)
    page.context.set_offline(True)
    link(page, INVOICE).click()
    expect(warnings(page)).to_contain_text("Check the connection")
    page.context.set_offline(False)
    press(page, "Try again")
    expect(page.locator(".ss-title")).to_have_text(INVOICE)


def test_a_bundled_recording_is_read_leniently_and_beside_jiter(visit, site):
    page = visit(f"{site}?recording=messy&at=end")
    press(page, "Read leniently")
    expect(page.locator('[data-ending="complete"]')).to_contain_text("repairs")
    page.goto(f"{site}?recording=invoice&view=compare&columns=jiter,growing&at=end")
    expect(page.locator('[data-policy="jiter"] [data-value]').first).not_to_be_empty()
    expect(warnings(page)).to_have_count(0)


def test_the_licences_and_the_picture_for_link_cards_are_served(visit, site):
    page = visit(site)
    licences = link(page, "Licences").get_attribute("href")
    picture = page.locator('meta[property="og:image"]').get_attribute("content")
    with httpx.Client(base_url=site, trust_env=False) as host:
        text = host.get(licences).text
        assert all(name in text for name in ("Mozilla Public License", "Plotly", "jsonschema"))
        assert host.get(picture).content.startswith(b"\x89PNG")


def test_opened_as_a_file_it_says_how_to_serve_it(visit, build):
    folder = build("growth")
    page = visit((folder / "index.html").as_uri(), ready="h1", also=[folder.as_uri()])
    expect(page.locator("body")).to_contain_text("python -m http.server")


def test_a_page_from_before_a_new_build_asks_to_be_reloaded(visit, build, tmp_path):
    har = tmp_path / "run.har"
    har.write_text(samples.har(samples.entry(), samples.entry()))
    build(har)
    with serving(tmp_path) as url:
        page = visit(url)
        har.write_text(samples.har(samples.entry(), samples.entry('{"new": 1,}')))
        build(har, "--title", "Second build")
        link(page, "response 2").click()
        expect(warnings(page)).to_contain_text("If the site has been updated, reload")
        press(page, "Reload")
        expect(page).to_have_title("Second build · stream_struct")


def test_a_site_of_a_file_and_a_tour_holds_only_those(visit, build, tmp_path):
    (tmp_path / "answer.txt").write_text("{'total': 42}")
    lesson = '[[lesson]]\ntitle = "Mine"\ntext = "Look."\nrecording = "invoice"\n'
    (tmp_path / "talk.toml").write_text(f'title = "My talk"\n{lesson}')
    build(tmp_path / "answer.txt", "--lessons", tmp_path / "talk.toml")
    with serving(tmp_path) as url:
        page = visit(url)
        expect(page.locator(".ss-places a")).to_have_text(["answer.txt", "Mine"])
        assert ending_of(page, "answer.txt").startswith("Error")
        press(page, "Read leniently")
        expect(value(page, "/total")).to_have_text("42")
        press(page, "Lessons")
        expect(page.locator(".ss-lesson")).to_contain_text("Look.")


def test_on_a_phone_the_lists_open_on_request_and_nothing_is_wider_than_the_screen(visit, site):
    page = visit(site, color_scheme="dark", **PHONE)

    def fits():
        return page.evaluate("document.documentElement.scrollWidth") <= PHONE["size"][0]

    expect(page.locator(".ss-root")).to_have_attribute("data-dark", "")
    expect(value(page, "/title")).to_be_in_viewport()
    assert fits()
    press(page, "Recordings")
    link(page, INVOICE).tap()
    expect(page.locator(".ss-title")).to_have_text(INVOICE)
    expect(link(page, INVOICE)).to_be_hidden()

    press(page, "Your file")
    page.reload()
    watch(page, samples.UNKNOWN_SSE)
    expect(warnings(page)).to_be_in_viewport(ratio=1)
    assert fits()
    watch(page, '{"total": 42}')
    expect(value(page, "/total")).to_be_in_viewport()
    expect(paste_box(page)).to_be_hidden()


def test_the_keyboard_alone_pastes_a_stream_and_steps_through_it(visit, site):
    page = visit(f"{site}?at=0")

    def tab_to(control, key="Tab"):
        for _ in range(12):
            page.keyboard.press(key)
            if control.evaluate("element => element === document.activeElement"):
                return
        pytest.fail(f"Tab does not reach {control}")

    tab_to(page.get_by_role("button", name="Your file"))
    page.keyboard.press("Enter")
    expect(paste_box(page)).to_be_visible()
    tab_to(paste_box(page))
    page.keyboard.type('{"total": 42}')
    page.keyboard.press("Control+Enter")
    expect(page.locator('[data-ending="complete"]')).to_be_visible()
    tab_to(page.get_by_role("button", name="Skip to the player"), "Shift+Tab")
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    expect(value(page, "/total")).to_have_text("4")


def test_in_firefox_a_paste_plays_and_its_link_opens_at_the_same_moment(firefox, site):
    firefox.open(f"{site}?at=68")
    assert firefox.address_at(RECIPE, 68) == "?at=68"
    firefox.press("Your file")
    firefox.find("Watch it")
    (box,) = firefox.command("/element", using="css selector", value="textarea").values()
    firefox.command(f"/element/{box}/value", text='{"total": 42}')
    firefox.press("Watch it")
    firefox.address_at("Pasted text", 13)
    firefox.press("Step back")
    firefox.press("Copy link")
    firefox.find("Copied")
    copied = firefox.evaluate("return navigator.clipboard.readText()")

    firefox.command("/refresh")
    assert "paste=" in firefox.address_at("Pasted text", 12)
    firefox.open(f"{site}?at=3#text={quote('[1, 2]')}")
    firefox.address_at("Pasted text", 3)
    firefox.open(copied)
    assert firefox.address_at("42", 12).startswith("?source=file&at=12#v1=")
