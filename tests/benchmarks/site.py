"""The site's first screen: every byte that a browser fetches until the recipe has played."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from tests.benchmarks.app import CHART, new_page, wait_for
from tests.benchmarks.tables import Table, at_most
from tests.browser.driving import QUIET_BROWSER
from tests.browser.hosting import build_site, serving
from tests.support import chromium

PARTS = {"": "the page", "data": "the recording", "plotly": "Plotly", "engine": "the engine"}


def kilobytes_by_part(url):
    with sync_playwright() as playwright:
        page = new_page(playwright.chromium.launch(executable_path=chromium(), args=QUIET_BROWSER))
        responses = []
        page.context.on("response", lambda response: responses.append(response))
        page.goto(url)
        for selector in (CHART, '[data-ending="complete"]'):
            wait_for(page, selector)
        sizes = Counter()
        for response in (one for one in responses if one.url.startswith("http")):
            part = response.url.removeprefix(url).split("/")[0].split("-")[0]
            sizes[PARTS.get(part, part)] += int(response.headers["content-length"]) / 1000
        return sizes


def run():
    with TemporaryDirectory() as folder:
        build_site(Path(folder))
        with serving(Path(folder)) as url:
            sizes = kilobytes_by_part(url)
    total, engine = sizes.total(), sizes.pop("the engine", 0)
    yield Table(
        "The site's first screen, in KB, from a host that compresses nothing",
        ["part", "size"],
        [
            *map(list, sizes.items()),
            ["the engine", at_most(engine, 0)],
            ["all", at_most(total, 3000)],
        ],
    )
