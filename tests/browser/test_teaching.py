from playwright.sync_api import expect

from stream_struct.files.bundled import load_bundled
from stream_struct.files.loading import open_recordings
from stream_struct.player.tour_file import TourFile
from tests.browser.driving import POSITION, choose_source, download, position, press, seek, value


def test_the_tour_stops_at_each_lessons_moment(app, visit):
    page, lessons = visit(app), TourFile().read().lessons
    choose_source(page, "Lessons")
    for number, lesson in enumerate(lessons, 1):
        expect(page.get_by_role("heading", name=lesson.title)).to_be_visible()
        assert position(page) == lesson.initial.at
        expect(page).to_have_url(f"{app}/?lesson={number}")
        expect(page.locator(".ss-inspector")).to_be_in_viewport(ratio=1)
        press(page, "Next" if number < len(lessons) else "Back")
    expect(page.get_by_text("Lesson 10 of 11")).to_be_visible()


def test_presenting_fits_four_forms_and_turns_lessons_with_a_clicker(app, visit):
    page = visit(f"{app}?present=1", size=(1280, 720))
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(page.get_by_text("Lesson 1 of 11")).to_be_visible()
    last_fields = page.locator('[data-path="/tip"]').all()
    assert len(last_fields) == 4
    for one in last_fields:
        expect(one).to_be_in_viewport(ratio=0.99)
    page.keyboard.press("PageDown")
    expect(page.get_by_text("Lesson 2 of 11")).to_be_visible()
    page.keyboard.press("PageUp")
    expect(page).to_have_url(f"{app}/?lesson=1&present=1")


def test_a_copied_link_reopens_the_same_moment(app, visit):
    page = visit(
        f"{app}?recording=parallel-calls&at=0", permissions=["clipboard-read", "clipboard-write"]
    )
    for name in ("find_ferries", "Side by side", "stable", "Repair"):
        press(page, name)
    page.get_by_label("Speed").select_option("2")
    seek(page, 100)
    press(page, "Copy link")
    expect(page.get_by_text("Copied")).to_be_visible()
    other = visit(page.evaluate("navigator.clipboard.readText()"))
    assert other.locator(".ss-root").inner_text() == page.locator(".ss-root").inner_text().replace(
        "Copied", "Copy link"
    )
    assert (position(other), other.get_by_label("Speed").input_value()) == (100, "2")
    expect(other.locator('[aria-label="Policy"] [aria-pressed="true"]')).to_have_text("stable")


def test_the_figure_player_recording_and_code_can_be_taken_away(app, visit, tmp_path):
    page = visit(f"{app}?recording=invoice&policy=growing&at=42", chart=True)
    page.wait_for_selector(".ss-plot .trace")
    press(page, "Take away")
    expect(page.get_by_role("dialog")).to_contain_text('read_stream(stream, policy="growing")')
    assert "accepts 1 of 192 prefixes" in download(page, "Download SVG", tmp_path).read_text(
        "utf-8"
    )
    assert download(page, "Download PNG", tmp_path).read_bytes().startswith(b"\x89PNG")
    saved = open_recordings(download(page, "Download recording", tmp_path))
    assert saved == [load_bundled("invoice")]
    expect(page.locator(POSITION)).to_have_value("42")

    exported = visit(download(page, "Download player", tmp_path).as_uri(), offline=True)
    press(exported, "Side by side")
    expect(value(exported, "/total", "eager")).to_have_text("42")
    expect(value(exported, "/total", "growing")).to_have_text("")


def test_cost_is_measured_on_request(app, visit):
    page = visit(f"{app}?at=0")
    press(page, "Cost")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("Over 57 deltas")
    expect(dialog.locator(".scatterlayer .trace")).to_have_count(5)
    expect(dialog).to_contain_text("jiter")
