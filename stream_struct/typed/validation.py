"""Validate the finished document, and say where it does not fit."""

import json
from typing import Any

from pydantic import PydanticUserError, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from stream_struct.errors import SchemaError
from stream_struct.parsing.pointers import pointer_step
from stream_struct.parsing.policies import NOTHING
from stream_struct.typed.drafts import dig
from stream_struct.typed.stand_ins import with_stand_ins


def adapter_for(schema: Any) -> TypeAdapter[Any]:
    """Return a ready validator, or raise Pydantic's reason why the schema can have none."""
    try:
        return _built_adapter(schema)
    except PydanticUserError as error:
        if error.code != "typed-dict-version":
            raise
    return _built_adapter(with_stand_ins(schema, {}))


def _built_adapter(schema: Any) -> TypeAdapter[Any]:
    adapter = TypeAdapter(schema)
    adapter.rebuild()  # or an undefined name would go unnoticed until the document had ended
    return adapter


def validate(adapter: TypeAdapter[Any], value: Any, schema: Any) -> Any:
    """Return the value as the schema's type, or raise `SchemaError` for the first misfit."""
    text = json.dumps(value)
    try:
        # As JSON, strict mode takes a string for a date, and no validator can alter a frame.
        return adapter.validate_json(text)
    except ValidationError as error:
        first, *others = error.errors(include_url=False)
        path = _pointer(first, value)
        reason = first["msg"].rstrip(".")
        if first["type"] == "json_invalid" and first["input"] == text:
            reason = "A string holds half a surrogate pair, which Pydantic cannot read"
        name = schema.__name__ if isinstance(schema, type) else schema
        more = f" Its __cause__ lists {len(others)} more." if others else ""
        raise SchemaError(
            f"The document does not fit {name} at {path or 'the top level'}: "
            f"{reason}. The document is in .partial.{more}",
            partial=value,
            path=path,
        ) from error


def _pointer(error: ErrorDetails, document: Any) -> str:
    """Follow a location, in which the names of union members look just like keys.

    Every step is both taken and skipped, and the deepest place that holds the input wins.
    """
    missing = error["type"] == "missing"  # then the input is the container that lacks the last step
    places = {"": document}
    for step in error["loc"][:-1] if missing else error["loc"]:
        for path, parent in list(places.items()):
            if (value := dig(parent, (step,))) is not NOTHING:
                places[path + pointer_step(step)] = value
    best = max(places, key=lambda path: (places[path] == error["input"], path.count("/")))
    if not missing:
        return best
    last = error["loc"][-1]
    # An index is no member of an object: it ends an `AliasPath`, and the object is what lacks it.
    ends_alias = isinstance(last, int) and isinstance(places[best], dict)
    return best if ends_alias else best + pointer_step(last)
