"""The player obeys keys, clicks and fingers, and keeps its place."""

from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from stream_struct.files.bundled import load_bundled
from tests.browser.driving import POSITION, frames_pass, position, press, seek


def test_keys_reach_the_player_after_a_click_but_stay_with_a_control_reached_by_tab(app, visit):
    page = visit(f"{app}?at=10")
    page.get_by_test_id("stSidebar").get_by_text("A 20 KB report").click()
    expect(page.get_by_role("heading", name="A 20 KB report")).to_be_visible()
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()

    speed = page.get_by_label("Speed")
    for click in (
        lambda: press(page, "Side by side"),
        lambda: (speed.dispatch_event("pointerdown"), speed.focus()),
    ):
        seek(page, 10)
        click()
        page.keyboard.press("ArrowRight")
        assert position(page) == 11
        click()
        page.keyboard.press("Space")
        press(page, "Pause")
    expect(page.locator(".ss-root")).to_have_attribute("data-view", "form")
    expect(speed).to_have_value("1")

    seek(page, 10)
    page.locator(POSITION).press("Tab")
    page.keyboard.press("ArrowRight")
    expect(speed).to_have_value("2")
    assert position(page) == 10
    expect(page.get_by_role("heading", name="A 20 KB report")).to_be_visible()


def test_no_turn_of_the_lessons_is_lost_and_projector_mode_has_two_ways_out(app, visit):
    page = visit(f"{app}?lesson=1&present=1")
    sidebar = page.get_by_test_id("stSidebar")
    for _ in range(4):
        page.keyboard.press("PageDown")
    expect(page.get_by_text("Lesson 5 of")).to_be_visible()
    expect(sidebar).to_be_hidden()
    page.keyboard.press("Escape")
    expect(sidebar).to_be_visible()
    page.keyboard.press("PageDown")
    expect(page.get_by_text("Lesson 6 of")).to_be_visible()
    expect(sidebar).to_be_visible()
    press(page, "Projector mode")
    expect(sidebar).to_be_hidden()
    press(page, "Exit projector mode")
    expect(sidebar).to_be_visible()


def test_the_address_follows_the_player_at_rest_so_reload_keeps_the_moment(app, visit):
    page = visit(f"{app}?recording=invoice&at=5")
    entries = page.evaluate("history.length")
    page.get_by_label("Pace").select_option("recorded")
    page.get_by_label("Step by").select_option("delta")
    seek(page, 42)
    link = {"recording": "invoice", "at": "42", "pace": "recorded", "step": "delta"}
    page.wait_for_url(lambda url: dict(parse_qsl(urlsplit(url).query)) == link)
    assert page.evaluate("history.length") == entries
    page.reload()
    expect(page.locator(POSITION)).to_have_value("42")
    expect(page.get_by_label("Pace")).to_have_value("recorded")
    expect(page.get_by_label("Step by")).to_have_value("delta")


def test_the_form_stands_still_until_the_chart_is_drawn(app, visit):
    page = visit(f"{app}?at=0", chart=True)
    held = []
    page.route("**/plotly*.min.js", lambda route: held.append(route))
    # Its patience with a network that hangs must not run out on a slow machine.
    page.add_init_script(
        "{ const set = setTimeout; setTimeout = (f, ms, ...a) => ms === 10000 || set(f, ms, ...a) }"
    )
    page.goto(app, wait_until="commit")
    expect(page.locator('[data-path="/title"]')).to_have_attribute("data-state", "arriving")
    still = position(page)
    frames_pass(page, 20)
    assert position(page) == still
    held[0].continue_()
    expect(page.locator(POSITION)).not_to_have_value(str(still))
    assert page.locator(".ss-plot .trace").count() > 0


def test_reduced_motion_opens_on_the_last_frame_and_plays_on_request(offline):
    page = offline(load_bundled("growth"), at=None, context={"reduced_motion": "reduce"})
    expect(page.locator(POSITION)).to_have_value("150")
    press(page, "Play")
    expect(page.locator("[data-ending=pending]")).to_be_attached()
