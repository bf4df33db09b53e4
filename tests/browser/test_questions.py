"""Lessons that ask, in a one-file export: the same player as everywhere, with no engine."""

import pytest
from playwright.sync_api import expect

from stream_struct.player.export import export_html
from stream_struct.player.tour_file import TourFile
from tests.browser.driving import POSITION, frames_pass, position, press, seek, value

MOMENT = len('{"total": 4')
TOUR = """
title = "A class"

[[lesson]]
title = "What comes next?"
text = "The total reads 4."
deltas = ['{"total": 4', '217, "total": 9, "secret": "sesame"}']
at = "first-field"
ask = "What does `eager` show next?"
choices = ["4", "<b>more</b>", "nothing"]
answer = "<b>more</b>"
explain = "A number is not over until a delimiter ends it."
answer_at = "after:217"

[[lesson]]
title = "Homework"
text = '''
Read *all* of <i>this</i> &amp; [the grammar](https://www.json.org):

- one `\\n`
- [two](javascript:alert(1))
'''

[[lesson]]
title = "Hold the number"
text = "Make `parse` steady."
ask = "Ready?"
choices = ["Yes", "No"]
answer = "Yes"
[lesson.exercise]
starter = "def parse(text): return 'start'"
hints = ["First `hint`.", "Second hint."]
solution = "def parse(text): return 'solved'"

[[lesson]]
title = "How does it end?"
text = "Watch."
recording = "rate-limit"
recording_title = "A review"
at = 20
ask = "How?"
choices = ["Well", "Badly"]
answer = "Badly"

[[lesson]]
title = "What is called?"
text = "Watch."
recording = "prose-then-calls"
at = 20
ask = "What?"
choices = ["A tool", "Nothing"]
answer = "A tool"
"""


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    (folder / "class.toml").write_text(TOUR, encoding="utf-8")
    tour = TourFile(str(folder / "class.toml")).read()
    (folder / "class.html").write_bytes(export_html(None, tour.lessons[0].initial, tour))
    return (folder / "class.html").as_uri()


def answer(page):
    return page.locator("[data-answer]")


def on_screen(page):
    return page.locator(".ss-root").inner_text()


def test_nothing_past_an_open_question_can_be_reached(visit, url):
    page = visit(f"{url}?lesson=1&at=end&loop=1&speed=8")
    assert (position(page), page.locator(POSITION).get_attribute("max")) == (MOMENT, f"{MOMENT}")
    for key in ["ArrowRight", "Shift+ArrowRight", "End"]:
        page.locator(POSITION).press(key)
    press(page, "Step forward")
    expect(value(page, "/total")).to_have_text("4")

    seek(page, 3)
    assert position(page) == 3
    press(page, "Play")
    expect(page.locator(POSITION)).to_have_value(f"{MOMENT}")
    frames_pass(page, 20)
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    expect(value(page, "/total")).to_have_text("4")


@pytest.mark.parametrize("link", ["panel=wire", "panel=why&view=compare", "panel=repair"])
def test_no_view_gives_the_answer_away_until_it_is_chosen(visit, url, link):
    page = visit(f"{url}?lesson=1&{link}", chart=True)
    telling = page.locator(".ss-tail:visible, .ss-added:visible, [data-unconfirmed], .ss-score b")
    expect(page.get_by_text("once the question is answered").first).to_be_visible()
    expect(page.get_by_role("button", name="Wire")).to_be_disabled()
    expect(page.get_by_label("Buffer", exact=True)).to_have_text('{"total": 4')
    assert [one for one in telling.all_inner_texts() if one] == []
    assert page.locator(".ss-plot .scatterlayer path").count() == 0
    for words in ["217", "sesame", "47", "volatile", "taken back", "delimiter"]:
        assert words not in on_screen(page)

    press(page, "4")
    expect(value(page, "/total", "eager")).to_have_text("4217")
    expect(page.locator(".ss-plot .scatterlayer path, .ss-score b").first).to_be_attached()
    expect(page.get_by_role("button", name="Wire")).to_be_enabled()
    assert "/ 47" in on_screen(page)


@pytest.mark.parametrize(
    ("lesson", "choice", "words"), [(4, "Well", "ends in an error"), (5, "A tool", "get_weather")]
)
def test_the_ending_and_later_channels_wait_for_the_answer(visit, url, lesson, choice, words):
    page = visit(f"{url}?lesson={lesson}")
    assert words not in on_screen(page)
    assert page.locator("optgroup[label=Recordings] option").count() == 0
    press(page, choice)
    expect(page.locator(".ss-root")).to_contain_text(words, use_inner_text=True)


def test_an_answer_is_final_survives_a_reload_and_can_be_reset(visit, url):
    page = visit(url)
    press(page, "nothing")
    expect(answer(page)).to_have_attribute("data-answer", "wrong")
    expect(answer(page)).to_contain_text("<b>more</b>")
    page.get_by_role("button", name="<b>more</b>").click(force=True)
    page.reload()
    expect(answer(page)).to_have_attribute("data-answer", "wrong")
    expect(page.get_by_text("1 of 4 done")).to_be_visible()
    assert page.evaluate("Object.keys(localStorage)") == ["stream_struct progress v1 A class"]

    press(page, "Reset progress")
    press(page, "Keep them")
    expect(answer(page)).to_be_visible()
    press(page, "Reset progress")
    press(page, "Erase")
    expect(answer(page)).to_have_count(0)
    assert position(page) == MOMENT
    press(page, "<b>more</b>")
    expect(answer(page)).to_have_attribute("data-answer", "right")


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("Storage.prototype.setItem = () => { throw new Error('full') }", "will not keep your"),
        ("localStorage.setItem('stream_struct progress v1 A class', '{oops')", "1 of 4 done"),
    ],
)
def test_a_question_works_when_storage_does_not(visit, url, script, words):
    page = visit(url)
    page.add_init_script(script)
    page.reload()
    press(page, "4")
    expect(answer(page)).to_be_visible()
    expect(page.get_by_text(words)).to_be_visible()


def test_on_a_projector_the_clicker_reveals_the_answer_before_it_turns_the_page(visit, url):
    page = visit(f"{url}?present=1")
    expect(page.get_by_role("button", name="Show the answer")).to_be_visible()
    page.keyboard.press("PageDown")
    expect(answer(page)).to_have_attribute("data-answer", "revealed")
    expect(value(page, "/total")).to_have_text("4217")
    page.keyboard.press("PageDown")
    expect(page.get_by_role("heading", name="Homework")).to_be_visible()

    page.keyboard.press("PageUp")
    page.reload()  # a rehearsal leaves nothing behind
    expect(page.get_by_role("button", name="Show the answer")).to_be_visible()


def test_words_alone_are_markdown_with_no_html_and_no_stream(visit, url):
    page = visit(f"{url}?lesson=2", ready="text=Lesson 2 of 5")
    text = page.locator(".ss-lesson-text")
    expect(text).to_contain_text("Read *all* of <i>this</i> &amp; the grammar:")
    expect(text.get_by_role("listitem")).to_have_text([r"one \n", "[two](javascript:alert(1))"])
    expect(text.get_by_role("link")).to_have_attribute("href", "https://www.json.org")
    expect(page.locator(POSITION)).to_be_hidden()
    expect(page.locator("[data-ending]")).to_be_hidden()


def test_an_exercise_in_a_file_has_its_task_hints_and_solution_but_no_run(visit, url):
    page = visit(f"{url}?lesson=3", ready="text=Lesson 3 of 5")
    assert "Hint" not in on_screen(page)
    press(page, "Yes")
    expect(page.get_by_label("Starter")).to_contain_text("'start'")
    expect(page.get_by_text("needs the site")).to_be_visible()
    expect(page.get_by_role("button", name="Run", exact=True)).to_have_count(0)

    hints = page.get_by_label("Hints").get_by_role("listitem")
    press(page, "Hint (1 of 2)")
    expect(hints).to_have_text(["First hint."])
    press(page, "Next hint (2 of 2)")
    expect(hints).to_have_text(["First hint.", "Second hint."])
    assert "solved" not in on_screen(page)
    press(page, "Show the solution")
    expect(page.get_by_label("Solution")).to_contain_text("'solved'")
