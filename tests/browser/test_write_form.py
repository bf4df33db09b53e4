"""`write_form` in someone's own app, started with no configuration."""

from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.browser.driving import field, final_fields, press, value
from tests.browser.own_app import running_script
from tests.live.servers import wait_until
from tests.support import chromium

SCRIPT = Path(__file__).with_name("form_app.py")
ACCENT = """field => {
  const probe = field.appendChild(document.createElement("i"));
  probe.style.cssText = "color: var(--ss-accent); display: none";
  return getComputedStyle(probe).color.match(/[0-9.]+/g).slice(0, 3).map(Number);
}"""
WATCH_FORM = """(number) => {
  window.faults ??= [];
  let [root, height] = [null, 0];
  const look = () => {
    const now = document.querySelectorAll(".ss-root")[number ?? 0];
    if (root && now !== root) faults.push("remounted");
    if (root && now?.offsetHeight < height) faults.push(`${height} to ${now.offsetHeight}`);
    [root, height] = [now, now?.offsetHeight];
    requestAnimationFrame(look);
  };
  look();
}"""


@pytest.fixture(scope="module")
def own_app(tmp_path_factory):
    chromium()
    with running_script(SCRIPT, tmp_path_factory.mktemp("app")) as url:
        yield url


@pytest.fixture
def case(own_app, visit, tmp_path):
    def open_case(name, ready="[data-testid=stButton]", **options):
        query = urlencode({"case": name, "folder": tmp_path})
        return visit(f"{own_app}?{query}", ready=ready, **options)

    return open_case


def states(page):
    return page.locator("[data-state]").evaluate_all("all => all.map(one => one.dataset.state)")


def test_in_a_chat_it_waits_arrives_ends_and_is_redrawn_from_history(case, tmp_path):
    page = case("chat", color_scheme="dark", chart=True)
    page.get_by_placeholder("Ask").fill("Soup")
    page.keyboard.press("Enter")
    expect(field(page, "/tip")).to_be_visible()
    assert states(page) == ["waiting"] * 3
    page.evaluate(WATCH_FORM)

    (tmp_path / "begin").touch()
    expect(value(page, "/tip")).to_have_text("Save")
    assert states(page) == ["final", "final", "arriving"]
    red, _, blue = field(page, "/tip").evaluate(ACCENT)
    assert blue > red  # under Streamlit's own red theme, arriving must not look like an error
    (tmp_path / "finish").touch()
    expect(page.locator("[data-ending=complete]")).to_be_visible()
    expect(page.get_by_text("serves=12, tip='Save it')")).to_be_visible()
    whole = {"/title": "<b>**Lemon**</b>", "/serves": "12", "/tip": "Save it"}
    assert final_fields(page) == whole
    assert page.evaluate("faults") == []

    colour = "element => getComputedStyle(element).color"
    assert value(page, "/tip").evaluate(colour) == page.get_by_test_id("stApp").evaluate(colour)
    press(page, "Rerun")
    expect(page.get_by_text("serves=12")).to_have_count(0)
    expect(page.locator("[data-ending=complete]")).to_be_visible()
    assert final_fields(page) == whole
    assert page.evaluate("window.Plotly") is None


def test_earlier_answers_keep_still_at_each_new_message(case):
    page = case("plain_chat", ready="textarea")
    for count, question in enumerate(["Bill", "Bill", '["{", "[1] Smith"]', "Bill"], 1):
        page.get_by_placeholder("Ask").fill(question)
        page.keyboard.press("Enter")
        expect(page.get_by_text(f"{count} answers")).to_be_visible()
        expect(page.locator("[data-ending=complete]")).to_have_count(count)
        page.evaluate(WATCH_FORM, count - 1)
    assert page.evaluate("faults") == []
    assert page.locator("[data-table]").count() == 0  # it was cards while it arrived


def test_it_works_in_columns_twice_on_a_page_and_in_a_fragment(case):
    page = case("layouts")
    expect(value(page, "/lines/1/price")).to_have_text("7.5")
    expect(page.locator("[data-ending=truncated]")).to_contain_text("length")
    expect(field(page, "/amount")).to_contain_text("cut off")
    expect(page.get_by_text("Raised TruncatedError")).to_be_visible()
    expect(value(page, "/round")).to_have_text("1")
    press(page, "Again")
    expect(value(page, "/round").filter(visible=True)).to_have_text("2")
    expect(page.locator("[data-ending=complete]")).to_have_count(2)


def test_a_rerun_or_stop_closes_the_source(case, tmp_path):
    page = case("leaving")
    press(page, "Endless")
    expect(value(page, "/tip")).to_contain_text("and on and on")
    press(page, "Silent")
    expect(value(page, "/tip").filter(visible=True)).to_have_text("Wait")
    wait_until((tmp_path / "endless closed").exists)
    assert not (tmp_path / "silent closed").exists()
    press(page, "Stop")
    wait_until((tmp_path / "silent closed").exists)
    expect(page.locator("[data-ending=truncated]")).to_contain_text("It was stopped")


def test_a_browser_that_stalls_misses_nothing_and_the_form_never_shrinks(case):
    page = case("long", ready="[data-value]")
    page.evaluate(WATCH_FORM)
    page.evaluate("{ const end = Date.now() + 800; while (Date.now() < end); }")
    expect(page.locator("[data-ending=complete]")).to_be_visible()
    assert "/huts/29/name" in final_fields(page)
    assert page.evaluate("faults") == []
