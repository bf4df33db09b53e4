"""The page keeps a visitor's place and work, and stays out of their way."""

import json
import re

from playwright.sync_api import expect

from stream_struct.files.bundled import load_bundled
from tests.browser.driving import (
    POSITION,
    choose_source,
    download,
    final_fields,
    open_live,
    press,
    seek,
    seek_to_end,
    type_into,
)
from tests.browser.sidebar import pick, upload
from tests.live.servers import replaying


def title(page):
    return page.locator(".ss-title")


def har_of(*names):
    def entry(name):
        body = b"".join(chunk.data for chunk in load_bundled(name).chunks).decode()
        content = {"mimeType": "text/event-stream", "text": body}
        request = {"method": "POST", "url": f"https://api.example/{name}"}
        return {"request": request, "response": {"status": 200, "content": content}}

    return json.dumps({"log": {"version": "1.2", "entries": [entry(name) for name in names]}})


def test_back_forward_and_reload_return_to_the_moment(app, visit):
    page = visit(f"{app}?at=3&pace=recorded&step=delta")
    expect(page.get_by_label("Pace")).to_have_value("recorded")
    expect(page.get_by_label("Step by")).to_have_value("delta")
    seek(page, 68)
    expect(page).to_have_url(re.compile("at=68"))
    page.get_by_text("An invoice, full of numbers").click()
    expect(title(page)).to_have_text("An invoice, full of numbers")
    expect(page.get_by_role("radiogroup", name="How a form fills")).to_contain_text("An invoice")
    expect(page.locator(".ss-sentence")).to_contain_text("Watch the total")
    seek(page, 40)
    expect(page).to_have_url(re.compile("recording=invoice.*at=40"))
    choose_source(page, "Live")
    expect(page.get_by_text("Watch your own model")).to_be_visible()

    for move, words, at in [
        (page.go_back, "invoice", "40"),
        (page.go_back, "recipe card", "68"),
        (page.go_forward, "invoice", "40"),
        (page.reload, "invoice", "40"),
    ]:
        move()
        expect(title(page)).to_contain_text(words)
        expect(page.locator(POSITION)).to_have_value(at)
        expect(page.get_by_role("radio", name=words)).to_be_checked()
    page.go_forward()
    expect(page.get_by_text("Watch your own model")).to_be_visible()


def test_a_file_keeps_its_stream_across_sources_and_can_be_removed(app, visit):
    page = visit(app)
    choose_source(page, "Your file")
    upload(page, "two.har", har_of("growth", "invoice"))
    pick(page, "This holds 2 streams", "2: ")
    expect(page.locator('[data-path="/customer"]')).to_be_visible()
    choose_source(page, "Lessons")
    expect(page.get_by_text("Upload a stream")).to_be_hidden()
    expect(page.locator(".ss-lesson")).to_be_visible()
    choose_source(page, "Your file")
    expect(page.locator('[data-path="/customer"]')).to_be_visible()
    page.locator(".st-key-upload").get_by_role("button", name=re.compile("two.har")).click()
    expect(page.get_by_text("Play your own stream")).to_be_visible()


def test_a_leftover_pointer_does_not_block_the_next_paste(app, visit):
    page = visit(app)
    choose_source(page, "Your file")
    pointer = page.get_by_label("JSON Pointer to the delta", exact=True)
    type_into(page, "JSON Pointer to the delta", "/piece")
    type_into(page, "Or paste one", '{"piece": "{\\"a\\": "}\n{"piece": "1}"}')
    expect(page.locator('[data-path="/a"]')).to_be_visible()
    expect(pointer).to_have_value("/piece")
    type_into(page, "Or paste one", '{"b": "2"}')
    expect(page.locator('[data-path="/b"]')).to_be_visible()
    expect(pointer).to_have_value("")


def test_a_schema_beside_a_stream_lays_out_and_checks_its_form(app, visit):
    page = visit(app)
    choose_source(page, "Your file")
    upload(page, "mine.json", '{"size": "large"}')
    upload(page, "bad.json", '{"type": "strng"}', key="own-schema")
    expect(page.get_by_test_id("stAlert")).to_contain_text("not valid at /type")
    schema = {"properties": {"size": {"type": "integer", "title": "Shoe size"}}}
    upload(page, "schema.json", json.dumps(schema), key="own-schema")
    expect(page.get_by_text("Shoe size")).to_be_visible()
    seek_to_end(page)
    assert final_fields(page) == {"/size": "large"}
    expect(page.locator(".ss-root")).to_contain_text("is not of type 'integer'")


def test_on_a_phone_the_sidebar_makes_way_after_a_choice_or_send(app, visit):
    page = visit(app, size=(390, 780))
    sidebar, opener = page.get_by_test_id("stSidebar"), page.get_by_test_id("stExpandSidebarButton")
    opener.click()
    expect(sidebar).to_be_in_viewport(ratio=1)
    assert page.locator(".st-key-source").bounding_box()["x"] >= 8  # clear of the screen's edge
    page.get_by_text("Cut at the token limit").click()
    expect(sidebar).to_have_attribute("data-collapsed", "true")
    with replaying("growth") as server:
        opener.click()
        press(open_live(page, server.url), "Send")
        expect(sidebar).to_have_attribute("data-collapsed", "true")
        expect(page.get_by_text("captured", exact=True)).to_be_visible()


def test_downloads_are_named_for_their_stream_and_a_dialog_closes_and_reopens_fresh(
    app, visit, tmp_path
):
    page = visit(f"{app}?recording=invoice&at=9&policy=stable", chart=True)
    dialog = page.get_by_role("dialog")
    for button, name in [
        ("Download SVG", "invoice.svg"),
        ("Download recording", "invoice.jsonl"),
        ("Download player", "invoice.html"),
    ]:
        press(page, "Take away")
        expect(dialog.locator("img[src]")).to_be_visible()
        assert download(page, button, tmp_path).name == name
        page.keyboard.press("Escape")
        expect(dialog).to_have_count(0)

    press(page, "growing")
    page.evaluate("""() => {
      window.seen = "";
      const note = () => (seen += document.querySelector("[role=dialog]")?.textContent ?? "");
      new MutationObserver(note).observe(document.body, {childList: true, subtree: true});
    }""")
    press(page, "Take away")
    expect(dialog.locator("code .keyword").first).to_be_visible()
    expect(dialog.locator("img[src]")).to_be_visible()
    assert "replay" in page.evaluate("seen")
    assert 'policy="stable"' not in page.evaluate("seen")


def test_a_link_names_a_moment_or_says_why_it_cannot(app, visit):
    page = visit(f"{app}?recording=invoice&at=flicker:/total&compare=os:getcwd")
    expect(page.locator('[data-path="/total"] [data-value]')).to_have_text("42")
    expect(page.get_by_test_id("stAlert")).to_contain_text("compare=os:getcwd is ignored")
    for at, words in [("9999", "at=9999 is past the end, 150"), ("final:/ratin", "final:/rating")]:
        page.goto(f"{app}?at={at}")
        expect(page.get_by_test_id("stAlert")).to_contain_text(words)


def test_text_that_looks_like_events_can_be_read_as_plain_output(app, visit):
    page = visit(app)
    choose_source(page, "Your file")
    type_into(page, "Or paste one", '{"type": "error", "error": {"message": "City not found"}}')
    expect(page.get_by_role("radio", name="Events")).to_be_checked()
    page.get_by_role("radio", name="Plain output").click()
    expect(page.locator(".ss-root")).to_contain_text("Read as plain model output")
    seek_to_end(page)
    assert final_fields(page) == {"/type": "error", "/error/message": "City not found"}


def test_one_click_reads_a_stream_leniently_or_whole_and_the_next_stream_is_strict(app, visit):
    page = visit(f"{app}?recording=messy&at=end")
    ending = page.locator("[data-ending]")
    press(page, "Read leniently")
    expect(ending).to_contain_text(re.compile(r"Complete, with \d repairs"))
    page.reload()
    expect(page.locator('[data-path="/organic"] [data-value]')).to_have_text("true")
    page.get_by_text("A recipe card").click()
    expect(page).to_have_url(f"{app}/?recording=growth")

    choose_source(page, "Your file")
    type_into(page, "Or paste one", '{"city": "Oslo"}\n{"city": "Lima"}')
    expect(title(page)).to_have_text("Pasted text")
    seek_to_end(page)
    press(page, "Read all the documents")
    expect(page.locator('[data-path="/1/city"] [data-value]')).to_have_text("Lima")
