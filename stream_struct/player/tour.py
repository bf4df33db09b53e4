"""A tour: lessons that each stop a stream at one moment, and say something about it."""

from dataclasses import dataclass, replace
from typing import Any

from stream_struct.player.moments import Moment, cue_at
from stream_struct.player.scene import Cue, Playable


@dataclass(frozen=True, slots=True)
class Lesson:
    """In `text`, backticks mark code. `code` is shown, never run.

    `source` holds the keys that open its stream, as the file has them. `cue` is where `at` and
    `settings` lead in `playable`.
    """

    title: str
    text: str
    code: str
    source: dict[str, Any]
    at: Moment | None
    settings: dict[str, Any]
    playable: Playable
    cue: Cue

    def cue_for(self, at: Moment | None, settings: dict[str, Any]) -> Cue:
        """Return its cue, in which a link's moment and settings have the last word."""
        if at is None:
            return cue_at(self.playable.timeline, self.cue.at, self.cue.settings | settings)
        return cue_at(self.playable.timeline, at, self.settings | settings)


@dataclass(frozen=True, slots=True)
class Tour:
    """One lesson or more. They are numbered from 1."""

    title: str
    lessons: tuple[Lesson, ...]

    def with_settings(self, settings: dict[str, Any]) -> "Tour":
        """Return the tour with these settings in every lesson, in place of the lesson's own."""
        lessons = (
            replace(lesson, settings=lesson.settings | settings, cue=lesson.cue_for(None, settings))
            for lesson in self.lessons
        )
        return replace(self, lessons=tuple(lessons))

    def card(self, number: int) -> dict[str, Any]:
        """Return a lesson's words, as a scene holds them."""
        lesson = self.lessons[number - 1]
        words = {"title": lesson.title, "text": lesson.text, "code": lesson.code}
        return {"number": number, "count": len(self.lessons)} | words
