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
COURSE = """
[[lesson]]
title = "Predict"
text = "The total reads 4."
deltas = ['{"total": 4', '27, "pet": "zebra"}']
at = "first-field"
ask = "What comes next?"
choices = ["a number", "a word"]
answer = "a number"
explain = "Only a delimiter ends a number."

[[lesson]]
title = "Write"
text = "Make it steady."
deltas = ['{"total": 42}']
[lesson.exercise]
starter = "def parse(text): return unfinished"
hints = ["Count the digits."]
solution = "def parse(text): return solved"

[[lesson]]
title = "Homework"
text = '''
- Read the [grammar](https://www.json.org).
- Bring a stream.
'''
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


def test_a_question_keeps_its_answer_and_an_exercise_its_solution(tmp_path):
    (tmp_path / "course.toml").write_text(COURSE)
    question, exercise, words = export_pages(tmp_path, tmp_path / "course.toml")
    assert all(shows(question, part) for part in ("What comes next?", "a number", "a word"))
    assert not any(shows(question, secret) for secret in ("427", "zebra", "delimiter"))
    assert all(shows(exercise, part) for part in ("Make it steady.", "return unfinished"))
    assert not any(shows(exercise, secret) for secret in ("return solved", "Count the digits"))
    assert all(shows(words, part) for part in ("Homework", "Read the grammar", "Bring a stream"))
    assert not shows(words, "Growth")
    assert {size(page) for page in (question, exercise, words)} == {SLIDE_POINTS}
