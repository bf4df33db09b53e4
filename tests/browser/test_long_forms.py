"""A form that is longer than its window."""

import json

import pytest
from playwright.sync_api import expect

from stream_struct.files.bundled import load_bundled
from stream_struct.player.export import export_html
from stream_struct.player.scene import InitialState
from stream_struct.player.tour_file import TourFile
from tests.analysis.streams import cut, recording_of
from tests.browser.driving import (
    POSITION,
    field,
    final_fields,
    frames_pass,
    position,
    press,
    seek,
    seek_to_end,
)
from tests.cli.running import run

PLAYED_TO = """(at) => document.querySelector('[aria-label="Position"]').valueAsNumber >= at"""


def play_on(page, characters):
    page.wait_for_function(PLAYED_TO, arg=position(page) + characters)


def test_a_long_form_follows_the_cursor_and_can_page_back(offline):
    page = offline(load_bundled("report"))
    for at in (15_000, 300, 20_000):
        seek(page, at)
        expect(page.locator("[data-current]")).to_be_in_viewport()
    expect(page.locator(".ss-verdict")).to_contain_text("last measured at")
    expect(page.get_by_label("Growth chart")).to_contain_text("100 seeded prefixes")
    seek_to_end(page)
    pages = [final_fields(page)]
    while (earlier := page.get_by_role("button", name="Show earlier")).is_visible():
        earlier.scroll_into_view_if_needed()
        read = page.locator("[data-path]").first.element_handle()
        top = read.bounding_box()["y"]
        earlier.click()
        assert read.bounding_box()["y"] == pytest.approx(top, abs=1)
        pages.append(final_fields(page))
    assert max(map(len, pages)) <= 240 + 8
    assert len({path for fields in pages for path in fields}) == 363


def test_a_reader_who_scrolls_back_is_left_there_until_they_ask_to_follow(offline):
    page = offline(load_bundled("report"), at=5000)
    press(page, "Play")
    page.locator(".ss-form").press("Home")
    expect(page.locator("[data-path]").first).to_be_in_viewport()
    path = page.locator("[data-path]").first.get_attribute("data-path")
    play_on(page, 1200)
    expect(field(page, path)).to_be_in_viewport()
    for name in ("Pause", "growing", "Play", "Pause"):
        press(page, name)
        frames_pass(page, 3)
        expect(field(page, path)).to_be_in_viewport()
    press(page, "Follow the stream")
    expect(page.locator("[data-current]")).to_be_in_viewport()

    page.locator(".ss-form").focus()
    for _ in range(3):
        page.keyboard.press("Tab")
    assert page.locator(".ss-form:focus-within").count() == 0


def test_playing_drops_no_chip_from_the_screen(offline):
    page = offline(recording_of(cut(json.dumps(list(range(200))), 4)), at=250)
    press(page, "Play")
    play_on(page, 2)
    assert "/0" in final_fields(page)


def test_playing_leaves_no_gap_when_keys_come_out_of_the_schemas_order(offline):
    names = [f"key_{number}" for number in range(80)]
    text = json.dumps({name: [1, 2] for name in [*names[1:], names[0]]})
    schema = {"properties": {name: {} for name in names}}
    page = offline(recording_of(cut(text, 4), schema=schema), at=text.index("key_70"))
    at_rest = final_fields(page)
    press(page, "Play")
    play_on(page, 2)
    assert final_fields(page).keys() >= {f"/{name}/{n}" for name in names[1:70] for n in (0, 1)}
    assert final_fields(page).items() >= at_rest.items()


def test_at_the_end_all_four_forms_show_the_end(offline):
    page = offline(load_bundled("report"), at=99_999, view="compare")
    expect(page.locator("[data-current]")).to_have_count(4)
    expect(page.locator('[data-policy="json.loads"] [data-current]')).to_be_in_viewport()


def test_projector_mode_keeps_the_arriving_field_in_view(offline):
    page = offline(load_bundled("report"), at=15_000, size=(1280, 720), present=True)
    for name in (None, "Exit projector mode", "Projector mode"):
        if name:
            press(page, name)
        frames_pass(page, 5)
        expect(page.locator("[data-policy=eager] [data-current]")).to_be_in_viewport(ratio=0.9)


def test_a_lesson_shows_what_it_talks_about_on_a_small_screen(visit, tmp_path):
    path = tmp_path / "tour.html"
    path.write_bytes(export_html(None, InitialState(), TourFile().read(), plotly="cdn"))
    page = visit(path.as_uri(), size=(1280, 720))
    for query in ("lesson=8", "lesson=10", "lesson=8&present=1", "lesson=10&present=1"):
        page.goto(f"{path.as_uri()}?{query}")
        text = page.get_by_label("Buffer", exact=True).locator("> div")
        expect(text, query).to_be_in_viewport(ratio=0.95)


def test_the_buttons_of_a_long_form_are_clear_of_each_other_and_keep_the_focus(offline):
    page = offline(load_bundled("report"), at=20_000)
    form = page.locator(".ss-form")
    earlier, later, follow = (
        page.get_by_role("button", name=name) for name in ("Show earlier", "Show later", "Follow")
    )
    while earlier.is_visible():
        earlier.press("Enter")
    expect(form).to_be_focused()
    later.focus()
    above, below = later.bounding_box(), follow.bounding_box()
    assert above["y"] + above["height"] <= below["y"]
    while later.is_visible():
        later.press("Enter")
    expect(form).to_be_focused()
    follow.press("Enter")
    expect(follow).to_be_hidden()
    expect(form).to_be_focused()


def test_a_lesson_opened_in_projector_mode_shows_the_arriving_field(visit, tmp_path):
    lesson = '[[lesson]]\ntitle = "A"\ntext = "B"\nrecording = "report"\nat = {}\n'
    (tmp_path / "talk.toml").write_text(lesson.format(15_000) + lesson.format(9000))
    path = tmp_path / "talk.html"
    assert run("export", "--lessons", tmp_path / "talk.toml", "-o", path).exit_code == 0
    page = visit(f"{path.as_uri()}?present=1", size=(1280, 720))
    for at in (15_000, 9000):
        expect(page.locator(POSITION)).to_have_value(str(at))
        frames_pass(page, 5)
        expect(page.locator("[data-policy=eager] [data-current]")).to_be_in_viewport()
        page.keyboard.press("PageDown")
