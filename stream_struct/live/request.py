"""What the user asks for, before any provider's spelling of it."""

import json
from dataclasses import dataclass, field
from typing import Any

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.validators import validator_for
from referencing import Registry, Resource
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from stream_struct.errors import SourceError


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


def check_schema(schema: object) -> None:
    """Refuse what is not a JSON Schema, or has a `$ref` to a part of itself that is not there."""
    if not isinstance(schema, dict):
        raise SourceError("The JSON Schema must be an object.")
    try:
        json.dumps(schema, allow_nan=False)
        draft = {"$schema": str(schema.get("$schema"))}
        validator_for(draft, default=Draft202012Validator).check_schema(schema)
        root = Resource.from_contents(schema, default_specification=DRAFT202012)
        _check_references(root, Registry().resolver_with_root(root))
    except SchemaError as error:
        # Of a choice between forms, the one that fits furthest says what is allowed.
        cause = max(error.context, key=lambda each: len(each.absolute_path), default=error)
        where = "".join(f"/{step}" for step in cause.absolute_path) or "its top"
        raise SourceError(f"The JSON Schema is not valid at {where}: {cause.message}.") from None
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise SourceError(f"The JSON Schema cannot be used: {error}.") from None


def _check_references(part: Resource[Any], resolver: Any) -> None:
    reference = part.contents.get("$ref", "") if isinstance(part.contents, dict) else ""
    if reference.startswith("#"):
        try:
            resolver.lookup(reference)
        except Unresolvable:
            raise SourceError(f"The JSON Schema's $ref {reference} points at nothing.") from None
    for inner in part.subresources():
        _check_references(inner, resolver.in_subresource(inner))
