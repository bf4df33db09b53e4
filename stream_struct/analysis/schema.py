"""A JSON Schema as the shape of a form, and as a check on the values that are final.

jsonschema is imported only where it is used, so the engine fetches it only for a schema.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Final

from stream_struct.analysis.trace import Node, Trace
from stream_struct.parsing.policies import NOTHING
from stream_struct.wire.fields import json_text

if TYPE_CHECKING:
    from jsonschema.exceptions import ValidationError
    from referencing import Resource

Schema = dict[str, Any]

_LONGEST_PROBLEM: Final = 160
_BAD_REFERENCE: Final = "a $ref leads in a circle, or to something that is no schema."


@dataclass(slots=True)
class Shape:
    """How to draw a value. Shapes refer to each other by number, so a schema may be recursive."""

    title: str | None = None
    description: str | None = None
    type: str | None = None
    options: list[str] = field(default_factory=list)
    properties: list[tuple[str, int]] = field(default_factory=list)
    items: int | None = None


class FormSchema:
    """A usable schema's shapes, the root first. `notes` tells the user what could not be used."""

    def __init__(self, schema: Schema) -> None:
        import jsonschema
        from referencing import Registry
        from referencing.jsonschema import DRAFT202012

        self.shapes: list[Shape] = []
        self.notes: list[str] = []
        self._numbers: dict[int, int] = {}
        self._validator: Any = None
        registry: Registry[Any] = Registry(retrieve=self._decline_to_fetch)  # type: ignore[call-arg]
        try:
            kind: Any = jsonschema.Draft202012Validator
            if isinstance(schema.get("$schema"), str):
                kind = jsonschema.validators.validator_for(schema, kind)
            kind.check_schema(schema)
            self._resolver = registry.resolver_with_root(DRAFT202012.create_resource(schema))
            self._add_shape(schema)
            self._validator = kind(schema, registry=registry)
        except Exception as error:  # a schema that passes the check may still `$ref` anything
            self.shapes.clear()
            reason = error.message if isinstance(error, jsonschema.SchemaError) else _BAD_REFERENCE
            self._note(f"The JSON Schema is not valid, so it is not used: {_brief(reason)}")

    def stop_checking(self) -> None:
        """Only lay values out from now on, because they are known to be valid."""
        self._validator = None

    def mark_problems(self, trace: Trace, value: Any) -> None:
        """Find the final values that fail, in place of those found before."""
        if self._validator is None or value is NOTHING:
            return
        problems: dict[Node, str] = {}
        try:
            for error in self._validator.iter_errors(value):
                for cause in _causes(error):
                    node = trace.find(cause.absolute_path)[-1]
                    if trace.ends[node]:
                        problems.setdefault(node, _brief(cause.message))
        except Exception as error:  # likewise, and jsonschema then fails in whatever way it may
            self._note(f"The JSON Schema could not be applied in full: {_brief(str(error))}")
        trace.touched.extend(node for node, _ in problems.items() ^ trace.problems.items())
        trace.problems = problems

    def _add_shape(self, schema: object) -> int:
        if id(schema) in self._numbers:
            return self._numbers[id(schema)]
        number = self._numbers[id(schema)] = len(self.shapes)
        shape = Shape()
        self.shapes.append(shape)
        properties: Schema = {}
        for depth, part in enumerate(self._parts(schema)):
            # A referenced definition's title names its class, not the field that holds it.
            shape.title = shape.title or (None if depth else part.get("title"))
            shape.description = shape.description or part.get("description")
            shape.type = shape.type or _type(part)
            shape.options = shape.options or [_display(option) for option in part.get("enum", ())]
            properties |= part.get("properties", {})
            if shape.items is None and isinstance(part.get("items"), dict):
                shape.items = self._add_shape(part["items"])
        shape.properties = [(key, self._add_shape(part)) for key, part in properties.items()]
        return number

    def _parts(self, schema: object) -> Iterator[Schema]:
        """Yield a schema and all that certainly applies with it."""
        from referencing.exceptions import Unresolvable

        if not isinstance(schema, dict):
            return
        yield schema
        if "$ref" in schema:
            try:
                target = self._resolver.lookup(schema["$ref"]).contents
            except (Unresolvable, ValueError):
                self._note(f"The $ref {_brief(schema['$ref'])} points at nothing.")
            else:
                yield from self._parts(target)
        choices = [*schema.get("anyOf", ()), *schema.get("oneOf", ())]
        choices = [choice for choice in choices if not _is_null(choice)]
        for part in [*schema.get("allOf", ()), *(choices if len(choices) == 1 else ())]:
            yield from self._parts(part)

    def _decline_to_fetch(self, uri: str) -> "Resource[Any]":
        from referencing.jsonschema import DRAFT202012

        self._note(f"The remote $ref {_brief(uri)} is not fetched, so anything passes there.")
        return DRAFT202012.create_resource({})

    def _note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)


def _causes(error: "ValidationError") -> "list[ValidationError]":
    """See through "this or null", so that the field at fault is marked and not its whole group."""
    causes = [cause for cause in error.context if not _is_null(cause.schema) or cause.path]
    if len({cause.relative_schema_path[0] for cause in causes}) != 1:
        return [error]
    return [deepest for cause in causes for deepest in _causes(cause)]


def _is_null(schema: object) -> bool:
    return isinstance(schema, dict) and schema.get("type") == "null"


def _type(schema: Schema) -> str | None:
    declared = schema.get("type", [])
    types = [declared] if isinstance(declared, str) else [t for t in declared if t != "null"]
    if len(types) == 1:
        return "number" if types[0] == "integer" else str(types[0])
    return "object" if "properties" in schema else None


def _display(value: object) -> str:
    return value if isinstance(value, str) else json_text(value)


def _brief(text: str) -> str:
    """Keep both ends of a message, since jsonschema puts the value first and the rule last."""
    half = _LONGEST_PROBLEM // 2
    return text if len(text) <= _LONGEST_PROBLEM else f"{text[:half]} … {text[-half:]}"
