import json
import sys

import pytest

from stream_struct.engine import judging, running
from stream_struct.files.hard_documents import HARD_DOCUMENTS
from stream_struct.testing import check_parser

EAGER = """
from stream_struct import parse_partial_json
def parse(text):
    return parse_partial_json(text, policy="eager")
"""
GROWING = EAGER.replace("eager", "growing")
LAST_CHARACTER_ONLY = """
from stream_struct import parse_partial_json
seen = []
def parse(text):
    seen[len(text) - 1 :] = text[-1]
    return parse_partial_json("".join(seen), policy="growing") if len(seen) == len(text) else None
"""


@pytest.fixture(autouse=True)
def keep_main(monkeypatch):
    """A program runs as `__main__`, which only a worker that is thrown away can spare."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


def on_screen(text, size=3):
    """Describe a document that comes after 100 characters of prose."""
    lengths = [*range(size, len(text), size), len(text)]
    about = {"channel": 1, "name": "this stream", "text": text, "lengths": lengths}
    return about | {"positions": [100 + n for n in lengths], "times": [n / 10 for n in lengths]}


def answers_of(code, jobs):
    answers = []
    running.run(code, jobs, lambda answer: answers.append(json.loads(json.dumps(answer))))
    return answers


def verdict_of(code, streams=(), documents=None, promises=None):
    jobs = judging.plan(streams, documents)["jobs"]
    _, *answers = answers_of(code, jobs)
    for job in jobs:
        job["answers"], answers = answers[: len(job["lengths"])], answers[len(job["lengths"]) :]
    return judging.judge(jobs, promises, {}), jobs


@pytest.mark.parametrize(
    "code", [EAGER, GROWING, LAST_CHARACTER_ONLY, "from json import loads as parse"]
)
def test_the_editors_verdict_is_that_of_check_parser(code):
    scope = {}
    exec(code, scope)
    report, (verdict, _) = check_parser(scope["parse"]), verdict_of(code)
    assert verdict["ok"] == report.ok == (code == GROWING)
    assert verdict["summary"] == str(report).splitlines()[-1]


def test_the_way_on_screen_is_scored_at_the_streams_own_positions():
    verdict, jobs = verdict_of(EAGER, [on_screen('{"a": 42}')])
    ((channel, way),) = verdict["ways"]
    assert (channel, way["name"], len(jobs)) == (1, "yours", 2 + len(HARD_DOCUMENTS))
    assert [one[:5] for one in way["scores"]["character"]["flickers"]] == [
        ["/a", 108, 8, "4", "42"]
    ]


def test_an_exercise_is_judged_on_its_own_documents_and_promises():
    streams = [on_screen('{"a": 42}')]
    assert verdict_of(EAGER, streams, ['["x"]'])[0]["ok"]
    assert verdict_of(EAGER, streams, ["[42]"], ["ends-right"])[0]["ok"]
    verdict, jobs = verdict_of(EAGER, streams, ['["x"]', "[42]"])
    (finding,) = verdict["groups"][0]["findings"]
    assert (finding["document"], finding["prefix"]) == ("document 2", "[42")
    patch = json.loads(judging.scene_of(jobs[finding["job"]])["patch"])
    assert (patch["channels"][0]["text"], patch["channels"][0]["ways"][-1]["name"]) == (
        "[42]",
        "yours",
    )


@pytest.mark.slow
def test_a_long_stream_is_judged_on_a_sample_that_reaches_its_end():
    text = json.dumps(["word"] * 2000)
    # It has nothing to show at most prefixes, which a sample must not take for being late.
    sparing = GROWING.replace("return", "return None if text[-3:] in ('wor', 'ord') else")
    verdict, jobs = verdict_of(sparing, [on_screen(text)])
    assert jobs[0]["lengths"][-1] == len(text)
    assert sum(jobs[0]["lengths"]) < 4_000_000
    assert verdict["ok"]
    assert "evenly spaced" in verdict["notes"][0]

    verdict, _ = verdict_of(GROWING.replace("(text,", "(text[:9000],"), [on_screen(text)])
    (finding,) = verdict["groups"][0]["findings"]
    assert (finding["kind"], finding["document"]) == ("final", "this stream")


def test_a_finding_in_the_stream_on_screen_comes_before_shorter_ones():
    verdict, _ = verdict_of(EAGER, [on_screen('{"a rather long key": 42}')])
    first, second, *_ = verdict["groups"][0]["findings"]
    assert first["document"] == "this stream"
    assert second["at"] < first["at"]


def test_a_parser_that_stops_on_a_stream_that_is_only_drawn_does_not_pass():
    code = "def parse(text):\n    raise MemoryError"
    verdict, _ = verdict_of(code, [on_screen("[1]")], ["[]"])
    (finding,) = verdict["groups"][0]["findings"]
    assert (verdict["ok"], finding["kind"], finding["line"]) == (False, "raised", 2)


@pytest.mark.parametrize(
    ("code", "words", "line"),
    [
        ("x = 1\ndef parse(text:\n", "SyntaxError: '(' was never closed", 2),
        ("x = 1\n\n1 / 0", "ZeroDivisionError: division by zero", 3),
        ("parse = 3", "must define a function called parse", None),
    ],
)
def test_code_that_cannot_be_loaded_is_described_with_its_line(code, words, line):
    (answer,) = answers_of(code, [{"text": "[]", "lengths": [1, 2]}])
    assert words in answer["error"][0]
    assert (answer["error"][1], answer["stopped"]) == (line, "crash")


def test_only_a_program_runs_as_main_and_may_exit(capsys):
    code = (
        "async def parse(_): return [1]\nif __name__ == '__main__': print('hi'); raise SystemExit"
    )
    assert answers_of(code, [{"text": "[", "lengths": [1]}]) == [{}, {"frame": "[1]"}]
    assert answers_of(code, None) == [{}]
    assert capsys.readouterr().out == "hi\n"
