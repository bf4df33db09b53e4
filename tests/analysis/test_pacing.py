import pytest

from stream_struct.analysis.pacing import paced

LENGTHS = range(1, 1001)


def run(seconds_per_character):
    """Return the chosen indexes, the time that they took, and the progress reported."""
    now, chosen, progress = 0.0, [], []
    for index in paced(LENGTHS, 10, progress.append, lambda: now):  # noqa: B023
        now += seconds_per_character * LENGTHS[index]
        chosen.append(index)
    return chosen, now, progress


def test_work_that_fits_the_budget_is_all_done():
    chosen, _, progress = run(9 / sum(LENGTHS))
    assert chosen == list(range(1000))
    assert (progress, progress[-1]) == (sorted(progress), 1)


@pytest.mark.parametrize("whole_seconds", [15, 100, 500])
def test_slower_work_is_sampled_to_the_end_and_keeps_near_the_budget(whole_seconds):
    chosen, spent, _ = run(whole_seconds / sum(LENGTHS))
    assert (chosen[0], chosen[-1]) == (0, 999)
    assert any(700 < index < 950 for index in chosen)
    assert 8 < spent < 11.5


def test_a_first_prefix_that_spends_the_budget_leaves_only_the_last():
    assert run(20)[0] == [0, 999]
