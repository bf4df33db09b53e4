"""Links that were released open as they did then, in the app and in an export.

Each row is what release 488bcd6 showed. A row may be added, but never changed.
"""

import pytest
from playwright.sync_api import expect

from stream_struct.player.export import export_html
from stream_struct.player.tour_file import TourFile
from tests.browser.driving import POSITION

# The query, then the start of the title, the position, and the buttons that are pressed.
LINKS = [
    ("recording=growth&policy=eager&at=68", "A recipe card", 68, ["eager", "Buffer"]),
    ("recording=messy&at=40&lenient=1&panel=repair", "JSON with bad", 40, ["eager", "Repair"]),
    ("recording=invoice&at=9&policy=stable&policy=growing", "An invoice", 9, ["growing", "Buffer"]),
    (
        "recording=invoice&at=40&view=compare&counting=character&panel=wire",
        "An invoice",
        40,
        ["Side by side", "eager", "per character", "Wire"],
    ),
    (
        "lesson=1&recording=invoice&at=12&policy=stable",
        "A recipe card",
        12,
        ["Side by side", "stable", "per delta", "Buffer"],
    ),
]


@pytest.mark.parametrize("host", ["app", "file"])
def test_a_released_link_opens_the_same_screen(request, visit, tmp_path, host):
    if host == "app":
        url = request.getfixturevalue("app")
    else:
        tour, path = TourFile().read(), tmp_path / "tour.html"
        path.write_bytes(export_html(None, tour.lessons[0].initial, tour, plotly="cdn"))
        url = path.as_uri()
    page = visit(url)
    for query, title, position, pressed in LINKS:
        page.goto(f"{url}?{query}")
        expect(page.locator(".ss-title")).to_contain_text(title)
        expect(page.locator(POSITION)).to_have_value(str(position))
        expect(page.locator('.ss-root [aria-pressed="true"]:visible')).to_have_text(pressed)
        expect(page.get_by_text("is ignored")).to_have_count(0)
