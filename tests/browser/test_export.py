"""An exported file as a talk, in someone else's page, and in a notebook."""

import re

import pytest
from playwright.sync_api import expect

from stream_struct.notebook import play
from stream_struct.player.assets import plotly_script
from tests.browser.driving import POSITION, position, press, value
from tests.cli.running import run

CDN = "https://cdn.plot.ly/**"
TALK = """
title = "Our <b>incident</b>"

[[lesson]]
title = "The total <i>lies</i>"
text = "It reads <img src=x> `42`, and one ` stays."
recording = "invoice"
at = "flicker:/total"
code = "print('<u>')LINES"

[[lesson]]
title = "Ours"
text = "No code here."
recording = "answer.txt"
at = "final:/n"
policy = "stable"
""".replace("LINES", r"\n" * 60 + "pass")
LET_TEN_FRAMES_PASS = (
    "async () => { for (let n = 10; n--; ) await new Promise(requestAnimationFrame); }"
)


@pytest.fixture
def export(tmp_path):
    def write(*args, plotly="cdn"):
        path = tmp_path / "talk.html"
        assert run("export", *args, "--plotly", plotly, "-o", path).exit_code == 0
        return path.as_uri()

    return write


@pytest.fixture
def page(browser):
    """A page with no network, whose requests for Plotly a test may answer."""
    context = browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"])
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.route(CDN, lambda route: route.abort())
    yield page
    context.close()
    assert errors == []


@pytest.fixture
def talk(export, tmp_path):
    (tmp_path / "answer.txt").write_text('{"n": 17, "m": 2}')
    (tmp_path / "talk.toml").write_text(TALK)
    return export("--lessons", tmp_path / "talk.toml")


def test_a_talk_keeps_its_text_as_text_and_turns_with_a_clicker(page, talk):
    page.goto(f"{talk}?present=1")
    lesson = page.get_by_label("Lesson", exact=True)
    expect(lesson.get_by_role("heading")).to_have_text("The total <i>lies</i>")
    expect(lesson.locator("p:visible")).to_have_text("It reads <img src=x> 42, and one ` stays.")
    expect(lesson.locator("p code")).to_have_text("42")
    expect(lesson.locator("pre:visible")).to_have_text("print('<u>') pass")
    assert lesson.locator("pre span").count() > 0
    expect(value(page, "/total")).to_have_text("42")
    expect(value(page, "/total")).to_be_in_viewport()
    expect(page.get_by_role("navigation")).to_be_hidden()

    page.keyboard.press("PageDown")
    expect(value(page, "/n", "stable")).to_have_text("17")
    expect(lesson.locator("pre:visible")).to_have_count(0)
    assert page.url == f"{talk}?lesson=2&present=1"
    page.go_back()
    expect(value(page, "/total", "eager")).to_have_text("42")

    page.keyboard.press("Escape")
    expect(page.get_by_role("navigation")).to_contain_text("Our <b>incident</b>")
    page.get_by_label("Lesson or recording").select_option(label="answer.txt")
    expect(lesson).to_be_hidden()
    expect(value(page, "/m")).to_have_text("2")


def test_a_link_is_obeyed_copied_and_told_what_was_wrong_with_it(page, talk):
    page.goto(f"{talk}?recording=invoice&at=final:/customer&policy=stable&view=compare&speed=2")
    expect(value(page, "/customer", "stable")).to_have_text("Harbour Bakery")
    expect(page.get_by_role("alert")).to_be_hidden()
    press(page, "Step forward")
    press(page, "Copy link")
    expect(page.get_by_text("Copied")).to_be_visible()
    shown = page.locator(".ss-middle").inner_text()
    page.goto(page.evaluate("navigator.clipboard.readText()"))
    expect(page.get_by_label("Speed")).to_have_value("2")
    assert position(page) == len('{"customer": "Harbour Bakery",')
    assert page.locator(".ss-middle").inner_text() == shown

    page.goto(f"{talk}?lesson=3&recording=<b>&speed=0&channel=1&multiple=1&at=flicker:/paid")
    expect(page.get_by_role("alert").locator("p")).to_contain_text(
        [
            "lesson=3 is ignored: use 1 to 2",
            "recording=<b> is ignored: use one of invoice, answer",
            "speed=0 is ignored: use a number",
            "multiple=1 is ignored",
            "channel=1 is ignored",
            "Some that do: flicker:/total",
        ]
    )
    expect(value(page, "/total")).to_have_text("42")


def test_the_options_say_how_a_file_opens_and_a_link_has_the_last_word(page, export):
    url = export("invoice", "--at", "flicker:/total", "--policy", "growing", "--title", "Mine")
    page.goto(url)
    expect(page.get_by_role("heading", name="Mine")).to_be_visible()
    expect(value(page, "/total", "growing")).to_have_text("")
    page.goto(f"{url}?policy=eager")
    expect(value(page, "/total", "eager")).to_have_text("42")


def test_a_linked_plotly_is_pinned_and_the_form_plays_without_it(page, export):
    url, script = export("growth", "--speed", "20"), plotly_script().read_bytes()
    headers = {"Access-Control-Allow-Origin": "*", "Content-Type": "text/javascript;charset=utf-8"}
    asked = []

    def serve(body):
        page.route(
            CDN, lambda r: (asked.append(r.request.url), r.fulfill(body=body, headers=headers))
        )
        page.goto(url)

    page.goto(url)
    expect(page.get_by_label("Growth chart")).to_contain_text(
        "could not be fetched from cdn.plot.ly"
    )
    expect(page.locator('[data-ending="complete"]')).to_be_visible()
    serve(b"window.altered = true;")
    expect(page.get_by_label("Growth chart")).to_contain_text("could not be fetched")
    assert page.evaluate("window.altered") is None
    serve(script)
    page.wait_for_selector(".ss-plot .trace", state="attached")
    assert asked[-1] == f"https://cdn.plot.ly/plotly-{page.evaluate('Plotly.version')}.min.js"


def test_an_embedded_player_fills_its_frame_and_leaves_the_host_alone(page, export, tmp_path):
    url = export("report")
    frame = '<iframe src="{}" width="{}" height="420" style="display: block"></iframe>'.format
    (tmp_path / "post.html").write_text(
        frame(f"{url}?embed=1&at=after:}}", 320)
        + '<div style="height: 4000px"></div>'
        + frame(f"{url}?embed=1&loop=1&speed=100", 700)
    )
    page.goto((tmp_path / "post.html").as_uri())
    near, far = page.frames[1:]
    for one in (near, far):
        one.wait_for_selector(POSITION, state="attached")
    expect(near.get_by_role("button", name="Copy link")).to_be_hidden()
    for part in (
        near.locator(POSITION),
        near.get_by_label("Growth chart"),
        near.locator(".ss-form"),
    ):
        expect(part).to_be_in_viewport(ratio=0.99)

    before = position(near), position(far)
    page.keyboard.press("ArrowRight")
    page.mouse.move(150, 120)
    page.mouse.wheel(0, 60)
    page.wait_for_function("scrollY > 0")
    page.evaluate(LET_TEN_FRAMES_PASS)
    assert (position(near), position(far)) == before
    near.locator(".ss-form").click()
    page.keyboard.press("ArrowRight")
    assert position(near) == before[0] + 1

    far.frame_element().scroll_into_view_if_needed()
    far.wait_for_selector('[data-ending="complete"]')
    far.wait_for_selector('[data-ending="complete"]', state="detached")


def test_reduced_motion_opens_on_a_still(page, export):
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"{export('growth')}?embed=1&loop=1")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    expect(value(page, "/tip")).to_have_text("Save the pasta water")


def test_two_players_in_one_notebook_are_apart_and_need_no_network(page):
    deltas = play(['{"total": 4', "2", "0}"], at="flicker:/total")
    page.set_content(deltas._repr_html_() + play("growth", at=22, plotly="cdn")._repr_html_())
    first, second = page.frames[1:]
    first.wait_for_selector(".ss-plot .trace", state="attached")
    press(first, "Step forward")
    expect(value(first, "/total")).to_have_text("420")
    expect(value(second, "/title")).to_have_text("Lemon lingu")


def test_a_player_in_a_notebook_follows_jupyterlabs_theme(page):
    cell = play("growth", at=22, plotly="cdn")._repr_html_()
    page.set_content(f'<body data-jp-theme-light="false">{cell}')
    frame = page.frames[1]
    expect(frame.locator(".ss-root[data-dark]")).to_be_visible()
    expect(frame.locator('meta[name="color-scheme"]')).to_have_attribute("content", "dark")
    page.evaluate("document.body.dataset.jpThemeLight = 'true'")
    expect(frame.locator(".ss-root:not([data-dark])")).to_be_visible()


def test_a_recording_is_listed_once_though_only_one_lesson_names_its_schema(page, export, tmp_path):
    lesson = '[[lesson]]\ntitle = "A"\ntext = "B"\nrecording = "answer.txt"\n'
    (tmp_path / "answer.txt").write_text('{"n": 1}')
    (tmp_path / "schema.json").write_text('{"type": "object"}')
    (tmp_path / "talk.toml").write_text(f'{lesson}schema = "schema.json"\n{lesson}')
    page.goto(export("--lessons", tmp_path / "talk.toml"))
    expect(page.locator('optgroup[label="Recordings"] option')).to_have_count(1)


def test_a_file_holds_the_reading_that_would_mend_its_stream(page, export):
    url = export("messy", "--at", "end")
    page.goto(url)
    expect(page.locator('[data-ending="error"]')).to_be_visible()
    page.get_by_role("button", name=re.compile("lenient", re.IGNORECASE)).click()
    expect(page.locator('[data-ending="complete"]')).to_contain_text("repairs")
    page.reload()
    expect(value(page, "/sacks")).to_have_text("12")
    page.go_back()
    expect(page.locator('[data-ending="error"]')).to_be_visible()


def test_the_bundled_tour_shows_what_its_lessons_claim(page, export):
    url = export("--lessons", "tour")
    page.goto(f"{url}?lesson=9&present=1")
    expect(page.locator(".ss-middle").get_by_text("0.09 s")).to_be_in_viewport()
    page.keyboard.press("PageDown")
    expect(page.locator('[data-ending="complete"]')).to_contain_text("repairs")
    page.keyboard.press("PageDown")
    expect(value(page, "/total", "jiter")).to_have_text("42")
    expect(value(page, "/total", "growing")).to_have_text("")
    expect(page.get_by_role("region", name="jiter")).to_contain_text("8taken back")
