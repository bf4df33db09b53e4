"""Read what a lesson asks of the learner: a question, or an exercise. No code is run here."""

import ast
import warnings
from collections.abc import Mapping
from typing import Any, Final

from stream_struct.analysis.check.reference import Reference
from stream_struct.analysis.check.report import PROMISES
from stream_struct.errors import SourceError
from stream_struct.player.markup import read_markup
from stream_struct.player.settings import check_keys
from stream_struct.player.tour import Exercise, Question
from stream_struct.player.tour_values import code_of, require, typed

QUESTION_KEYS: Final[dict[str, type]] = {
    "ask": str,
    "choices": list,
    "answer": str,
    "explain": str,
}
EXERCISE_KEYS: Final[dict[str, type]] = {
    "starter": str,
    "documents": list,
    "promises": list,
    "hints": list,
    "solution": str,
}
_EMPTY_PARSER: Final = "def parse(text):\n    return None"


def read_question(lesson: Mapping[str, Any], at: int, answer_at: int | None) -> Question | None:
    """Return a lesson's question, if it has one. It is asked at the position `at`."""
    values = typed(lesson, QUESTION_KEYS)
    if not values:
        return None
    require(values, ("ask", "choices", "answer"), "A question")
    choices, answer = values["choices"], values["answer"]
    if not values["ask"].strip():
        raise SourceError("ask is empty. Write the question there.")
    as_shown = {" ".join(choice.split()) for choice in choices} - {""}
    if len(as_shown) < max(len(choices), 2):
        raise SourceError("choices needs two texts or more, which differ and are not empty.")
    if answer not in choices:
        listed = ", ".join(f"{choice!r:.80}" for choice in choices)
        raise SourceError(f"answer {answer!r:.80} is not among the choices. Use one of {listed}.")
    if answer_at is not None and answer_at <= at:
        raise SourceError("answer_at must come later in the stream than at.")
    ask, explain = read_markup(values["ask"]), read_markup(values.get("explain", ""))
    return Question(ask, tuple(choices), answer, explain, at, answer_at)


def read_exercise(table: Mapping[str, Any], previous: Exercise | None) -> Exercise:
    """Read `[lesson.exercise]`. With no starter, it starts from the previous one's solution."""
    check_keys(table, list(EXERCISE_KEYS))
    values = typed(table, EXERCISE_KEYS)
    for key in ("documents", "promises"):
        if values.get(key) == []:
            raise SourceError(f"{key} is empty. List one or more, or leave the key out.")
    for promise in values.get("promises", ()):
        if promise not in PROMISES:
            raise SourceError(f"promises cannot have {promise!r:.80}. Use {', '.join(PROMISES)}.")
    for number, text in enumerate(values.get("documents", ()), 1):
        if not Reference(text).is_whole:
            raise SourceError(
                f"documents: number {number}, {text!r:.80}, is not one whole JSON text. "
                "Give the finished document, and every prefix of it will be tried."
            )
    solution = code_of(values.get("solution", ""))
    _check_syntax(solution)
    return Exercise(
        starter=code_of(values.get("starter", (previous and previous.solution) or _EMPTY_PARSER)),
        documents=tuple(values.get("documents", ())),
        promises=tuple(dict.fromkeys(values.get("promises", PROMISES))),
        hints=tuple(map(read_markup, values.get("hints", ()))),
        solution=solution,
    )


def _check_syntax(solution: str) -> None:
    """Refuse a solution that is not Python. A starter may have gaps on purpose."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(solution)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise SourceError(
            f"solution is not Python: {error}. Put code between ''' and ''', where a backslash "
            "stands for itself."
        ) from None
