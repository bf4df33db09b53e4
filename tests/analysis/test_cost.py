import json
from dataclasses import replace

import pytest

from stream_struct.analysis import cost
from stream_struct.analysis.charts import LIGHT, cost_chart
from stream_struct.analysis.foreign import Reparser
from tests.analysis.streams import channel_of, cut


def measure(size, **microseconds_a_character):
    """Time parsers of the given speeds, on a clock that stands still for everything else."""
    now, progress = [0.0], []

    def parser(name, speed):
        def parse(prefix):
            now[0] += len(prefix) * speed / 1e6
            return []

        return Reparser(name, parse)

    parsers = [parser(*item) for item in microseconds_a_character.items()]
    channel = channel_of(cut(json.dumps(["x" * (size - 4)]), 10))
    result = cost.measure_cost(channel, progress.append, parsers, lambda: now[0], lambda: now[0])
    return result, now[0], progress


def test_every_way_and_jiter_is_timed_on_every_delta_when_that_fits_the_budget():
    result, _, progress = measure(1000, mine=1)
    names = ["eager", "growing", "stable", "json.loads", "jiter", "mine"]
    assert [line.name for line in result.lines] == names
    assert all(line.lengths == list(range(10, 1001, 10)) for line in result.lines)
    assert result.lines[-1].total == pytest.approx(sum(range(10, 1001, 10)) / 1e6)
    assert (progress, progress[-1]) == (sorted(progress), 1)


def test_a_slow_parser_is_sampled_within_the_budget_and_labelled():
    result, spent, _ = measure(20_000, mine=1)
    assert spent <= cost.BUDGET_SECONDS * 1.05
    assert result.lines[-1].total == pytest.approx(sum(range(10, 20_001, 10)) / 1e6)
    labels = [line["name"] for line in cost_chart(result, LIGHT)["data"]]
    assert [label for label in labels if "about" in label] == ["mine: about 20,010.0 ms"]


def test_the_conclusion_is_drawn_from_the_best_parser_that_fills_a_form():
    text = cost.conclusion(measure(20_000, jiter=0.001, mine=1)[0])
    assert "fastest way to re-parse the buffer was `jiter`, at **20.0 ms**" in text
    assert "**neither of these two is noticeable**. You would notice `mine`" in text
    result = measure(20_000, jiter=0.1)[0]
    assert "quadratic" in cost.conclusion(result)
    slower = [replace(line, seconds=[60.0]) for line in result.incremental]
    assert "re-parsing is **no slower**" in cost.conclusion(replace(result, incremental=slower))


@pytest.mark.parametrize("size", [150, 5000, 20_000])
def test_the_length_that_would_be_noticeable_is_the_same_from_any_shorter_answer(size):
    result = measure(size, jiter=0.001)[0]
    assert "100 ms in all" in cost.conclusion(result)
    assert "at about **45,000 characters**" in cost.conclusion(result)


def test_the_estimate_is_where_a_measurement_turns_noticeable():
    before, after = (measure(size, jiter=0.1)[0] for size in (4400, 4500))
    assert 4400 < before.noticeable_from < 4500
    assert (after.rivals[0].is_noticeable, after.noticeable_from) == (True, None)


@pytest.mark.parametrize("deltas", [['{"a": "one\n', 'two"}'], ['Hi {"a": 1, ', "oops}", " bye"]])
def test_a_document_that_a_parser_refuses_is_timed_to_its_end(deltas):
    channel = channel_of(deltas)
    assert {line.lengths[-1] for line in cost.measure_cost(channel).lines} == {channel.length}
