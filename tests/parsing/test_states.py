"""How far the value at a pointer has come."""

import json

import pytest
from hypothesis import given

from stream_struct import Parser
from stream_struct.parsing.machine import Machine
from stream_struct.parsing.policies import POLICIES
from tests.parsing.oracle import states_at
from tests.parsing.strategies import documents, policies


@given(documents, policies)
def test_every_pointer_has_the_oracles_state_both_live_and_frozen(text, policy):
    machine, moments = Machine(policy, strict=True), []
    for cut, char in enumerate(text, 1):
        machine.feed(char)
        expected = states_at(text, cut)
        assert {pointer: machine.state(pointer) for pointer in expected} == expected
        moments.append((machine.states(machine.frame()) if cut % 2 else machine.states(), expected))
    for (frozen, expected), (before, earlier) in zip(moments, [moments[0], *moments], strict=False):
        assert {pointer: frozen.state(pointer) for pointer in expected} == expected
        assert (frozen is before) == (expected == earlier)


@pytest.mark.parametrize("policy", POLICIES)
def test_a_repeated_key_arrives_again_and_an_earlier_moment_keeps_its_answer(policy):
    machine = Machine(policy, strict=True)
    machine.feed('[{"a": {"b": 1}, "a"')
    before = machine.states()
    machine.feed(": 4")
    assert (machine.state("/0/a"), machine.state("/0/a/b")) == ("arriving", "waiting")
    machine.feed("}]")
    assert (machine.state("/0/a/b"), before.state("/0/a/b")) == ("absent", "final")
    assert machine.repeats == 1


@pytest.mark.parametrize("step", ["01", "-", "-1", "x", "٠", "9" * 5000], ids=lambda step: step[:3])
def test_a_step_that_is_no_index_is_absent_from_a_finished_array(step):
    parser = Parser()
    parser.feed(json.dumps([1, 2]))
    assert parser.state(f"/{step}") == "absent"


def test_a_pointer_must_start_with_a_slash():
    with pytest.raises(ValueError, match="must start with '/'"):
        Parser().state("total")
