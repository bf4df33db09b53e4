"""The editor in the app and on the site: a parser's verdict, links, drafts and lessons."""

import socket
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from stream_struct.engine.runtime import default_runtime
from stream_struct.player.tour_file import TourFile
from tests.browser.driving import POSITION, choose_source, press, running_app, seek_to_end, value
from tests.browser.editing import (
    GROWING,
    PATIENCE,
    code_box,
    open_editor,
    outcome,
    results,
    run,
    write,
)

pytestmark = pytest.mark.usefixtures("runtime")


def test_a_visitor_runs_the_starter_watches_a_finding_and_mends_the_parser(visit, app):
    page = visit(app, chart=True)
    expect(page.get_by_role("button", name="Run")).to_have_count(0)
    assert ".bin" not in page.evaluate("performance.getEntries().map(({name}) => name).join()")
    open_editor(page)
    assert run(page) == "fail"
    expect(page.locator(".ss-line-name", has_text="yours")).to_be_visible()
    seek_to_end(page)
    for way in ("yours", "growing"):
        expect(value(page, "/rating", way)).to_have_text("4.5")

    page.locator('[data-finding="taken-back"]').first.click()
    expect(value(page, "/minutes", "yours")).to_have_text("15")
    expect(page.locator(POSITION)).to_have_value("54")

    # A finding in another document is played in front of the stream.
    page.locator('.ss-finding:has([data-finding="taken-back"]) summary').click()
    press(page, "Watch number-elements at 3")
    expect(value(page, "/0", "yours")).to_have_text("10")
    press(page, "Back to the stream")
    expect(value(page, "/minutes", "yours")).to_have_text("15")
    press(page, "Projector mode")
    for path in ("/title", "/minutes"):
        expect(value(page, path, "yours")).to_be_in_viewport(ratio=1)
    press(page, "Exit projector mode")

    assert run(page, "def parse(text):\n    print('<b>', len(text))\n    return nam\n") == "fail"
    expect(results(page)).to_contain_text("NameError: name 'nam' is not defined")
    expect(results(page)).to_contain_text("<b> 1")
    expect(page.locator(".ss-error-line")).to_contain_text("return nam")

    write(page, GROWING)
    page.keyboard.press("ControlOrMeta+Enter")
    assert outcome(page) == "pass"
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(results(page)).to_be_focused()

    page.reload()
    expect(code_box(page)).to_contain_text('policy="growing"', timeout=PATIENCE)
    expect(page.locator("[data-verdict]")).to_have_count(0)
    press(page, "Start again")
    expect(code_box(page)).to_contain_text("for ending in")
    code_box(page).press("ControlOrMeta+z")
    expect(code_box(page)).to_contain_text('policy="growing"')
    press(page, "Close the editor")
    expect(code_box(page)).to_be_hidden()


def test_code_in_a_link_waits_for_run_and_is_in_copy_link(visit, app):
    code = "console.log('ran', {a: 2n ** 64n});\nconst parse = (text) => JSON.parse(text);"
    link = f"{app}/#code={quote(code)}&language=javascript"
    page = visit(link, also=[app], permissions=["clipboard-read", "clipboard-write"])
    expect(code_box(page)).to_contain_text("JSON.parse(text)", timeout=PATIENCE)
    expect(results(page)).to_contain_text("Run calls parse")
    assert run(page) == "fail"
    expect(results(page)).to_contain_text('ran {"a":18446744073709551616}')  # as a frame is written
    expect(results(page)).to_contain_text("keeps-up is broken")

    assert run(page, "// mine\nfunction parse(text) {\n  return 1 +;\n}") == "fail"
    expect(results(page)).to_contain_text("SyntaxError")
    expect(page.locator(".ss-error-line")).to_contain_text("return 1 +;")
    press(page, "Copy link")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    other = visit(page.evaluate("navigator.clipboard.readText()"), also=[app])
    expect(code_box(other)).to_contain_text("// mine", timeout=PATIENCE)
    other.goto(f"{app}/#v1=broken")
    expect(other.get_by_text("This link is damaged")).to_be_visible()


def test_a_lessons_code_runs_and_can_be_changed(visit, app):
    page = visit(f"{app}?lesson=3")
    assert run(page) == "pass"
    expect(results(page)).to_contain_text("{'total': 420}")
    assert run(page, "\n".join(lesson.code for lesson in TourFile().read().lessons)) == "pass"
    assert run(page, "import yaml\nprint(yaml.safe_load('a: 1'))\n1 / 0") == "fail"
    expect(results(page)).to_contain_text("{'a': 1}")
    expect(page.locator(".ss-error-line")).to_have_text("1 / 0")
    press(page, "Next")
    expect(code_box(page)).to_be_hidden()


def test_a_failed_load_can_be_tried_again(visit, app):
    page = visit(app)
    page.route("**/editor-*.bin", lambda route: route.fulfill(body="damaged"), times=1)
    page.route("**/python-*.bin", lambda route: route.abort())
    press(page, "Write a parser")
    expect(results(page)).to_contain_text("could not be loaded", timeout=PATIENCE)
    press(page, "Try again")
    expect(code_box(page)).to_be_visible()
    press(page, "Run")
    expect(results(page)).to_contain_text("could not be loaded")
    page.unroute("**/python-*.bin")
    press(page, "Try again")
    assert outcome(page) == "fail"


def test_a_load_shows_progress_while_the_player_plays(visit, site):
    page = visit(f"{site}?at=0")
    held = []
    page.route("**/editor-*.bin", lambda route: held.append(route))
    press(page, "Write a parser")
    expect(results(page).get_by_role("progressbar")).to_be_visible()
    press(page, "Play")
    expect(page.locator('[data-ending="complete"]')).to_be_visible()
    held.pop().continue_()
    expect(code_box(page)).to_be_visible()


def test_the_keyboard_alone_writes_and_runs_a_parser(visit, site):
    page = visit(site, color_scheme="dark")
    keys = page.keyboard

    def tab_to(name, key="Tab"):
        button = page.get_by_role("button", name=name, exact=True)
        for _ in range(60):
            keys.press(key)
            if button.evaluate("button => button === document.activeElement"):
                return keys.press("Enter")
        pytest.fail(f"{key} does not reach {name}")

    tab_to("Write a parser")
    expect(code_box(page)).to_be_focused(timeout=PATIENCE)
    keys.press("ControlOrMeta+a")
    keys.type("def parse(text):\nreturn 1")
    assert page.locator(".cm-line").all_text_contents() == ["def parse(text):", "    return 1"]
    colours = page.locator(".cm-line, .tok-keyword, .tok-number").evaluate_all(
        "all => all.map((one) => getComputedStyle(one).color)"
    )
    assert len(set(colours)) == 3
    keys.press("Shift+Tab")
    assert page.locator(".cm-line").last.text_content() == "return 1"

    keys.press("Escape")
    tab_to("JavaScript", "Shift+Tab")
    tab_to("Run")
    assert outcome(page) == "fail"
    tab_to("Close the editor")
    expect(page.get_by_role("button", name="Write a parser")).to_be_focused()
    assert page.evaluate("localStorage['stream_struct editor v1 draft own python']") == (
        "def parse(text):\nreturn 1"
    )


def test_on_a_phone_a_parser_is_run_on_a_paste(visit, site):
    paste = quote('Here: {"🚀": "\\ud83d\\ude80", "total": 42}')
    page = visit(f"{site}#text={paste}", (390, 844), is_mobile=True, has_touch=True)
    expect(value(page, "/total")).to_have_text("42", timeout=PATIENCE)
    open_editor(page, "JavaScript")
    assert run(page) == "fail"
    page.locator('[data-finding="taken-back"]').first.tap()
    expect(page.locator(POSITION)).to_have_value("25")  # where half of the rocket is taken back
    expect(value(page, "/🚀", "yours")).to_have_text("🚀")
    expect(page.locator('[data-policy="yours"]')).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_public_app_draws_a_parser_on_any_stream(visit):
    with running_app("--public", "--runtime", default_runtime()) as url:
        page = visit(f"{url}?recording=prose-then-calls", reduced_motion="reduce")
        open_editor(page, "JavaScript")
        assert run(page, "const parse = JSON.parse;") == "fail"
        for title in (None, "A 20 KB report", "An invoice, full of numbers"):
            if title:
                page.get_by_test_id("stSidebar").get_by_text(title).click()
                expect(page.locator("[data-verdict]")).to_have_count(0)
                assert run(page) == "fail"
            yours, growing = (
                page.locator(f'[data-policy="{way}"] [data-value]') for way in ("yours", "growing")
            )
            expect(page.locator('[data-ending="complete"]')).to_be_visible()
            expect(yours.last).to_have_text(growing.last.text_content())


@pytest.mark.parametrize("is_public", [False, True])
def test_an_app_that_cannot_fetch_the_engine_says_so_and_still_works(visit, tmp_path, is_public):
    silent_registry = socket.create_server(("127.0.0.1", 0))
    npm = {"NPM_CONFIG_REGISTRY": f"http://127.0.0.1:{silent_registry.getsockname()[1]}"}
    npm["NPM_CONFIG_CACHE"] = str(tmp_path / "npm")
    arguments = ["--runtime", tmp_path / "empty", *["--public"] * is_public]
    with silent_registry, running_app(*arguments, environment=npm) as url:
        page = visit(url)
        press(page, "Write a parser")
        expect(results(page)).to_contain_text("The app is downloading the engine")
        choose_source(page, "Lessons")
        expect(page.get_by_role("region", name="Lesson")).to_be_visible()

        silent_registry.close()
        expect(results(page)).to_contain_text("Everything else still works")
        assert ("It needs the network once" in results(page).inner_text()) is not is_public
        expect(page.get_by_role("button", name="Try again")).to_be_visible()
