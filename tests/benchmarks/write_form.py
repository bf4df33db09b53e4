"""`write_form` in Chromium: how often it paints a long answer, and how soon it finishes."""

import time
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from tests.benchmarks.app import new_page, wait_for
from tests.benchmarks.tables import Table, at_least, at_most
from tests.browser.driving import QUIET_BROWSER, press
from tests.browser.own_app import running_script
from tests.support import chromium

CHARACTERS_A_SECOND = 1600

SCRIPT = f"""
import time
import streamlit as st
from stream_struct import replay, stream_deltas
from stream_struct.streamlit import write_form

text = "".join(stream_deltas(replay("report")))
times = []

def deltas(length):
    times.append(time.time())
    for at in range(0, len(text), length):
        time.sleep(max(0, times[0] + at / {CHARACTERS_A_SECOND} - time.time()))
        yield text[at : at + length]
    times.append(time.time())

if st.button("Go"):
    with st.chat_message("assistant"):
        write_form(deltas(int(st.query_params["length"])))
    st.text(f"Sent {{times[0]}} {{times[1]}}")
"""

# A frame counts if the form changed in it. The task runs once that frame is painted.
LOG_PAINTS = """() => {
  window.paints = [];
  let pending = false;
  new MutationObserver((changes) => {
    const inForm = changes.some(({target}) => target.parentElement?.closest(".ss-root"));
    if (!inForm || pending) return;
    pending = true;
    setTimeout(() => {
      pending = false;
      window.paints.push(Date.now() / 1000);
    });
  }).observe(document.body, {subtree: true, childList: true, characterData: true});
}"""


def run():
    header = [
        "Delta",
        "Paints a second",
        "Slowest second",
        "Longest gap, ms",
        "Ends after, s",
    ]
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        script = Path(folder, "app.py")
        script.write_text(SCRIPT, encoding="utf-8")
        browser = playwright.chromium.launch(executable_path=chromium(), args=QUIET_BROWSER)
        with running_script(script, folder) as url:
            rows = [row(new_page(browser), url, length) for length in (4, 32)]
    yield Table(f"write_form: the 20 KB report at {CHARACTERS_A_SECOND:,} a second", header, rows)


def row(page, url, length):
    page.goto(f"{url}?length={length}")
    wait_for(page, "[data-testid=stButton]")
    page.evaluate(LOG_PAINTS)
    press(page, "Go")
    time.sleep(12)  # polling for the ending would compete with the form
    wait_for(page, "[data-ending=complete]")
    start, end = map(float, page.get_by_test_id("stText").inner_text().split()[1:])
    paints = page.evaluate("window.paints")
    page.close()
    during = [at for at in paints if at <= end]
    seconds = range(1, int(end - start))
    slowest = min(sum(0 <= at - start - second < 1 for at in during) for second in seconds)
    return [
        f"{length} characters",
        at_least(len(during) / (end - start), 10),
        slowest,
        1000 * max(later - earlier for earlier, later in pairwise(during)),
        at_most(paints[-1] - end, 0.5),
    ]
