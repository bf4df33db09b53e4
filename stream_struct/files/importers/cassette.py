"""Read a vcrpy cassette, in YAML or JSON."""

import json
import re
from contextlib import suppress
from typing import Any, Final

from stream_struct.errors import SourceError
from stream_struct.files.importers.exchange import Exchange
from stream_struct.files.importers.json_values import decode
from stream_struct.files.importers.pointer import resolve

_YAML: Final = re.compile(r"^interactions:", re.MULTILINE)
_JSON: Final = re.compile(
    r'\s*+\{\s*+(?:"version": *+1,\s*+)?"interactions":\s*+\[\s*+\{\s*+"request":\s*+\{'
)


def read_exchanges(text: str) -> list[Exchange] | None:
    """Return every interaction, or `None` if the text is not a cassette."""
    if _JSON.match(text) and '"uri"' in text:
        cassette = decode(text)
    elif _YAML.search(text):
        cassette = _load_yaml(text)
    else:
        return None
    interactions = resolve(cassette, "/interactions")
    if not isinstance(interactions, list):
        raise SourceError("The cassette is damaged: it has no list of interactions.")
    return [_exchange(interaction) for interaction in interactions]


def _load_yaml(text: str) -> Any:
    try:  # imported here so that every other kind of file opens without PyYAML
        from stream_struct.files.importers.bounded_yaml import load_yaml
    except ModuleNotFoundError:
        raise SourceError("Reading a cassette needs PyYAML: pip install pyyaml") from None
    return load_yaml(text)


def _exchange(interaction: Any) -> Exchange:
    request, response = resolve(interaction, "/request"), resolve(interaction, "/response")
    # Cassettes of httpx calls once had `status_code` and `content`.
    status = resolve(response, "/status/code") or resolve(response, "/status_code")
    body = resolve(response, "/body/string") or resolve(response, "/content")
    return Exchange(
        status=status if isinstance(status, int) else 0,
        content_type=_headers(response).get("content-type", "").lower(),
        body=_bytes(body),
        url=_text(resolve(request, "/uri")),
        request_headers=_headers(request),
        request=_request_body(request),
    )


def _request_body(request: Any) -> Any:
    if parsed := resolve(request, "/parsed_body"):  # some projects store it as YAML
        with suppress(TypeError, ValueError):  # YAML has values that JSON lacks
            return decode(json.dumps(parsed))
    return decode(_text(resolve(request, "/body")))


def _headers(message: Any) -> dict[str, str]:
    headers = resolve(message, "/headers")
    if not isinstance(headers, dict):
        return {}
    return {
        _text(name).lower(): _text(resolve(value, "/0") or value) for name, value in headers.items()
    }


def _bytes(value: Any) -> bytes:
    if isinstance(value, str):
        return value.encode(errors="replace")
    return value if isinstance(value, bytes) else b""


def _text(value: Any) -> str:
    return _bytes(value).decode(errors="replace")
