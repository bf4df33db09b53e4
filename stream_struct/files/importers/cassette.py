"""Read a cassette of vcrpy, Ruby's VCR, go-vcr or php-vcr, in YAML or JSON."""

import base64
import json
import re
from contextlib import suppress
from typing import Any, Final

from stream_struct.errors import SourceError
from stream_struct.files.importers.exchange import Exchange
from stream_struct.files.importers.pointer import decode, first_at, resolve
from stream_struct.files.importers.text import HEAD

_YAML: Final = re.compile(
    r"^(?:(?:http_)?interactions:|(?:requests|responses):\s*+- (?:body|headers):|-\s++request:$)",
    re.MULTILINE,
)
_JSON: Final = re.compile(r'\s*+[{\[](?s:.*?)"(?:(?:http_)?interactions":\s*+\[|request_body":)')
_SAVED_URL: Final = re.compile(r'"ur[il]":\s*+"http')
_OTHERS: Final = {
    r'\s*+\[\s*+\{\s*+"scope":\s*+"http': "a nock recording",
    r'\s*+\{\s*+"mappings"\s*+:\s*+\[\s*+\{(?s:.*?)"urlP?\w*+"': "a WireMock mapping",
    r'\s*+\{\s*+"info":\s*+\{\s*+"_postman_id"': "a Postman collection",
    r"\s*+responses:\s*+- response:": "a recording of the responses library",
}


def read_exchanges(text: str) -> list[Exchange] | None:
    """Return every interaction, or `None` if the text is not a cassette."""
    for start, name in _OTHERS.items():
        if re.match(start, text):
            raise SourceError(f"This is {name}, which is not read. Save the response's body alone.")
    if _JSON.match(text, 0, HEAD) and '"request":' in text and _SAVED_URL.search(text):
        cassette = decode(text)
    elif _YAML.search(text, 0, HEAD):
        cassette = _load_yaml(text)
    else:
        return None
    requests, responses = (first_at(cassette, list, key) for key in ("/requests", "/responses"))
    if requests and responses:  # LangChain's tests keep vcrpy's two lists apart
        return list(map(_exchange, requests, responses))
    interactions = first_at(cassette, list, "/interactions", "/http_interactions", "")
    if interactions is None:
        raise SourceError("The cassette is damaged: it has no list of interactions.")
    return [
        _exchange(resolve(each, "/request"), resolve(each, "/response")) for each in interactions
    ]


def _load_yaml(text: str) -> Any:
    try:  # imported here so that every other kind of file opens without PyYAML
        from stream_struct.files.importers.bounded_yaml import load_yaml
    except ModuleNotFoundError:
        raise SourceError("Reading a cassette needs PyYAML: pip install pyyaml") from None
    return load_yaml(text)


def _exchange(request: Any, response: Any) -> Exchange:
    status = first_at(response, (int, str), "/status/code", "/status_code", "/code")
    return Exchange(
        status=int(status) if re.fullmatch(r"[0-9]{3}", str(status)) else 0,
        body=_body(response),
        url=first_at(request, str, "/uri", "/url") or "",
        request_headers=_headers(request),
        headers=_headers(response),
        request=_request_body(request),
    )


def _body(message: Any) -> bytes:
    if encoded := first_at(message, str, "/body/base64_string"):
        try:
            return base64.b64decode(encoded)
        except ValueError:
            raise SourceError("The cassette is damaged: a base64_string is not base64.") from None
    return _bytes(
        first_at(message, (str, bytes), "/body/string", "/body", "/request_body", "/content")
    )


def _request_body(request: Any) -> Any:
    if parsed := resolve(request, "/parsed_body"):  # some projects store it as YAML
        with suppress(TypeError, ValueError):  # YAML has values that JSON lacks
            return decode(json.dumps(parsed))
    return decode(_text(_body(request)))


def _headers(message: Any) -> dict[str, str]:
    headers = first_at(message, dict, "/headers") or {}
    return {
        _text(name).lower(): _text(resolve(value, "/0") or value) for name, value in headers.items()
    }


def _bytes(value: Any) -> bytes:
    if isinstance(value, str):
        return value.encode(errors="replace")
    return value if isinstance(value, bytes) else b""


def _text(value: Any) -> str:
    return _bytes(value).decode(errors="replace")
