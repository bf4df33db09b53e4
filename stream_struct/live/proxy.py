"""Pass an app's requests on to one server, and save each response as it goes by.

Saving must never change what the app sees, so a fault in it is reported and the request goes on.
"""

import asyncio
import json
import math
import time
from collections.abc import Callable, Iterable
from contextlib import aclosing
from pathlib import Path
from typing import Final
from urllib.parse import urlsplit

import httpx
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from stream_struct.errors import SourceError, StreamStructError
from stream_struct.files.run_folder import RunFolder
from stream_struct.live.loopback import wait_for_disconnect
from stream_struct.live.proxy_copy import READABLE_ENCODINGS, ResponseCopy
from stream_struct.live.transfer import root_cause
from stream_struct.wire.ending import Failure, broke_off

SILENCE_AFTER_STOP: Final = 10.0  # seconds; a response that has stalled must not hold up Ctrl-C

_Headers = list[tuple[bytes, bytes]]

# These describe one connection, and not the request or the response (RFC 9110, section 7.6.1).
_HOP_BY_HOP: Final = (
    b"connection", b"keep-alive", b"proxy-authenticate", b"proxy-authorization",
    b"proxy-connection", b"te", b"trailer", b"transfer-encoding", b"upgrade",
)  # fmt: skip
_BAD_GATEWAY: Final = 502
_WATCH_INTERVAL: Final = 0.25  # seconds between looks at whether the proxy has been stopped
_TIMEOUT: Final = httpx.Timeout(None, connect=30.0)  # how long to wait is the app's decision


def read_upstream(text: str) -> httpx.URL:
    """Check the URL of the server behind the proxy. It is never quoted, as it may hold a key."""
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise SourceError("--proxy needs a base URL, such as https://api.openai.com/v1.")
    if url.userinfo or url.query or url.fragment:
        raise SourceError("Give --proxy a URL with no password or query. Your app sends its own.")
    return url


class Proxy:
    """An ASGI app. `report` is given each file that is saved, or else why it was not."""

    def __init__(
        self, upstream: httpx.URL, folder: RunFolder, report: Callable[[Path | str], None]
    ) -> None:
        self.open_requests = 0
        self._upstream, self._folder, self._report = upstream, folder, report
        self._stopped_at = math.inf
        self._longest_silence = SILENCE_AFTER_STOP
        try:
            # A transport, unlike a client, adds no header, keeps no cookie and follows no redirect.
            limits = httpx.Limits(max_connections=None, max_keepalive_connections=20)
            self._transport = httpx.AsyncHTTPTransport(limits=limits)
        except OSError as error:
            raise SourceError(
                f"The certificates cannot be read: {error}. Check SSL_CERT_FILE."
            ) from None

    @property
    def is_stopped(self) -> bool:
        """Whether `stop` has been called."""
        return self._stopped_at < math.inf

    def stop(self) -> None:
        """Let open responses finish, unless they have stalled. A second call cuts them now."""
        if self.is_stopped:
            self._longest_silence = -math.inf
        self._stopped_at = time.monotonic()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Pass one request on, and save its response."""
        if not scope["raw_path"].startswith(b"/"):
            message = "Use this server as your app's base URL, not as its HTTP proxy."
            await PlainTextResponse(message, 400)(scope, receive, send)
            return
        headers = Headers(scope=scope)
        # The replay server answers a browser's preflight itself, so it is no turn of the run.
        is_preflight = scope["method"] == "OPTIONS" and "access-control-request-method" in headers
        number = None if is_preflight else self._folder.next_number()
        url = urlsplit(str(self._upstream))._replace(query=scope["query_string"].decode("latin-1"))
        copy = ResponseCopy(url, headers)
        self.open_requests += 1
        try:
            is_finished = await self._supervise(scope, receive, send, copy)
            # Saved first, so that the file is there by the time that the app sees the end.
            if number is not None:
                await asyncio.to_thread(self._save, number, copy)
            if is_finished:
                await send({"type": "http.response.body", "body": copy.withheld})
        finally:
            self.open_requests -= 1

    async def _supervise(
        self, scope: Scope, receive: Receive, send: Send, copy: ResponseCopy
    ) -> bool:
        """Relay a response. Return whether it ended; if not, the connection is to be dropped."""
        relay = asyncio.create_task(self._relay(scope, receive, send, copy))
        while not relay.done():
            await asyncio.wait([relay], timeout=_WATCH_INTERVAL)
            silence = time.monotonic() - max(copy.heard_at, self._stopped_at)
            if silence > self._longest_silence and not relay.done():
                copy.failure = broke_off("the proxy was stopped")
                relay.cancel()
                await asyncio.wait([relay])
        return not relay.cancelled() and relay.result()

    async def _relay(self, scope: Scope, receive: Receive, send: Send, copy: ResponseCopy) -> bool:
        try:
            copy.request_body = await Request(scope, receive).body()
        except ClientDisconnect:
            copy.note_that_the_client_left()
            return False
        request = self._request(scope, copy.request_body)
        forward = asyncio.create_task(self._forward(request, send, copy))
        departure = asyncio.create_task(wait_for_disconnect(receive))
        try:
            await asyncio.wait([forward, departure], return_when=asyncio.FIRST_COMPLETED)
            if forward.done():
                return forward.result()
            copy.note_that_the_client_left()
            return False
        finally:
            departure.cancel()
            forward.cancel()  # which closes the connection to the upstream server
            await asyncio.wait([forward])

    def _request(self, scope: Scope, body: bytes) -> httpx.Request:
        path = self._upstream.raw_path.rstrip(b"/") + scope["raw_path"]
        target = b"?".join(filter(None, [path, scope["query_string"]]))
        headers = [
            (name, _readable_encodings(value) if name == b"accept-encoding" else value)
            for name, value in _end_to_end(scope["headers"])
            if name not in (b"host", b"expect")
        ]
        # As a `target`, the path is sent as it came, and cannot change where the request goes.
        extensions = {"target": target, "timeout": _TIMEOUT.as_dict()}
        return httpx.Request(
            scope["method"], self._upstream, headers=headers, content=body, extensions=extensions
        )

    async def _forward(self, request: httpx.Request, send: Send, copy: ResponseCopy) -> bool:
        try:
            async with aclosing(await self._transport.handle_async_request(request)) as response:
                await _begin(send, copy, response.status_code, _end_to_end(response.headers.raw))
                async for data in response.aiter_raw():
                    await _pass_on(send, copy, data)
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            message = f"The proxy cannot connect to {self._upstream.host}: {root_cause(error)}."
            copy.failure = Failure(message)
            await _begin(send, copy, _BAD_GATEWAY, [(b"content-type", b"application/json")])
            await _pass_on(send, copy, json.dumps({"error": {"message": message}}).encode())
        except httpx.HTTPError as error:
            lost = f"the connection to {self._upstream.host} was lost ({root_cause(error)})"
            copy.failure = broke_off(lost)
            if copy.status is None:  # ASGI can drop a connection only after it has sent a status
                await _begin(send, copy, _BAD_GATEWAY, [])
            return False
        return True

    def _save(self, number: int, copy: ResponseCopy) -> None:
        try:
            self._report(self._folder.save(number, copy.recording(f"Response {number}")))
        except StreamStructError as error:
            self._report(f"Response {number} was passed on, but not saved. {error}")


async def _begin(send: Send, copy: ResponseCopy, status: int, headers: _Headers) -> None:
    copy.begin(status, Headers(raw=headers))
    await send({"type": "http.response.start", "status": status, "headers": headers})


async def _pass_on(send: Send, copy: ResponseCopy, data: bytes) -> None:
    copy.add(data)
    if copy.is_whole:  # this chunk would tell the app that the response has ended
        copy.withheld = data
    else:
        await send({"type": "http.response.body", "body": data, "more_body": True})


def _end_to_end(headers: Iterable[tuple[bytes, bytes]]) -> _Headers:
    """Leave out the headers that belong to one connection, and any that `Connection` names."""
    lowered = [(name.lower(), value) for name, value in headers]
    named = b",".join(value for name, value in lowered if name == b"connection")
    dropped = {*_HOP_BY_HOP, *(name.strip() for name in named.lower().split(b","))}
    return [(name, value) for name, value in lowered if name not in dropped]


def _readable_encodings(accepted: bytes) -> bytes:
    """Ask only for compression that the proxy can undo in its copy."""
    kept = [
        each
        for each in accepted.split(b",")
        if each.partition(b";")[0].strip().lower().decode("latin-1") in READABLE_ENCODINGS
    ]
    return b",".join(kept).strip() or b"identity"
