"""Keep keys out of whatever a server sends back, since some echo them."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Final
from urllib.parse import SplitResult, parse_qsl, quote, unquote

from stream_struct.files.error_masking import ErrorMasker

MASK: Final = "[redacted]"
MASKED_NOTE: Final = (
    f"A credential of the request stood in the response, and is replaced by {MASK}."
)

# A shorter secret may well be a word of the answer, so it is masked only in errors.
_SHORTEST_SECRET: Final = 8
_WORD_START: Final = r"(?:(?<!\w)|(?<=\\[nrt]))"  # in JSON, also after an escaped line break
_PUBLIC_PARAMETERS: Final = ("alt", "api-version")
# This must not match names such as `sort_key` and `page_token`, whose values an answer may repeat.
_CREDENTIAL_NAME: Final = re.compile(
    r"(?:(?:^(?:x-\w+-)?|api|app|access|auth|subscription|client|secret|session)[-_]?key"
    r"|^(?!page|next|continuation|stop).*token|(?:^|[-_])(?:sig|auth|jwt|pwd|pass)"
    r"|secret|password|signature|credential|authorization)$",
    re.IGNORECASE,
)
_CREDENTIAL_VALUE: Final = re.compile(r"(?:sk-|AIza|eyJ)[\w.-]{16}")


class Redactor:
    """Masks secrets in messages, and in a body whose chunks may cut one in two.

    `failed` says that the body came with an error status, so that none of it is an answer.
    """

    def __init__(self, secrets: Iterable[str], *, failed: bool = False) -> None:
        spellings = {spelling for secret in secrets if secret for spelling in _spellings(secret)}
        ordered = sorted(spellings, key=len, reverse=True)  # one secret may hold another
        self._long = [each.encode() for each in ordered if len(each) >= _SHORTEST_SECRET]
        self._short = [each for each in ordered if len(each) < _SHORTEST_SECRET]
        self._held = b""
        self._errors = ErrorMasker(self._short, self.text, failed=failed) if self._short else None

    def label(self, text: str) -> str:
        """Mask a title or a name."""
        for secret in self._long:
            text = text.replace(secret.decode(), MASK)
        return text

    def text(self, text: str) -> str:
        """Mask a server's message. Even a short secret is masked, if it is a whole word."""
        text = self.label(text)
        for word in self._short:
            text = re.sub(rf"{_WORD_START}{re.escape(word)}(?!\w)", MASK, text)
        return text

    def feed(self, chunk: bytes) -> bytes:
        """Mask a chunk, holding back an end that may be the start of a secret."""
        data = self._held + chunk
        for secret in self._long:
            data = data.replace(secret, MASK.encode())
        safe = min((_unfinished(secret, data) for secret in self._long), default=len(data))
        self._held = data[safe:]
        return self._errors.feed(data[:safe]) if self._errors else data[:safe]

    def close(self) -> bytes:
        """Return what was held back, masked if it is a long piece of a secret."""
        held, self._held = self._held, b""
        rest = held if len(held) < _SHORTEST_SECRET else MASK.encode()
        return self._errors.feed(rest) + self._errors.close() if self._errors else rest


def query_secrets(query: str) -> list[str]:
    """Return the values in a URL's query that may be credentials."""
    pairs = (pair.partition("=") for pair in query.split("&"))
    values = [value or name for name, _, value in pairs if name not in _PUBLIC_PARAMETERS]
    return [*values, *map(unquote, values)]


def request_credentials(url: SplitResult, headers: Mapping[str, str]) -> list[str]:
    """Return only the values that their place, name or form shows to be credentials.

    The query of a saved page also holds ordinary words, which the answer may well repeat.

    >>> from urllib.parse import urlsplit
    >>> request_credentials(urlsplit("/?dish=linguine&sort_key=created_at&api_key=012345"), {})
    ['012345']
    """
    cookies = headers.get("cookie", "").replace("; ", "&")
    named = parse_qsl(f"{url.query}&{url.fragment}&{cookies}".replace("+", "%2B"))
    for name, value in headers.items():
        # Gateways have names of their own, such as `x-portkey-virtual-key`.
        is_key = name.lower().endswith("-key")
        named.append(("key" if is_key else name, value.rpartition(" ")[2]))  # without "Bearer"
    named.append(("password", unquote(url.password or url.username or "")))
    return [
        value
        for name, value in named
        if value and (_CREDENTIAL_NAME.search(name) or _CREDENTIAL_VALUE.match(value))
    ]


def _spellings(secret: str) -> set[str]:
    plain = secret.encode(errors="replace").decode()
    in_json = json.dumps(plain)[1:-1]
    return {plain, in_json, in_json.replace("/", r"\/"), quote(plain, safe="")}


def _unfinished(secret: bytes, data: bytes) -> int:
    """Return where the data ends with the beginning of the secret, or else the data's length."""
    start = data.find(secret[:1], max(0, len(data) - len(secret) + 1))
    while start >= 0 and not secret.startswith(data[start:]):
        start = data.find(secret[:1], start + 1)
    return len(data) if start < 0 else start
