"""The bundled course, taken from the screen as a learner would."""

import re
from urllib.parse import urlencode

from playwright.sync_api import expect

from stream_struct.player.tour_file import COURSE, TourFile
from stream_struct.testing import check_parser
from tests.browser.driving import POSITION, choose_source, download, press, value
from tests.browser.editing import GROWING, PATIENCE, code_box, results, run, write
from tests.browser.hosting import build_site, serving

LESSONS = dict(enumerate(TourFile(COURSE).read().lessons, 1))


def expect_lesson(page, number):
    expect(page.get_by_text(f"Lesson {number} of {len(LESSONS)}")).to_be_visible()
    if LESSONS[number].exercise:
        code_box(page).wait_for(timeout=PATIENCE)


def go_on(page, number):
    press(page, "Next")
    expect_lesson(page, number)


def test_the_whole_course_on_the_site_ends_in_a_file_that_passes_the_check(visit, site, tmp_path):
    page = visit(f"{site}?tour=course")
    for number, lesson in list(LESSONS.items())[1:]:
        go_on(page, number)
        if lesson.question:
            press(page, lesson.question.answer)
            expect(page.locator("[data-answer]")).to_have_attribute("data-answer", "right")
        if lesson.exercise:
            assert run(page) == "fail"
            press(page, "Show the solution")
            press(page, "Use the solution")
            assert run(page) == "pass"
            expect(page.locator('[data-policy="yours"]')).to_be_in_viewport(ratio=0.9)
            expect(page.locator("[data-verdict]")).to_be_in_viewport()
    expect(page.get_by_text("12 of 12 done")).to_be_visible()
    assert run(page) == "pass"  # the last lesson's example

    file, names = download(page, "Download my work", tmp_path), {}
    exec(file.read_text(encoding="utf-8"), names)
    assert (file.name, check_parser(names["parse"]).ok) == ("my_parser.py", True)


def test_in_the_app_work_survives_reload_and_back_until_it_is_reset(visit, app):
    page = visit(app)
    assert "course" not in page.locator("body").inner_text()
    choose_source(page, "Lessons")
    press(page, "Take the course: write a parser")
    expect_lesson(page, 1)
    go_on(page, 2)
    for name in ["Write a parser", "Cost", "Take away"]:
        expect(page.get_by_role("button", name=name, exact=True)).to_be_disabled()
    press(page, "7")
    go_on(page, 3)

    shortest = '{"dish": "Soup", "by": "'
    assert run(page) == "fail"
    expect(results(page).locator("dd").first).to_have_text(shortest)
    expect(page.get_by_label("Buffer", exact=True)).to_have_text(shortest)
    press(page, "Hint (1 of 3)")
    write(page, "# mine\n" + LESSONS[3].exercise.solution)
    page.reload()
    expect_lesson(page, 3)
    expect(page.get_by_label("Hints").get_by_role("listitem")).to_have_count(1)
    assert run(page) == "pass"
    expect(value(page, "/by", "yours")).to_have_text("Ada")

    go_on(page, 4)
    expect(code_box(page)).to_be_hidden()
    page.go_back()
    expect_lesson(page, 3)
    expect(page.get_by_text("You have passed this exercise.")).to_be_visible()

    page.goto(f"{app}?tour=course")
    press(page, "Go on with lesson 4")
    expect_lesson(page, 4)
    go_on(page, 5)
    press(page, "Use my code from lesson 3")
    expect(code_box(page)).to_contain_text("# mine")

    press(page, "Reset progress")
    press(page, "Erase")
    expect(code_box(page)).to_contain_text("TODO")
    assert "mine" not in page.evaluate("JSON.stringify(localStorage)")
    page.goto(f"{app}?tour=course&lesson=2&at=end")
    expect(page.locator(POSITION)).to_have_value(f"{LESSONS[2].question.at}")


def test_code_in_a_link_is_judged_as_the_exercise_and_leaves_the_learners_work(visit, site):
    link = urlencode({"code": "const parse = JSON.parse;", "language": "javascript"})
    page = visit(f"{site}?tour=course&lesson=3#{link}")
    expect(code_box(page)).to_contain_text("JSON.parse", timeout=PATIENCE)
    assert run(page) == "fail"
    expect(results(page)).to_contain_text("of 2 documents")
    press(page, "Open my own code")
    expect(code_box(page)).to_contain_text("TODO")
    go_on(page, 4)
    assert "#" not in page.url

    page.goto(f"{site}?tour=course&lesson=2#{link}")  # the code waits for the question's answer
    press(page, "7")
    expect(code_box(page)).to_contain_text("JSON.parse", timeout=PATIENCE)


def test_an_exercise_with_no_stream_plays_its_own_documents(visit, tmp_path):
    (tmp_path / "class.toml").write_text(
        """
        [[lesson]]
        title = "A pair"
        text = "Show it."
        [lesson.exercise]
        documents = ['{"a": "x", "b": "y"}']
        """,
        encoding="utf-8",
    )
    build_site(tmp_path, "--lessons", tmp_path / "class.toml")
    with serving(tmp_path) as url:
        page = visit(url, ready="text=Lesson 1 of 1")
        code_box(page).wait_for(timeout=PATIENCE)
        expect(page.locator(POSITION)).to_be_hidden()
        assert run(page) == "fail"
        expect(page.get_by_label("Buffer", exact=True)).to_have_text('{"a": "x", "b": "')
        press(page, "Projector mode")  # while the finding's document is on screen
        expect(page).to_have_url(re.compile("present=1"))
        assert run(page, GROWING) == "pass"
        expect(value(page, "/b", "yours")).to_have_text("y")
        expect(value(page, "/b", "yours")).to_be_visible()
        expect(page.get_by_role("button", name="Exit projector mode")).to_be_visible()
