import json

import pytest
from hypothesis import given

from stream_struct import InvalidJSONError, repair_json
from tests.parsing.oracle import ABSENT, same, shown
from tests.parsing.strategies import documents


@given(documents)
def test_the_repair_of_every_prefix_loads_as_the_eager_value(text):
    for cut in range(len(text) + 1):
        repaired = repair_json(text[:cut])
        assert same(ABSENT if repaired is None else json.loads(repaired), shown(text, cut, "eager"))


@pytest.mark.parametrize(
    ("prefix", "repaired"),
    [
        ('{"a":  1.50, "colo', '{"a":  1.50}'),
        ('{"a": [4', '{"a": [4]}'),
        ('{"a": [4.', '{"a": []}'),
        ('["caf\\u00', '["caf"]'),
        ('{"a": 1, "a": 2.', '{"a": 1}'),
        ("[ ] ", "[ ] "),
        ("nul", None),
    ],
)
def test_the_kept_text_is_left_as_it_was_written(prefix, repaired):
    assert repair_json(prefix) == repaired


@pytest.mark.parametrize("text", ['Sure: {"a": 1', '["one\ntwo'])
def test_repair_takes_json_only(text):
    with pytest.raises(InvalidJSONError):
        repair_json(text)
