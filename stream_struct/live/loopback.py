"""Run a server that only this machine can use. The replay server and the proxy are both such."""

import re
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

import uvicorn
from starlette.datastructures import Headers
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from stream_struct.errors import SourceError

HOST: Final = "127.0.0.1"
LOCAL_NAMES: Final = (HOST, "localhost")
LOCAL_ORIGINS: Final = r"https?://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?"
WITHOUT_BODY: Final = (204, 304)  # the statuses whose response never has a body

_LONGEST_SHUTDOWN: Final = 5.0  # seconds; a client that has stopped reading is not waited for


def local_only(app: ASGIApp) -> ASGIApp:
    """Refuse requests from a page of another site, which a browser would let reach loopback."""

    async def check_origin(scope: Scope, receive: Receive, send: Send) -> None:
        origin = Headers(scope=scope).get("origin")
        is_local = origin is None or re.fullmatch(LOCAL_ORIGINS, origin)
        refusal = PlainTextResponse("Only pages on localhost may use this server.", 403)
        await (app if is_local else refusal)(scope, receive, send)

    return TrustedHostMiddleware(check_origin, allowed_hosts=LOCAL_NAMES)


async def wait_for_disconnect(receive: Receive) -> None:
    """Return when the client has left."""
    while (await receive())["type"] != "http.disconnect":
        pass


def listen(port: int) -> socket.socket:
    """Return a socket that listens on loopback."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        reason = str(error.strerror).partition(" (while attempting")[0]
        raise SourceError(f"Port {port} cannot be used: {reason}. Choose another.") from None
    # Each connection inherits this. Without it, small chunks are held back for some 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class LoopbackServer:
    """Serves an app on a thread, so that the caller keeps the signals. Port 0 takes a free one.

    When it is stopped, it cuts the responses that are under way, unless `finishes_responses`.
    """

    def __init__(self, app: ASGIApp, port: int, *, finishes_responses: bool = False) -> None:
        self._listener = listen(port)
        self.port: int = self._listener.getsockname()[1]
        self.url = f"http://{HOST}:{self.port}"
        config = uvicorn.Config(
            app,
            lifespan="off",
            http="h11",  # so that the server behaves the same whether or not httptools is installed
            ws="none",
            # uvicorn logs a response that is left unfinished as an error, and here that is meant.
            log_level="critical",
            log_config=None,
            proxy_headers=False,
            server_header=False,
            date_header=False,
            timeout_graceful_shutdown=None if finishes_responses else 0,
        )
        self._server = uvicorn.Server(config)

    def stop(self) -> None:
        """Take no more requests, and return at once."""
        self._server.should_exit = True

    @contextmanager
    def running(self) -> Iterator[str]:
        """Serve for as long as the block lasts, and give the server's URL."""
        thread = threading.Thread(target=self._server.run, args=([self._listener],), daemon=True)
        with self._listener:
            thread.start()
            try:
                yield self.url
            finally:
                self.stop()
                thread.join(_LONGEST_SHUTDOWN)
