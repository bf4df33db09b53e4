"""Read a JSON Schema that the user gives, and say at once what is wrong with it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.exceptions import best_match
from jsonschema.validators import validator_for
from referencing import Registry, Resource
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from stream_struct.errors import SourceError
from stream_struct.files.disk import read_bytes

_UNNAMED: Final = "The JSON Schema"


def read_schema(path: Path) -> dict[str, Any]:
    """Return the schema in a file."""
    return parse_schema(read_bytes(path), f"The JSON Schema in {path}")


def parse_schema(text: str | bytes, subject: str = _UNNAMED) -> dict[str, Any]:
    """Return the schema in a text. A message begins with `subject`.

    >>> parse_schema('{"type": "object"}')
    {'type': 'object'}
    """
    try:
        schema: dict[str, Any] = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise SourceError(f"{subject} is not JSON: {error}.") from None
    check_schema(schema, subject)
    return schema


def check_schema(schema: object, subject: str = _UNNAMED) -> None:
    """Refuse a schema that its own draft forbids, or that refers to a part it does not have."""
    if not isinstance(schema, dict):
        raise SourceError(f'{subject} must be an object, such as {{"type": "object"}}.')
    try:
        json.dumps(schema, allow_nan=False)
        draft = {"$schema": str(schema.get("$schema"))}
        validator_for(draft, default=Draft202012Validator).check_schema(schema)
        root = Resource.from_contents(schema, DRAFT202012)
        broken = next(_broken_references(root, Registry().resolver_with_root(root)), None)
    except SchemaError as error:
        cause = best_match(error.context) or error
        where = "".join(f"/{key}" for key in cause.absolute_path) or "its root"
        raise SourceError(f"{subject} is not valid at {where}: {cause.message}.") from None
    except (TypeError, ValueError, AttributeError, RecursionError) as error:
        raise SourceError(f"{subject} cannot be used: {error}.") from None
    if broken is not None:
        raise SourceError(f"{subject} has the $ref {broken!r}, which points at nothing in it.")


def _broken_references(part: Resource[Any], resolver: Any) -> Iterator[str]:
    """Yield each `$ref` into the schema itself that leads nowhere. Remote ones are not fetched."""
    reference = part.contents.get("$ref") if isinstance(part.contents, dict) else None
    if isinstance(reference, str) and reference.startswith("#"):
        try:
            resolver.lookup(reference)
        except (Unresolvable, ValueError, TypeError):
            yield reference
    for inner in part.subresources():
        yield from _broken_references(inner, resolver.in_subresource(inner))
