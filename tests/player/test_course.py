"""The bundled course: each exercise does what its lesson says, and each answer is true."""

import json
import re
from itertools import pairwise

import pytest

import stream_struct as ss
from stream_struct.files.bundled import bundled_names
from stream_struct.player.tour_file import COURSE, TourFile
from stream_struct.testing import check_parser
from tests.player.lessons import words_of

LESSONS = dict(enumerate(TourFile(COURSE).read().lessons, 1))
EXERCISES = {number: one.exercise for number, one in LESSONS.items() if one.exercise}

# For each exercise, every kind of failure that its lesson names, with the shortest prefix.
FAILURES = {
    3: [("late", '{"dish": "Soup", "by": "')],
    5: [("late", '{"tags": ["quick", "')],
    7: [("taken-back", '{"dish": "Soup",')],
    9: [("taken-back", r'{"mood": "\ud83d\ude80'), ("late", r'{"size": "a 12\" pan", "tags": [')],
    11: [("taken-back", "[10")],
}


def load(code):
    names = {}
    exec(code, names)
    return names["parse"]


def judge(parse, exercise):
    return check_parser(parse, exercise.documents or None, promises=exercise.promises)


def parser_at(number):
    """Return the parser that a learner has on reaching a lesson."""
    return load(EXERCISES[max(one for one in EXERCISES if one < number)].solution)


def text_at(number, position=None):
    lesson = LESSONS[number]
    return lesson.playable.timeline.channel().text[: position or lesson.question.at]


def test_every_exercise_is_tested_here_and_follows_a_question():
    assert list(EXERCISES) == list(FAILURES)
    assert all(LESSONS[number - 1].question.explain for number in EXERCISES)
    assert all(len(exercise.hints) > 1 for exercise in EXERCISES.values())


@pytest.mark.parametrize("number", EXERCISES)
def test_the_starter_fails_for_the_reason_that_the_lesson_names(number):
    exercise = EXERCISES[number]
    found = [(one.kind, one.prefix) for one in judge(load(exercise.starter), exercise).findings]
    assert found[0] == FAILURES[number][0]
    assert set(FAILURES[number]) <= set(found)


@pytest.mark.parametrize("number", EXERCISES)
def test_the_solution_passes_its_exercise_the_earlier_ones_and_the_stream_on_screen(number):
    parse = load(EXERCISES[number].solution)
    assert all(judge(parse, EXERCISES[one]).ok for one in EXERCISES if one <= number)
    on_screen = LESSONS[number].playable.timeline.channel().document
    assert check_parser(parse, [on_screen], promises=EXERCISES[number].promises).ok


@pytest.mark.parametrize("number", EXERCISES)
def test_the_stream_on_screen_shows_the_starters_fault(number):
    exercise, on_screen = EXERCISES[number], LESSONS[number].playable.timeline.channel().document
    assert not check_parser(load(exercise.starter), [on_screen], promises=exercise.promises).ok


@pytest.mark.parametrize("number", EXERCISES)
def test_a_parser_that_returns_a_constant_fails(number):
    exercise = EXERCISES[number]
    for constant in [None, {}, [], *map(json.loads, exercise.documents)]:
        assert not judge(lambda _, constant=constant: constant, exercise).ok


def test_each_starter_is_the_last_solution_with_notes_on_what_to_do():
    for last, exercise in pairwise(EXERCISES.values()):
        without_notes, notes = re.subn(r" *# TODO: .*\n", "", exercise.starter)
        assert (without_notes, notes > 0) == (last.solution, True)


def test_the_last_solution_is_short_and_passes_the_whole_check_on_real_answers_too():
    solution = EXERCISES[11].solution
    assert 40 <= len(solution.splitlines()) <= 55
    assert check_parser(load(solution)).ok
    names = ["escapes", "growth", "invoice", "llama-ticket"]
    assert set(names) <= set(bundled_names())
    answers = ["".join(ss.stream_deltas(ss.replay(name))) for name in names]
    assert check_parser(load(solution), answers).ok


def test_2_json_loads_gives_no_field_of_eight():
    lesson = LESSONS[2]
    channel = lesson.playable.timeline.channel()
    assert (channel.length, channel.trace.fields, lesson.question.answer_at) == (150, 8, 149)
    with pytest.raises(json.JSONDecodeError):
        json.loads(channel.text[:149])
    assert ss.parse_partial_json(channel.text[:149], policy="stable") == json.loads(channel.text)
    assert lesson.question.answer == "None"


def test_4_only_one_ending_makes_the_text_valid():
    def is_valid(text):
        try:
            return bool(json.loads(text))
        except ValueError:
            return False

    question = LESSONS[4].question
    assert text_at(4) in words_of(question.ask)
    assert [one for one in question.choices if is_valid(text_at(4) + one)] == [question.answer]


def test_6_a_comma_empties_the_form():
    parse, question = parser_at(6), LESSONS[6].question
    assert text_at(6, question.at + 1) == text_at(6) + ","
    assert (parse(text_at(6)), parse(text_at(6) + ",")) == ({"dish": "Lemon pasta"}, {})
    assert question.answer == "An empty form"


def test_8_half_an_emoji_is_accepted_and_fails_later():
    broken = parser_at(8)(text_at(8) + r"\ud83d")["mood"]
    assert broken == json.loads(r'"Lift-off \ud83d"')
    with pytest.raises(UnicodeEncodeError):
        broken.encode()
    assert LESSONS[8].question.answer == "It returns a broken string"


def test_10_a_number_ends_smaller_than_it_began():
    parse, question = parser_at(10), LESSONS[10].question
    lengths = range(question.at, question.answer_at + 1)
    shown = [parse(text_at(10, length))["grams"] for length in lengths]
    assert list(dict.fromkeys(shown)) == [4, 42, 420, 0.42]
    assert question.answer == "It could even be less than 4"


def test_12_the_parser_closes_a_cut_answer_without_a_sign():
    lesson = LESSONS[12]
    cut = text_at(12, lesson.question.answer_at)
    assert parser_at(12)(cut)["verdict"] == "It is safe to deploy"
    assert lesson.playable.timeline.ending == "error"
    with pytest.raises(json.JSONDecodeError):
        json.loads(cut)
    assert lesson.question.answer == "It gives no sign of trouble"


def test_13_parsing_again_reads_two_hundred_million_characters():
    read = sum(range(4, 40_001, 4))
    assert f"{round(read / 1e6)} million" == LESSONS[13].question.answer


def test_14_the_code_shows_frames_and_acts_only_on_a_whole_answer(capsys):
    code = LESSONS[14].code
    exec(code, {})
    assert capsys.readouterr().out.endswith("act on {'spice': 'Saffron', 'grams': 0.42}\n")
    with pytest.raises(ss.TruncatedError):
        exec(code.replace("e-3}", ""), {})
    assert "act on" not in capsys.readouterr().out
