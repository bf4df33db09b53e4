import json
import sys

import pytest
from playwright.sync_api import expect

from tests.analysis.streams import fields_of
from tests.browser.driving import (
    POSITION,
    choose_source,
    field,
    final_fields,
    position,
    press,
    running_app,
    seek,
    seek_to_end,
    type_into,
    value,
)

AT_THE_NOTCH = "?recording=growth&policy=eager&at=68"


def test_it_opens_playing_growth_and_plays_to_the_end_with_no_server_work(app, visit):
    page = visit(app, chart=True)
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    expect(page.locator('[data-policy="eager"][data-channel="0"]')).to_be_visible()
    expect(page.get_by_text("synthetic", exact=True)).to_be_visible()
    page.wait_for_selector(".ss-plot .scatterlayer .trace")
    page.evaluate("window.sent = 0; WebSocket.prototype.send = () => window.sent++; null")
    page.get_by_label("Speed").select_option("8")
    expect(page.locator("[data-ending]")).to_have_attribute("data-ending", "complete")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    press(page, "stable")
    assert len(final_fields(page)) == 8
    assert page.evaluate("window.sent") == 0
    expect(page.get_by_label("Growth chart")).to_contain_text("150 of 150json.loads: 1 of 150")


def test_the_rating_notches_under_eager_and_is_held_under_growing(app, visit):
    page = visit(app + AT_THE_NOTCH)
    assert position(page) == 68
    expect(field(page, "/rating")).to_contain_text("taken back")
    expect(page.locator(".ss-verdict")).to_contain_text("Expecting ',' delimiter")
    expect(page.get_by_label("Buffer").locator(".ss-tail")).to_have_text(', "rating": 4.')

    def ratings():
        return [seek(page, at) or value(page, "/rating").text_content() for at in (67, 68, 69, 70)]

    assert ratings() == ["4", "", "4.5", "4.5"]
    seek(page, 68)
    press(page, "growing")
    assert position(page) == 68
    expect(field(page, "/rating")).to_have_attribute("data-state", "arriving")
    expect(field(page, "/rating")).to_contain_text("held")
    assert ratings() == ["", "", "", "4.5"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_everything_fits_a_small_laptop_in_either_theme(app, visit, scheme):
    page = visit(app + AT_THE_NOTCH, color_scheme=scheme)
    for part in (POSITION, '[data-path="/tip"]', ".ss-plot", ".ss-verdict"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.locator(".ss-root[data-dark]").count() == (scheme == "dark")


def test_a_narrow_window_needs_no_sideways_scrolling(app, visit):
    page = visit(app + AT_THE_NOTCH, size=(390, 800))
    edges = page.locator(".ss-root :is(.ss-card, button, select)").evaluate_all(
        "all => all.map(one => one.getBoundingClientRect().right)"
    )
    assert 300 < max(edges) <= 390


@pytest.mark.parametrize(
    ("name", "ending", "words", "path"),
    [
        ("rate-limit", "error", "Too many output tokens", "/verdict"),
        ("token-limit", "truncated", "finish_reason is length", "/amount"),
    ],
)
def test_a_failed_stream_never_looks_finished(app, visit, name, ending, words, path):
    page = visit(f"{app}?recording={name}&at=9999")
    expect(page.locator(f'[data-ending="{ending}"]')).to_contain_text(words)
    expect(field(page, path)).to_contain_text("cut off")
    expect(field(page, path)).to_have_attribute("data-state", "arriving")


def test_choosing_a_recording_plays_it_and_keeps_the_policy(app, visit):
    page = visit(f"{app}?policy=stable&at=68")
    page.get_by_text("Three parallel tool calls").click()
    expect(page.get_by_role("button", name="find_ferries")).to_be_visible()
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    expect(page.locator('[data-policy="stable"]')).to_be_visible()
    expect(page).to_have_url(f"{app}/?recording=parallel-calls&policy=stable")


def test_a_bad_link_is_explained_literally_and_opens_no_file(app, visit):
    page = visit(f"{app}?recording=`**pyproject.toml**`<img src=x>&channel=7&at=3")
    expect(page.get_by_test_id("stAlert").first).to_contain_text("`**pyproject.toml**`<img src=x>")
    expect(page.get_by_test_id("stAlert").last).to_contain_text("channel=7")
    expect(page.get_by_role("heading", name="A recipe card")).to_be_visible()


def test_pasted_text_plays_up_to_its_fault_and_a_bad_file_gets_a_message(app, visit):
    page = visit(app)
    choose_source(page, "Your file")
    type_into(page, "Or paste one", '{"<i>key</i>": "**bold** <b>x</b>", "b": oops}')
    expect(page.get_by_text("No recorded timing")).to_be_visible()
    seek_to_end(page)
    assert final_fields(page) == {"/<i>key<~1i>": "**bold** <b>x</b>"}
    expect(page.locator(".ss-fault")).to_have_text("o")
    expect(page.locator('[data-ending="error"]')).to_contain_text("column 42")

    picture = {"name": "a.png", "mimeType": "image/png", "buffer": b"\x89PNG\r\n\x1a\n\0\0\xff"}
    page.locator("input[type=file]").first.set_input_files(picture)
    expect(page.get_by_test_id("stAlertContentError")).to_contain_text("not UTF-8 text")


def test_an_upload_outlasts_a_look_at_another_source_and_names_no_provider(app, visit):
    page = visit(app)
    choose_source(page, "Your file")
    upload = {"name": "mine.json", "mimeType": "text/plain", "buffer": b'{"a": 1}'}
    page.locator("input[type=file]").first.set_input_files(upload)
    expect(page.locator(".ss-source")).to_have_text("no provider")
    choose_source(page, "Lessons")
    expect(page.get_by_label("Lesson", exact=True).last).to_contain_text("synthetic recording")
    choose_source(page, "Your file")
    expect(page.locator(".ss-title")).to_have_text("mine.json")


def test_space_pauses_after_a_recording_is_picked(app, visit):
    page = visit(f"{app}?at=0")
    page.get_by_text("A 20 KB report").click()
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()


def test_a_file_past_the_players_limit_is_refused(app, visit):
    page = visit(app)
    choose_source(page, "Your file")
    large = {
        "name": "a.json",
        "mimeType": "text/plain",
        "buffer": json.dumps([0] * 20_001).encode(),
    }
    page.locator("input[type=file]").first.set_input_files(large)
    expect(page.get_by_test_id("stAlertContentError")).to_contain_text("limit of 20,000 fields")


@pytest.mark.parametrize(
    "name",
    [
        "openai-chat-weather-forecast.sse",
        "anthropic-prose-then-itinerary-tool.sse",
        "gemini-book-json.sse",
    ],
)
def test_a_real_stream_named_on_the_command_line_fills_the_form(shared, visit, name):
    manifest = json.loads((shared / "streams" / "manifest.json").read_text("utf-8"))
    (document,) = next(one for one in manifest if one["file"] == name)["expected"]["documents"]
    with running_app(shared / "streams" / name) as url:
        page = visit(f"{url}?at=99999")
        assert final_fields(page) == {
            path: one if isinstance(one, str) else json.dumps(one)
            for path, one in fields_of(document["value"]).items()
        }


def test_streamlit_run_starts_the_same_app(visit):
    streamlit = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true"]
    with running_app(command=[*streamlit, "--server.port"]) as url:
        expect(value(visit(url + AT_THE_NOTCH), "/minutes")).to_have_text("15")
