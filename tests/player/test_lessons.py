"""Each lesson's claim, checked with the library at the lesson's own moment."""

import json
from bisect import bisect_left

import pytest
from pydantic_core import from_json

import stream_struct as ss
from stream_struct.analysis.scores import score
from stream_struct.player.tour_file import TourFile
from tests.player.lessons import words_of

LESSONS = TourFile().read().lessons


class Moment:
    def __init__(self, number):
        self.lesson = LESSONS[number - 1]
        self.timeline, initial = self.lesson.playable.timeline, self.lesson.initial
        self.channel = self.timeline.channel(initial.settings.get("channel"))
        self.length = initial.at - self.channel.position_of(1) + 1
        self.prefix = self.channel.document[: self.length]

    def shown(self, policy=None, later=0):
        prefix = self.channel.document[: self.length + later]
        return ss.parse_partial_json(prefix, policy=policy or self.lesson.settings["policy"])


def test_a_released_link_to_a_lesson_finds_the_same_moment():
    assert [lesson.initial.at for lesson in LESSONS[:9]] == [
        149,
        90,
        113,
        136,
        60,
        290,
        161,
        99,
        295,
    ]


def test_1_every_field_has_arrived_yet_json_loads_raises():
    moment = Moment(1)
    with pytest.raises(json.JSONDecodeError):
        json.loads(moment.prefix)
    assert moment.shown("stable") == json.loads(moment.channel.document)
    assert "150 characters have arrived, and so have all 8 fields" in words_of(moment.lesson.text)
    assert (moment.length, moment.channel.length, moment.channel.trace.fields) == (149, 150, 8)


def test_2_repair_drops_half_a_key_and_closes_three_brackets():
    prefix = Moment(2).prefix
    assert ss.repair_json(prefix) == prefix.removesuffix(', "quan') + "}]}"


def test_3_the_total_lied_and_the_price_has_just_vanished():
    moment = Moment(3)
    deltas = ss.stream_deltas(ss.replay("invoice"))
    totals = [frame.get("total") for frame in ss.stream_partial_json(deltas, policy="eager")]
    assert list(dict.fromkeys(totals)) == [None, 4, 42, 420]
    assert [moment.shown(later=n)["lines"][0].get("price") for n in (-1, 0, 1)] == [28, None, 28.7]


def test_4_only_stable_holds_the_unfinished_element():
    moment = Moment(4)
    first, second = json.loads(moment.channel.document)["lines"]
    unfinished = moment.shown("growing")["lines"][1]
    assert moment.shown("stable")["lines"] == [first]
    assert list(unfinished) == ["goods"]
    assert second["goods"].startswith(unfinished["goods"])
    assert second["goods"] != unfinished["goods"]


def test_5_half_a_rocket_is_not_shown():
    moment = Moment(5)
    assert moment.prefix.endswith(r"\ud83d\ude")
    assert [moment.shown(later=n)["mood"] for n in range(3)] == [*["Lift-off "] * 2, "Lift-off 🚀"]
    assert "Step forward twice" in words_of(moment.lesson.text)


def test_6_each_extractor_gets_something_else():
    moment = Moment(6)
    channel = moment.channel
    event = channel.events[bisect_left(channel.offsets, moment.length)]
    picks = [one.picks for one in moment.timeline.wire.events[:event]]
    got = {
        name: "".join(p[n] or "" for p in picks)
        for n, name in enumerate(moment.timeline.wire.extractors)
    }
    assert [one.reader.kind for one in moment.timeline.channels] == ["text", "tool", "tool"]
    assert got["openai_delta"] == ""
    assert got["anthropic_text_delta"].endswith("check the weather.")
    assert '}{"city"' in got["anthropic_delta"]


def test_7_the_last_frame_of_a_failed_stream_reads_as_a_verdict():
    moment = Moment(7)
    assert moment.shown()["verdict"] == "It is safe to deploy"
    assert moment.lesson.initial.at == moment.timeline.size
    assert "rate_limit" in moment.timeline.message


def test_8_a_valid_beginning_ends_as_an_invalid_value():
    moment = Moment(8)
    trace = moment.channel.trace
    ((node, problem),) = trace.problems.items()
    assert moment.shown(later=-len('-ish"'))["priority"] == "high"
    assert (trace.values[node], trace.ends[node]) == ("high-ish", moment.length)
    assert "'high'" in problem


def test_9_streaming_saves_next_to_nothing():
    moment = Moment(9)
    channel = moment.channel
    first = next(look for look in channel.looks if ss.parse_partial_json(moment.prefix[:look]))
    saved = channel.times[-1] - channel.time_of(first)
    assert 0 < saved < 0.25
    assert f"only {saved:.2f} s before" in words_of(moment.lesson.text)


def test_10_five_habits_are_mended_in_plain_sight_and_strict_reading_fails():
    moment = Moment(10)
    *_, strict = ss.read_stream(ss.replay("messy"))
    *_, lenient = ss.read_stream(ss.replay("messy"), lenient=True)
    (channel,) = lenient.channels
    assert (strict.ending, lenient.ending) == ("error", "complete")
    assert (moment.timeline.ending, moment.lesson.initial.at) == ("complete", moment.timeline.size)
    assert channel.value["goods"] == 'Rye flour, the "dark" kind'
    kinds = {"inner-quote", "comment", "single-quotes", "python-literal", "trailing-comma"}
    assert {repair.kind for repair in channel.repairs} == kinds


def test_11_jiter_is_as_early_as_growing_but_takes_eight_values_back():
    moment = Moment(11)
    theirs, ours = (score(moment.channel, way, "delta") for way in ("jiter", "growing"))
    assert (theirs.taken_back, ours.taken_back) == (8, 0)
    assert theirs.first_position == ours.first_position
    prefixes = (moment.prefix[:-1], moment.prefix)
    assert [from_json(one, allow_partial="trailing-strings")["total"] for one in prefixes] == [
        4,
        42,
    ]
    assert "total" not in moment.shown("growing")
    assert "takes back 8 values" in words_of(moment.lesson.text)


PRINTED = [
    "'tip': 'Save the pasta water'}\n",
    '{"lines": [{"goods": "Rye flour"}]}\n',
    "{}\n{'total': 420}\n",
    "345.0\n75.0\n",
    "'Lift-off '\n'Lift-off '\n'Lift-off '\n'Lift-off \\U0001f680'\n",
    "Lisbon suits a slow day on foot. I'll draft the route, then check the weather.\nplan_day {",
    "Not finished: ",
    "Rejected: ",
    "get_weather {'city': 'Lisbon'}\n",
    "inner-quote /goods\n",
    "/total 4 42\n/total 42 420\n",
]


@pytest.mark.parametrize(
    ("lesson", "printed"), [*zip(LESSONS, PRINTED, strict=True)], ids=range(1, 12)
)
def test_the_code_of_each_lesson_runs_and_makes_its_point(lesson, printed, capsys):
    exec(lesson.code, {})
    assert printed in capsys.readouterr().out
