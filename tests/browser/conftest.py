import re

import pytest
from playwright.sync_api import expect, sync_playwright

from stream_struct.engine.pins import read_pins
from stream_struct.engine.runtime import default_runtime, fetch
from stream_struct.errors import SourceError
from stream_struct.player.export import export_html
from stream_struct.player.scene import InitialState, Playable, prepare
from tests.browser.driving import POSITION, QUIET_BROWSER, running_app
from tests.browser.firefox import running_firefox
from tests.browser.hosting import build_site, serving
from tests.support import chromium, unavailable

PATIENCE = 60_000
expect.set_options(timeout=PATIENCE)

# Chromium draws its address bar's popups for each window, unseen, at a third of a visit's cost.
UNWANTED = [
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "SpareRendererForSitePerProcess",
    # This list takes the place of Playwright's own, so it repeats what still matters from that.
    "PaintHolding",
    "AimEnabled",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PreconnectToSearch",
]
LEAN = [*QUIET_BROWSER, "--disable-gpu", f"--disable-features={','.join(UNWANTED)}"]


# Per module, since Playwright keeps an event loop running that other tests must not find.
@pytest.fixture(scope="module")
def browser():
    path = chromium()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=LEAN)


@pytest.fixture(scope="module")
def firefox():
    with running_firefox() as window:
        yield window


@pytest.fixture(scope="session")
def runtime():
    """Fill the user's cache of the engine's packages, so that no page has to wait for that."""
    try:
        fetch(read_pins(), default_runtime())
    except SourceError as error:
        unavailable(str(error))


@pytest.fixture(scope="session")
def app():
    chromium()
    with running_app("--runtime", default_runtime()) as url:
        yield url


@pytest.fixture(scope="session")
def site(runtime, tmp_path_factory):
    """The address of the default site, below a base path."""
    chromium()
    root = tmp_path_factory.mktemp("host")
    build_site(root)
    with serving(root) as url:
        yield url


@pytest.fixture
def visit(browser):
    """Open a URL. The test fails if the page throws, shows a traceback or asks another host.

    Running Plotly is a third of the cost of a visit, so it is fetched only with `chart=True`.
    `also` has the beginnings of other URLs that the page may ask for.
    """
    pages, faults = [], []

    def open_page(url, size=(1366, 768), ready=POSITION, chart=False, also=(), **options):
        viewport = dict(zip(("width", "height"), size, strict=True))
        page = browser.new_context(viewport=viewport, **options).new_page()
        page.set_default_timeout(PATIENCE)
        own = (re.split("[?#]", url)[0], "blob:", "data:", *also)
        if not chart:
            own += ("https://cdn.plot.ly/",)  # it is blocked before it leaves the browser
            network = page.context.new_cdp_session(page)
            network.send("Network.enable")
            network.send("Network.setBlockedURLs", {"urls": ["*/plotly*.min.js", "*/plotly-*.bin"]})
        page.on(
            "request", lambda request: request.url.startswith(own) or faults.append(request.url)
        )
        page.on("pageerror", lambda error: faults.append(error))
        pages.append(page)
        page.goto(url)
        page.wait_for_selector(ready)
        return page

    yield open_page
    for page in pages:
        if not page.is_closed():
            faults += page.get_by_test_id("stException").all_text_contents()
        page.context.close()
    assert faults == []


@pytest.fixture
def offline(visit, tmp_path):
    """Open a recording in an exported player, which is the app's JavaScript with no server."""

    def open_export(recording, at=0, size=(1366, 768), chart=False, context=None, **settings):
        path = tmp_path / "player.html"
        playable = recording if isinstance(recording, Playable) else prepare(recording)
        plotly = "inline" if chart else "cdn"
        path.write_bytes(export_html(playable, InitialState(at, settings), plotly=plotly))
        return visit(path.as_uri(), size, chart=chart, offline=True, **context or {})

    return open_export
