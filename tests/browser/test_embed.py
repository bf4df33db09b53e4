"""An exported player inside someone else's page."""

import pytest
from playwright.sync_api import expect

from stream_struct.files.bundled import load_bundled
from stream_struct.player.export import export_html
from stream_struct.player.scene import InitialState, prepare
from tests.browser.driving import POSITION, frames_pass, position


@pytest.fixture
def blog(visit, tmp_path):
    """Open a long page with the player in a frame, and return both."""

    def open_post(name, query, size=(640, 360), above=0):
        player, post = tmp_path / "player.html", tmp_path / "post.html"
        player.write_bytes(export_html(prepare(load_bundled(name)), InitialState(), plotly="cdn"))
        post.write_text(
            f'<body style="margin: {above}px 0 3000px"><iframe src="player.html?embed=1&{query}" '
            f'width="{size[0]}" height="{size[1]}" style="border: 0"></iframe>'
        )
        page = visit(post.as_uri(), ready="iframe", also=[player.as_uri()], offline=True)
        frame = page.frames[1]
        frame.wait_for_selector(POSITION)
        return page, frame

    return open_post


def test_it_fills_a_frame_of_any_size_with_nothing_cut(blog):
    page, frame = blog("growth", "at=150")
    for size in [(320, 320), (320, 560), (640, 360), (800, 450), (960, 540), (1300, 740)]:
        page.locator("iframe").evaluate("(it, size) => { [it.width, it.height] = size }", size)
        frame.wait_for_function("([w, h]) => innerWidth === w && innerHeight === h", arg=size)
        frames_pass(frame, 2)
        for part in (POSITION, "[data-ending=complete]", '[data-path="/tip"]', ".ss-policies"):
            expect(frame.locator(part), f"{part} at {size}").to_be_in_viewport(ratio=0.99)
        box = frame.locator(".ss-root").bounding_box()
        assert (box["width"], box["height"]) == pytest.approx(size, abs=12)
        if size[0] >= 640:
            expect(frame.locator('[data-path="/title"]')).to_be_in_viewport(ratio=0.99)
    expect(frame.locator(".ss-header")).to_be_hidden()
    expect(frame.locator(".ss-inspector")).to_be_hidden()
    expect(frame.get_by_label("Growth chart")).to_contain_text("The chart cannot be drawn")


def test_it_leaves_the_pages_keys_and_wheel_alone_until_it_is_clicked(blog):
    page, frame = blog("report", "at=5000")
    form = frame.locator(".ss-form")
    page.keyboard.press("ArrowRight")
    form.hover()
    page.mouse.wheel(0, 40)
    page.wait_for_function("scrollY > 0")
    assert position(frame) == 5000
    expect(form).to_have_css("overflow-y", "hidden")
    expect(frame.get_by_role("button", name="Follow the stream")).to_be_hidden()

    page.mouse.click(40, 150)
    page.keyboard.press("ArrowRight")
    assert position(frame) == 5001
    expect(form).to_have_css("overflow-y", "auto")


def test_it_plays_only_while_it_is_seen_and_loops(blog):
    page, frame = blog("token-limit", "loop=1&speed=8", above=2000)
    opening = position(frame)
    frames_pass(page, 30)
    assert position(frame) == opening
    page.locator("iframe").scroll_into_view_if_needed()
    frame.wait_for_function("() => document.querySelector('[data-ending=truncated]')")
    frame.wait_for_function("() => document.querySelector('[data-ending=pending]')")


def test_a_finger_seeks_by_a_tap_or_a_drag_but_not_by_a_scroll_and_leaves_no_tooltip(offline):
    phone = {"has_touch": True, "is_mobile": True}
    page = offline(load_bundled("growth"), at=10, size=(390, 600), chart=True, context=phone)
    session = page.context.new_cdp_session(page)

    def swipe(share, across, down):
        box = page.locator(POSITION).bounding_box()
        x, y = box["x"] + box["width"] * share, box["y"] + box["height"] / 2
        for step in range(11):
            point = {"x": x + across * step / 10, "y": y + down * step / 10}
            kind = "touchMove" if step else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        frames_pass(page, 3)

    swipe(0.5, 0, 0)
    assert position(page) == pytest.approx(75, abs=3)
    swipe(0.5, 200, 0)
    assert position(page) == 150
    swipe(0.2, 2, -80)
    assert position(page) == 150
    page.wait_for_function("scrollY > 0")

    page.wait_for_selector(".ss-plot .trace")
    frame = page.locator(".ss-plot-frame")
    frame.tap()
    assert position(page) < 150
    x, y, width, height = frame.bounding_box().values()
    reaches_plotly = "([x, y]) => document.elementFromPoint(x, y).closest('.ss-plot') !== null"
    assert not page.evaluate(reaches_plotly, [x + width / 2, y + height / 2])
