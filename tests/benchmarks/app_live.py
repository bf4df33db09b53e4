"""Live mode in Chromium: how long after its bytes are sent a delta is painted."""

import asyncio
import time
from statistics import median, quantiles

from playwright.sync_api import sync_playwright
from starlette.responses import StreamingResponse

from tests.benchmarks.app import new_page
from tests.benchmarks.documents import cut, document
from tests.benchmarks.tables import Table, at_most
from tests.browser.driving import QUIET_BROWSER, open_live, press, running_app
from tests.scripts.synthetic_wire import openai_chat
from tests.sources.servers import serving
from tests.support import chromium

DELTA_LENGTH = 32
SECONDS_BETWEEN_DELTAS = 0.02

LOG_PAINTS = """() => {
  window.paints = [];
  const watch = () => {
    const position = Number(document.querySelector('[aria-label="Position"]')?.value ?? 0);
    setTimeout(() => window.paints.push([Date.now() / 1000, position]));
    requestAnimationFrame(watch);
  };
  watch();
}"""


def run():
    deltas = cut(document("records", "20 KB"), DELTA_LENGTH)
    sent = []

    async def body():
        for event in openai_chat(deltas):
            await asyncio.sleep(SECONDS_BETWEEN_DELTAS)
            sent.append(time.time())
            yield event

    response = StreamingResponse(body(), media_type="text/event-stream")
    with serving(response) as server, running_app() as url, sync_playwright() as playwright:
        page = new_page(playwright.chromium.launch(executable_path=chromium(), args=QUIET_BROWSER))
        page.goto(f"{url}?at=0")
        page.wait_for_selector(".ss-plot .trace", state="attached")
        open_live(page, server.url)
        page.evaluate(LOG_PAINTS)
        press(page, "Send")
        page.wait_for_selector("[data-ending=complete]")
        paints = page.evaluate("window.paints")

    delays = [
        1000 * (next(at for at, position in paints if position >= n * DELTA_LENGTH) - sent[n])
        for n in range(1, len(deltas))
    ]
    row = [
        "20 KB of records, 50 deltas a second",
        at_most(median(delays), 150),
        quantiles(delays, n=20)[-1],
    ]
    yield Table("Live: arrival to paint", ["Stream", "Median, ms", "95th percentile, ms"], [row])
