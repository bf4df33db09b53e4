"""What the strip under the form, and Side by side, say of a stream."""

from playwright.sync_api import expect

from stream_struct.analysis.parsers import named_parser
from stream_struct.files.bundled import load_bundled
from stream_struct.player.export import export_html
from stream_struct.player.scene import InitialState, prepare
from tests.analysis.streams import recording_of
from tests.browser.driving import position, press, seek, seek_to_end, value


def test_why_held_and_the_form_agree_that_a_field_is_cut_off(offline):
    page = offline(load_bundled("token-limit"), at=76, panel="why")
    expect(page.locator('.ss-field[data-status="cut off"]')).to_be_visible()
    expect(page.locator(".ss-reason")).to_contain_text("is cut off: the stream was cut short")
    expect(page.locator(".ss-rule[aria-current]")).to_have_count(0)
    seek(page, 75)
    expect(page.locator(".ss-rule[aria-current]")).to_have_count(1)


def test_a_raw_line_break_is_explained_in_the_buffer_and_the_repair(offline):
    page = offline(recording_of(['{"poem": "one\ntwo"}']), at=19)
    expect(page.locator("[data-ending=complete]")).to_be_visible()
    expect(page.locator(".ss-verdict")).to_contain_text("Invalid control character")
    expect(page.locator(".ss-remark")).to_be_in_viewport(ratio=1)
    press(page, "Repair")
    expect(page.locator(".ss-stack")).to_contain_text("still rejects the raw line break")


def test_fenced_prose_fails_json_loads_and_its_flicker_names_both_positions(offline):
    page = offline(
        recording_of(["Sure:\n```json\n", '{"a": 4', ".", "5}", "\n```"]), view="compare"
    )
    seek_to_end(page)
    expect(page.locator(".ss-verdict")).to_have_attribute("data-ok", "false")
    expect(page.locator(".ss-verdict")).to_contain_text("It takes the document alone")
    press(page, "Flickers under eager")
    page.get_by_role("button", name="at 8 in the document, 22 in the stream").click()
    assert position(page) == 22


def test_the_wire_opens_on_stream_deltas_where_no_named_extractor_fits(offline):
    page = offline(load_bundled("invoice"), at=40, panel="wire")
    picker, picked = (
        page.get_by_role("combobox", name="Extractor"),
        page.locator(".ss-wire .ss-text").last,
    )
    expect(picker).to_have_value("stream_deltas")
    buffer = prepare(load_bundled("invoice")).timeline.channel().text
    expect(picked).to_contain_text(buffer[:40])
    picker.select_option("gemini_delta")
    expect(picked).to_have_text("Nothing, from the whole stream. stream_deltas reads it.")


def test_an_export_lets_the_visitor_choose_the_way_in_each_column(visit, tmp_path):
    playable = prepare(
        recording_of(['{"a": "x", "n": 4', "2.", "5}"]), parsers=[named_parser("jiter")]
    )
    path = tmp_path / "player.html"
    path.write_bytes(export_html(playable, InitialState(17, {"view": "compare"})))
    page = visit(path.as_uri(), offline=True)

    def ways():
        return page.locator("[data-policy]").evaluate_all("all => all.map(f => f.dataset.policy)")

    assert ways() == ["json.loads", "eager", "growing", "jiter"]
    expect(value(page, "/n", "jiter")).to_have_text("4")
    page.get_by_label("Way in column 1").select_option("stable")
    page.get_by_label("Way in column 2").select_option("jiter")
    assert ways() == ["stable", "jiter", "growing", "eager"]
    expect(page.locator('[data-way="jiter"] .ss-score b')).to_have_text(["at 17", "1", "1"])
    press(page, "Flickers under jiter")
    page.get_by_role("button", name="4 → nothing").click()
    assert position(page) == 19


def test_each_repair_is_marked_and_listed_and_seeks(visit, tmp_path):
    playable = prepare(recording_of(["{'a': [True,", "]}"]), lenient=True)
    path = tmp_path / "player.html"
    path.write_bytes(export_html(playable, InitialState(14)))
    page = visit(path.as_uri(), offline=True)
    listed = page.get_by_role("group", name="Repairs").get_by_role("button")
    expect(listed).to_have_text(["single-quotes /a", "python-literal /a/0", "trailing-comma /a"])
    expect(page.locator(".ss-mended")).to_have_text(["'", "T", ","])
    listed.last.click()
    assert position(page) == 12
    page.locator(".ss-mended").nth(1).click()
    assert position(page) == 8
    expect(page.locator(".ss-mended")).to_have_count(2)


def test_the_app_measures_a_parser_when_it_is_chosen_and_writes_a_fitting_program(app, visit):
    page = visit(f"{app}?recording=prose-then-calls&view=compare&channel=2&at=290")
    page.get_by_label("Way in column 1").select_option("jiter")
    expect(page.locator('[data-way="jiter"] .ss-score b')).to_have_count(3)
    assert position(page) == 290
    expect(value(page, "/city", "jiter")).to_have_text(value(page, "/city", "eager").inner_text())
    press(page, "Text")
    press(page, "Take away")
    expect(page.get_by_role("dialog")).to_contain_text('read_stream(stream, policy="eager"):')
    expect(page.get_by_role("dialog")).to_contain_text("print(channel.delta")
