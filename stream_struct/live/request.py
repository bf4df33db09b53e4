"""What the user asks for, before any provider's spelling of it."""

from dataclasses import dataclass, field
from typing import Any

from stream_struct.errors import SourceError
from stream_struct.files.schemas import check_schema


@dataclass(frozen=True, slots=True)
class LiveRequest:
    """One prompt. With `tool`, the schema is that of a forced tool call, not of the text.

    `base_url` and `api_key` are those the user typed. Either may hold a secret.
    """

    provider: str
    model: str
    prompt: str
    schema: dict[str, Any] | None = None
    tool: bool = False
    base_url: str | None = field(default=None, repr=False)
    api_key: str | None = field(default=None, repr=False)
    max_tokens: int = 4096


def check_request(request: LiveRequest) -> None:
    """Refuse a request that no provider would take."""
    if not request.model.strip():
        raise SourceError("Name the model to ask.")
    if not request.prompt.strip():
        raise SourceError("The prompt is empty.")
    if request.max_tokens < 1:
        raise SourceError("The token limit must be at least 1.")
    if request.schema is not None:
        check_schema(request.schema)
    elif request.tool:
        raise SourceError("A forced tool call needs a JSON Schema for its arguments.")
