"""Tours as TOML files, as docs/reference/tours.md specifies them. `course.toml` is an example."""

import json
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import Any, Final

from stream_struct.analysis.foreign import OtherParser
from stream_struct.errors import SourceError
from stream_struct.files.bundled import bundled_names
from stream_struct.files.disk import read_bytes
from stream_struct.files.importers.text import decode_text
from stream_struct.files.importers.untimed import from_deltas
from stream_struct.files.loading import choose_stream, open_recordings
from stream_struct.files.recording import Recording
from stream_struct.files.schemas import read_schema
from stream_struct.player.links import BUNDLED_TOURS, CARRIED_OVER, READING
from stream_struct.player.markup import read_markup
from stream_struct.player.moments import initial_state_at, name_moment, parse_moment
from stream_struct.player.scene import InitialState, Playable
from stream_struct.player.settings import check_keys, measure, read_settings
from stream_struct.player.tour import Exercise, Lesson, Tour
from stream_struct.player.tour_tasks import (
    EXERCISE_KEYS,
    QUESTION_KEYS,
    read_exercise,
    read_question,
)
from stream_struct.player.tour_values import code_of, require, typed, within

BUNDLED: Final = "tour"
COURSE: Final = "course"

_WORDS: Final[dict[str, type]] = {"title": str, "text": str, "code": str}
_SOURCE: Final[dict[str, type]] = {
    "recording": str,
    "deltas": list,
    "recording_title": str,
    "schema": str,
    "pointer": str,
    "stream": int,
    "plain": bool,
}
_OWN_KEYS: Final = (*_WORDS, *_SOURCE, *QUESTION_KEYS, "answer_at", "exercise")
_NEED_A_RECORDING: Final = ("pointer", "stream", "plain")
_BEGIN_EACH_LESSON: Final = "Begin each lesson with the line [[lesson]]."
# These suit the room or the frame, so a copied lesson should not insist on them.
_NOT_COPIED: Final = [name for name, where in CARRIED_OVER.items() if where == "everywhere"]


class TourFile:
    """A tour that follows the edits to its file, and to the files that it names.

    `parsers` are those given at start, which a lesson may name in `compare`.
    """

    def __init__(self, source: str = BUNDLED, parsers: Sequence[OtherParser] = ()) -> None:
        self._path = (
            Path(__file__).with_name(f"{source}.toml") if source in BUNDLED_TOURS else Path(source)
        )
        self._parsers = parsers
        self._tour: Tour | None = None
        self._stamps: dict[Path, object] = {}
        self._playables: dict[str, Playable] = {}
        self._lock = Lock()  # each visitor of the app has a thread

    def read(self) -> Tour:
        """Return the tour as it stands, or raise `SourceError` with its first mistake."""
        with self._lock:
            if self._tour is None or any(_stamp(p) != seen for p, seen in self._stamps.items()):
                self._tour, self._stamps, self._playables = None, {}, {}
                self._tour = self._read_tour()
            return self._tour

    def exercise(self, number: int) -> tuple[str, Exercise]:
        """Return the title and the exercise of one lesson, without opening any stream."""
        _, tables = self._read_tables()
        numbers = [one for one, table in enumerate(tables, 1) if "exercise" in table]
        if number not in numbers:
            problem = (
                f"Lesson {number} of {self._path.name} has no exercise."
                if 1 <= number <= len(tables)
                else f"There is no lesson {number} in {self._path.name}."
            )
            others = f"Lessons with an exercise: {', '.join(map(str, numbers)) or 'none'}."
            raise SourceError(f"{problem} {others}")
        table = tables[number - 1]
        with self._within_lesson(number, table):
            exercise = _read_exercise(table, None)
        assert exercise is not None
        return str(table.get("title", "")), exercise

    def _read_tour(self) -> Tour:
        title, tables = self._read_tables()
        lessons = list[Lesson]()
        for number, table in enumerate(tables, 1):
            with self._within_lesson(number, table):
                exercises = (one.exercise for one in reversed(lessons) if one.exercise)
                lessons.append(self._read_lesson(table, next(exercises, None)))
        return Tour(title, tuple(lessons))

    def _read_tables(self) -> tuple[str, list[dict[str, Any]]]:
        """Return the tour's title, and each lesson as the file has it."""
        if not self._path.exists():
            bundled = " and ".join(map(repr, BUNDLED_TOURS))
            raise SourceError(f"There is no file {self._path}. The bundled tours are {bundled}.")
        data = read_bytes(self._watched(self._path))
        with within(self._path.name):
            document = _parse(decode_text(data))
            if stray := [key for key in _OWN_KEYS if key in document and key != "title"]:
                raise SourceError(f"{stray[0]} stands outside any lesson. {_BEGIN_EACH_LESSON}")
            check_keys(document, ["title", "lesson"])
            title = typed(document, {"title": str}).get("title", self._path.stem)
            tables = document.get("lesson")
            if not (tables and isinstance(tables, list) and all(type(t) is dict for t in tables)):
                raise SourceError(f"{_BEGIN_EACH_LESSON} A tour needs one.")
        return title, tables

    def _within_lesson(self, number: int, table: Mapping[str, Any]) -> AbstractContextManager[None]:
        named = f" ({table['title']!s:.60})" if table.get("title") else ""
        return within(f"{self._path.name}, lesson {number}{named}")

    def _read_lesson(self, table: dict[str, Any], last_exercise: Exercise | None) -> Lesson:
        exercise = _read_exercise(table, last_exercise)
        at, settings = read_settings(table, self._parsers, also=_OWN_KEYS)
        require(table, ("title", "text"), "A lesson")
        words, source = typed(table, _WORDS), typed(table, _SOURCE)
        _check_source(table, settings)
        if at is None and "ask" in table:
            at = "start"  # playing the stream would give the answer away
        key = json.dumps([source, [settings.get(name) or None for name in READING]])
        if key not in self._playables:
            self._playables[key] = measure(self._open(source), settings, self._parsers)
        playable = self._playables[key]
        with within("channel"):
            initial_state_at(playable.timeline, None, settings)
        with within("at"):
            initial = initial_state_at(playable.timeline, at, settings)
        question = read_question(table, initial.at or 0, _answer_at(table, playable, initial))
        text, code = read_markup(words["text"]), code_of(words.get("code", ""))
        return Lesson(
            words["title"], text, code, source, at, settings, playable, initial, question, exercise
        )

    def _open(self, source: Mapping[str, Any]) -> Recording:
        if "recording" in source:
            recording = self._open_recording(source)
        else:
            recording = from_deltas(source.get("deltas", ()), "The lesson's deltas")
            recording = replace(recording, origin="synthetic", model="no model")
        recording = replace(recording, title=source.get("recording_title") or recording.title)
        if "schema" not in source:
            return recording
        with within("schema"):
            return replace(recording, schema=read_schema(self._beside(source["schema"])))

    def _open_recording(self, source: Mapping[str, Any]) -> Recording:
        name = source["recording"]
        with within("recording"):
            recordings = open_recordings(
                name if name in bundled_names() else self._beside(name),
                pointer=source.get("pointer"),
                plain=source.get("plain", False),
            )
        with within("stream"):
            return choose_stream(recordings, source.get("stream"))

    def _beside(self, name: str) -> Path:
        return self._watched(self._path.parent / name)

    def _watched(self, path: Path) -> Path:
        self._stamps[path] = _stamp(path)
        return path


def lesson_toml(playable: Playable, initial: InitialState, source: Mapping[str, Any]) -> str:
    """Write the lesson that shows this moment. `source` holds `recording` and any keys like it."""
    settings = {name: value for name, value in initial.settings.items() if name not in _NOT_COPIED}
    at = None if initial.at is None else name_moment(playable.timeline, initial.at, settings)
    words = {"title": playable.recording.title, "text": "Say what to look at here."}
    table = {**words, **source, "at": at, **settings}
    lines = [
        f"{key} = {_toml(value)}\n"
        for key, value in table.items()
        if value is not None and value is not False and value != []
    ]
    return "".join(["[[lesson]]\n", *lines])


def _toml(value: object) -> str:
    """Write a value. JSON spells all of these as TOML does, but for half a character and DEL."""
    if isinstance(value, str) and '"' in value and "'" not in value and value.isprintable():
        return f"'{value}'"
    text = json.dumps(value, ensure_ascii=False).encode(errors="replace").decode()
    return text.replace("\x7f", "\\u007f")


def _parse(text: str) -> dict[str, Any]:
    try:
        document = tomllib.loads(text)
        repr(document)  # a later message may quote any value, and Python cannot write every one
    except tomllib.TOMLDecodeError as error:
        advice = (
            f"A key may stand only once in a lesson. {_BEGIN_EACH_LESSON}"
            if str(error).startswith(("Cannot overwrite", "Cannot declare"))
            else """Put text in quotes, and in 'single quotes' if it has a backslash or a "."""
        )
        raise SourceError(f"This is not TOML: {error}. {advice}") from None
    except ValueError:
        raise SourceError("A number in this file has too many digits to be read.") from None
    except RecursionError:
        raise SourceError("The arrays or tables in this file are nested too deeply.") from None
    return document


def _read_exercise(lesson: Mapping[str, Any], previous: Exercise | None) -> Exercise | None:
    if stray := [key for key in EXERCISE_KEYS if key in lesson]:
        raise SourceError(f"{stray[0]} belongs under the line [lesson.exercise].")
    if not typed(lesson, {"exercise": dict}):
        return None
    with within("exercise"):
        return read_exercise(lesson["exercise"], previous)


def _check_source(table: Mapping[str, Any], settings: Mapping[str, Any]) -> None:
    """Refuse a key that has no effect on this kind of lesson."""
    if "recording" in table:
        if "deltas" in table:
            raise SourceError("A lesson has one stream. Use recording or deltas, not both.")
    elif "deltas" in table:
        if not any(table["deltas"]):
            raise SourceError("deltas is empty. List the pieces of the text, or leave the key out.")
        if unused := [key for key in _NEED_A_RECORDING if key in table]:
            raise SourceError(f"{unused[0]} says how to open a recording, and deltas need none.")
    else:
        about_a_stream = {*_SOURCE, *settings, "at", "answer_at"} - set(_NOT_COPIED)
        if unused := [key for key in table if key in about_a_stream]:
            raise SourceError(f"recording is missing, and {unused[0]} needs it, or else deltas.")


def _answer_at(table: Mapping[str, Any], playable: Playable, initial: InitialState) -> int | None:
    if "answer_at" not in table:
        return None
    require(table, ("ask", "choices", "answer"), "A question")
    try:
        moment = parse_moment(str(table["answer_at"]))
    except ValueError as forms:
        raise SourceError(f"answer_at cannot be {table['answer_at']!r:.80}. Use {forms}.") from None
    with within("answer_at"):
        return initial_state_at(playable.timeline, moment, initial.settings).at


def _stamp(path: Path) -> object:
    with suppress(OSError, ValueError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return None
