import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_struct import Change
from stream_struct.parsing.machine import Machine
from stream_struct.parsing.pointers import pointer_keys, pointer_step
from tests.parsing.strategies import chunkings, documents


def changes(deltas):
    machine = Machine("growing", strict=True, log_changes=True)
    for delta in deltas:
        machine.feed(delta)
    machine.close()
    return machine.take_changes()


def children_first(value, path=""):
    if isinstance(value, dict | list):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from children_first(member, path + pointer_step(key))
    yield path, value


def test_a_change_has_the_offset_just_after_what_it_describes():
    assert changes(['{"s": "a', '\\n", "n": 12 }']) == [
        Change("opened", "", 1, {}),
        Change("opened", "/s", 7, ""),
        Change("appended", "/s", 8, "a"),
        Change("appended", "/s", 10, "\n"),
        Change("completed", "/s", 11, "a\n"),
        Change("completed", "/n", 20, 12),
        Change("completed", "", 22, {"s": "a\n", "n": 12}),
    ]


@given(documents, st.data())
def test_each_value_completes_once_and_before_its_parent(text, data):
    log = changes(data.draw(chunkings(text)))
    completed = [(change.path, change.value) for change in log if change.kind == "completed"]
    assert completed == list(children_first(json.loads(text)))


@given(documents, st.data())
def test_only_the_cuts_of_appended_text_depend_on_the_chunking(text, data):
    def merged(log):
        for change in log:
            if change.kind == "completed" and isinstance(change.value, str):
                parts = [c.value for c in log if c.kind == "appended" and c.path == change.path]
                assert "".join(parts) == change.value
        return [change for change in log if change.kind != "appended"]

    assert merged(changes(data.draw(chunkings(text)))) == merged(changes([text]))


@given(st.lists(st.text("~/01a")))
def test_a_pointer_splits_into_the_keys_it_was_made_of(keys):
    assert pointer_keys("".join(map(pointer_step, keys))) == keys


def test_a_pointer_must_start_with_a_slash():
    with pytest.raises(ValueError, match="must start with '/'"):
        pointer_keys("rows/0")


def test_a_long_key_is_not_copied_for_each_element_under_it():
    key = "k" * 50_000
    text = json.dumps({key: [0] * 2000})
    tracemalloc.start()
    log = changes([text])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 15 * len(text)
    assert log[-3].path == f"/{key}/1999"
