"""What partial frames show, for each kind of type."""

import copy
import dataclasses
import json
import typing
from collections import Counter, OrderedDict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from enum import Enum, IntEnum
from pathlib import Path
from typing import Annotated, Any, Generic, Literal, NamedTuple, NewType, NotRequired, TypeVar
from uuid import UUID

import pydantic
import pytest
from pydantic import (
    AfterValidator,
    AliasChoices,
    AliasGenerator,
    AliasPath,
    BaseModel,
    ConfigDict,
    Field,
    HttpUrl,
    JsonValue,
    PrivateAttr,
    RootModel,
    SecretStr,
    TypeAdapter,
    field_serializer,
    field_validator,
    model_validator,
)
from pydantic.alias_generators import to_camel
from typing_extensions import TypeAliasType, TypedDict

from stream_struct import SchemaError, TruncatedError, stream_partial
from tests.streaming.outcomes import run

T = TypeVar("T")


def frames_of(text, schema, **options):
    """Every frame, a character at a time."""
    return list(stream_partial(text, schema, **options))


def shown(prefix, schema, **options):
    """The frame that an unfinished text shows, which must not depend on the cuts."""
    last = []
    for deltas in (prefix, [prefix]):
        frames, error = run(stream_partial(deltas, schema, **options))
        assert isinstance(error, TruncatedError)
        last.append(frames[-1] if frames else None)
    assert repr(last[0]) == repr(last[1])
    return last[0]


def holder(annotation):
    return pydantic.create_model("Holder", value=(annotation, ...))


class Colour(Enum):
    RED = "red"
    REDDISH = "reddish"


class Size(IntEnum):
    SMALL = 1
    LARGE = 12


class Step(BaseModel):
    text: str
    minutes: int = 5


class Recipe(BaseModel):
    title: str
    serves: int = 2
    steps: list[Step] = []


def test_a_field_is_none_until_it_arrives_and_gets_its_default_only_at_the_end():
    frames = list(stream_partial(['{"title": "So', 'up"', "}"], Recipe))
    assert [dict(frame) for frame in frames] == [
        {"title": "So", "serves": None, "steps": None},
        {"title": "Soup", "serves": None, "steps": None},
        {"title": "Soup", "serves": 2, "steps": []},
    ]
    assert frames[0].model_fields_set == {"title"}


def test_nested_models_are_instances_while_they_are_open():
    (step,) = shown('{"steps": [{"text": "Boi', Recipe).steps
    assert (type(step), step.text, step.minutes) == (Step, "Boi", None)


def test_the_validated_frame_comes_even_if_it_shows_nothing_new():
    step = Step(text="a", minutes=1)
    assert frames_of(['{"text": "a", "minutes": 1}', " Done."], Step) == [step, step]


def test_finished_parts_are_built_once():
    text = json.dumps({"steps": [{"text": "one"}, {"text": "two"}], "title": "Soup"})
    *partial, _ = frames_of(text, Recipe)
    finished = [frame.steps[0] for frame in partial if frame.steps and frame.steps[0].text == "one"]
    assert len(finished) > 5
    assert all(step is finished[0] for step in finished)
    assert partial[-1].steps is partial[-4].steps


def test_a_delta_that_shows_nothing_new_brings_no_frame():
    text = '{"unknown": {"deep": ["er", 1]}, "serves": null, "title": "a"'
    frames, _ = run(stream_partial(text, Recipe))
    assert [frame.title for frame in frames] == [None, "", "a"]


@pytest.mark.parametrize(
    ("policy", "prefix", "title", "serves"),
    [
        ("eager", '{"title": "a", "serves": 4', "a", 4),
        ("eager", '{"title": "a", "serves": 4e', "a", None),
        ("growing", '{"title": "a", "serves": 4', "a", None),
        ("stable", '{"serves": 4, "title": "a', None, 4),
    ],
)
def test_the_policy_decides_what_is_open(policy, prefix, title, serves):
    frame = shown(prefix, Recipe, policy=policy)
    assert (frame.title, frame.serves) == (title, serves)


def test_stable_shows_only_finished_elements():
    frame = shown('{"steps": [{"text": "a"}, {"text": "b", ', Recipe, policy="stable")
    assert [step.text for step in frame.steps] == ["a"]


@pytest.mark.parametrize(
    ("annotation", "text", "value"),
    [
        (Literal["low", "lower"], "lower", "lower"),
        (Colour, "reddish", Colour.REDDISH),
        (date, "2031-05-17", date(2031, 5, 17)),
        (date | None, "2031-05-17", date(2031, 5, 17)),
        (UUID, str(UUID(int=7)), UUID(int=7)),
        (Decimal, "12.50", Decimal("12.50")),
        (int, "125", 125),
        (Path, "a/b", Path("a/b")),
        (HttpUrl, "https://example.com/a", HttpUrl("https://example.com/a")),
        (SecretStr, "hush", SecretStr("hush")),
        (Colour | str, "red", TypeAdapter(Colour | str).validate_json('"red"')),
    ],
)
def test_a_string_that_stands_for_something_else_waits_for_its_closing_quote(
    annotation, text, value
):
    frames, _ = run(stream_partial(f'{{"value": "{text}"', holder(annotation)))
    assert [frame.value for frame in frames] == [None, value]


def test_a_finished_literal_does_not_vouch_for_the_next_that_begins_alike():
    assert shown('["low", "low', list[Literal["low", "lower"]]) == ["low"]


@pytest.mark.parametrize("annotation", [Size, Literal[1, 12], Decimal])
def test_eager_withholds_half_a_number_that_stands_for_something_else(annotation):
    assert shown('{"value": 1', holder(annotation), policy="eager").value is None


@pytest.mark.parametrize(
    ("annotation", "prefix", "value"),
    [
        (str | None, '"ab', "ab"),
        (str | int, '"12', "12"),
        (Literal["auto"] | str, '"au', "au"),
        (NewType("Name", str), '"ab', "ab"),
        (Annotated[str, Field(min_length=9, pattern="^x")], '"ab', "ab"),
        (Annotated[int, Field(le=5)], "7,", 7),
        (float, "4,", 4.0),
        (Any, '{"a": [1, "b', {"a": [1, "b"]}),
        (JsonValue, '{"a": [1, "b', {"a": [1, "b"]}),
        (dict, '{"a": [1, "b', {"a": [1, "b"]}),
        (list[list[str]], '[["a"], ["b', [["a"], ["b"]]),
        (Sequence[str], '["a", "b', ["a", "b"]),
        (deque[str], '["a", "b', deque(["a", "b"])),
        (tuple[str, ...], '["a", "b', ("a", "b")),
        (tuple[int, str, date], '[1, "b', (1, "b", None)),
        (set[str], '["a", "b', {"a"}),
        (frozenset[int], "[1, 1, 2, ", frozenset({1, 2})),
        (Mapping[str, str], '{"a": "b', {"a": "b"}),
        (OrderedDict[str, str], '{"a": "b', OrderedDict(a="b")),
        (dict[int, str], '{"1": "a", "x": "b", "2": "c', {1: "a", 2: "c"}),
        (dict[Colour, date], '{"red": "2031-', {}),
        (TypeAliasType("Few", list[T], type_params=(T,))[Colour], '["red", "r', [Colour.RED]),
    ],
)
def test_a_value_is_shown_as_its_type_and_dumps_cleanly(annotation, prefix, value):
    frame = shown('{"value": ' + prefix, holder(annotation))
    assert repr(frame.value) == repr(value)
    frame.model_dump_json(warnings="error")


class Point(NamedTuple):
    x: int
    y: int


@pytest.mark.parametrize(
    ("prefix", "point"),
    [("[1, ", Point(1, None)), ("[1, 2, 3, ", Point(1, 2)), ('{"y": 2, "z": 3,', Point(None, 2))],
)
def test_a_named_tuple_fills_from_an_array_or_an_object(prefix, point):
    frame = shown('{"value": ' + prefix, holder(Point))
    assert repr(frame.value) == repr(point)
    frame.model_dump_json(warnings="error")


def test_other_containers_wait_for_the_validated_frame():
    frames = frames_of('{"value": {"a": 2}}', holder(Counter[str]))
    assert [frame.value for frame in frames] == [None, Counter(a=2)]


@pytest.mark.parametrize(
    "annotation", [int, str, Colour, list[int], tuple[int, int], set[Any], dict[str, int], Step]
)
@pytest.mark.parametrize(
    "text", ['"x"', "1.5", "true", "null", '["x", [], {}]', '{"text": 1, "minutes": {"a": []}}']
)
def test_a_value_of_the_wrong_type_never_spoils_a_dump(annotation, text):
    frames, error = run(stream_partial(f'{{"value": {text}}}', holder(annotation), policy="eager"))
    assert error is None or isinstance(error, SchemaError)
    for frame in frames:
        json.loads(frame.model_dump_json(warnings="error"))


def test_a_misfit_keeps_its_place_in_a_list():
    assert shown('[1, "x", 3, ', list[int]) == [1, None, 3]


@pytest.mark.parametrize("schema", [Step, dict[str, Any]])
def test_the_last_of_a_repeated_key_wins(schema):
    frame = shown('{"text": "a", "minutes": 1, "text": "b", "minutes": 2, "text": "c', schema)
    assert dict(frame) == {"text": "c", "minutes": 2}


def test_a_repeated_key_that_finishes_between_two_frames_is_noticed():
    deltas = ['{"text": "a", "minutes": 1,', ' "text": "b",']
    frames, _ = run(stream_partial(deltas, Step))
    assert [frame.text for frame in frames] == ["a", "b"]


def test_no_code_of_the_schema_runs_before_the_end():
    calls = []

    def note(name, value=None):
        calls.append(name)
        return value

    @dataclass
    class Inner:
        n: Annotated[int, AfterValidator(lambda n: note("annotated", n))]
        tags: list[str] = field(default_factory=lambda: note("factory", []))

        def __post_init__(self):
            note("post_init")

    class Outer(BaseModel):
        inner: Inner
        word: str

        @field_validator("word", mode="before")
        @classmethod
        def check_word(cls, word):
            return note("field", word)

        @model_validator(mode="after")
        def check(self):
            return note("model", self)

        def model_post_init(self, context):
            note("model_post_init")

    counts = [len(calls) for _ in stream_partial('{"inner": {"n": 1}, "word": "ab"}', Outer)]
    assert set(counts[:-1]) == {0}
    assert calls == ["annotated", "factory", "post_init", "field", "model_post_init", "model"]


class Aliased(BaseModel):
    plain: str = Field(alias="Plain")
    inbound: str = Field(validation_alias="in", serialization_alias="out")
    either: str = Field(validation_alias=AliasChoices("first", "second"))
    deep: str = Field(validation_alias=AliasPath("box", "names", -1))


@pytest.mark.parametrize(
    ("prefix", "filled"),
    [
        ('{"Plain": "a", "in": "b', {"plain": "a", "inbound": "b"}),
        ('{"plain": "a", "out": "b', {}),
        ('{"second": "b', {"either": "b"}),
        ('{"first": "a", "second": "b", "second": "c', {"either": "a"}),
        ('{"second": "b", "first": "a', {"either": "a"}),
        ('{"box": {"names": ["a", "b"', {}),
        ('{"box": {"names": ["a", "b"]}', {"deep": "b"}),
        ('{"box": {"names": []}', {}),
    ],
)
def test_aliases_fill_fields_as_they_do_in_validation(prefix, filled):
    assert shown(prefix, Aliased).model_dump(exclude_none=True) == filled


def named_classes(config):
    class Model(BaseModel):
        model_config = config
        first_name: str

    @pydantic.dataclasses.dataclass(config=config)
    class Checked:
        first_name: str

    @pydantic.with_config(config)
    @dataclass
    class Plain:
        first_name: str

    @pydantic.with_config(config)
    class Keyed(typing.TypedDict):
        first_name: str

    return [Model, Checked, Plain, Keyed]


@pytest.mark.parametrize(
    ("config", "key"),
    [
        (ConfigDict(alias_generator=to_camel), "firstName"),
        (ConfigDict(alias_generator=AliasGenerator(validation_alias=str.upper)), "FIRST_NAME"),
        (ConfigDict(alias_generator=to_camel, populate_by_name=True), "first_name"),
        (ConfigDict(alias_generator=to_camel, validate_by_name=True), "first_name"),
    ],
)
def test_alias_settings_hold_for_every_kind_of_class(config, key):
    for schema in named_classes(config):
        *_, partial, final = frames_of(f'{{"{key}": "Ada"}}', schema)
        assert partial == final


def test_a_plain_dataclass_takes_aliases_from_its_fields_and_from_the_model_that_holds_it():
    @dataclass
    class Name:
        given_name: str
        family: Annotated[str, Field(alias="last")]
        title: str = Field(alias="mode")

    class Person(BaseModel):
        model_config = ConfigDict(alias_generator=to_camel)
        full_name: Name

    text = '{"fullName": {"givenName": "a", "last": "b", "mode": "c"}}'
    *_, partial, final = frames_of(text, Person)
    assert partial.full_name == final.full_name == Name("a", "b", "c")


def test_a_typed_dict_inherits_its_settings():
    @pydantic.with_config(ConfigDict(alias_generator=to_camel))
    class Base(TypedDict):
        pass

    class Leg(Base):
        last_stop: Stop

    *_, partial, final = frames_of('{"lastStop": {"place": "a"}}', Leg)
    assert partial == final == {"last_stop": {"place": "a"}}


def test_extra_keys_are_kept_where_the_model_allows_them():
    class Open(BaseModel, extra="allow", frozen=True):
        name: str

    frame = shown('{"name": "a", "more": ["b', Open)
    assert (frame.name, frame.model_extra) == ("a", {"more": ["b"]})
    assert frame.model_dump_json(warnings="error") == '{"name":"a","more":["b"]}'


def test_a_null_is_not_set_yet_whether_its_key_is_declared_or_extra():
    class Open(BaseModel, extra="allow"):
        name: str | None

    frame = shown('{"name": null, "none": null, "more": ["b', Open)
    assert frame.model_fields_set == {"more"}
    assert frame.model_extra == {"none": None, "more": ["b"]}


def test_extra_keys_with_a_declared_type_wait_for_validation():
    class Dated(BaseModel, extra="allow"):
        __pydantic_extra__: dict[str, date]

    frames = frames_of('{"a": "2031-05-17"}', Dated)
    assert [frame.model_extra for frame in frames] == [{}, {"a": date(2031, 5, 17)}]


def test_private_attributes_have_their_defaults():
    class Noted(BaseModel):
        name: str
        _notes: list[str] = PrivateAttr(default_factory=list)
        _unset: int

        def notes(self):
            return self._notes

    assert shown('{"name": "a', Noted).notes() == []


def test_a_computed_field_is_left_out_of_the_repr_until_the_frame_is_validated():
    class Line(BaseModel):
        price: int

        @pydantic.computed_field
        def doubled(self) -> int:
            return 2 * self.price

    frames = frames_of('[{"price": 4}]', list[Line])
    assert list(map(repr, frames[-3:])) == [
        "[Line(price=None)]",
        "[Line(price=4)]",
        "[Line(price=4, doubled=8)]",
    ]
    assert frames[-2][0].model_dump(warnings="error") == {"price": 4, "doubled": 8}
    assert frames[-2] == frames[-1]


def test_a_root_model_wraps_what_its_root_shows():
    class Name(RootModel[str]):
        pass

    class Names(RootModel[list[Name]]):
        pass

    frames = frames_of('["a", "b"]', Names)
    assert [frame.model_dump(warnings="error") for frame in frames] == [
        [], [""], ["a"], ["a", ""], ["a", "b"], ["a", "b"],
    ]  # fmt: skip
    assert frames[-2] == frames[-1]


class Page(BaseModel, Generic[T]):
    items: list[T]


@dataclass
class Box(Generic[T]):
    items: list[T]


@pydantic.dataclasses.dataclass
class CheckedBox(Generic[T]):
    items: list[T]


class Crate(typing.TypedDict, Generic[T]):
    items: list[T]


@pytest.mark.parametrize("generic", [Page, Box, CheckedBox, Crate])
def test_a_generic_class_uses_its_argument(generic):
    *_, partial, final = frames_of('{"items": ["red"]}', generic[Colour])
    assert partial == final == generic(items=[Colour.RED])


@pytest.mark.parametrize("decorate", [dataclass, pydantic.dataclasses.dataclass])
@pytest.mark.parametrize("options", [{}, {"slots": True}, {"frozen": True, "kw_only": True}])
def test_dataclasses_of_every_sort_work(decorate, options):
    @decorate(**options)
    class Dish:
        name: str
        tags: list[str] = field(default_factory=list)
        seen: int = field(default=0, init=False)

    frames = frames_of(['{"name": "a', '"}'], Dish)
    assert [dataclasses.astuple(frame) for frame in frames] == [("a", None, None), ("a", [], 0)]
    TypeAdapter(Dish).dump_json(frames[0], warnings="error")


class Stop(typing.TypedDict):
    place: str
    day: NotRequired[date]
    detours: "NotRequired[list[Stop]]"


class Trip(TypedDict, total=False):
    name: typing.Required[str]
    stops: list[Stop] | None


@dataclass(frozen=True, slots=True)
class Plan:
    first: Stop
    then: "Plan | None" = None


def test_a_typed_dict_has_none_for_required_keys_and_leaves_out_the_others():
    assert shown('{"stops": [{"day": "2031-05-17", "detours": [{', Trip) == {
        "name": None,
        "stops": [{"place": None, "day": date(2031, 5, 17), "detours": [{"place": None}]}],
    }


def test_a_typed_dict_from_typing_is_validated_wherever_it_is_nested():
    stop = {"place": "a", "detours": [{"place": "b", "day": "2031-05-17"}]}
    *_, final = frames_of(json.dumps([{"first": stop, "then": {"first": stop}}]), list[Plan])
    stop["detours"][0]["day"] = date(2031, 5, 17)
    assert final == [Plan(stop, Plan(stop))]
    with pytest.raises(SchemaError) as caught:
        frames_of('{"name": "a", "stops": [{"place": "b", "detours": [{}]}]}', Trip)
    assert caught.value.path == "/stops/0/detours/0/place"


class Folder(BaseModel):
    entries: "list[Entry]"


class Entry(BaseModel):
    name: str
    folder: Folder | None = None


def test_models_may_refer_to_each_other():
    frame = shown('{"entries": [{"folder": {"entries": [{"name": "a', Folder)
    assert frame.entries[0].folder.entries[0].name == "a"


@pydantic.dataclasses.dataclass
class Shelf:
    books: "list[Book]"


@pydantic.dataclasses.dataclass
class Book:
    title: str


def test_a_dataclass_may_refer_to_a_later_one():
    assert shown('[{"books": [{"title": "a', list[Shelf])[0].books == [Book("a")]


def test_a_name_that_only_the_outer_model_knows_waits_for_the_validated_frame():
    def define():
        class Early(BaseModel):
            late: "Late"

        class Late(BaseModel):
            n: int

        class Outer(BaseModel):
            early: Early

        return Outer

    *_, partial, final = frames_of('{"early": {"late": {"n": 1}}}', define())
    assert (partial.early.late, final.early.late.n) == (None, 1)


def test_a_recursive_model_works_at_the_nesting_limit():
    class Link(BaseModel):
        next: "Link | int"

    text = '{"next": ' * 128 + "1" + "}" * 128
    for deltas in ([text], [text[:-128], text[-128:]]):
        *_, partial, final = frames_of(deltas, Link)
        assert partial.model_dump() == final.model_dump() == json.loads(text)


class Cat(BaseModel):
    kind: Literal["cat"]
    name: str
    coat: Literal["short", "long"] = "short"


class Dog(BaseModel):
    kind: Literal["dog"]
    name: str
    coat: Literal["wiry", "curly"] = "wiry"


@pytest.mark.parametrize("pet", [Cat | Dog, Annotated[Cat | Dog, Field(discriminator="kind")]])
def test_a_union_shows_nothing_until_its_tag_is_whole(pet):
    assert shown('[{"name": "Rex", "kind": "dog', list[pet]) == []
    (dog,) = shown('[{"name": "Rex", "kind": "dog"', list[pet])
    assert (type(dog), dog.name) == (Dog, "Rex")
    for frame in frames_of('{"value": {"coat": "wiry", "kind": "dog", "name": "a"}}', holder(pet)):
        frame.model_dump_json(warnings="error")


class Listing(BaseModel):
    kind: Literal["listing"]
    link: HttpUrl
    photo: Path
    born: date
    pets: list[Annotated[Cat | Dog, Field(discriminator="kind")]]
    see_also: "Annotated[Listing | Cat, Field(discriminator='kind')]"
    or_else: "Listing | Step | None" = None

    @field_serializer("born")
    def year_only(self, born):
        return born.year


@pytest.mark.parametrize("schema", [Listing, RootModel[Listing]])
def test_a_frame_dumps_cleanly_where_pydantic_would_object_to_none(schema):
    text = '{"born": "2031-05-17", "pets": [1], "see_also": {"kind": "listing", "or_else": {'
    frames, _ = run(stream_partial(text + '"kind": "listing"}', schema))
    dumps = [json.loads(frame.model_dump_json(warnings="error")) for frame in frames]
    blank = dict.fromkeys(Listing.model_fields)
    assert dumps[0] == blank
    assert dumps[-1] == blank | {
        "born": 2031,
        "pets": [None],
        "see_also": blank | {"kind": "listing"},
    }
    assert copy.deepcopy(frames[-1]) == frames[-1]
    assert "serializer" not in repr(frames[-1])


def test_a_union_with_no_tag_is_told_by_its_required_keys_once_the_object_closes():
    assert shown('[{"text": "a", "title": "b', list[Step | Recipe]) == []
    assert [
        type(item) for item in shown('[{"text": "a"}, {"title": "b"}', list[Step | Recipe])
    ] == [
        Step,
        Recipe,
    ]


def test_a_value_that_could_be_either_member_waits_for_validation():
    frames = frames_of('[{"text": "a", "title": "b", "serves": 1}]', list[Step | Recipe])
    assert frames == [[], [None], [Recipe(title="b", serves=1)]]


@pytest.mark.parametrize(
    ("prefix", "kind"), [('"a', str), ('["a', list), ('{"text": "a', Step), ("null,", type(None))]
)
def test_a_union_of_different_json_types_is_told_at_once(prefix, kind):
    frame = shown('{"value": ' + prefix, holder(str | list[str] | Step | None))
    assert type(frame.value) is kind


@pytest.mark.parametrize("builder", [str, lambda frame: str(frame)])
def test_any_other_callable_is_given_each_plain_frame(builder):
    assert frames_of(['["a', 'b"]'], builder) == ["['a']", "['ab']"]


def test_a_builder_must_be_callable():
    with pytest.raises(TypeError, match="class or a function, not dict"):
        stream_partial([], {"type": "object"})
