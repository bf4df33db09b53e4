"""Decide where a request goes and which key goes with it. Every rule about keys is here.

A key from the environment goes only to its provider's default URL or to one from the environment.
A public app uses no credential from the environment, and no URL that a visitor typed.
"""

import base64
import json
import os
import re
from dataclasses import dataclass, field, replace
from typing import Final
from urllib.parse import quote

import httpx

from stream_struct.errors import SourceError
from stream_struct.files.redaction import query_secrets
from stream_struct.live.request import LiveRequest, check_request
from stream_struct.live.services import Service, find_service

_KEY: Final = re.compile(r"[!-~]*")
_HEADERS: Final = {
    "content-type": "application/json",
    "accept-encoding": "gzip",
    "user-agent": "stream-struct",
}


@dataclass(frozen=True, slots=True)
class Call:
    """A request ready to send, and the secrets in it. `server` is safe to show."""

    server: str
    forces_tool: bool
    request: httpx.Request = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)


def prepare(request: LiveRequest, *, public: bool) -> Call:
    """Return the call to make, or raise `SourceError` saying what is missing or not allowed."""
    service = find_service(request.provider)
    check_request(request)
    if request.schema:  # the draft's name is no rule, and is outside each provider's subset
        rules = {key: value for key, value in request.schema.items() if key != "$schema"}
        request = replace(request, schema=rules)
    typed_url = (request.base_url or "").strip()
    base = _base_url(service, typed_url, public=public)
    key = _key(service, request, public=public)

    headers = {**_HEADERS, **service.headers}
    secrets = [key, *query_secrets(base.query.decode())]
    if base.userinfo:
        login = base64.b64encode(f"{base.username}:{base.password}".encode()).decode()
        headers["authorization"] = f"Basic {login}"
        secrets += [base.username, base.password, login]
    if key:
        if service.key_header in headers:
            raise SourceError("Give either a key or a user and password in the URL, not both.")
        headers[service.key_header] = service.key_prefix + key
    url, target = _address(service, base, request.model)
    sent = httpx.Request(
        "POST",
        url,
        headers=headers,
        content=json.dumps(service.body(request)).encode(),
        # httpx logs the URL, so a query that may hold a secret travels apart from it.
        extensions={"target": target} if base.query else {},
    )
    return Call(url.netloc.decode(), request.tool, sent, tuple(secrets))


def key_source(
    provider: str, typed_key: str | None, typed_url: str | None, *, public: bool
) -> str | None:
    """Return `"typed"`, or the name of the variable whose key would be sent, or `None` for none."""
    if (typed_key or "").strip():
        return "typed"
    names = () if public or (typed_url or "").strip() else find_service(provider).key_variables
    return next((name for name in names if os.environ.get(name, "").strip()), None)


def _base_url(service: Service, typed: str, *, public: bool) -> httpx.URL:
    if public and (typed or service.default_url is None):
        raise SourceError("This app is public, so it does not call a URL that a visitor types.")
    if typed:
        return _parse_url(typed, "The base URL")
    if service.url_variable and (value := os.environ.get(service.url_variable, "").strip()):
        url = _parse_url(value, service.url_variable)
        if public and (url.userinfo or url.query):
            raise SourceError(
                f"This app is public, so it does not use the credentials in {service.url_variable}."
            )
        return url
    if service.default_url is None:
        raise SourceError("Give the server's base URL, such as http://localhost:11434/v1.")
    return httpx.URL(service.default_url)


def _parse_url(text: str, subject: str) -> httpx.URL:
    try:
        url = httpx.URL(text)
        if url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) <= 65535:
            return url
    except (httpx.InvalidURL, UnicodeError):
        pass  # its message would quote the URL
    raise SourceError(f"{subject} must be an http or https URL, such as http://localhost:11434/v1.")


def _key(service: Service, request: LiveRequest, *, public: bool) -> str:
    source = key_source(request.provider, request.api_key, request.base_url, public=public)
    if source is None:
        if (request.base_url or "").strip():
            return ""
        if public:
            raise SourceError(f"This app is public, so enter your own key for {service.label}.")
        names = " or ".join(service.key_variables)
        raise SourceError(f"{service.label} needs a key. Give one, or set {names}.")
    key = (request.api_key or "" if source == "typed" else os.environ[source]).strip()
    if not _KEY.fullmatch(key):
        raise SourceError("The key has a space or a character that no key has. Copy it again.")
    return key


def _address(service: Service, base: httpx.URL, model: str) -> tuple[httpx.URL, bytes]:
    """Return the URL with nothing secret in it, and the path with the whole query."""
    name = quote(model.removeprefix("models/"), safe="", errors="replace")
    endpoint = service.path.format(model=name).encode()
    # People paste the whole endpoint as often as its base.
    path = base.raw_path.partition(b"?")[0].rstrip(b"/").removesuffix(endpoint) + endpoint
    own_query = service.query.encode()
    try:
        url = base.copy_with(
            userinfo=b"", raw_path=b"?".join(filter(None, [path, own_query])), fragment=None
        )
    except httpx.InvalidURL:
        raise SourceError("The base URL or the model's name is too long.") from None
    return url, path + b"?" + b"&".join(filter(None, [base.query, own_query]))
