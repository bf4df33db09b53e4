from types import SimpleNamespace
from typing import Literal

import pytest

from stream_struct import (
    openai_delta,
    read_stream,
    stream_partial,
    stream_partial_json,
    stream_partial_json_from,
)
from stream_struct.streaming import transform
from tests.streaming.bodies import FAILURE, chat, events_of
from tests.streaming.outcomes import run

DELTAS = ['["a', "b", "c", "d", "e", 'f"]']


@pytest.fixture
def each_second(monkeypatch):
    """Hand out items one a second, by a clock that only they advance."""
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(transform, "time", clock)

    def tick(items):
        for item in items:
            clock.now += 1
            yield item

    return tick


def test_the_first_and_last_frames_come_and_skipped_ones_are_never_built(each_second):
    built = []
    frames = list(stream_partial(each_second(DELTAS), built.append, min_interval=3))
    assert built == [["a"], ["abcd"], ["abcdef"]]
    assert len(frames) == 3


def test_a_skipped_frame_comes_with_the_next_delta_that_is_due(each_second):
    frames = stream_partial_json(each_second(['["a', 'b"', " ", ',"c"]']), min_interval=2)
    assert list(frames) == [["a"], ["ab"], ["ab", "c"]]


def test_the_finished_document_does_not_wait_for_the_prose_after_it(each_second):
    deltas = iter([*DELTAS, " Enjoy."])
    frames = stream_partial_json(each_second(deltas), min_interval=60)
    assert [next(frames), next(frames)] == [["a"], ["abcdef"]]
    assert list(deltas) == [" Enjoy."]


@pytest.mark.parametrize("last", ["", "\\q"])
def test_the_frame_before_an_error_always_comes(each_second, last):
    for builder in (list, list[str]):
        deltas = each_second([*DELTAS[:3], last])
        frames, error = run(stream_partial(deltas, builder, min_interval=60))
        assert frames == [["a"], ["abc"]]
        assert error.partial == ["abc"]


def test_the_frame_before_a_providers_error_always_comes(each_second):
    events = each_second(events_of(chat(*DELTAS[:3], then=[FAILURE])))
    frames, _ = run(stream_partial_json_from(events, openai_delta, min_interval=60))
    assert frames == [["a"], ["abc"]]


def test_a_delta_that_shows_nothing_typed_does_not_start_an_interval(each_second):
    deltas = each_second(["[", '"a', "b", '"', ', "ab"', "]"])
    frames = stream_partial(deltas, list[Literal["ab"]], min_interval=2)
    assert list(frames) == [[], ["ab"], ["ab", "ab"], ["ab", "ab"]]


def test_a_paced_update_carries_all_the_text_since_the_last(each_second):
    updates = list(read_stream(each_second(chat(*DELTAS)), min_interval=4))
    assert [update.channels[0].delta for update in updates] == ['["a', "bcde", 'f"]']
    assert updates[-1].ending == "complete"


def test_the_update_before_an_exception_always_comes(each_second):
    def chunks():
        yield from chat(*DELTAS[:3], finish=None)
        raise TimeoutError

    updates = []
    with pytest.raises(TimeoutError):
        updates.extend(read_stream(each_second(chunks()), min_interval=60))
    assert [update.channels[0].value for update in updates] == [["a"], ["abc"]]


@pytest.mark.parametrize("function", [stream_partial_json, read_stream])
@pytest.mark.parametrize("interval", [-1, float("nan")])
def test_an_impossible_interval_is_refused_at_the_call(function, interval):
    with pytest.raises(ValueError, match="min_interval"):
        function([], min_interval=interval)
