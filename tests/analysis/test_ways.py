"""Whatever makes a way, it gives back the frames that it was made of, and `flickers` scores it."""

import json
import tracemalloc
from itertools import starmap

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from stream_struct import LimitError, Parser, flickers
from stream_struct.analysis import frame_way
from stream_struct.analysis.foreign import FramesFile, Reparser
from stream_struct.analysis.outcomes import Outcome
from stream_struct.analysis.parsers import named_parser
from stream_struct.analysis.scores import score
from stream_struct.analysis.timeline import Timeline, build_timeline
from stream_struct.analysis.trace import count_fields
from stream_struct.parsing.policies import NOTHING
from stream_struct.player.payload import PatchWriter
from stream_struct.player.scene import prepare
from tests.analysis.streams import channel_of, cut, recording_of
from tests.analysis.test_growth import height, texts

# So few keys and values that they often vanish, change their type and come back.
any_frame = st.recursive(
    st.sampled_from([None, True, 1, 1.0, "", "a", "ab", "b"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("xy"), inner),
    max_leaves=6,
)


def assert_scored_as_flickers(channel, name, frames):
    """`frames` has one for each length from 1."""
    for unit, looks in ("character", range(1, channel.length + 1)), ("delta", channel.looks):
        seen = [[] if frames[look - 1] is NOTHING else [frames[look - 1]] for look in looks]
        expected = sorted((looks[one.index], one.path[2:]) for one in flickers(seen))
        result = score(channel, name, unit)
        assert sorted((one.length, one.path) for one in result.flickers) == expected
        assert result.taken_back == len(expected)


@given(texts, st.sampled_from(["eager", "growing", "stable"]), st.integers(1, 9))
@example('{"a": {"n": 12}, "a": 4.5, "b": [{"a": 1, "a": [true]}], "b": [{"a": 2}]}', "eager", 7)
def test_a_policys_way_is_its_parsers_frames(text, policy, size):
    channel, parser, frames = channel_of(cut(text, size)), Parser(policy=policy), []
    for length, char in enumerate(text, 1):
        parser.feed(char)
        if length == len(text):
            parser.close()
        frames.append(parser.value if parser.has_value else NOTHING)
        assert repr(channel.ways[policy].frame(length)) == repr(frames[-1])
    assert_scored_as_flickers(channel, policy, frames)


@given(st.lists(any_frame, min_size=12, max_size=12), st.integers(1, 4))
def test_any_sequence_of_frames_makes_a_way(frames, size):
    channel = channel_of(cut('{"x":["ab"]}', size))
    way, shown = channel.add_way("theirs", starmap(Outcome, enumerate(frames, 1))), [NOTHING]
    for length, frame in enumerate(frames, 1):
        shown.append(shown[-1] if frame is None else frame)
        assert way.frame(length) == shown[-1]
        assert height(way.steps, length) == count_fields(shown[-1])
    assert way.accepted == sum(frame is not None for frame in frames)
    assert_scored_as_flickers(channel, "theirs", shown[1:])


def test_a_replaced_value_is_marked_though_it_leaves_no_notch():
    timeline = build_timeline(recording_of(['{"n": 42.5}']))
    timeline.compare([named_parser("jiter")])
    for name in ("eager", "jiter"):
        way = timeline.channel().ways[name]
        assert (list(way.replaced), list(way.notches)) == ([(8, 1)], [(9, 0)])


def test_wrong_counts_each_value_that_the_document_does_not_confirm():
    channel = channel_of(['{"name": "Tea"}'])
    frames = [(4, {"na": None}), (8, {"name": ""}), (12, {"name": "Te"}), (15, {"name": "Tee"})]
    channel.add_way("theirs", starmap(Outcome, frames))
    result = score(channel, "theirs", "character")
    assert (result.first_length, result.wrong, result.taken_back) == (4, 2, 1)


def test_a_way_says_how_many_prefixes_it_was_given():
    timeline = build_timeline(
        recording_of(cut(json.dumps(["x" * 5996]), 600), calls=[("f", ["{}"])])
    )
    timeline.compare([Reparser("loads", json.loads), FramesFile("file", {3: ["x"]})])
    answer, call = timeline.channels
    assert [(way.tried, way.sampled) for way in list(answer.ways.values())[4:]] == [
        (10, False),
        (1, False),
    ]
    assert (call.ways["loads"].tried, "file" in call.ways) == (None, False)
    assert answer.add_way("slow", [Outcome(6000, [])], answer.looks).sampled


def test_a_frame_that_nests_too_deep_is_not_accepted():
    channel = channel_of(["[" * 400 + "]" * 400])
    assert channel.ways["json.loads"].accepted == 0


def test_frames_that_change_too_much_are_refused(monkeypatch):
    channel = channel_of(["[1, 2, 3]"])
    monkeypatch.setattr(frame_way, "MAX_EDITS", 20)
    with pytest.raises(LimitError, match="frames of theirs"):
        channel.add_way("theirs", [Outcome(n, [n] * 5) for n in range(1, 9)])


def test_a_value_that_comes_back_is_not_recorded_again():
    whole = {"rows": [{"text": "x" * 50} for _ in range(50)]}
    channel = channel_of([json.dumps(whole)])
    way = channel.add_way("theirs", [Outcome(n, whole if n % 2 else {}) for n in range(1, 100)])
    assert len(way.trace) + len(way.trace.edits) < 300


def test_jiter_at_most_doubles_the_payload():
    text = json.dumps([{"id": 1000 + n, "price": n + 0.25, "name": "abc"} for n in range(150)])
    recording = recording_of(cut(text, 4))
    assert len(prepare(recording, parsers=[named_parser("jiter")]).patch) < 2 * len(
        prepare(recording).patch
    )


def test_a_long_key_above_many_elements_is_not_repeated():
    def payload(key):
        return len(prepare(recording_of([json.dumps({key: [1.25] * 2000})])).patch)

    assert payload("k" * 20_000) < 1.5 * payload("k" * 200)


def memory_of(text):
    """The bytes that a timeline holds, and the most that it and its payload took."""
    recording = recording_of([text])
    tracemalloc.start()
    playable = prepare(recording)
    held, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return held - len(playable.patch), peak


def test_a_long_key_above_many_elements_costs_a_small_multiple_of_its_length():
    short, long = (memory_of(json.dumps({"k" * size: [1.25] * 200})) for size in (6000, 106_000))
    assert long[1] - short[1] < 16 * 100_000


@pytest.mark.slow
def test_a_field_is_held_in_less_than_a_kilobyte():
    few, many = (memory_of(json.dumps({"k" * 6000: [1.25] * count})) for count in (100, 1100))
    assert many[0] - few[0] < 1000 * 1000


def test_one_policy_alone_needs_no_wire_scores_or_other_ways():
    timeline = Timeline(only="stable")
    channel = timeline.reader.begin_text()
    for text in ['{"a": [1', "2]}"]:
        timeline.reader.feed_text(text)
        timeline.follow(channel, text)
        timeline.measure()
    timeline.reader.close_text()
    timeline.conclude()
    patch = json.loads(PatchWriter(timeline).take())
    assert (patch["ending"], patch["chunks"], patch["events"]) == ("complete", [], [])
    assert [(way["name"], way["scores"]) for way in patch["channels"][0]["ways"]] == [
        ("stable", None)
    ]
    assert timeline.channel().truth.frame(11) == {"a": [12]}
