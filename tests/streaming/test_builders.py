"""Telling a schema from a hand-written builder."""

from typing import NamedTuple, NewType

import pytest
from typing_extensions import TypeAliasType

from stream_struct import SchemaError, stream_partial, stream_snapshots


class Point(NamedTuple):
    x: int


@pytest.mark.parametrize(
    ("schema", "value"),
    [(Point, Point(1)), (TypeAliasType("Row", list[int]), [1]), (NewType("Ids", list[int]), [1])],
)
def test_an_alias_a_new_type_or_a_named_tuple_is_a_schema(schema, value):
    assert list(stream_partial(['["1"]'], schema))[-1] == value
    assert list(stream_snapshots(['["1"]'], schema))[-1].value == value
    with pytest.raises(SchemaError):
        list(stream_partial(['["one"]'], schema))


@pytest.mark.parametrize("function", [stream_partial, stream_snapshots])
def test_what_is_neither_is_refused_at_the_call(function):
    with pytest.raises(TypeError, match="a class or a function, not dict"):
        function([], {"type": "object"})
