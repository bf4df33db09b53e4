"""A tour: lessons that each stop a stream at one moment, and say or ask something about it."""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from typing import Any

from stream_struct.player.moments import Moment, initial_state_at
from stream_struct.player.scene import InitialState, Playable

Markup = list[str | dict[str, Any]]
"""Texts, and elements with a `tag` and `children`. `markup.py` makes these of Markdown."""


@dataclass(frozen=True, slots=True)
class Question:
    """It is asked at the position `at`. Once answered, the stream plays on to any `answer_at`."""

    ask: Markup
    choices: tuple[str, ...]
    answer: str
    explain: Markup
    at: int
    answer_at: int | None


@dataclass(frozen=True, slots=True)
class Exercise:
    """A parser to write in Python. With no `documents`, it is checked on the bundled hard ones."""

    starter: str
    documents: tuple[str, ...]
    promises: tuple[str, ...]
    hints: tuple[Markup, ...]
    solution: str


@dataclass(frozen=True, slots=True)
class Lesson:
    """`code` is an example, which runs only in the browser of a viewer who asks for that.

    `source` holds the keys that open its stream, as the file has them. A lesson of words alone has
    none, and its `playable` is empty. `initial` is where `at` and `settings` lead in `playable`.
    """

    title: str
    text: Markup
    code: str
    source: dict[str, Any]
    at: Moment | None
    settings: dict[str, Any]
    playable: Playable
    initial: InitialState
    question: Question | None = None
    exercise: Exercise | None = None

    def initial_state_with(self, at: Moment | None, settings: dict[str, Any]) -> InitialState:
        """Return its initial state, in which a link's moment and settings have the last word."""
        if at is None:
            return initial_state_at(
                self.playable.timeline, self.initial.at, self.initial.settings | settings
            )
        return initial_state_at(self.playable.timeline, at, self.settings | settings)


@dataclass(frozen=True, slots=True)
class Tour:
    """One lesson or more. They are numbered from 1."""

    title: str
    lessons: tuple[Lesson, ...]

    def with_settings(self, settings: dict[str, Any]) -> "Tour":
        """Return the tour with these settings in every lesson, in place of the lesson's own."""
        lessons = (
            replace(
                lesson,
                settings=lesson.settings | settings,
                initial=lesson.initial_state_with(None, settings),
            )
            for lesson in self.lessons
        )
        return replace(self, lessons=tuple(lessons))

    def card(self, number: int) -> dict[str, Any]:
        """Return what a lesson says and asks, as a scene holds it."""
        lesson, numbered = self.lessons[number - 1], list(enumerate(self.lessons, 1))
        return {
            "tour": self.title,
            "number": number,
            "count": len(self.lessons),
            "questions": {n: self._key(one) for n, one in numbered if one.question},
            "exercises": {n: self._key(one) for n, one in numbered if one.exercise},
            "title": lesson.title,
            "text": lesson.text,
            "code": lesson.code,
            "hasStream": bool(lesson.source),
            "question": lesson.question and asdict(lesson.question),
            "exercise": lesson.exercise and asdict(lesson.exercise),
        }

    def _key(self, lesson: Lesson) -> str:
        """Name a learner's saved work by what the lesson asks, so that the lesson may be moved."""
        question, exercise = lesson.question, lesson.exercise
        asked = [
            [self.title, lesson.title, lesson.source.get("recording"), lesson.source.get("deltas")],
            question and [question.ask, question.choices, question.at],
            exercise and [exercise.starter, exercise.documents],
        ]
        return hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:16]
