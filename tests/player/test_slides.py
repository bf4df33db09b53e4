"""A tour as a PDF, read back as a PDF reader would."""

import pytest
from pypdfium2 import PdfDocument

from stream_struct.player.tour_file import TourFile
from tests.cli.running import run
from tests.paper import brightest_edge
from tests.support import chromium

pytestmark = pytest.mark.slow

SLIDE_POINTS = (960, 540)
SENTENCES = [f"This is sentence {number} of a long lesson." for number in range(120)]
LINES = [f"print({number})" for number in range(60)]
CODE = "\n".join(LINES)
TALK = f"""
[[lesson]]
title = "A <b>title</b>"
text = "With no moment."
recording = "growth"
embed = true

[[lesson]]
title = "Long"
text = "{" ".join(SENTENCES)}"
code = '''{CODE}'''
recording = "growth"

[[lesson]]
title = "Deep in a report"
text = "Look at the figures."
recording = "report"
at = 15000
"""


def export_pages(folder, tour, *options):
    chromium()
    result = run("export", "--lessons", tour, *options, "-o", folder / "slides.pdf")
    assert result.exit_code == 0, result.stderr
    return list(PdfDocument(folder / "slides.pdf"))


def shows(page, words):
    """Whether the words are on the page. Spaces are ignored, since a PDF holds only positions."""
    return "".join(words.split()) in "".join(page.get_textpage().get_text_bounded().split())


def size(page):
    return tuple(map(round, page.get_size()))


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("talk")
    (folder / "talk.toml").write_text(TALK)
    return export_pages(folder, folder / "talk.toml", "--theme", "dark", "--size", "1200x900")


def test_each_lesson_of_the_tour_is_one_slide_at_its_moment(tmp_path):
    pages = export_pages(tmp_path, "tour", "--at", "42")
    for page, lesson in zip(pages, TourFile().read().lessons, strict=True):
        assert shows(page, lesson.title)
        assert size(page) == SLIDE_POINTS
        assert not any(shows(page, control) for control in ("Next", "Exit", "Click to seek"))
    assert shows(pages[0], "42 / 150")  # --at is for the first lesson alone
    assert shows(pages[2], "113 / 192")
    assert shows(pages[2], "characters received")  # the chart's axis


def test_a_lesson_with_no_moment_shows_its_end_in_the_shape_that_is_asked_for(talk):
    assert all(shows(talk[0], words) for words in ("A <b>title</b>", "150 / 150", "Complete"))
    width, height = size(talk[0])
    assert width / height == pytest.approx(4 / 3, abs=0.01)


def test_a_long_lesson_makes_its_own_page_taller_and_loses_no_word(talk):
    first, long, last = talk
    assert size(first) == size(last)
    assert size(long)[1] > size(first)[1]
    assert [words for words in [*SENTENCES, *LINES, "Complete"] if not shows(long, words)] == []


def test_a_dark_slide_is_dark_to_its_edges(talk):
    for page in talk:
        assert brightest_edge(page) < 64


def test_a_long_form_shows_the_field_that_is_arriving(talk):
    assert shows(talk[2], "Guest rating 4.4")
