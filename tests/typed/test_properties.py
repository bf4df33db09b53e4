"""The promises of plain frames hold for typed ones."""

from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Annotated, Any, Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from stream_struct import stream_partial
from tests.streaming.documents import deltas_of, extends, values
from tests.streaming.outcomes import run


class Note(BaseModel):
    kind: Literal["note"]
    text: str


class Notes(BaseModel):
    kind: Literal["notes"]
    text: list[str]


@dataclass
class Span:
    label: str
    days: tuple[date, int]


class Count(TypedDict):
    label: str
    total: float


class Tree(BaseModel):
    name: str = Field("unnamed", alias="Name")
    level: Literal["low", "lower"] = "low"
    pinned: Annotated[Note | Notes, Field(discriminator="kind")]
    marks: list[Span | Count | int | str] = []
    tags: set[str] = set()
    rest: dict[str, Any] = {}
    branches: "list[Tree] | None" = None


def objects(required, optional=None):
    members = st.fixed_dictionaries(required, optional=optional)
    return members.flatmap(lambda found: st.permutations(list(found.items()))).map(dict)


words = st.text(max_size=5)
numbers = st.integers(-999, 999)
notes = objects({"kind": st.just("note"), "text": words}) | objects(
    {"kind": st.just("notes"), "text": st.lists(words, max_size=2)}
)
spans = objects({"label": words, "days": st.tuples(st.dates().map(str), numbers)})
counts = objects({"label": words, "total": numbers})
optional = {
    "Name": words,
    "level": st.sampled_from(["low", "lower"]),
    "marks": st.lists(spans | counts | numbers | words, max_size=3),
    "tags": st.lists(words, max_size=3),
    "rest": st.dictionaries(words, values, max_size=2),
    "ignored": values,
}
leaves = objects({"pinned": notes}, optional)
trees = objects({"pinned": notes}, optional | {"branches": st.lists(leaves, max_size=2)})


@pytest.mark.parametrize("policy", ["growing", "stable"])
@given(deltas=deltas_of(trees))
def test_a_typed_frame_is_never_taken_back_or_changed(policy, deltas):
    seen = [(frame, repr(frame)) for frame in stream_partial(deltas, Tree, policy=policy)]
    frames = [frame for frame, _ in seen]
    assert all(extends(b, a, none_is_absent=True) for a, b in pairwise(frames))
    assert all(repr(frame) == at_first for frame, at_first in seen)
    assert all(a != b for a, b in pairwise(frames[:-1]))
    assert frames[-1] == Tree.model_validate_json("".join(deltas))


@given(deltas_of(trees), st.sampled_from(["eager", "growing", "stable"]), st.data())
def test_a_typed_frame_dumps_cleanly_and_does_not_depend_on_the_cuts(deltas, policy, data):
    deltas = deltas[: data.draw(st.integers(0, len(deltas)))]
    frames, _ = run(stream_partial(deltas, Tree, policy=policy))
    at_once, _ = run(stream_partial(["".join(deltas)], Tree, policy=policy))
    assert frames[-1:] == at_once[-1:]
    for frame in frames:
        frame.model_dump_json(warnings="error")
