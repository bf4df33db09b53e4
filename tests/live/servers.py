"""Servers on a free loopback port, each in a thread, for as long as a `with` block lasts."""

import json
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, field

from starlette.requests import Request

from stream_struct.files.loading import open_recordings
from stream_struct.live.loopback import LoopbackServer
from stream_struct.live.server import Delivery, replay_app


@dataclass
class Seen:
    """A request that reached the server."""

    target: str
    headers: dict
    body: object
    method: str


@dataclass
class Served:
    """A running server. `closed` is set when a response has ended or its client has left."""

    url: str = ""
    requests: list = field(default_factory=list)
    closed: threading.Event = field(default_factory=threading.Event)


@contextmanager
def serving(*apps):
    """Answer each request with the next ASGI app or Starlette response. The last one repeats."""
    served = Served()

    async def script(scope, receive, send):
        request = Request(scope, receive)
        body = await request.body()
        target = b"?".join(filter(None, [scope["raw_path"], scope["query_string"]])).decode()
        app = apps[min(len(served.requests), len(apps) - 1)]
        served.requests.append(
            Seen(target, dict(request.headers), body and json.loads(body), scope["method"])
        )
        try:
            await app(scope, receive, send)
        finally:
            served.closed.set()

    with LoopbackServer(script, 0).running() as served.url:
        yield served


def replayed(recording, *, speed=float("inf"), **delivery):
    """Return the replay app of a `Recording`, a bundled name or a path."""
    if not hasattr(recording, "chunks"):
        recording = open_recordings(recording)[0]
    return replay_app([recording], Delivery(speed=speed, **delivery))


def replaying(recording, **delivery):
    """Serve a recording, with no waits unless given a speed: `with replaying("growth") as s`."""
    return serving(replayed(recording, **delivery))


def wait_until(condition, timeout=30):
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.005)
