"""An exported page: its size, and how fast it opens beside one that holds Plotly as plain text."""

import re
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from stream_struct.files.bundled import load_bundled
from stream_struct.player.assets import player_js, plotly_script
from stream_struct.player.export import export_html
from stream_struct.player.scene import InitialState, prepare
from tests.benchmarks.app import CHART, FIRST_FIELD, new_page, wait_for
from tests.benchmarks.tables import Table, at_most
from tests.browser.driving import QUIET_BROWSER
from tests.support import chromium

ROUNDS = 7


def uncompressed(page):
    """The same page with its scripts written out, as `include_plotlyjs=True` holds Plotly."""
    start = 'start(JSON.parse(document.getElementById("data").text), Promise.resolve());'
    player = player_js("standalone.js").replace("</script", r"<\/script")
    return (
        re.split('<script type="application/gzip"', page.decode())[0]
        + f"<script>{plotly_script().read_text(encoding='utf-8')}</script>"
        + f'<script type="module">{player}{start}</script>'
    ).encode()


def seconds_to_open(browser, path):
    page = new_page(browser)
    seconds = []
    page.goto(path.as_uri(), wait_until="commit")
    for selector in (FIRST_FIELD, CHART):
        wait_for(page, selector)
        seconds.append(page.evaluate("performance.now()") / 1000)
    page.context.close()
    return seconds


def run():
    growth = prepare(load_bundled("growth"))
    compressed = export_html(growth, InitialState())
    pages = {"plain": uncompressed(compressed), "compressed": compressed}
    yield Table(
        "`export growth`, in KB",
        ["Plotly", "size"],
        [
            ["as plain text", len(pages["plain"]) / 1000],
            ["compressed", at_most(len(compressed) / 1000, 2300)],
            [
                "`--plotly cdn`",
                at_most(len(export_html(growth, InitialState(), plotly="cdn")) / 1000, 250),
            ],
        ],
    )

    times = {name: [] for name in pages}
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=QUIET_BROWSER)
        for name, page in pages.items():
            Path(folder, f"{name}.html").write_bytes(page)
        for _ in range(ROUNDS):
            for name in pages:
                times[name].append(seconds_to_open(browser, Path(folder, f"{name}.html")))
    plain, packed = ([*map(median, zip(*times[name], strict=True))] for name in pages)
    yield Table(
        f"Opening it from disk, in seconds (median of {ROUNDS})",
        ["until", "Plotly as plain text", "compressed", "ratio"],
        [
            [what, before, after, at_most(after / before, 1)]
            for what, before, after in zip(("the form", "the chart"), plain, packed, strict=True)
        ],
    )
