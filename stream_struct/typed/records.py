"""Classes with named fields: which keys fill them, and how to make one without running its code."""

import dataclasses
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NotRequired, Required

from pydantic import AliasChoices, AliasGenerator, AliasPath, BaseModel, ConfigDict, RootModel
from pydantic.dataclasses import is_pydantic_dataclass, rebuild_dataclass
from pydantic.fields import FieldInfo
from pydantic_core import PydanticUndefined
from typing_extensions import is_typeddict

from stream_struct.typed.drafts import Path
from stream_struct.typed.dumping import lenient_serializer
from stream_struct.typed.hints import field_hints, fill_for, origin_of, peel

_Alias = str | AliasPath | AliasChoices | None


@dataclass(frozen=True, slots=True)
class Field:
    """One field. `paths` are the places in the JSON object that can fill it, the best first."""

    name: str
    annotation: Any
    paths: tuple[Path, ...]
    required: bool


def is_record(cls: type) -> bool:
    """Whether a class is a Pydantic model, a dataclass or a TypedDict."""
    return issubclass(cls, BaseModel) or dataclasses.is_dataclass(cls) or is_typeddict(cls)


def is_named_tuple(cls: object) -> bool:
    """Whether a class is a `NamedTuple`."""
    return isinstance(cls, type) and issubclass(cls, tuple) and hasattr(cls, "_fields")


def config_of(cls: type, outer: ConfigDict) -> ConfigDict:
    """Return a class's settings. One that has none takes those of the class that holds it."""
    if issubclass(cls, BaseModel):
        return cls.model_config
    if is_typeddict(cls):  # it inherits nothing from its bases, but Pydantic looks there
        for base in reversed(getattr(cls, "__orig_bases__", ())):
            if is_typeddict(origin_of(base)):
                outer = config_of(origin_of(base), outer)
    return getattr(cls, "__pydantic_config__", outer)


def fields_of(annotation: Any, config: ConfigDict) -> Iterator[Field]:
    """Yield the fields that input can fill."""
    cls = origin_of(annotation)
    if issubclass(cls, BaseModel) or is_pydantic_dataclass(cls):
        rebuild = (
            cls.model_rebuild if issubclass(cls, BaseModel) else partial(rebuild_dataclass, cls)
        )
        rebuild(raise_errors=False)  # resolves forward references, if any are left
        for name, info in cls.__pydantic_fields__.items():
            if issubclass(cls, BaseModel) or not (info.init is False or info.init_var):
                paths = _paths(name, info.validation_alias, config)
                yield Field(name, fill_for(annotation, info.annotation), paths, info.is_required())
    elif is_typeddict(cls):
        for name, hint in field_hints(annotation).items():
            # `__required_keys__` misses a qualifier that was written as a string.
            marks = peel(hint)[1]
            required = name in cls.__required_keys__ and NotRequired not in marks
            yield _plain_field(name, hint, marks, config, required=required or Required in marks)
    else:
        hints = field_hints(annotation)
        for field in dataclasses.fields(cls):
            if field.init:
                hint = hints.get(field.name, field.type)
                required = field.default is field.default_factory is dataclasses.MISSING
                required |= isinstance(field.default, FieldInfo)
                marks = [*peel(hint)[1], field.default]
                yield _plain_field(field.name, hint, marks, config, required=required)


def _plain_field(
    name: str, hint: Any, marks: list[Any], config: ConfigDict, *, required: bool
) -> Field:
    """Read a field of a class that Pydantic has not prepared."""
    infos = [mark for mark in marks if isinstance(mark, FieldInfo)]
    aliases = [info.validation_alias for info in infos if info.validation_alias is not None]
    paths = _paths(name, aliases[-1] if aliases else _generated_alias(name, config), config)
    return Field(name, hint, paths, required and all(info.is_required() for info in infos))


def _generated_alias(name: str, config: ConfigDict) -> _Alias:
    generator = config.get("alias_generator")
    if isinstance(generator, AliasGenerator):
        alias, validation_alias, _ = generator.generate_aliases(name)
        return validation_alias or alias
    return generator(name) if generator else None


def _paths(name: str, alias: _Alias, config: ConfigDict) -> tuple[Path, ...]:
    by_name = config.get("validate_by_name", config.get("populate_by_name"))
    if alias is None or config.get("validate_by_alias") is False:
        return ((name,),)
    choices = alias.choices if isinstance(alias, AliasChoices) else [alias]
    if by_name:
        choices = [*choices, name]
    paths = ((choice,) if isinstance(choice, str) else tuple(choice.path) for choice in choices)
    return tuple(dict.fromkeys(paths))


def takes_any_extra(cls: type, config: ConfigDict) -> bool:
    """Whether a model or TypedDict keeps unknown keys, whatever their values are."""
    if config.get("extra") != "allow" or dataclasses.is_dataclass(cls):
        return False
    own = [base for base in cls.__mro__ if base is not BaseModel]
    return not any("__pydantic_extra__" in getattr(base, "__annotations__", ()) for base in own)


def new_model(cls: type[BaseModel], values: dict[str, Any]) -> BaseModel:
    """Make a model as `model_construct` does, but with no defaults and no `model_post_init`."""
    model = object.__new__(cls)
    arrived = {name for name, value in values.items() if value is not None}
    extra = None
    if cls.model_config.get("extra") == "allow":  # there may be many, so they are not copied
        extra = values
        values = {name: extra.pop(name) for name in cls.__pydantic_fields__ if name in extra}
    object.__setattr__(model, "__pydantic_fields_set__", arrived)
    if not issubclass(cls, RootModel):
        object.__setattr__(model, "__pydantic_extra__", extra)
        object.__setattr__(model, "__pydantic_private__", None)
    if serializer := lenient_serializer(cls):
        values["__pydantic_serializer__"] = serializer  # `model_dump` asks the instance for it
    if cls.model_computed_fields:
        values["__pydantic_computed_fields__"] = {}  # or `repr` would compute them from `None`
    object.__setattr__(model, "__dict__", values)
    if cls.__private_attributes__:
        object.__setattr__(model, "__pydantic_private__", _private_defaults(cls))
    return model


def _private_defaults(cls: type[BaseModel]) -> dict[str, Any]:
    """Return what private attributes start as, unless that depends on validated data."""
    defaults = {}
    for name, attribute in cls.__private_attributes__.items():
        # Older releases of Pydantic have no such flag, as none of their factories takes data.
        if not getattr(attribute, "default_factory_takes_validated_data", False):
            make: Callable[..., Any] = attribute.default_factory or attribute.get_default
            defaults[name] = make()
    return {name: value for name, value in defaults.items() if value is not PydanticUndefined}


def new_dataclass(cls: type, values: dict[str, Any]) -> Any:
    """Make a dataclass, frozen or slotted too, with no `__init__` and no `__post_init__`."""
    instance: Any = object.__new__(cls)
    for name, value in values.items():
        object.__setattr__(instance, name, value)
    return instance
