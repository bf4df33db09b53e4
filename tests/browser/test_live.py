from playwright.sync_api import expect
from starlette.responses import JSONResponse

from tests.browser.driving import (
    COMPATIBLE,
    choose_source,
    download,
    field,
    final_fields,
    open_live,
    position,
    press,
    running_app,
    seek_to_end,
    type_into,
    value,
)
from tests.browser.sidebar import pick
from tests.live.servers import replayed, replaying, serving

KEY = "sk-test-0123456789abcdef"


def test_go_live_save_upload_and_get_the_same_form(app, visit, tmp_path):
    with replaying("growth", speed=1, chunk_size=97) as server:
        page = open_live(visit(app), server.url)
        press(page, "Send")
        expect(value(page, "/title")).to_have_text("Lemon linguine")
        expect(page.locator("[data-ending=complete]")).to_be_visible()
    live = final_fields(page)
    assert len(live) == 8
    expect(page.locator(".ss-timing")).to_contain_text("whole answer after")
    path = download(page, "Download recording", tmp_path)

    other = visit(app)
    choose_source(other, "Your file")
    other.locator("input[type=file]").set_input_files(path)
    expect(other.get_by_text("captured", exact=True)).to_be_visible()
    seek_to_end(other)
    assert final_fields(other) == live


def test_the_form_grows_while_bytes_arrive_and_stop_keeps_them(app, visit, tmp_path):
    with replaying("growth", stall_after=3000) as server:
        page = open_live(visit(app, chart=True), server.url)
        type_into(page, "API key", KEY)
        press(page, "Send")
        expect(value(page, "/serves")).to_have_text("2")
        expect(page.locator("[data-ending=pending]")).to_contain_text("Live")
        expect(page.locator(".ss-plot .trace").first).to_be_attached()
        debugger = page.context.new_cdp_session(page)
        debugger.send("Debugger.enable")
        debugger.send("Debugger.pause")  # as a tab that the system has put to sleep
        assert not server.closed.wait(5)
        debugger.send("Debugger.disable")
        press(page, "Stop")
        expect(page.locator(".ss-ending")).to_contain_text("stopped")
        assert server.closed.wait(20)
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    expect(field(page, "/title")).to_have_attribute("data-state", "final")
    saved = download(page, "Download recording", tmp_path).read_text("utf-8")
    assert "Lemon" in saved
    assert KEY not in saved


def test_the_player_recovers_from_dropped_ticks(app, visit):
    with replaying("growth", speed=1, stall_after=3000) as server:
        page = open_live(visit(app), server.url)
        page.evaluate("""() => {
          const send = window.dispatchEvent.bind(window);
          let dropped = 0;
          window.dispatchEvent = (event) =>
            (event.detail?.patches?.length && ++dropped < 3) || send(event);
        }""")
        press(page, "Send")
        expect(page.get_by_label("Buffer")).to_contain_text(
            '{"title": "Lemon linguine", "serves": 2'
        )
        assert position(page) < 150
        press(page, "Stop")


def test_leaving_live_stops_the_request_says_so_and_keeps_what_came(app, visit):
    with replaying("growth", stall_after=3000) as server:
        page = open_live(visit(app), server.url)
        press(page, "Send")
        expect(value(page, "/serves")).to_have_text("2")
        expect(page.locator("[data-ending=pending]")).to_contain_text("nothing has come for")
        choose_source(page, "Lessons")
        assert server.closed.wait(20)
    expect(page.get_by_test_id("stAlert")).to_contain_text("Leaving Live stopped the request")
    choose_source(page, "Live")
    expect(page.get_by_text("captured", exact=True)).to_be_visible()
    seek_to_end(page)
    expect(page.locator(".ss-ending")).to_contain_text("you left the Live page")


def test_a_failed_send_keeps_the_capture_before_it(app, visit, tmp_path):
    refusal = JSONResponse({"error": {"message": "No such model"}}, 404)
    with serving(replayed("growth"), refusal) as server:
        page = open_live(visit(app), server.url)
        press(page, "Send")
        expect(page.get_by_text("captured", exact=True)).to_be_visible()
        press(page, "Send")
        expect(page.locator("[data-ending=error]")).to_contain_text("No such model")
    pick(page, "Captures of this visit", "1: complete")
    expect(value(page, "/title")).to_have_text("Lemon linguine")
    saved = download(page, "Download recording", tmp_path)
    assert saved.name == "write-a-short-recipe-for-tomato-soup-as-json.jsonl"
    assert "Lemon" in saved.read_text("utf-8")


def test_a_schemas_error_stays_beside_its_box_and_nothing_is_sent(app, visit):
    with replaying("growth") as server:
        page = open_live(visit(app), server.url)
        error = page.locator(".st-key-schema").get_by_test_id("stAlert")
        type_into(page, "JSON Schema", '{"items": {"$ref": "#/$defs/Gone"}}')
        expect(error).to_contain_text("points at nothing")
        type_into(page, "JSON Schema", '{"type": "strng"}')
        expect(error).to_contain_text("'string'")
        type_into(page, "Model", "another")
        page.get_by_test_id("stSidebarContent").evaluate("sidebar => sidebar.scrollTo(0, 0)")
        expect(error).not_to_be_in_viewport()
        press(page, "Send")
        expect(error).to_be_in_viewport(ratio=1)
    assert server.requests == []


def test_a_refused_key_is_reported_in_the_providers_words_without_the_key(app, visit):
    refusal = JSONResponse({"error": {"message": f"**Bad** <b>key</b> {KEY}"}}, 401)
    with serving(refusal) as server:
        page = open_live(visit(app), server.url)
        type_into(page, "API key", KEY)
        press(page, "Send")
        expect(page.locator("[data-ending=error]")).to_contain_text("**Bad** <b>key</b>")
    assert KEY not in page.locator("body").inner_text()


def test_a_key_from_the_environment_is_used_but_never_reaches_the_browser(browser):
    with replaying("growth") as server:
        environment = {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": server.url}
        with running_app(environment=environment) as url, browser.new_page() as page:
            frames = []
            page.on(
                "websocket", lambda ws: ws.on("framereceived", lambda data: frames.append(data))
            )
            page.goto(url)
            expect(open_live(page).get_by_text("Send will use OPENAI_API_KEY from")).to_be_visible()
            press(page, "Send")
            expect(page.get_by_text("captured", exact=True)).to_be_visible()
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert any(b"captured" in frame for frame in frames)
    assert not any(KEY.encode() in frame for frame in frames)


def test_a_public_app_lends_neither_its_key_nor_its_network(visit):
    with replaying("growth") as server:
        environment = {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": server.url}
        with running_app("--public", environment=environment) as url:
            page = open_live(visit(url))
            press(page, "Send")
            expect(page.get_by_test_id("stAlertContentError")).to_contain_text("key")
            expect(page.locator(".st-key-invitation")).not_to_contain_text(COMPATIBLE)
            page.get_by_role("combobox", name="Provider").click()
            expect(page.get_by_role("option")).to_have_count(4)
            expect(page.get_by_role("option", name=COMPATIBLE)).to_have_count(0)
    assert server.requests == []


def test_the_request_and_its_key_outlast_a_look_at_another_provider_or_source(app, visit):
    with replaying("growth") as server:
        page = open_live(visit(app), server.url)
        expect(page.get_by_text("Send will use no key.")).to_be_visible()
        type_into(page, "Prompt", "Name three rivers.")
        type_into(page, "API key", KEY)
        pick(page, "Provider", "Anthropic")
        expect(page.get_by_text("There is no key yet.")).to_be_visible()
        key_box = page.get_by_label("API key", exact=True)
        expect(key_box).to_have_count(1)  # the old one stays until the script has run to its end
        expect(key_box).to_have_value("")
        choose_source(page, "Lessons")
        expect(page.get_by_label("Prompt", exact=True)).to_have_count(0)
        choose_source(page, "Live")
        pick(page, "Provider", COMPATIBLE)
        expect(page.get_by_text("Send will use the key typed here.")).to_be_visible()
        expect(page.get_by_label("Prompt", exact=True)).to_have_count(1)
        expect(page.get_by_label("Prompt", exact=True)).to_have_value("Name three rivers.")
        press(page, "Send")
        expect(page.get_by_text("captured", exact=True)).to_be_visible()
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"


def test_an_ended_stream_can_be_compared_with_another_parser(app, visit):
    with replaying("invoice") as server:
        page = open_live(visit(app), server.url)
        press(page, "Send")
        expect(page.get_by_text("captured", exact=True)).to_be_visible()
        expect(page.locator("[data-ending=complete]")).to_be_visible()
    press(page, "Side by side")
    page.get_by_label("Way in column 1").select_option("jiter")
    expect(value(page, "/total", "jiter")).to_have_text("420")
    assert len(server.requests) == 1


def test_stop_during_a_rate_limits_wait_keeps_the_providers_words(app, visit):
    busy = JSONResponse({"error": {"message": "Slow down"}}, 429, {"retry-after": "30"})
    with serving(busy) as server:
        page = open_live(visit(app), server.url)
        press(page, "Send")
        expect(page.locator("[data-ending=pending]")).to_contain_text("429")
        press(page, "Stop")
        expect(page.locator("[data-ending=error]")).to_contain_text("Slow down")
