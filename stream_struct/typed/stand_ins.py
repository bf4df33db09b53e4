"""Let Pydantic validate a `typing.TypedDict`, which it refuses on Python 3.11.

Each one is replaced by the same TypedDict from `typing_extensions`, and each dataclass on the way
to it by a subclass with the new annotations. The caller's classes are left as they are.
"""

import copy
import dataclasses
from types import UnionType
from typing import Any, Union, get_args, get_origin

import typing_extensions
from pydantic import GetCoreSchemaHandler
from pydantic.dataclasses import is_pydantic_dataclass

from stream_struct.typed.hints import field_hints, origin_of


def with_stand_ins(annotation: Any, made: dict[Any, type]) -> Any:
    """Return an annotation that means the same. `made` holds the stand-ins so far."""
    cls = origin_of(annotation)
    if typing_extensions.is_typeddict(cls):
        return made.get(annotation) or _typed_dict(annotation, made)
    if isinstance(cls, type) and dataclasses.is_dataclass(cls) and not is_pydantic_dataclass(cls):
        return made.get(annotation) or _dataclass(annotation, made)
    arguments = tuple(with_stand_ins(argument, made) for argument in get_args(annotation))
    if arguments == get_args(annotation):
        return annotation
    generic = Union if get_origin(annotation) is UnionType else cls
    return generic[arguments if len(arguments) > 1 else arguments[0]]


def _hints(annotation: Any, made: dict[Any, type]) -> dict[str, Any]:
    return {name: with_stand_ins(hint, made) for name, hint in field_hints(annotation).items()}


def _typed_dict(annotation: Any, made: dict[Any, type]) -> type:
    cls = origin_of(annotation)
    create: Any = typing_extensions.TypedDict
    # It is noted before its fields are read, because they may refer back to it.
    made[annotation] = stand_in = create(cls.__name__, {})
    for name, value in vars(cls).items():
        if name not in ("__dict__", "__weakref__", "__parameters__"):
            setattr(stand_in, name, value)
    stand_in.__annotations__ = _hints(annotation, made)
    return made[annotation]


def _dataclass(annotation: Any, made: dict[Any, type]) -> type:
    cls = origin_of(annotation)

    def make_the_original(source: Any, handler: GetCoreSchemaHandler) -> Any:
        schema = handler(source)
        inner: Any = handler.resolve_ref_schema(schema)
        while inner["type"] != "dataclass":  # model validators wrap it
            inner = inner["schema"]
        inner["cls"] = cls
        return schema

    fields = {name: copy.copy(field) for name, field in cls.__dataclass_fields__.items()}
    namespace = {
        "__dataclass_fields__": fields,
        "__get_pydantic_core_schema__": staticmethod(make_the_original),
    }
    made[annotation] = type(cls.__name__, (cls,), namespace)
    for name, hint in _hints(annotation, made).items():
        if name in fields:
            fields[name].type = hint
    return made[annotation]
