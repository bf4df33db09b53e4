"""Where each provider listens, and how it wants to be addressed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Final

from stream_struct.errors import SourceError
from stream_struct.live import bodies
from stream_struct.live.request import LiveRequest
from stream_struct.wire.signals import Dialect


@dataclass(frozen=True, slots=True)
class Service:
    """One provider's endpoint. With no `default_url`, the user must give one."""

    label: str
    dialect: Dialect
    default_model: str
    key_variables: tuple[str, ...]
    url_variable: str | None
    default_url: str | None
    path: str
    body: Callable[[LiveRequest], bodies.Body]
    query: str = ""
    key_header: str = "authorization"
    key_prefix: str = "Bearer "
    headers: Mapping[str, str] = field(default_factory=dict)


_OPENAI_CHAT: Final = Service(
    label="OpenAI chat",
    dialect="openai-chat",
    default_model="gpt-5.4-mini",
    key_variables=("OPENAI_API_KEY",),
    url_variable="OPENAI_BASE_URL",
    default_url="https://api.openai.com/v1",
    path="/chat/completions",
    body=bodies.openai_chat,
)

SERVICES: Final[dict[str, Service]] = {
    "openai-chat": _OPENAI_CHAT,
    "openai-responses": replace(
        _OPENAI_CHAT,
        label="OpenAI Responses",
        dialect="openai-responses",
        path="/responses",
        body=bodies.openai_responses,
    ),
    "anthropic": Service(
        label="Anthropic",
        dialect="anthropic",
        default_model="claude-haiku-4-5",
        key_variables=("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
        url_variable="ANTHROPIC_BASE_URL",
        default_url="https://api.anthropic.com",
        path="/v1/messages",
        body=bodies.anthropic,
        headers={"anthropic-version": "2026-10-21"},
    ),
    "gemini": Service(
        label="Gemini",
        dialect="gemini",
        default_model="gemini-flash-latest",
        key_variables=("GOOGLE_API_KEY", "GEMINI_API_KEY"),
        url_variable="GOOGLE_GEMINI_BASE_URL",
        default_url="https://generativelanguage.googleapis.com",
        # Not v1, the SDK's default: the `-latest` names of models exist only here.
        path="/v1beta/models/{model}:streamGenerateContent",
        body=bodies.gemini,
        query="alt=sse",
        key_header="x-goog-api-key",
        key_prefix="",
    ),
    "openai-compatible": replace(
        _OPENAI_CHAT,
        label="OpenAI-compatible URL",
        default_model="llama3.2",
        key_variables=(),
        url_variable=None,
        default_url=None,
        body=bodies.openai_compatible,
    ),
}


def find_service(provider: str) -> Service:
    """Return the service of that name, or raise an error that lists them."""
    if provider not in SERVICES:
        raise SourceError(f"{provider!r} is no provider. Choose from {', '.join(SERVICES)}.")
    return SERVICES[provider]
