"""Start the app from the command line."""

import gc
import os
import socket
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from threading import Thread
from typing import Any, Final

import streamlit as st
from starlette.middleware import Middleware

from stream_struct.errors import SourceError
from stream_struct.files.bundled import DEFAULT
from stream_struct.player.links import parse_link
from stream_struct.player.moments import initial_state_at
from stream_struct.ui import page_script
from stream_struct.ui.access import PUBLIC_VARIABLE
from stream_struct.ui.plotly_route import serving_plotly
from stream_struct.ui.setup import Setup
from stream_struct.ui.stream import Stream, measure, reading_for

# At the default of 700, a fifth of the time to measure a long stream goes on rescanning it.
_ALLOCATIONS_BETWEEN_COLLECTIONS: Final = 100_000

OPTIONS: Final[dict[str, Any]] = {
    "browser.gatherUsageStats": False,
    "client.toolbarMode": "viewer",
    "runner.postScriptGC": False,  # a full collection after each live tick takes most of a core
    "server.address": "127.0.0.1",
    "server.fileWatcherType": "none",
    "server.maxUploadSize": 64,
    "server.showEmailPrompt": False,
    "theme.dark.backgroundColor": "#0d1017",
    "theme.dark.primaryColor": "#9b7ff5",
    "theme.dark.secondaryBackgroundColor": "#1b202b",
    "theme.light.primaryColor": "#6d3fd9",
    "theme.light.secondaryBackgroundColor": "#f3f4f9",
}
"""Streamlit's options. `.streamlit/config.toml` repeats them for `streamlit run app.py`."""


def launch(setup: Setup, *, port: int | None, host: str, public: bool, browser: bool) -> None:
    """Serve the app until interrupted."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    _check_address(host, port)
    _check(setup)
    if public:
        os.environ[PUBLIC_VARIABLE] = "1"
    options = OPTIONS | {"server.address": host, "server.port": port, "server.headless": True}
    page_script.setup = setup
    gc.freeze()  # what is imported by now need never be scanned again
    with suppress(KeyboardInterrupt):  # uvicorn raises it again, after a clean shutdown
        lifespan, middleware = _opening_browser if browser else None, [Middleware(serving_plotly)]
        st.App(page_script.__file__, lifespan=lifespan, middleware=middleware).run(config=options)


@asynccontextmanager
async def _opening_browser(_: st.App) -> AsyncIterator[None]:
    """Open the page once its port is known. A browser may not return, so it gets a thread."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host := st.get_option("server.address"), host)
    url = f"http://{f'[{host}]' if ':' in host else host}:{st.get_option('server.port')}"
    Thread(target=webbrowser.open, args=[url], daemon=True).start()
    yield


def _check(setup: Setup) -> None:
    """Refuse a mistaken tour or moment, a stream too large or another's frames, before any page."""
    if setup.lessons:
        setup.tour.read()
    if len(setup.recordings) == 1 or setup.parsers or setup.query:
        link = {"source": "file"} if setup.recordings else {"recording": DEFAULT}
        link |= {"stream": "1"} if len(setup.recordings) > 1 else {}
        stream = Stream(None, setup.opening, link)
        timeline = measure(stream, reading_for(stream, setup.reading, setup), setup).timeline
        opening = parse_link(setup.query)
        initial_state_at(timeline, opening.at, opening.settings)


def _check_address(host: str, port: int | None) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port or 0), family=family).close()
    except OSError as error:
        raise SourceError(f"Cannot listen on {host}: {error.strerror}.") from None
