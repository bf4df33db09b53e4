import pytest

from stream_struct.analysis.scores import ListedFlicker, score
from tests.analysis.streams import channel_of

PRICE = ['{"name": "Te', 'a", "price": 4', "2.", '5, "n": 10}']


def test_eager_is_scored_where_the_deltas_end():
    result = score(channel_of(PRICE), "eager", "delta")
    assert (result.first_position, result.first_time, result.wrong) == (12, 0.1, 1)
    assert result.flickers == [ListedFlicker("/price", 28, "4", None, "growing", 28)]


def test_scoring_per_character_finds_what_the_deltas_hid():
    result = score(channel_of(PRICE), "eager", "character")
    assert (result.first_position, result.wrong) == (10, 3)
    assert [(f.path, f.position, f.before, f.after) for f in result.flickers] == [
        ("/price", 27, "4", "42"),
        ("/price", 28, "42", None),
        ("/n", 38, "1", "10"),
    ]


@pytest.mark.parametrize(("way", "first"), [("growing", 12), ("stable", 26), ("json.loads", 39)])
def test_the_other_ways_are_later_but_never_wrong(way, first):
    result = score(channel_of(PRICE), way, "delta")
    assert (result.first_position, result.wrong, result.flickers) == (first, 0, [])


def test_a_right_value_can_still_be_taken_back():
    result = score(channel_of(["[4", ".", "0]"]), "eager", "delta")
    assert (result.wrong, len(result.flickers)) == (0, 1)


def test_a_number_that_was_cut_off_is_wrong_though_never_taken_back():
    channel = channel_of(['{"amount": 12'], finish="length")
    assert (score(channel, "eager", "delta").wrong, score(channel, "eager", "delta").flickers) == (
        1,
        [],
    )
    assert score(channel, "json.loads", "delta").first_position is None


@pytest.mark.parametrize("policy", ["eager", "growing", "stable"])
def test_a_repeated_key_flickers_under_every_policy(policy):
    result = score(channel_of(['{"a": "x",', '"a": "y"}']), policy, "delta")
    assert result.flickers == [ListedFlicker("/a", 19, '"x"', '"y"', "json.loads", 19)]


def test_positions_include_the_prose_before_the_document():
    result = score(channel_of(["Sure: ", '{"a": 1', "2}"]), "eager", "character")
    assert result.flickers[0].position == 14
