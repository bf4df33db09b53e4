"""The app as started for a talk: with a tour, a stream and parsers of the speaker's own."""

import json
import re
import tomllib

import pytest
from playwright.sync_api import expect

from stream_struct.analysis.foreign import Reparser
from stream_struct.player.tour_file import TourFile
from tests.browser.driving import POSITION, choose_source, press, running_app, type_into
from tests.support import chromium

TOUR = """
title = "Why **ours** flickered"

[[lesson]]
title = "The :red[total] lies"
text = "{text}"
recording = "answer.json"
at = "{at}"
"""
SLOW_PARSER = """
import pathlib, time

def parse(prefix):
    while "slow" in prefix and not pathlib.Path(__file__).with_name("go").exists():
        if len(prefix) < 14:
            time.sleep(0.3)
            break
        time.sleep(0.02)
    return {"length": len(prefix)}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("talk")
    (folder / "answer.json").write_text('{"total": 420, "paid": true}')
    (folder / "schema.json").write_text(json.dumps({"properties": {"total": {"title": "Sum due"}}}))
    (folder / "talk.toml").write_text(TOUR.format(text="First words.", at="after:42"))
    (folder / "mine.py").write_text(SLOW_PARSER)
    (folder / "frames.jsonl").write_text('{"at": 11, "value": {"total": 4}}\n')
    return folder


@pytest.fixture(scope="module")
def talk(folder):
    chromium()
    options = ["--lessons", folder / "talk.toml", "--schema", folder / "schema.json"]
    options += ["--compare", f"{folder / 'mine.py'}:parse", "--compare", folder / "frames.jsonl"]
    with running_app(folder / "answer.json", "--title", "Our incident", *options) as url:
        yield url


def test_a_tour_follows_its_file_and_its_words_stay_text(talk, folder, visit):
    page = visit(f"{talk}?lesson=1")
    sidebar = page.get_by_test_id("stSidebar")
    expect(sidebar).to_contain_text("Why **ours** flickered")
    expect(sidebar).to_contain_text("1 · The :red[total] lies")
    expect(page.locator(POSITION)).to_have_value("12")

    (folder / "talk.toml").write_text(TOUR.format(text="Second words.", at="final:/totl"))
    page.reload()
    expect(page.get_by_test_id("stAlert")).to_contain_text(re.compile("lesson 1.*final:/total"))
    (folder / "talk.toml").write_text(TOUR.format(text="Second words.", at="end"))
    page.reload()
    expect(page.locator(".ss-lesson")).to_contain_text("Second words.")
    expect(page.locator(POSITION)).to_have_value("28")


def test_a_file_has_its_title_schema_and_parsers_and_other_streams_lose_its_frames(talk, visit):
    page = visit(f"{talk}?view=compare&at=11")
    expect(page.locator(".ss-title")).to_have_text("Our incident")
    expect(page.get_by_text("Sum due").first).to_be_visible()
    expect(page.locator('[data-policy="mine.py:parse"] [data-value]')).to_contain_text(["11"])
    expect(page.locator('[data-policy="frames.jsonl"] [data-value]')).to_contain_text(["4"])
    press(page, "Cost")
    expect(page.get_by_role("dialog").get_by_text("mine.py:parse").first).to_be_visible()
    page.keyboard.press("Escape")
    choose_source(page, "Recordings")
    expect(page.locator(".ss-title")).to_contain_text("recipe card")
    expect(page.locator('[data-policy="mine.py:parse"]')).to_be_visible()
    expect(page.locator(".ss-root")).not_to_contain_text("frames.jsonl")


def test_a_slow_parser_shows_its_progress_on_a_paste(talk, folder, visit):
    page = visit(f"{talk}?view=compare&at=0")
    type_into(page, "Or paste one", '{"slow": "and steady"}')
    expect(page.get_by_test_id("stProgress")).to_contain_text("mine.py:parse")
    (folder / "go").touch()
    expect(page.locator(".ss-title")).to_have_text("Pasted text")
    expect(page.get_by_test_id("stProgress")).to_have_count(0)
    press(page, "Restart")
    expect(page.locator('[data-policy="mine.py:parse"] [data-path="/length"]')).to_be_visible()


def test_copy_as_lesson_gives_a_lesson_that_opens_the_same_moment(talk, folder, visit, tmp_path):
    page = visit(f"{talk}?at=12&policy=stable", permissions=["clipboard-read", "clipboard-write"])
    press(page, "Take away")
    press(page, "Copy as lesson")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert tomllib.loads(copied)["lesson"][0]["at"] == "flicker:/total"
    (tmp_path / "copy.toml").write_text(copied)
    parsers = [Reparser(name, json.loads) for name in ("mine.py:parse", "frames.jsonl")]
    (lesson,) = TourFile(str(tmp_path / "copy.toml"), parsers).read().lessons
    assert (lesson.initial.at, lesson.settings["policy"]) == (12, "stable")
    assert lesson.playable.recording.schema == json.loads((folder / "schema.json").read_text())
