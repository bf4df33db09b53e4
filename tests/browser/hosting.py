"""Build a site, serve it as the plainest static host would, and use it as a visitor would."""

import base64
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from tests.browser.driving import press, seek_to_end
from tests.browser.editing import PATIENCE
from tests.cli.running import run

BASE_PATH = "some/base path"

_DRAGGED = """(files) => {
  const data = new DataTransfer();
  for (const [name, base64] of Object.entries(files))
    data.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
  return data;
}"""


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def build_site(root, *arguments):
    """Write a site below `root`, and return its folder."""
    result = run("site", *arguments, "-o", root / BASE_PATH)
    assert result.exit_code == 0, result.stderr
    return root / BASE_PATH


@contextmanager
def serving(root):
    """Yield the address of the site that `build_site` wrote below `root`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=root)) as server:
        server.handle_error = lambda *_: None  # a browser that leaves a page drops its downloads
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{BASE_PATH.replace(' ', '%20')}/"
        finally:
            server.shutdown()


def paste_box(page):
    return page.get_by_label("Paste a stream")


def watch(page, text):
    """Type a stream under Your file, and play it."""
    paste_box(page).fill(text)
    press(page, "Watch it")


def drop(page, files, target="body"):
    """Drop files on the page. `files` has each one's bytes by its name."""
    encoded = {name: base64.b64encode(data).decode() for name, data in files.items()}
    page.dispatch_event(target, "drop", {"dataTransfer": page.evaluate_handle(_DRAGGED, encoded)})


def warnings(page):
    return page.locator(".ss-warnings:not(:empty)")


def ending_of(page, title):
    """Wait for the stream with this title, go to its end, and return the words of its ending."""
    expect(page.locator(".ss-title")).to_have_text(title, timeout=PATIENCE)
    seek_to_end(page)
    return page.locator('[data-ending]:not([data-ending="pending"])').inner_text()
