"""What the form, its ending and the chart show, and that it fits."""

import json
import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from stream_struct.analysis.parsers import named_parser
from stream_struct.files.bundled import load_bundled
from stream_struct.player.export import export_html
from stream_struct.player.scene import InitialState, prepare
from stream_struct.player.tour_file import TourFile
from tests.analysis.streams import cut, recording_of
from tests.browser.driving import (
    choose_source,
    field,
    final_fields,
    frames_pass,
    position,
    press,
    seek,
    seek_to_end,
    type_into,
    value,
)

SIZES = [(390, 780), (1024, 768), (1280, 720), (1366, 768)]
OVERFLOWING = """(selector) => [...document.querySelectorAll(selector)]
  .filter((one) => one.scrollHeight > one.clientHeight + 1 || one.scrollWidth > one.clientWidth + 1)
  .map((one) => `${one.className}: ${one.textContent.slice(0, 30)}`)"""
BROKEN_WORDS = """() => [...document.querySelectorAll('.ss-label, .ss-headings span')]
  .filter((label) => label.offsetWidth > 1 && label.firstChild)
  .flatMap(({firstChild: text}) => [...text.data.matchAll(/\\S+/g)].filter((word) => {
    const range = new Range();
    range.setStart(text, word.index);
    range.setEnd(text, word.index + word[0].length);
    return range.getClientRects().length > 1;
  }).map(([word]) => word))"""
FIELD_TOPS = """(forms) => forms.filter((form) => form.dataset.policy !== 'jiter').map((form) =>
  [...form.querySelectorAll('.ss-field')].map((one) => one.getBoundingClientRect().top))"""


def resize(page, size):
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    frames_pass(page, 3)


def test_a_failed_ending_is_on_the_first_screen_at_every_size(app, visit):
    page = visit(f"{app}?lesson=7")
    for _ in ("form", "compare"):
        for size in SIZES:
            resize(page, size)
            expect(page.locator('[data-ending="error"]'), f"{size}").to_be_in_viewport(ratio=0.99)
        press(page, "Side by side")


def test_every_lesson_fits_a_projector_and_its_columns_line_up(visit, tmp_path):
    tour = TourFile().read()
    path = tmp_path / "tour.html"
    path.write_bytes(export_html(None, InitialState(), tour, plotly="cdn"))
    page = visit(f"{path.as_uri()}?present=1", size=(1280, 720), offline=True)
    for lesson in tour.lessons:
        expect(page.get_by_role("heading", name=lesson.title)).to_be_visible()
        frames_pass(page, 3)
        parts = "html, .ss-root, .ss-form, .ss-code, .ss-ending span"
        assert page.evaluate(OVERFLOWING, parts) == [], lesson.title
        tops = page.locator(".ss-column .ss-form").evaluate_all(FIELD_TOPS)
        assert all(one == pytest.approx(tops[0], abs=1) for one in tops), lesson.title
        page.keyboard.press("PageDown")


def test_on_a_phone_labels_are_whole_and_a_finger_scrolls_over_the_chart(offline):
    text = json.dumps({"recommendations": "x", "a": {"estimated_delivery_window": "soon"}, "n": 1})
    phone = {"has_touch": True, "is_mobile": True}
    page = offline(recording_of(cut(text, 4)), len(text), (390, 780), chart=True, context=phone)
    assert page.evaluate(BROKEN_WORDS) == []
    assert page.evaluate(OVERFLOWING, ".ss-field > .ss-label, .ss-card-head, .ss-title") == []

    page.wait_for_selector(".ss-plot .trace")
    chart = page.locator(".ss-plot-frame")
    box = chart.bounding_box()
    touch = page.context.new_cdp_session(page)
    for kind, rise in [("touchStart", 0), ("touchMove", 40), ("touchMove", 120), ("touchEnd", 0)]:
        points = [] if kind == "touchEnd" else [{"x": 200, "y": box["y"] + 30 - rise}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.wait_for_function("() => scrollY > 0")
    assert position(page) == len(text)
    chart.tap()
    assert 0 < position(page) < len(text)


def test_the_invoice_is_a_table_that_fills_cell_by_cell(offline):
    page = offline(load_bundled("invoice"), at=98, size=(1280, 720))
    expect(page.locator(".ss-headings span")).to_have_text(["Goods", "Quantity", "Price"])
    cells = [field(page, f"/lines/0/{key}") for key in ("goods", "quantity", "price")]
    assert [cell.get_attribute("data-state") for cell in cells] == ["final", "arriving", "waiting"]
    places = [cell.bounding_box() for cell in cells]
    assert len({place["y"] for place in places}) == 1
    seek(page, 192)
    assert [cell.bounding_box() for cell in cells] == places
    assert field(page, "/lines/1/price").bounding_box()["x"] == places[2]["x"]
    assert page.evaluate(OVERFLOWING, ".ss-form") == []
    assert page.evaluate(BROKEN_WORDS) == []


def test_the_form_follows_later_calls_and_says_which_position_is_which(offline):
    page = offline(load_bundled("prose-then-calls"))
    expect(page.locator("[data-ending]")).to_have_text("Streaming")
    expect(page.locator(".ss-form")).to_have_attribute("data-channel", "1")
    seek(page, 295)
    assert final_fields(page) == {"/city": "Lisbon"}
    expect(page.locator(".ss-counter")).to_have_text(["stream 295 / 295", "document 18 / 18"])
    timing = page.locator(".ss-timing")
    expect(timing).to_contain_text("this call whole 0.09 s later · whole answer after 3.44 s")
    press(page, "plan_day")
    expect(timing).to_contain_text("whole answer after 3.44 s")
    press(page, "Text")
    expect(page.get_by_label("Growth chart")).to_have_text(
        "GrowthThis channel is prose, so there are no fields to chart."
    )


def test_each_way_has_its_own_dashes_and_name_and_a_doubtful_value_is_flagged(offline):
    playable = prepare(recording_of(list('{"a": "x", "n": 425}')), parsers=[named_parser("jiter")])
    page = offline(playable, at=18, chart=True)
    names = page.locator(".ss-line-name")
    expect(names).to_have_text(["json.loads", "eager", "growing", "stable", "jiter"])
    edges = names.evaluate_all("all => all.map(one => one.getBoundingClientRect().toJSON())")
    for one, other in combinations(edges, 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
        assert min(across, down) < 1, "two names overlap"
    traces = page.locator(".ss-plot").evaluate("(plot) => plot.data")
    assert len({trace["line"]["dash"] for trace in traces if trace["mode"] == "lines"}) == 5
    assert [trace["x"] for trace in traces if trace["mode"] == "markers"] == [[18, 19]] * 2

    press(page, "Side by side")
    expect(value(page, "/n", "jiter")).to_have_text("42")
    expect(field(page, "/n", "jiter")).to_contain_text("unconfirmed")
    expect(field(page, "/a", "jiter")).not_to_contain_text("unconfirmed")
    seek(page, 20)
    expect(field(page, "/n", "jiter")).not_to_contain_text("unconfirmed")


def test_a_form_says_where_a_large_schemas_layout_stops(offline):
    schema = {"properties": {f"k{n}": {} for n in range(305)}}
    text = json.dumps({f"k{n}": n for n in range(10)})
    page = offline(recording_of([text], schema=schema), at=1)
    expect(page.get_by_text("only 300 fields ahead")).to_be_visible()
    assert page.locator("[data-path]").count() == 300
    seek(page, len(text) - 1)
    expect(page.get_by_text("only 300 fields ahead")).to_be_hidden()


def test_one_click_reads_leniently_and_each_repair_is_marked_on_its_field(app, visit):
    page = visit(f"{app}?recording=messy&at=end")
    ending = page.locator("[data-ending]")
    expect(ending).to_have_attribute("data-ending", "error")
    press(page, "Read leniently")
    expect(ending.locator("b")).to_have_text(re.compile(r"^Complete, with \d repairs$"))
    expect(ending).to_have_attribute("data-ending", "complete")
    expect(field(page, "/goods")).to_contain_text("inner quote")
    expect(field(page, "/supplier").locator(".ss-mend")).to_have_count(0)
    end = position(page)
    field(page, "/goods").locator(".ss-mend").click()
    assert 0 < position(page) < end
    seek(page, end)
    press(page, "Read strictly")
    expect(ending).to_have_attribute("data-ending", "error")
    seek(page, 5)
    expect(page).to_have_url(f"{app}/?recording=messy&at=5")


def test_the_ending_notes_further_documents_and_one_click_reads_them(app, visit):
    page = visit(app)
    choose_source(page, "Your file")
    type_into(page, "Or paste one", 'Here: {"a": 1} {"a": 2}')
    expect(page.get_by_text("No recorded timing")).to_be_visible()
    seek_to_end(page)
    expect(page.locator('[data-ending="complete"]')).to_contain_text("only the first")
    press(page, "Read all the documents")
    expect(value(page, "/1/a")).to_have_text("2")
