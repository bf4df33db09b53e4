"""A visitor's own streams on the site: pasted, dropped, kept over a reload, and shared."""

import base64
import gzip
import json
import random
import re
import zlib
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from stream_struct.files.limits import MAX_BYTES
from tests.browser import editing
from tests.browser.driving import (
    download,
    field,
    final_fields,
    position,
    press,
    seek,
    seek_to_end,
    value,
)
from tests.browser.hosting import drop, ending_of, paste_box, warnings, watch
from tests.files import samples

FIELDS = {"/title": "Crème brûlée", "/serves": "4", "/tags/0": "sweet", "/tags/1": "{baked}"}
SCHEMA = json.dumps({"properties": {"total": {"type": "integer", "maximum": 10}, "unit": {}}})
CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
STORED = """async () => {
  const done = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result) });
  const database = await done(indexedDB.open("stream_struct pastes"));
  const all = (name) => done(database.transaction(name).objectStore(name).getAll());
  return JSON.stringify(await Promise.all([...database.objectStoreNames].map(all)));
}"""  # noqa: E501


@pytest.fixture
def page(visit, site):
    """Your file, with nothing pasted yet."""
    return visit(f"{site}?source=file", ready=".ss-invitation", **CLIPBOARD)


def copy_link(page):
    press(page, "Copy link")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def packed(data):
    return base64.urlsafe_b64encode(zlib.compress(data)).decode().rstrip("=")


def test_every_kind_of_file_can_be_dropped_and_nothing_is_sent(page):
    expect(page.get_by_text("Nothing leaves your browser")).to_be_visible()
    requests = []
    page.on("request", lambda request: requests.append(request))
    files = {kind: text.encode() for kind, text in samples.FILES.items()}
    files["compressed"] = gzip.compress(files["cassette"])
    files["saved-on-windows"] = samples.SSE.replace("\n", "\r\n").encode("utf-8-sig")
    for name, data in files.items():
        drop(page, {name: data})
        assert ending_of(page, re.compile(f"^{name}(,|$)")).startswith("Complete"), name
        assert final_fields(page) == FIELDS, name
    asked = [request for request in requests if request.url.startswith("http")]
    assert {(one.method, one.url.split("/")[-2], "?" in one.url) for one in asked} == {
        ("GET", "engine", False)
    }


def test_binary_frames_open_after_a_reload_too(page, shared):
    name = "cassette-langchain-bedrock-tool.yaml.gz"
    page.get_by_label("Open a file").set_input_files(shared / "more-streams" / name)
    assert ending_of(page, re.compile(name)).startswith("Complete")
    before = final_fields(page)
    page.reload()
    assert ending_of(page, re.compile(name)).startswith("Complete")
    assert final_fields(page) == before != {}


def test_what_cannot_be_opened_is_refused_with_the_cause(page, tmp_path):
    with (tmp_path / "huge").open("wb") as huge:
        huge.truncate(MAX_BYTES + 1)
    page.get_by_label("Open a file").set_input_files(tmp_path / "huge")
    expect(warnings(page)).to_contain_text("huge is larger than the limit of 64 MiB")
    for files, cause in [
        ({"a": b"[1]", "b": b"[2]"}, "Open one at a time"),
        ({"a": b"PK\x03\x04\xff"}, "This is a zip archive"),
        ({"a": "[1]".encode("utf-16")}, "not UTF-8 but UTF-16"),
        ({"a": b""}, "The input is empty"),
        ({"a": gzip.compress(bytes(MAX_BYTES + 1))}, "limit of 64 MiB"),
    ]:
        drop(page, files)
        expect(warnings(page)).to_contain_text(cause)
    watch(page, '{"total": 4')
    assert ending_of(page, "Pasted text").startswith("Truncated")
    expect(warnings(page)).to_have_count(0)


def test_a_paste_anywhere_plays_and_is_read_again_through_reload_and_back(visit, site):
    page = visit(site, **CLIPBOARD)
    page.evaluate("(text) => navigator.clipboard.writeText(text)", "{'total': '<b>42</b>'}")
    page.keyboard.press("ControlOrMeta+v")
    assert ending_of(page, "Pasted text").startswith("Error")
    press(page, "Read leniently")
    expect(page.get_by_role("button", name="Read strictly")).to_be_visible()
    page.reload()
    expect(value(page, "/total")).to_have_text("<b>42</b>")

    watch(page, '{"next": 1}')
    expect(value(page, "/next")).to_have_text("1")
    page.go_back()
    expect(value(page, "/total")).to_have_text("<b>42</b>")
    expect(paste_box(page)).to_have_value("{'total': '<b>42</b>'}")
    page.go_back()
    expect(page.locator('[data-ending="error"]')).to_be_visible()


def test_unknown_events_are_read_with_a_pointer_or_as_plain_output(page):
    watch(page, samples.UNKNOWN_SSE)
    expect(warnings(page)).to_contain_text("under “JSON Pointer to the delta”")
    page.get_by_label("JSON Pointer to the delta").fill(samples.POINTER)
    page.keyboard.press("Enter")
    assert ending_of(page, "Pasted text").startswith("Complete")
    assert final_fields(page) == FIELDS
    press(page, "Plain output")
    expect(value(page, "/id")).to_have_text("e0")


def test_a_schema_lays_out_the_form_and_checks_it(page):
    page.get_by_text("Its JSON Schema").click()
    drop(page, {"schema.json": b"[]"}, target="details")
    watch(page, '{"total": 42}')
    expect(warnings(page)).to_contain_text("must be an object")
    page.get_by_label("Paste a schema").fill(SCHEMA)
    press(page, "Watch it")
    expect(field(page, "/unit")).to_be_visible()
    seek_to_end(page)
    expect(page.locator(".ss-form")).to_contain_text("maximum of 10")


def test_drafts_survive_a_reload_until_they_are_forgotten(page):
    page.get_by_text("Its JSON Schema").click()
    schema = page.get_by_label("Paste a schema")
    for box, text in [(schema, '{"type": '), (paste_box(page), '{"half": ')]:
        box.fill(text)
        assert json.dumps(text) in page.evaluate(STORED)
        page.reload()
        expect(box).to_have_value(text)
    expect(schema).to_have_value('{"type": ')
    press(page, "Forget my pastes")
    expect(paste_box(page)).to_have_value("")
    assert page.evaluate(STORED) == "[[],[]]"


@pytest.mark.parametrize(
    "text",
    [
        samples.har(samples.entry(), samples.entry(samples.NAMED_SSE)),
        f'$ curl -N -H "Authorization: Bearer {samples.KEY}" https://example.org\n{samples.SSE}',
    ],
    ids=["har", "terminal"],
)
def test_a_key_is_neither_stored_nor_shared(page, text):
    watch(page, text)
    ending_of(page, re.compile("Pasted text"))
    link = copy_link(page)
    in_link = zlib.decompress(base64.urlsafe_b64decode(link.partition("#v1=")[2] + "===")).decode()
    for kept in (in_link, page.evaluate(STORED)):
        assert ("serves" in kept, samples.KEY in kept) == (True, False)


def test_one_of_several_streams_is_chosen_kept_and_shared(page, visit):
    second = "".join(samples.wire.openai_chat(['{"turn": ', "2}"]))
    drop(page, {"run.har": samples.har(samples.entry(), samples.entry(second)).encode()})
    page.get_by_label("This holds 2 streams").select_option("2")
    expect(value(page, "/turn")).to_have_text("2")
    page.reload()
    expect(value(page, "/turn")).to_have_text("2")
    expect(page.get_by_label("This holds 2 streams")).to_have_value("2")
    friend = visit(copy_link(page))
    expect(value(friend, "/turn")).to_have_text("2")
    expect(warnings(friend)).to_have_count(0)


def test_a_link_holds_the_paste_its_schema_the_code_and_the_moment(visit, site):
    code = "function parse(text) { console.log('it ran'); return null }"
    fragment = {"text": '{"total": 42}', "schema": SCHEMA, "code": code, "language": "javascript"}
    page = visit(f"{site}#{urlencode(fragment)}", **CLIPBOARD)
    expect(editing.code_box(page)).to_have_text(code)
    editing.write(page, code.replace("it ran", "edited"))
    press(page, "growing")
    seek(page, 11)
    page.reload()
    expect(editing.code_box(page)).to_contain_text("edited")

    friend = visit(copy_link(page))
    expect(editing.code_box(friend)).to_contain_text("edited")
    expect(field(friend, "/unit", "growing")).to_be_visible()
    assert position(friend) == 11
    expect(friend.locator("[data-verdict]")).to_have_count(0)
    assert editing.run(friend) == "fail"


def test_what_is_too_long_for_a_link_goes_as_a_file(page, visit, site, tmp_path):
    watch(page, json.dumps({"first": 1, "noise": random.Random(1).randbytes(30_000).hex()}))
    ending_of(page, "Pasted text")
    seek(page, 12)
    press(page, "Copy link")
    expect(warnings(page)).to_contain_text("too long for a link")
    saved = download(page, "Download the file", tmp_path).read_bytes()

    friend = visit(site)
    drop(friend, {"cut.json": saved[:-9]})
    expect(warnings(friend)).to_contain_text("damaged, or was cut short")
    drop(friend, {"shared.json": saved})
    expect(value(friend, "/first")).to_have_text("1")
    assert position(friend) == 12


def test_a_link_that_cannot_be_opened_says_why_without_the_engine(page, site):
    for address, cause in [
        (f"#v1={packed(bytes(200_000_000))}", "more than the limit of 4 MiB"),
        (f"#v1={packed(b'{}')[:-3]}", "damaged, or was cut short"),
        ("#v2=later", "a later release"),
        ("#code=x&language=ruby", "use python or javascript"),
        ("&paste=unknown", "This browser does not hold that paste"),
    ]:
        page.goto(f"{site}?source=file{address}")
        expect(warnings(page)).to_contain_text(cause)
        assert "/engine/" not in page.evaluate("JSON.stringify(performance.getEntries())")


def test_a_browser_that_stores_nothing_plays_the_paste_and_says_so(page):
    page.add_init_script("delete window.indexedDB")
    page.reload()
    watch(page, '{"total": 42}')
    expect(value(page, "/total")).to_have_text("42")
    expect(warnings(page)).to_contain_text("a reload will lose it")


def test_a_paste_waits_for_an_engine_that_did_not_arrive(page):
    page.context.set_offline(True)
    watch(page, '{"total": 42}')
    expect(warnings(page)).to_contain_text("could not be loaded")
    page.context.set_offline(False)
    press(page, "Try again")
    expect(value(page, "/total")).to_have_text("42")
