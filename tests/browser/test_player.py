"""The player's JavaScript, driven in exported files."""

import json

import pytest
from playwright.sync_api import expect

from stream_struct.files.bundled import load_bundled
from tests.analysis.streams import recording_of
from tests.browser.driving import field, final_fields, position, press, seek, value


def test_a_models_markup_stays_text(offline):
    attack = "</script><!--<script><img src=x onerror=document.title='run'>"
    call = (attack, [json.dumps({attack: attack})])
    page = offline(recording_of([attack], calls=[call], title=attack), at=9999)
    assert list(final_fields(page).values()) == [attack]
    assert page.title().startswith(attack)
    for panel in ("Repair", "Why held?", "Wire"):
        press(page, panel)
        assert page.locator("img").count() == 0
    expect(page.locator(".ss-field .ss-label")).to_have_text(attack)


def test_keys_and_buttons_step_by_character_and_by_delta(offline):
    page = offline(recording_of(['{"a', '": "hel', 'lo"}']))
    moves = []
    for key in (
        "ArrowRight",
        "Shift+ArrowRight",
        "Shift+ArrowRight",
        "ArrowLeft",
        "Shift+ArrowLeft",
    ):
        page.keyboard.press(key)
        moves.append(position(page))
    assert moves == [1, 3, 10, 9, 3]
    page.get_by_label("Pace").select_option("recorded")
    page.locator(".ss-title").click()
    page.keyboard.press("Space")
    expect(page.locator("[data-ending=complete]")).to_be_visible()
    page.get_by_label("Step by").select_option("delta")
    press(page, "Step back")
    assert position(page) == 10


def test_a_click_on_the_chart_seeks_and_the_cursor_keeps_in_step(offline):
    page = offline(load_bundled("growth"), chart=True)
    notch = page.locator(".ss-plot .point").bounding_box()
    middle = notch["x"] + notch["width"] / 2
    page.mouse.click(middle, notch["y"] - 60)
    assert position(page) == 68
    assert page.locator(".ss-cursor").bounding_box()["x"] == pytest.approx(middle, abs=1.5)


def test_a_schema_lays_the_form_out_before_it_fills(offline):
    page = offline(load_bundled("growth"))

    def tops():
        return [field(page, path).bounding_box()["y"] for path in ("/title", "/rating", "/tip")]

    empty = tops()
    assert page.locator('[data-state="waiting"]').count() == 6
    for at in (20, 68, 103, 150):
        seek(page, at)
        assert tops() == pytest.approx(empty, abs=0.5)


def test_a_schema_gives_titles_and_order_and_other_fields_still_appear(offline):
    schema = {"properties": {"b": {"title": "Bee"}, "a": {"enum": ["x"]}, "self": {"$ref": "#"}}}
    page = offline(recording_of(['{"extraField": 1, "a": "xy", "b": 2}'], schema=schema), at=26)
    expect(field(page, "/a")).not_to_contain_text("invalid")
    seek(page, 27)
    expect(field(page, "/a")).to_contain_text("'xy' is not one of ['x']")
    labels = page.locator(".ss-fields > * > .ss-members > .ss-field .ss-label")
    expect(labels).to_have_text(["Bee", "A", "Extra field"])


def test_each_channel_can_be_seen_and_prose_stays_prose(offline):
    page = offline(load_bundled("prose-then-calls"), at=9999)
    expect(page.locator("[data-policy]")).to_have_attribute("data-channel", "2")
    press(page, "get_weather")
    assert final_fields(page) == {"/city": "Lisbon"}
    press(page, "Text")
    expect(page.locator('[data-channel="0"]')).to_contain_text("Lisbon suits a slow day on foot.")
    assert final_fields(page) == {}


def test_side_by_side_scores_each_way_and_a_flicker_seeks(offline):
    page = offline(recording_of(['{"a": "x", "n": 4', "2.5}"]), view="compare")
    score = page.locator('[data-way="eager"] .ss-score b')
    expect(score).to_have_text(["at 17", "1", "1"])
    press(page, "per character")
    expect(score).to_have_text(["at 7", "2", "2"])
    press(page, "Flickers under eager")
    page.get_by_role("button", name="42 → nothing").click()
    assert position(page) == 19
    expect(value(page, "/a", "stable")).to_have_text("x")
    assert page.locator('[data-policy="json.loads"] [data-path]').count() == 0


def test_the_wire_shows_a_cut_character_and_an_extractor_that_gets_nothing(offline):
    page = offline(load_bundled("escapes"), at=146, panel="wire")
    wire = page.locator(".ss-wire")
    expect(wire.get_by_label("Delta")).to_have_text("🌊")
    expect(wire).to_contain_text("after a cut inside a character")
    expect(wire.get_by_label("Chunk").locator(".ss-fault")).to_have_text([r"\xf0\x9f", r"\x8c\x8a"])
    wire.get_by_role("combobox").select_option("openai_delta")
    expect(wire).to_contain_text("Nothing, from the whole stream.")


def test_reduced_motion_stills_the_caret(offline):
    page = offline(load_bundled("growth"), at=20)
    assert page.evaluate("document.getAnimations().length") > 0
    page.emulate_media(reduced_motion="reduce")
    page.wait_for_function("() => document.getAnimations().length === 0")
