"""The last frame, and the error that takes its place."""

import json
import subprocess
import sys
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal

import pytest
from pydantic import AliasPath, BaseModel, Field, ValidationError, model_validator
from pydantic.errors import PydanticUndefinedAnnotation

from stream_struct import SchemaError, TruncatedError, stream_partial
from tests.streaming.outcomes import run
from tests.support import ROOT


class Text(BaseModel):
    type: Literal["text"]
    text: str


class Image(BaseModel):
    type: Literal["image"]
    image: dict[str, int]
    caption: str


class Post(BaseModel, extra="forbid"):
    score: int = Field(0, le=5, alias="a/b")
    parts: list[Annotated[Text | Image, Field(discriminator="type")]] = []
    counts: dict[int, int] = {}
    either: int | list[int] = 0


@pytest.mark.parametrize(
    ("document", "path"),
    [
        ([], ""),
        (None, ""),
        ({"a/b": 7}, "/a~1b"),
        ({"other": 1}, "/other"),
        ({"counts": {"x": 1}}, "/counts/x"),
        ({"either": "x"}, "/either"),
        ({"parts": [{"type": "video"}]}, "/parts/0"),
        ({"parts": [{"type": "text", "text": 1}]}, "/parts/0/text"),
        ({"parts": [{"type": "image", "image": {}}]}, "/parts/0/caption"),
        ({"parts": [{"type": "image", "image": {"caption": 2}, "caption": 1}]}, "/parts/0/caption"),
        ({"parts": [{"type": "image", "image": {"w": "x"}, "caption": ""}]}, "/parts/0/image/w"),
    ],
)
def test_a_misfit_is_reported_at_its_json_pointer(document, path):
    frames, error = run(stream_partial(json.dumps(document), Post))
    assert isinstance(error, SchemaError)
    assert (error.path, error.partial) == (path, document)
    assert f"does not fit Post at {path or 'the top level'}: " in str(error)
    assert isinstance(error.__cause__, ValidationError)
    assert all(isinstance(frame, Post) for frame in frames)


def test_a_missing_index_is_reported_at_its_array_or_at_the_object_with_the_alias():
    class Entry(BaseModel):
        first: str = Field(validation_alias=AliasPath("names", 0))

    assert run(stream_partial(["[[1]]"], list[tuple[int, int]]))[1].path == "/0/1"
    assert run(stream_partial(['[{"names": []}]'], list[Entry]))[1].path == "/0"


def test_the_message_counts_further_misfits():
    with pytest.raises(SchemaError, match="lists 2 more"):
        list(stream_partial(['["a", "b", "c"]'], list[int]))


def test_half_a_surrogate_pair_is_named_as_the_misfit():
    with pytest.raises(SchemaError, match="half a surrogate pair"):
        list(stream_partial(['["\\ud83d"]'], list[str]))


def test_an_unfinished_document_is_never_validated():
    frames, error = run(stream_partial(['{"a/b": 7, '], Post))
    assert isinstance(error, TruncatedError)
    assert (frames[-1].score, error.partial) == (7, {"a/b": 7})


def test_strict_mode_takes_what_json_can_say():
    class Booking(BaseModel, strict=True):
        day: date
        seats: tuple[int, int]

    *_, partial, final = stream_partial('{"day": "2031-05-17", "seats": [1, 2]}', Booking)
    assert partial == final == Booking(day=date(2031, 5, 17), seats=(1, 2))
    with pytest.raises(SchemaError, match="/seats/0"):
        list(stream_partial('{"day": "2031-05-17", "seats": ["1", 2]}', Booking))


def test_a_validator_that_changes_its_input_changes_no_frame():
    class Greedy(BaseModel):
        rows: list[int]

        @model_validator(mode="before")
        @classmethod
        def replace_rows(cls, data):
            data["rows"][:] = ["x"]
            return data

    frames, error = run(stream_partial(['{"rows": [1]}'], Greedy))
    assert (frames[-1].rows, error.partial) == ([1], {"rows": [1]})


def test_a_schema_with_an_undefined_name_is_refused_before_any_input_is_read():
    @dataclass
    class Order:
        line: "Missing"  # noqa: F821

    with pytest.raises(PydanticUndefinedAnnotation, match="Missing"):
        stream_partial([], Order)


TYPED_CALLER = """
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import TypedDict, assert_type

from pydantic import BaseModel

from stream_struct import aio, openai_delta, stream_partial, stream_partial_from

class Model(BaseModel):
    name: str

@dataclass
class Data:
    name: str

class Keyed(TypedDict):
    name: str

def by_hand(frame: object) -> int:
    return 0

assert_type(next(stream_partial([], Model)), Model)
assert_type(next(stream_partial([], Data)), Data)
assert_type(next(stream_partial([], Keyed)), Keyed)
assert_type(next(stream_partial([], list[Model])), list[Model])
assert_type(next(stream_partial([], by_hand)), int)
assert_type(next(stream_partial_from([], openai_delta, Model)), Model)

async def main(source: AsyncIterator[bytes]) -> None:
    async for frame in aio.stream_partial(aio.stream_deltas(aio.sse_json(source)), Model):
        assert_type(frame, Model)
"""


@pytest.mark.slow
def test_mypy_infers_the_type_of_a_frame():
    command = [sys.executable, "-m", "mypy", "--config-file=", "--follow-imports=silent"]
    command += ["--cache-dir=.mypy_cache/caller", "-c", TYPED_CALLER]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
