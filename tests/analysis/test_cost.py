import json

import pytest

from stream_struct.analysis import cost
from stream_struct.analysis.charts import LIGHT, cost_chart
from stream_struct.ui.dialogs import describe_cost
from tests.analysis.streams import channel_of, cut


class Machine:
    """A clock on which a repair takes a microsecond a character, and all else no time."""

    now = 0.0

    def __call__(self):
        return self.now

    def repair(self, prefix):
        self.now += len(prefix) / 1e6


@pytest.fixture
def measure(monkeypatch):
    def run(size):
        machine, progress = Machine(), []
        monkeypatch.setattr(cost, "repair_json", machine.repair)
        channel = channel_of(cut(json.dumps(["x" * (size - 4)]), 10))
        return cost.measure_cost(channel, progress.append, machine), machine.now, progress

    return run


def test_every_delta_is_timed_when_that_fits_the_budget(measure):
    result, _, progress = measure(1000)
    assert not result.repair.estimated
    assert result.repair.lengths == result.incremental.lengths == list(range(10, 1001, 10))
    assert result.repair.seconds[-1] == pytest.approx(sum(range(10, 1001, 10)) / 1e6)
    assert progress == sorted(progress)
    assert progress[-1] == 1
    assert "neither matters" in describe_cost(result)


def test_a_long_document_is_sampled_within_the_budget_and_labelled(measure):
    result, spent, _ = measure(20_000)
    assert spent <= cost.BUDGET_SECONDS
    assert result.repair.seconds[-1] == pytest.approx(sum(range(10, 20_001, 10)) / 1e6)
    assert [line["name"].endswith("(estimated)") for line in cost_chart(result, LIGHT)["data"]] == [
        True,
        False,
    ]
    assert "quadratic" in describe_cost(result)


@pytest.mark.parametrize("deltas", [['{"a": "one\n', 'two"}'], ['Hi {"a": 1, ', "oops}", " bye"]])
def test_text_that_repair_json_refuses_is_timed_up_to_its_fault(deltas):
    channel = channel_of(deltas)
    assert cost.measure_cost(channel).repair.lengths[-1] == channel.recorder.valid
