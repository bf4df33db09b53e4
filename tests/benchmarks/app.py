"""The app in Chromium: opening, playing, scrubbing, uploading, and a class of visitors."""

import json
import random
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from stream_struct.files.recording import dump_recording
from tests.analysis.streams import recording_of
from tests.benchmarks.documents import cut, document
from tests.benchmarks.tables import Table, at_least, at_most
from tests.browser.driving import POSITION, QUIET_BROWSER, choose_source, running_app
from tests.support import chromium

STREAMLIT_RUN = [sys.executable, "-m", "streamlit", "run", "--server.headless=true"]
BARE_TEXT = '[data-testid="stText"]'
CHART = ".ss-plot .trace"
FIRST_FIELD = '[data-state="arriving"], [data-state="final"]'

# Each wait ends in a task queued from an animation frame, which runs once that frame is painted.
UPDATES_A_SECOND = """async (seconds) => {
  const range = document.querySelector('[aria-label="Position"]');
  const began = performance.now();
  let [updates, last] = [0, range.value];
  while (performance.now() - began < seconds * 1000) {
    await new Promise(requestAnimationFrame);
    if (range.value !== last) [updates, last] = [updates + 1, range.value];
  }
  return updates / seconds;
}"""
WATCH_FOR_STALLS = """
window.longestStall = 0;
let first, last;
requestAnimationFrame(function look() {
  const range = document.querySelector('[aria-label="Position"]');
  const now = performance.now();
  first ??= range?.value;
  if (last) window.longestStall = Math.max(window.longestStall, now - last);
  if (range && range.value !== first) last = now;
  requestAnimationFrame(look);
});"""
SCRUB_MILLISECONDS = """async (shares) => {
  const range = document.querySelector('[aria-label="Position"]');
  const times = [];
  for (const share of shares) {
    await new Promise((resolve) => setTimeout(resolve, 60));
    const began = performance.now();
    range.value = Math.round(share * range.max);
    range.dispatchEvent(new Event('input'));
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    times.push(performance.now() - began);
  }
  return times;
}"""


def at_the_limit():
    """Exactly 20,000 fields in exactly 500,000 characters."""
    rows = [{"id": n, "name": "", "score": n / 8, "ok": n % 2 == 0} for n in range(5000)]
    spare = 500_000 - len(json.dumps(rows))
    for number, row in enumerate(rows):
        row["name"] = ("a long name " * 9)[: spare // 5000 + (number < spare % 5000)]
    return json.dumps(rows)


def long_documents():
    return {"200 KB of records": document("records", "200 KB"), "the limit": at_the_limit()}


def as_events(text):
    return dump_recording(recording_of(cut(text)))


@contextmanager
def file_of(data, name="stream"):
    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(data)
        yield path


def new_page(browser):
    page = browser.new_context(viewport={"width": 1366, "height": 768}).new_page()
    page.set_default_timeout(300_000)
    return page


def wait_for(page, selector):
    """Playwright's own wait for a selector backs off to looking twice a second."""
    is_there = "selector => !!document.querySelector(selector)"
    page.wait_for_function(is_there, arg=selector, polling=20)


def seconds_to(selector, browser, url):
    page = new_page(browser)
    began = time.perf_counter()
    page.goto(url, wait_until="commit")
    wait_for(page, selector)
    elapsed = time.perf_counter() - began
    page.context.close()
    return elapsed


def play_and_scrub(page):
    wait_for(page, CHART)
    rng = random.Random(0)
    scrubs = page.evaluate(SCRUB_MILLISECONDS, [*(rng.random() for _ in range(30)), 0.6])
    page.get_by_role("button", name="Play", exact=True).click()
    rate = page.evaluate(UPDATES_A_SECOND, 4)
    page.context.close()
    return rate, median(scrubs)


def seconds_to_upload(browser, url, data):
    """From choosing the file to a drawn form and chart."""
    page = new_page(browser)
    page.goto(f"{url}?at=0")
    wait_for(page, CHART)
    choose_source(page, "Your file")
    page.wait_for_selector(POSITION, state="detached")
    with file_of(data) as path, closing(page.context):
        began = time.perf_counter()
        page.locator("input[type=file]").set_input_files(path)
        wait_for(page, CHART)
        return time.perf_counter() - began


def watch(browser, url):
    """Return the seconds to a drawn form and chart, and then what `play_and_scrub` does."""
    page = new_page(browser)
    began = time.perf_counter()
    page.goto(url, wait_until="commit")
    wait_for(page, CHART)
    return time.perf_counter() - began, *play_and_scrub(page)


def playback(browser, url):
    ready, rate, scrub = watch(browser, f"{url}?recording=report&at=0")
    rows = [["20 KB report", ready, at_least(rate, 50), at_most(scrub, 50)]]
    for name, text in long_documents().items():
        with file_of(as_events(text)) as path, running_app(path) as own_url:
            ready, rate, scrub = watch(browser, f"{own_url}?at=0")
        rows.append([name, at_most(ready, 6), at_least(rate, 30), at_most(scrub, 100)])
    header = ["Stream", "Page to ready, s", "Updates a second", "Scrub to paint, ms"]
    return Table("The player", header, rows)


def uploads(browser, url):
    rows = [
        [
            name,
            kind,
            len(data) / 1e6,
            at_most(median(seconds_to_upload(browser, url, data) for _ in range(3)), 6),
        ]
        for name, text in long_documents().items()
        for kind, data in [("plain JSON", text.encode()), ("events", as_events(text))]
    ]
    return Table("Uploads", ["Stream", "File", "MB", "Upload to ready, s"], rows)


def opening(browser, url):
    """Time a first visit, in turns with a page that holds nothing but a line of text."""
    with (
        file_of(b"import streamlit as st; st.text('One line')", "bare.py") as script,
        running_app(command=[*STREAMLIT_RUN, script, "--server.port"]) as bare,
    ):
        turns = [
            (seconds_to(FIRST_FIELD, browser, url), seconds_to(BARE_TEXT, browser, bare))
            for _ in range(9)
        ]
    ours, floor = map(median, zip(*turns, strict=True))
    header = ["To the first field, s", "A one-line Streamlit page, s", "Ratio"]
    return Table("Opening the page", header, [[at_most(ours, 2), floor, ours / floor]])


def opening_animation(browser, url):
    """Watch `growth` play to its end. A stall is a gap between frames once the form has moved."""
    visits = []
    for _ in range(5):
        page = new_page(browser)
        page.add_init_script(WATCH_FOR_STALLS)
        began = time.perf_counter()
        page.goto(url, wait_until="commit")
        wait_for(page, CHART)
        ready = time.perf_counter() - began
        wait_for(page, '[data-ending="complete"]')
        visits.append((ready, page.evaluate("window.longestStall")))
        page.context.close()
    ready, stall = map(median, zip(*visits, strict=True))
    header = ["To the drawn chart, s", "Longest stall, ms"]
    return Table("The opening animation", header, [[ready, at_most(stall, 100)]])


def visitors(browser, url, count=30):
    """Open different moments at once; count the pages that show their own."""
    alone = median(seconds_to(FIRST_FIELD, browser, url) for _ in range(5))
    pages = [new_page(browser) for _ in range(count)]
    places = [(("eager", "growing", "stable")[n % 3], 30 + 4 * n) for n in range(count)]
    for page, (policy, at) in zip(pages, places, strict=True):
        page.goto(f"{url}?policy={policy}&at={at}", wait_until="commit")
    for page in pages:
        wait_for(page, CHART)
    crowded = median(seconds_to(FIRST_FIELD, browser, url) for _ in range(5))
    own = sum(
        page.locator(POSITION).input_value() == str(at)
        and page.locator("[data-policy]").get_attribute("data-policy") == policy
        for page, (policy, at) in zip(pages, places, strict=True)
    )
    for page in pages:
        page.context.close()
    header = ["Shown their own link", "Time to open the page beside them, against alone"]
    row = [f"{own} of {count}" if own == count else at_least(own, count), crowded / alone]
    return Table("Visitors who arrive at once", header, [row])


def run():
    with running_app() as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=QUIET_BROWSER)
        yield opening(browser, url)
        yield opening_animation(browser, url)
        yield playback(browser, url)
        yield uploads(browser, url)
        yield visitors(browser, url)
