"""`check --lessons TOUR --lesson N` grades a handed-in file."""

import json
import subprocess
from pathlib import Path

import pytest

from stream_struct.files.hard_documents import HARD_DOCUMENTS
from stream_struct.player.tour_file import TourFile
from tests.cli.running import refusal, run

TOUR = """
[[lesson]]
title = "Watch"
text = "Grading needs neither this recording nor this parser."
recording = "left-at-school.jsonl"
compare = ["teachers.py:parse"]

[[lesson]]
title = "Words"
text = "Show the words."
[lesson.exercise]
documents = ['["a", "b"]', '[42]']
promises = ["keeps-up"]

[[lesson]]
title = "Everything"
text = "Pass the whole check."
[lesson.exercise]

[[lesson]]
title = "Mistaken"
text = "Its document is cut."
[lesson.exercise]
documents = ['[1']
"""


@pytest.fixture(autouse=True)
def _beside_a_tour(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.toml").write_text(TOUR)


def grade(way, lesson, *options, tour="mine.toml"):
    return run("check", way, "--lessons", tour, "--lesson", lesson, *options)


def test_the_exercise_chooses_the_documents_and_the_promises():
    passed = grade("eager", 2)  # it takes back the 4 of 42, but need not be steady here
    assert (passed.exit_code, passed.stdout) == (
        0,
        "Note: This grades lesson 2, 'Words'.\n"
        "Passed: keeps-up holds on 14 prefixes of 2 documents.\n",
    )
    failed = grade("json.loads", 2, "--json")
    (finding,) = json.loads(failed.stdout)["findings"]
    assert (failed.exit_code, finding["kind"], finding["document"]) == (1, "late", "document 1")


def test_an_exercise_without_documents_is_the_whole_check():
    report = json.loads(grade("eager", 3, "--json").stdout)
    assert report == json.loads(run("check", "eager", "--json").stdout)
    assert report["documents"] == len(HARD_DOCUMENTS)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--lessons mine.toml --lesson 1", "has no exercise. Lessons with an exercise: 2, 3, 4."),
        ("--lessons mine.toml --lesson 5", "There is no lesson 5 in mine.toml."),
        ("--lessons mine.toml --lesson 0", "There is no lesson 0 in mine.toml."),
        ("--lessons mine.toml --lesson 4", "lesson 4 (Mistaken)"),
        ("--lessons tour --lesson 1", "Lessons with an exercise: none."),
        ("--lessons gone.toml --lesson 1", "There is no file gone.toml"),
        ("--lessons mine.toml", "Give both"),
        ("--lesson 2", "Give both"),
        ("--lessons mine.toml --lesson 2 growth", "its own documents"),
        ("--lessons mine.toml --lesson 2 --promise steady", "its own documents and promises"),
        ("--lessons mine.toml --lesson 2 --stream 1", "needs a FILE"),
    ],
)
def test_a_mistake_is_refused_before_the_students_code_runs(arguments, cause):
    Path("handed_in.py").write_text("open('ran', 'w').close()\nparse = list")
    assert cause in refusal("check", "handed_in.py:parse", *arguments.split())
    assert not Path("ran").exists()


@pytest.mark.slow
def test_in_the_course_each_solution_passes_and_each_starter_fails():
    lessons = enumerate(TourFile("course").read().lessons, 1)
    exercises = {number: lesson.exercise for number, lesson in lessons if lesson.exercise}
    assert exercises
    for number, exercise in exercises.items():
        for code, exit_code in ((exercise.solution, 0), (exercise.starter, 1)):
            Path("handed_in.py").write_text(code, encoding="utf-8")
            assert grade("handed_in.py:parse", number, tour="course").exit_code == exit_code


@pytest.mark.slow
def test_the_play_command_gives_the_app_the_exercises_document(launches):
    printed = grade("json.loads", 2).stdout
    (command,) = (line[10:] for line in printed.splitlines() if line.startswith("  Play"))
    # A shell function in the command's place prints its arguments, and then its input.
    script = f"show() {{ printf '%s\\n' \"$@\"; cat; }}; {command.replace('stream-struct', 'show')}"
    *arguments, document = subprocess.check_output(["sh", "-c", script], text=True).splitlines()
    run(*arguments, input=document)
    ((setup, _),) = launches
    assert (document, setup.query["at"]) == ('["a", "b"]', "7")
