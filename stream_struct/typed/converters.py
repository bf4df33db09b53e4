"""What each kind of type shows of a JSON value before it is validated.

A converter makes the converters of its members on first use, so a type can be recursive.
"""

import dataclasses
import json
from collections import OrderedDict, abc, deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum
from functools import cached_property, partial
from types import GenericAlias
from typing import Any, Final, Literal, Union, get_args

from pydantic import BaseModel, ConfigDict, RootModel, TypeAdapter, ValidationError

from stream_struct.parsing.policies import NOTHING
from stream_struct.typed import records
from stream_struct.typed.drafts import (
    ArrayDraft,
    Converter,
    Draft,
    ObjectDraft,
    Route,
    SetDraft,
    WrappedDraft,
    holds_any,
)
from stream_struct.typed.hints import alternatives, field_hints, origin_of

_JSON_SCALARS: Final = (str, int, float, bool)
_WITHHELD: Final = Converter()


def _itself(members: Any) -> Any:
    return members


_SEQUENCES: Final[dict[Any, Callable[[list[Any]], Any]]] = {
    list: _itself,
    abc.Sequence: _itself,
    abc.MutableSequence: _itself,
    tuple: tuple,
    deque: deque,
}
_SETS: Final[dict[Any, Callable[[set[Any]], Any]]] = {
    set: set,
    abc.MutableSet: set,
    frozenset: frozenset,
    abc.Set: frozenset,
}
_MAPPINGS: Final[dict[Any, Callable[[dict[Any, Any]], Any]]] = {
    dict: _itself,
    abc.Mapping: _itself,
    abc.MutableMapping: _itself,
    OrderedDict: OrderedDict,
}


def converter_for(annotation: Any, config: ConfigDict) -> Converter:
    """Return the converter of an annotation, in a class with the given settings."""
    types = list(alternatives(annotation))
    converters = [_compound_converter(member, config) for member in types if not _is_scalar(member)]
    if scalars := [member for member in types if _is_scalar(member)]:
        converters.append(_Scalar(scalars, config))
    return converters[0] if len(converters) == 1 else _Union(converters)


def _is_scalar(annotation: Any) -> bool:
    cls = origin_of(annotation)
    if not isinstance(cls, type) or cls in (Any, object):
        return cls is Literal
    if issubclass(cls, str | bytes | Enum):
        return True
    return not (issubclass(cls, abc.Iterable) or records.is_record(cls))


def _compound_converter(annotation: Any, config: ConfigDict) -> Converter:
    cls = origin_of(annotation)
    if cls in (Any, object):
        return _ANY
    if cls in _SEQUENCES or cls in _SETS:
        return _Array(annotation, config)
    if cls in _MAPPINGS:
        return _Mapping(annotation, config)
    if records.is_named_tuple(cls):
        return _NamedTuple(annotation, config)
    if not isinstance(cls, type) or not records.is_record(cls):
        return _WITHHELD
    return _Root(cls) if issubclass(cls, RootModel) else _Record(annotation, config)


class _Scalar(Converter):
    """The scalar types of an annotation, without its constraints and validators."""

    def __init__(self, types: list[Any], config: ConfigDict) -> None:
        self._types = types
        self._config = config
        literals = [member for member in types if origin_of(member) is Literal]
        self.is_tag = literals == types
        # Beside a type such as `date`, half a string cannot be told from half a date.
        plain = all(member in _JSON_SCALARS or member in literals for member in types)
        self._as_is = [member for member in types if plain and member in _JSON_SCALARS]

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        config = self._config | ConfigDict(strict=False, arbitrary_types_allowed=True)
        union: Any = Union[*self._types]
        return TypeAdapter(union, config=config)

    def scalar(self, value: Any, *, finished: bool) -> Any:
        if type(value) in self._as_is:
            return value
        if finished or (type(value) is int and float in self._as_is):
            with suppress(ValidationError):
                return self._adapter.validate_json(json.dumps(value))
        return NOTHING

    def admits(self, value: Any) -> bool:
        return not isinstance(value, dict | list)


class _Any(Converter):
    """Plain JSON."""

    def scalar(self, value: Any, *, finished: bool) -> Any:  # noqa: ARG002
        return value

    def draft(self, source: Any, *, finished: bool) -> Draft:  # noqa: ARG002
        if isinstance(source, list):
            return ArrayDraft(source, lambda _: self, _itself)
        return ObjectDraft(source, lambda key: [Route(key, self)], _itself)


_ANY: Final = _Any()


class _Array(Converter):
    """A list, tuple or set."""

    def __init__(self, annotation: Any, config: ConfigDict) -> None:
        self._cls = origin_of(annotation)
        self._arguments = get_args(annotation) or (Any, ...)
        self._config = config
        self._fixed = self._cls is tuple and ... not in self._arguments

    @cached_property
    def _items(self) -> list[Converter]:
        return [converter_for(item, self._config) for item in self._arguments if item is not ...]

    def draft(self, source: Any, *, finished: bool) -> Draft | None:  # noqa: ARG002
        if not self.admits(source):
            return None
        if self._cls in _SETS:
            return SetDraft(source, self._items[0], _SETS[self._cls])
        make = self._padded if self._fixed else _SEQUENCES[self._cls]
        return ArrayDraft(source, self._converter_at, make)

    def admits(self, value: Any) -> bool:
        return isinstance(value, list)

    def _converter_at(self, index: int) -> Converter:
        if not self._fixed:
            return self._items[0]
        return self._items[index] if index < len(self._items) else _WITHHELD

    def _padded(self, items: list[Any]) -> tuple[Any, ...]:
        size = len(self._items)
        return (*items, *[None] * size)[:size]


class _NamedTuple(Converter):
    """A `NamedTuple`, which an array fills in order and an object by name."""

    def __init__(self, annotation: Any, config: ConfigDict) -> None:
        self._cls = origin_of(annotation)
        self._hints = dict.fromkeys(self._cls._fields, Any) | field_hints(annotation)
        self._config = config
        self._in_order = _Array(GenericAlias(tuple, tuple(self._hints.values())), config)

    @cached_property
    def _routes(self) -> dict[str, list[Route]]:
        hints = self._hints.items()
        return {name: [Route(name, converter_for(hint, self._config))] for name, hint in hints}

    def draft(self, source: Any, *, finished: bool) -> Draft | None:
        if isinstance(source, dict):
            routes = self._routes
            members = ObjectDraft(source, lambda key: routes.get(key, ()), dict.values, routes)
            return WrappedDraft(members, self._cls._make)
        items = self._in_order.draft(source, finished=finished)
        return items and WrappedDraft(items, self._cls._make)

    def admits(self, value: Any) -> bool:
        return isinstance(value, dict | list)


class _Mapping(Converter):
    """A dict. A member whose key does not fit is left out."""

    def __init__(self, annotation: Any, config: ConfigDict) -> None:
        self._make = _MAPPINGS[origin_of(annotation)]
        self._arguments = get_args(annotation) or (Any, Any)
        self._config = config

    @cached_property
    def _converters(self) -> list[Converter]:
        return [converter_for(argument, self._config) for argument in self._arguments]

    def draft(self, source: Any, *, finished: bool) -> Draft | None:  # noqa: ARG002
        return ObjectDraft(source, self._routes, self._make) if self.admits(source) else None

    def admits(self, value: Any) -> bool:
        return isinstance(value, dict)

    def _routes(self, key: str) -> list[Route]:
        keys, values = self._converters
        slot = keys.scalar(key, finished=True)
        return [] if slot is NOTHING else [Route(slot, values)]


class _Record(Converter):
    """A Pydantic model, a dataclass or a TypedDict."""

    def __init__(self, annotation: Any, outer: ConfigDict) -> None:
        cls: type = origin_of(annotation)
        self._config = records.config_of(cls, outer)
        self._fields = {field.name: field for field in records.fields_of(annotation, self._config)}
        self._takes_extra = records.takes_any_extra(cls, self._config)
        self._make: Callable[[dict[str, Any]], Any]
        if issubclass(cls, BaseModel):
            self._make, self._blank = partial(records.new_model, cls), list(self._fields)
        elif dataclasses.is_dataclass(cls):
            self._make = partial(records.new_dataclass, cls)
            self._blank = [field.name for field in dataclasses.fields(cls)]
        else:
            self._make = _itself
            self._blank = [name for name, field in self._fields.items() if field.required]

    @cached_property
    def _by_key(self) -> dict[Any, list[Route]]:
        routes: dict[Any, list[Route]] = {}
        for name, field in self._fields.items():
            converter = converter_for(field.annotation, self._config)
            for rank, path in enumerate(field.paths):
                route = Route(name, converter, path[1:], field.paths[:rank])
                routes.setdefault(path[0], []).append(route)
        return routes

    def draft(self, source: Any, *, finished: bool) -> Draft | None:  # noqa: ARG002
        if not isinstance(source, dict):
            return None
        return ObjectDraft(source, self._routes, self._make, self._blank)

    def admits(self, value: Any) -> bool:
        return isinstance(value, dict) and not any(
            _contradicts(route, value[key])
            for key, routes in self._by_key.items()
            if value.get(key) is not None
            for route in routes
        )

    def misses_keys(self, value: Any) -> bool:
        fields = self._fields.values()
        return any(field.required and not holds_any(value, field.paths) for field in fields)

    def _routes(self, key: str) -> Sequence[Route]:
        if key in self._by_key:
            return self._by_key[key]
        return [Route(key, _ANY)] if self._takes_extra and key not in self._fields else ()


def _contradicts(route: Route, value: Any) -> bool:
    """Whether a key fills a `Literal` field with a value that is none of its own."""
    converter = route.converter
    if route.inner or not (isinstance(converter, _Scalar) and converter.is_tag):
        return False
    return converter.scalar(value, finished=True) is NOTHING


class _Root(Converter):
    """A `RootModel`, which shows what its root shows."""

    def __init__(self, cls: type[RootModel[Any]]) -> None:
        self._cls = cls

    @cached_property
    def _root(self) -> Converter:
        (field,) = records.fields_of(self._cls, self._cls.model_config)
        return converter_for(field.annotation, self._cls.model_config)

    def scalar(self, value: Any, *, finished: bool) -> Any:
        root = self._root.scalar(value, finished=finished)
        return NOTHING if root is NOTHING else self._wrap(root)

    def draft(self, source: Any, *, finished: bool) -> Draft | None:
        root = self._root.draft(source, finished=finished)
        return None if root is None else WrappedDraft(root, self._wrap)

    def admits(self, value: Any) -> bool:
        return self._root.admits(value)

    def misses_keys(self, value: Any) -> bool:
        return self._root.misses_keys(value)

    def _wrap(self, root: Any) -> BaseModel:
        return records.new_model(self._cls, {"root": root})


class _Union(Converter):
    """Shows a value once every member but one is ruled out, since a guess could be taken back."""

    def __init__(self, members: list[Converter]) -> None:
        self._members = members

    def scalar(self, value: Any, *, finished: bool) -> Any:
        return self._only(value, finished=finished).scalar(value, finished=finished)

    def draft(self, source: Any, *, finished: bool) -> Draft | None:
        return self._only(source, finished=finished).draft(source, finished=finished)

    def admits(self, value: Any) -> bool:
        return any(member.admits(value) for member in self._members)

    def _only(self, value: Any, *, finished: bool) -> Converter:
        members = [member for member in self._members if member.admits(value)]
        if finished and len(members) > 1:
            members = [member for member in members if not member.misses_keys(value)]
        return members[0] if len(members) == 1 else _WITHHELD
