"""Build a site, and serve it as the plainest static host would."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.cli.running import run

BASE_PATH = "some/base path"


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
