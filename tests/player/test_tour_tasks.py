"""Lessons with deltas, words alone, a question or an exercise."""

import json

import pytest

from stream_struct.errors import SourceError
from stream_struct.player.tour_file import TourFile
from stream_struct.testing import check_parser
from tests.player.lessons import words_of
from tests.support import ROOT

WORDS = '[[lesson]]\ntitle = "Next"\ntext = "Look."\n'
DELTAS = WORDS + """deltas = ['{"total": 4', '2}']\n"""
QUESTION = 'ask = "What `next`?"\nchoices = ["4", "42"]\nanswer = "42"\n'
EXERCISE = WORDS + "[lesson.exercise]\n"


@pytest.fixture
def read(tmp_path):
    def read_tour(text):
        (tmp_path / "class.toml").write_text(text, encoding="utf-8")
        return TourFile(str(tmp_path / "class.toml")).read()

    return read_tour


def test_deltas_are_a_synthetic_stream_with_named_moments(read):
    (lesson,) = read(DELTAS + 'at = "first-field"').lessons
    timeline = lesson.playable.timeline
    assert (timeline.channel().text, timeline.ending) == ('{"total": 42}', "complete")
    assert (lesson.playable.recording.origin, lesson.initial.at) == (
        "synthetic",
        len('{"total": 4'),
    )


def test_a_lesson_may_be_words_alone(read):
    tour = read(WORDS + "present = true\n" + DELTAS)
    assert [tour.card(number)["hasStream"] for number in (1, 2)] == [False, True]


def test_a_question_knows_its_moment_and_that_of_its_answer(read):
    tour = read(DELTAS + QUESTION + 'at = "after:4"\nanswer_at = "end"\nexplain = "It grew."')
    question = json.loads(json.dumps(tour.card(1)))["question"]
    assert (words_of(question["ask"]), words_of(question["explain"])) == ("What next?", "It grew.")
    assert (question["choices"], question["answer"]) == (["4", "42"], "42")
    assert (question["at"], question["answer_at"]) == (11, 13)


def test_a_question_with_no_moment_waits_at_the_start(read):
    (lesson,) = read(DELTAS + QUESTION).lessons
    assert lesson.initial.at == lesson.question.at == 0


def test_an_exercise_starts_from_the_last_solution_unless_it_has_a_starter(read):
    solved = EXERCISE + "solution = '''\n    def parse(text):\n        return []\n    '''\n"
    first, _, second, third = read(solved + WORDS + EXERCISE + EXERCISE + "starter = 'a ='").lessons
    assert first.exercise.starter == "def parse(text):\n    return None"
    assert first.exercise.promises == ("ends-right", "steady", "keeps-up")
    assert second.exercise.starter == "def parse(text):\n    return []"
    assert third.exercise.starter == "a ="


def test_saved_work_follows_a_lesson_that_is_moved_or_reworded_but_not_a_new_question(read):
    (key,) = read(DELTAS + QUESTION).card(1)["questions"].values()
    moved = read(WORDS + DELTAS.replace("Look.", "See.") + QUESTION + 'explain = "So."')
    assert moved.card(1)["questions"] == {2: key}
    for changed in (
        DELTAS.replace("4'", "5'") + QUESTION,
        DELTAS + QUESTION.replace("What", "Who"),
    ):
        assert read(changed).card(1)["questions"][1] != key


def test_loading_a_tour_runs_none_of_its_code(read, tmp_path):
    code = json.dumps(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    tour = read(f"{WORDS}code = {code}\n[lesson.exercise]\nstarter = {code}\nsolution = {code}")
    assert not (tmp_path / "ran").exists()
    exec(tour.lessons[0].exercise.solution)
    assert (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (DELTAS + 'recording = "invoice"', "Use recording or deltas, not both."),
        (WORDS + "deltas = []", "deltas is empty."),
        (WORDS + "deltas = '{}'", "deltas cannot be '{}'. Use a list of texts"),
        (WORDS + "deltas = [4, 2]", "deltas cannot be [4, 2]. Use a list of texts"),
        (DELTAS + "stream = 2", "stream says how to open a recording"),
        (WORDS + 'at = "end"', "recording is missing, and at needs it, or else deltas."),
        (WORDS + 'policy = "eager"', "recording is missing, and policy needs it"),
        (WORDS + 'ask = "Why?"', "choices is missing. A question needs ask, choices, answer."),
        (WORDS + 'explain = "So."', "ask is missing."),
        (DELTAS + 'answer_at = "end"', "ask is missing."),
        (WORDS + QUESTION.replace("What `next`?", " "), "ask is empty."),
        (
            WORDS + QUESTION.replace('= "42"', '= "43"'),
            "'43' is not among the choices. Use one of '4', '42'.",
        ),
        (WORDS + QUESTION.replace('= "42"', "= 42"), "answer cannot be 42. Use text in quotes."),
        (WORDS + QUESTION.replace('"4", ', ""), "choices needs two texts or more"),
        (WORDS + QUESTION.replace('"4"', '"42 "'), "which differ"),
        (WORDS + QUESTION.replace('"4"', '"4", ""'), "are not empty"),
        (DELTAS + QUESTION + 'answer_at = "soon"', "answer_at cannot be 'soon'. Use a position"),
        (DELTAS + QUESTION + 'answer_at = "final:/x"', "answer_at: The moment final:/x does not"),
        (DELTAS + QUESTION + "at = 5\nanswer_at = 5", "answer_at must come later"),
        (WORDS + 'starter = "pass"', "starter belongs under the line [lesson.exercise]."),
        (WORDS + 'exercise = "Write it."', "a line such as [lesson.exercise]"),
        (WORDS + "[[lesson.exercise]]", "a line such as [lesson.exercise]"),
        (EXERCISE + 'hint = ["a"]', "exercise: There is no key 'hint'. Did you mean hints?"),
        (EXERCISE + 'hints = "a"', "exercise: hints cannot be 'a'."),
        (EXERCISE + 'promises = ["fast"]', "Use ends-right, steady, keeps-up."),
        (EXERCISE + "promises = []", "promises is empty."),
        (EXERCISE + "documents = []", "documents is empty."),
        (EXERCISE + "documents = ['[]', '[1, ']", "number 2, '[1, ', is not one whole JSON text"),
        (EXERCISE + "documents = ['[] []']", "is not one whole JSON text"),
        (EXERCISE + "documents = ['']", "is not one whole JSON text"),
        (EXERCISE + 'solution = "def parse(text)"', "solution is not Python: expected ':'"),
    ],
)
def test_a_mistake_is_reported_with_its_lesson_and_its_key(read, text, advice):
    with pytest.raises(SourceError) as caught:
        read(WORDS + text)
    assert str(caught.value).startswith("class.toml, lesson 2 (Next): ")
    assert advice in str(caught.value)


def test_the_guides_example_opens_and_its_exercise_can_be_solved(read):
    guide = (ROOT / "docs" / "guides" / "class.md").read_text(encoding="utf-8")
    asking, solving = read(guide.split("```toml\n")[1].split("```")[0]).lessons
    exercise, verdicts = solving.exercise, []
    for code in (exercise.starter, exercise.solution):
        exec(code, names := {})
        verdicts.append(
            check_parser(names["parse"], exercise.documents, promises=exercise.promises).ok
        )
    assert (asking.question.answer, verdicts) == ("42", [False, True])
