"""The app in Chromium: opening, playing, scrubbing, going live, and a class of visitors."""

import json
import random
import time
from statistics import median

from playwright.sync_api import sync_playwright

from stream_struct.sources.recording import dump_recording
from tests.analysis.streams import recording_of
from tests.benchmarks.documents import cut, document
from tests.benchmarks.tables import Table, at_least, at_most
from tests.browser.driving import POSITION, QUIET_BROWSER, choose_source, running_app
from tests.support import chromium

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


def new_page(browser):
    page = browser.new_context(viewport={"width": 1366, "height": 768}).new_page()
    page.set_default_timeout(300_000)
    return page


def seconds_to_first_field(browser, url):
    page = new_page(browser)
    began = time.perf_counter()
    page.goto(url, wait_until="commit")
    page.wait_for_function("selector => document.querySelector(selector)", arg=FIRST_FIELD)
    elapsed = time.perf_counter() - began
    page.context.close()
    return elapsed


def play_and_scrub(page):
    page.wait_for_selector(".ss-plot .trace", state="attached")
    rng = random.Random(0)
    scrubs = page.evaluate(SCRUB_MILLISECONDS, [*(rng.random() for _ in range(30)), 0.6])
    page.get_by_role("button", name="Play", exact=True).click()
    rate = page.evaluate(UPDATES_A_SECOND, 4)
    page.context.close()
    return rate, median(scrubs)


def upload(browser, url, text):
    """Return the page, and the seconds from choosing the file to a drawn form and chart."""
    page = new_page(browser)
    page.goto(f"{url}?at=0")
    page.wait_for_selector(".ss-plot .trace", state="attached")
    choose_source(page, "Your file")
    page.wait_for_selector(POSITION, state="detached")
    data = dump_recording(recording_of(cut(text)))
    began = time.perf_counter()
    page.locator("input[type=file]").set_input_files({"name": "a", "mimeType": "", "buffer": data})
    page.wait_for_selector(".ss-plot .trace", state="attached")
    return page, time.perf_counter() - began


def playback(browser, url):
    page = new_page(browser)
    page.goto(f"{url}?recording=report&at=0")
    rate, scrub = play_and_scrub(page)
    rows = [["20 KB report", "", at_least(rate, 50), at_most(scrub, 50)]]
    for name, text in [
        ("200 KB of records", document("records", "200 KB")),
        ("500,000 characters, 20,000 fields", at_the_limit()),
    ]:
        page, ready = upload(browser, url, text)
        rate, scrub = play_and_scrub(page)
        rows.append([name, at_most(ready, 6), at_least(rate, 30), at_most(scrub, 100)])
    header = ["Stream", "Upload to ready, s", "Updates a second", "Scrub to paint, median ms"]
    return Table("The player", header, rows)


def visitors(browser, url, count=30):
    """Open different moments at once; count the pages that show their own."""
    alone = median(seconds_to_first_field(browser, url) for _ in range(5))
    pages = [new_page(browser) for _ in range(count)]
    places = [(("eager", "growing", "stable")[n % 3], 30 + 4 * n) for n in range(count)]
    for page, (policy, at) in zip(pages, places, strict=True):
        page.goto(f"{url}?policy={policy}&at={at}", wait_until="commit")
    for page in pages:
        page.wait_for_selector(".ss-plot .trace", state="attached")
    crowded = median(seconds_to_first_field(browser, url) for _ in range(5))
    own = sum(
        page.locator(POSITION).input_value() == str(at)
        and page.locator("[data-policy]").get_attribute("data-policy") == policy
        for page, (policy, at) in zip(pages, places, strict=True)
    )
    for page in pages:
        page.context.close()
    rows = [
        ["Opening the page to the first field, median s", at_most(alone, 2)],
        [f"The same with {count} other visitors connected", at_most(crowded, 2)],
        [f"Of {count} who arrive at once, those shown their own link", at_least(own, count)],
    ]
    return Table("Visitors", ["Measure", "Result"], rows)


def run():
    with running_app() as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=QUIET_BROWSER)
        yield playback(browser, url)
        yield visitors(browser, url)
