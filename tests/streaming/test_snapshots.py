import copy
import dataclasses
import json
import pickle
from itertools import count, groupby
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from stream_struct import (
    Parser,
    SchemaError,
    read_stream,
    stream_changes,
    stream_partial_json,
    stream_snapshots,
)
from stream_struct.parsing.policies import POLICIES
from stream_struct.streaming import transform
from tests.streaming.bodies import chat
from tests.streaming.documents import containers, deltas_of
from tests.streaming.outcomes import run


def pointers_in(deltas):
    """Every value's pointer, and below each a pointer to nothing."""
    paths = [change.path for change in stream_changes(deltas) if change.kind == "completed"]
    return [*paths, *(f"{path}/missing" for path in paths)]


def look(moment, pointers):
    return json.dumps(moment.value), moment.done, [moment.state(each) for each in pointers]


def distinct(looks):
    return [each for each, _ in groupby(looks)]


@given(deltas_of(containers.map(lambda value: {"k": value})), st.sampled_from(POLICIES))
def test_a_snapshot_comes_for_each_change_and_keeps_to_its_own_moment(deltas, policy):
    pointers, parser, expected = pointers_in(deltas), Parser(policy=policy), []
    for delta in filter(None, deltas):
        parser.feed(delta)
        expected.append(look(parser, pointers))
    snapshots = list(stream_snapshots(deltas, policy=policy))
    assert [look(snapshot, pointers) for snapshot in snapshots] == distinct(expected)
    *updates, _ = read_stream(chat(*deltas), policy=policy)
    assert [look(update.channels[0], pointers) for update in updates] == expected


def test_prose_gives_no_snapshot_and_leaves_a_channel_waiting():
    deltas = ["Here", " it is: ", '{"a": 1}', " Bye."]
    assert [(each.value, each.done) for each in stream_snapshots(deltas)] == [({"a": 1}, True)]
    states = [update.channels[0].state("/a") for update in read_stream(chat(*deltas))]
    assert states == ["waiting"] * 2 + ["final"] * 3


def test_a_cut_leaves_a_field_arriving_and_raises():
    snapshots, error = run(stream_snapshots(['{"a": 1', "2"], policy="eager"))
    assert (snapshots[-1].value, snapshots[-1].state("/a")) == (error.partial, "arriving")


def test_paced_snapshots_miss_no_change_of_value(monkeypatch):
    monkeypatch.setattr(transform, "time", SimpleNamespace(monotonic=count().__next__))
    text = '{"name": "Ada",    "tags": ["a", "b"],      "total": 1234}'
    every = [look(each, ["/total"]) for each in stream_snapshots(text)]
    paced = [look(each, ["/total"]) for each in stream_snapshots(text, min_interval=4)]
    assert 2 < len(paced) < len(every)
    assert (paced[0], paced[-1]) == (every[0], every[-1])
    assert all(each in every for each in paced)


class Bill(BaseModel):
    amount: int = Field(alias="total")
    currency: str = "EUR"


def test_typed_snapshots_answer_by_the_documents_keys_and_only_the_validated_one_is_done():
    snapshots = list(stream_snapshots(["Hm. ", '{"total"', ": 4", "2", "}"], Bill))
    assert [(s.value.amount, s.value.currency, s.state("/total"), s.done) for s in snapshots] == [
        (None, None, "waiting", False),
        (None, None, "arriving", False),
        (42, None, "final", False),
        (42, "EUR", "final", True),
    ]
    assert snapshots[-1].state("/amount") == snapshots[-1].state("/currency") == "absent"
    snapshots, error = run(stream_snapshots(['{"total": "x"}'], Bill))
    assert (type(error), snapshots[-1].done) == (SchemaError, False)


def test_a_hand_written_builder_is_given_each_frame_once():
    deltas, built = list('{"a": "b", "n": 12}'), []
    snapshots = list(stream_snapshots(deltas, lambda frame: built.append(frame) or len(frame)))
    assert built == list(stream_partial_json(deltas))
    assert (snapshots[-1].value, snapshots[-1].state("/n")) == (2, "final")


def test_snapshots_and_channels_are_frozen_plain_data_that_keep_their_states_when_copied():
    deltas = ['{"a": 1, "b": "c']
    (snapshot,), _ = run(stream_snapshots(deltas))
    for moment in (snapshot, next(read_stream(chat(*deltas))).channels[0]):
        with pytest.raises(dataclasses.FrozenInstanceError):
            moment.done = True
        assert json.loads(json.dumps(dataclasses.asdict(moment)))["value"] == {"a": 1, "b": "c"}
        for twin in (
            copy.deepcopy(moment),
            dataclasses.replace(moment),
            pickle.loads(pickle.dumps(moment)),
        ):
            assert (twin, twin.state("/a"), twin.state("/b")) == (moment, "final", "arriving")
