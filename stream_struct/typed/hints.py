"""Read annotations: see through wrappers and aliases, and fill in type variables."""

import sys
from collections.abc import Iterator
from types import NoneType, SimpleNamespace, UnionType
from typing import (
    Annotated,
    Any,
    Final,
    NewType,
    NotRequired,
    Required,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

from typing_extensions import ReadOnly

_WRAPPERS: Final = (Annotated, Final, NotRequired, ReadOnly, Required)


def origin_of(annotation: Any) -> Any:
    """Return `list` for both `list[int]` and `list`."""
    return get_origin(annotation) or annotation


def peel(annotation: Any) -> tuple[Any, list[Any]]:
    """Split an annotation into its type and its marks: qualifiers and `Annotated` metadata."""
    marks: list[Any] = []
    while (wrapper := get_origin(annotation)) in _WRAPPERS:
        annotation, *metadata = get_args(annotation)
        marks = [wrapper, *metadata, *marks]
    return annotation, marks


def alternatives(annotation: Any) -> Iterator[Any]:
    """Yield the bare types that an annotation allows, apart from `None`."""
    annotation, _ = peel(annotation)
    origin = origin_of(annotation)
    if origin in (Union, UnionType):
        for member in get_args(annotation):
            yield from alternatives(member)
    elif is_alias(origin):
        yield from alternatives(alias_value(annotation))
    elif isinstance(annotation, NewType):
        yield from alternatives(annotation.__supertype__)
    elif isinstance(annotation, TypeVar):
        for member in annotation.__constraints__ or (annotation.__bound__ or Any,):
            yield from alternatives(member)
    elif annotation not in (None, NoneType):
        yield annotation


def is_alias(origin: Any) -> bool:
    """Whether this is a named alias, from a `type` statement or from `typing_extensions`."""
    return type(origin).__name__ == "TypeAliasType"


def alias_value(annotation: Any) -> Any:
    """Return the type that a named alias stands for."""
    alias = origin_of(annotation)
    holder = SimpleNamespace(__annotations__={"value": alias.__value__})
    hints = _resolve(holder, alias, vars(sys.modules[alias.__module__]))
    return _fill(hints["value"], alias.__type_params__, get_args(annotation))


def field_hints(annotation: Any) -> dict[str, Any]:
    """Return the annotations of a dataclass or TypedDict, which may be a generic one."""
    cls = origin_of(annotation)
    hints = _resolve(cls, cls, None)
    return {name: fill_for(annotation, hint) for name, hint in hints.items()}


def fill_for(annotation: Any, hint: Any) -> Any:
    """Put the arguments of a class such as `Box[int]` into the hint of one of its fields."""
    return _fill(hint, getattr(origin_of(annotation), "__parameters__", ()), get_args(annotation))


def _resolve(holder: Any, owner: Any, namespace: dict[str, Any] | None) -> dict[str, Any]:
    try:
        return get_type_hints(holder, namespace, {owner.__name__: owner}, include_extras=True)
    except NameError:
        # Pydantic can know names that are local to a function. If it does not, it raises itself.
        return dict(holder.__annotations__)


def _fill(hint: Any, variables: tuple[Any, ...], arguments: tuple[Any, ...]) -> Any:
    given = dict(zip(variables, arguments, strict=False))
    if isinstance(hint, TypeVar):
        return given.get(hint, hint)
    if given and get_origin(hint) and (free := getattr(hint, "__parameters__", ())):
        return hint[tuple(given.get(variable, variable) for variable in free)]
    return hint
