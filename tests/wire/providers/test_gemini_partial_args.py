import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_struct import ProviderError
from stream_struct.wire.providers.gemini_partial_args import ArgumentWriter
from tests.parsing.oracle import same

KEYS = st.text("ab.'[]\\é", max_size=3)
SCALARS = st.none() | st.booleans() | st.integers() | st.just(0.5) | st.text('a"\\\n🚀', max_size=3)
# An empty container has no entry, so it cannot be sent.
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, min_size=1) | st.dictionaries(KEYS, inner, min_size=1),
    max_leaves=8,
)


def entries(value, path="$"):
    if isinstance(value, dict):
        for key, member in value.items():
            quoted = key.replace("\\", "\\\\").replace("'", "\\'")
            yield from entries(member, f"{path}.{key}" if key.isalpha() else f"{path}['{quoted}']")
    elif isinstance(value, list):
        for index, member in enumerate(value):
            yield from entries(member, f"{path}[{index}]")
    elif isinstance(value, str):
        yield from ({"jsonPath": path, "stringValue": c, "willContinue": True} for c in value)
        yield {"jsonPath": path, "stringValue": ""}
    else:
        field = {type(None): "nullValue", bool: "boolValue"}.get(type(value), "numberValue")
        yield {"jsonPath": path, field: value}


def write(entries):
    writer = ArgumentWriter()
    return "".join(map(writer.write, entries)) + writer.close()


@given(st.dictionaries(KEYS, VALUES, max_size=4))
def test_the_entries_of_any_arguments_are_written_as_their_json(arguments):
    assert same(json.loads(write(entries(arguments))), arguments)


def test_a_string_left_open_ends_at_the_next_path_or_with_the_call():
    unended = [{"jsonPath": f"$.{k}", "stringValue": "x", "willContinue": True} for k in "ab"]
    assert write(unended) == '{"a": "x", "b": "x"}'


def test_a_number_cannot_continue_a_string():
    string = {"jsonPath": "$.a", "stringValue": "x", "willContinue": True}
    with pytest.raises(ProviderError, match="out of document order"):
        write([string, {"jsonPath": "$.a", "numberValue": 1}])


@pytest.mark.parametrize(
    "paths", ["$.a $.a", "$.a.x $.b $.a.y", "$.a[1]", "$.a[0] $.a.b", "$.a $.a.b", "$.a.b $.a"]
)
def test_entries_out_of_document_order_are_an_error(paths):
    with pytest.raises(ProviderError, match="out of document order"):
        write({"jsonPath": path, "numberValue": 1} for path in paths.split())


@pytest.mark.parametrize("path", ["", "$", "a.b", "$..a", "$.a[*]", "$['a"])
def test_a_path_that_cannot_be_read_is_an_error(path):
    with pytest.raises(ProviderError, match="cannot be read"):
        write([{"jsonPath": path, "numberValue": 1}])


@pytest.mark.parametrize("field", ["stringValue", "numberValue", "boolValue"])
def test_a_value_of_the_wrong_type_is_an_error(field):
    with pytest.raises(ProviderError, match=f"'{field}' should be"):
        write([{"jsonPath": "$.a", field: [1]}])
