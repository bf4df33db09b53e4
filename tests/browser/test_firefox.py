"""The app and an export in Firefox."""

import pytest

from stream_struct.files.bundled import load_bundled
from stream_struct.player.export import export_html
from stream_struct.player.scene import InitialState, prepare
from stream_struct.player.tour_file import TourFile
from tests.browser.driving import BACK_TWICE

PLAY_TO_THE_END = """
const found = (selector) => new Promise(function look(resolve) {
  const element = document.querySelector(selector);
  element ? resolve(element) : setTimeout(look, 50, resolve);
});
return (async () => {
  await found(".ss-plot .trace");
  const rating = await found('[data-path="/rating"]');
  const atTheNotch = rating.dataset.status;
  (await found('[aria-label="Play"]')).click();
  const ending = await found('[data-ending="complete"]');
  return {
    atTheNotch,
    rating: rating.querySelector("[data-value]").textContent,
    finalFields: document.querySelectorAll('[data-state="final"]').length,
    endingIsOnScreen: ending.getBoundingClientRect().bottom <= innerHeight,
  };
})();
"""


def test_the_app_and_an_export_play_to_the_end(firefox, app, tmp_path):
    export = tmp_path / "player.html"
    export.write_bytes(export_html(prepare(load_bundled("growth")), InitialState(68, {"speed": 8})))
    for url in (f"{app}?at=68&speed=8", export.as_uri()):
        firefox.open(url)
        assert firefox.evaluate(PLAY_TO_THE_END) == {
            "atTheNotch": "taken back",
            "rating": "4.5",
            "finalFields": 8,
            "endingIsOnScreen": True,
        }


@pytest.fixture(scope="module")
def tour():
    return TourFile().read()


@pytest.fixture(params=["app", "file"])
def url(request, tour, tmp_path):
    """The address of the bundled tour, in the app or in an exported file."""
    if request.param == "app":
        return f"{request.getfixturevalue('app')}/"
    (tmp_path / "tour.html").write_bytes(export_html(None, tour.lessons[0].initial, tour))
    return (tmp_path / "tour.html").as_uri()


def test_history_and_the_clipboard_keep_the_moment(firefox, tour, url):
    first, second = tour.lessons[:2]
    stepped = second.initial.at + 1
    changed = f"?lesson=2&at={stepped}&panel=wire"

    firefox.open(f"{url}?lesson=1#kept")  # a fragment belongs to the lesson that it came with
    firefox.press("Next")
    assert firefox.address_at(second.title, second.initial.at) == "?lesson=2"
    for name in ("Step forward", "Wire", "Copy link"):
        firefox.press(name)
    firefox.find("Copied")
    copied = firefox.evaluate("return navigator.clipboard.readText()")
    assert copied == url + changed

    firefox.command("/back")
    assert firefox.address_at(first.title, first.initial.at) == "?lesson=1#kept"
    for move in ("/forward", "/refresh"):
        firefox.command(move)
        assert firefox.address_at(second.title, stepped) == changed


def test_going_back_twice_at_once_keeps_the_way_forward(firefox, tour, url):
    def expect_lesson(number):
        lesson = tour.lessons[number - 1]
        assert firefox.address_at(lesson.title, lesson.initial.at) == f"?lesson={number}"

    firefox.open(f"{url}?lesson=1")
    for number in (2, 3):
        firefox.press("Next")
        expect_lesson(number)
    for milliseconds in (0, 120):
        firefox.evaluate(f"({BACK_TWICE})(arguments[0])", milliseconds)
        expect_lesson(1)
        for number in (2, 3):
            firefox.command("/forward")
            expect_lesson(number)


def test_a_copied_link_keeps_a_strict_reading_of_a_lenient_lesson(firefox, url):
    firefox.open(f"{url}?lesson=10")
    firefox.press("Read strictly")
    firefox.find("Read leniently")
    firefox.press("Copy link")
    firefox.find("Copied")
    link = firefox.evaluate("return navigator.clipboard.readText()")
    firefox.open(link)
    firefox.find("Read leniently")
    ending = 'return document.querySelector("[data-ending]").dataset.ending'
    assert firefox.evaluate(ending) == "error"
