"""Live mode in Chromium: how long after its bytes are sent a delta is painted."""

import asyncio
import time
from statistics import median, quantiles

from playwright.sync_api import sync_playwright
from starlette.responses import StreamingResponse

from tests.benchmarks.app import CHART, new_page, wait_for
from tests.benchmarks.documents import cut, document
from tests.benchmarks.tables import Table, at_most
from tests.browser.driving import QUIET_BROWSER, open_live, press, running_app
from tests.live.servers import serving
from tests.scripts.synthetic_wire import openai_chat
from tests.support import chromium

# A document's size and the length of its deltas: a model's usual pace, and eight times that.
STREAMS = (("2 KB", 4), ("20 KB", 32))
SECONDS_BETWEEN_DELTAS = 0.02

# The task runs once the frame is painted, and the player moves only within a frame.
LOG_PAINTS = """() => {
  window.paints = [];
  const position = () => Number(document.querySelector('[aria-label="Position"]')?.value ?? 0);
  const watch = () => {
    setTimeout(() => window.paints.push([Date.now() / 1000, position()]));
    requestAnimationFrame(watch);
  };
  watch();
}"""


def run():
    header = ["Records", "Characters a second", "Median, ms", "95th percentile, ms"]
    yield Table("Live: arrival to paint", header, [row(*stream) for stream in STREAMS])


def row(size, delta_length):
    deltas = cut(document("records", size), delta_length)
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
        wait_for(page, CHART)
        open_live(page, server.url)
        page.evaluate(LOG_PAINTS)
        press(page, "Send")
        wait_for(page, "[data-ending=complete]")
        paints = page.evaluate("window.paints")

    delays = [
        1000 * (next(at for at, position in paints if position >= n * delta_length) - sent[n])
        for n in range(1, len(deltas))
    ]
    pace = round(delta_length / SECONDS_BETWEEN_DELTAS)
    return [size, pace, at_most(median(delays), 150), quantiles(delays, n=20)[-1]]
