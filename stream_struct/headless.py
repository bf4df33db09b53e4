"""Do some work in a headless browser, and close the browser whatever happens."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Final, TypeVar

from choreographer import Browser
from choreographer.errors import (
    BrowserClosedError,
    BrowserFailedError,
    ChannelClosedError,
    ChromeNotFoundError,
)

from stream_struct.errors import SourceError

_POLL_SECONDS: Final = 0.1

_B = TypeVar("_B", bound=Browser)
_T = TypeVar("_T")


def in_browser(make_browser: Callable[[], _B], work: Callable[[_B], Awaitable[_T]]) -> _T:
    """Start a browser, do the work in it, and close it.

    The event loop has its own thread. Ctrl-C and SIGTERM raise in the main one, and if they broke
    into the loop, nothing would be left to hear the browser say that it has closed.
    """
    is_abandoned = Event()

    async def open_and_work(browser: _B) -> _T:
        await browser.open()
        return await work(browser)

    async def run() -> _T:
        browser = make_browser()
        task = asyncio.create_task(open_and_work(browser))
        while not task.done():
            # A browser can be closed only once it has a process. If that has died, kaleido would
            # wait for its page for ever.
            process = getattr(browser, "subprocess", None)
            if process and (is_abandoned.is_set() or process.poll() is not None):
                task.cancel()
            await asyncio.wait([task], timeout=_POLL_SECONDS)
        await browser.close()
        return task.result()

    logging.getLogger("choreographer").setLevel(logging.CRITICAL)  # the errors below say it all
    try:
        with ThreadPoolExecutor(1) as thread:
            try:
                return thread.submit(asyncio.run, run()).result()
            finally:
                is_abandoned.set()
    except (ChromeNotFoundError, BrowserFailedError):
        raise SourceError(
            "This format needs a Chrome or Chromium that starts. Install one, or run "
            "`kaleido_get_chrome`. An .html file needs neither."
        ) from None
    # The work is cancelled when the browser dies.
    except (BrowserClosedError, ChannelClosedError, TimeoutError, asyncio.CancelledError):
        raise SourceError(
            "The browser stopped before it had finished drawing. Try a smaller --size."
        ) from None
