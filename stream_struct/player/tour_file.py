"""Tours as TOML files. docs/teaching.md specifies the format, and `tour.toml` is the example."""

import json
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from textwrap import dedent
from threading import Lock
from typing import Any, Final

from stream_struct.analysis.foreign import OtherParser
from stream_struct.controls import IN_LESSON, reword
from stream_struct.errors import SourceError, StreamStructError
from stream_struct.files.bundled import bundled_names
from stream_struct.files.disk import read_bytes
from stream_struct.files.importers.text import decode_text
from stream_struct.files.loading import choose_stream, open_recordings
from stream_struct.files.recording import Recording
from stream_struct.files.schemas import read_schema
from stream_struct.player.cues import check_keys, measure, read_settings
from stream_struct.player.links import CARRIED_OVER, READING
from stream_struct.player.moments import cue_at, name_moment
from stream_struct.player.scene import Cue, Playable
from stream_struct.player.tour import Lesson, Tour

BUNDLED: Final = "tour"

_WORDS: Final[dict[str, type]] = {"title": str, "text": str, "code": str}
_SOURCE: Final[dict[str, type]] = {
    "recording": str,
    "recording_title": str,
    "schema": str,
    "pointer": str,
    "stream": int,
    "plain": bool,
}
_REQUIRED: Final = ("title", "text", "recording")
_BEGIN_EACH_LESSON: Final = "Begin each lesson with the line [[lesson]]."
_TYPE_NAMES: Final = {str: "text in quotes", int: "a whole number", bool: "true or false"}
# These suit the room or the frame, so a copied lesson should not insist on them.
_NOT_COPIED: Final = [name for name, where in CARRIED_OVER.items() if where == "everywhere"]


class TourFile:
    """A tour that follows the edits to its file, and to the files that it names.

    `parsers` are those given at start, which a lesson may name in `compare`.
    """

    def __init__(self, source: str = BUNDLED, parsers: Sequence[OtherParser] = ()) -> None:
        self._path = Path(__file__).with_name("tour.toml") if source == BUNDLED else Path(source)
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

    def _read_tour(self) -> Tour:
        if not self._path.exists():
            raise SourceError(f"There is no file {self._path}. The bundled tour is {BUNDLED!r}.")
        data = read_bytes(self._watched(self._path))
        with _within(self._path.name):
            document = _parse(decode_text(data))
            if stray := [key for key in (*_WORDS, *_SOURCE) if key in document and key != "title"]:
                raise SourceError(f"{stray[0]} stands outside any lesson. {_BEGIN_EACH_LESSON}")
            check_keys(document, ["title", "lesson"])
            title = _typed(document, {"title": str}).get("title", self._path.stem)
            tables = document.get("lesson")
            if not (tables and isinstance(tables, list) and all(type(t) is dict for t in tables)):
                raise SourceError(f"{_BEGIN_EACH_LESSON} A tour needs one.")
        lessons = []
        for number, table in enumerate(tables, 1):
            named = f" ({table['title']!s:.60})" if table.get("title") else ""
            with _within(f"{self._path.name}, lesson {number}{named}"):
                lessons.append(self._read_lesson(table))
        return Tour(title, tuple(lessons))

    def _read_lesson(self, table: dict[str, Any]) -> Lesson:
        at, settings = read_settings(table, self._parsers, also=[*_WORDS, *_SOURCE])
        if missing := [key for key in _REQUIRED if key not in table]:
            raise SourceError(f"{missing[0]} is missing. A lesson needs {', '.join(_REQUIRED)}.")
        words, source = _typed(table, _WORDS), _typed(table, _SOURCE)
        key = json.dumps([source, [settings.get(name) or None for name in READING]])
        if key not in self._playables:
            self._playables[key] = measure(self._open(source), settings, self._parsers)
        playable = self._playables[key]
        with _within("channel"):
            cue_at(playable.timeline, None, settings)
        with _within("at"):
            cue = cue_at(playable.timeline, at, settings)
        text, code = " ".join(words["text"].split()), dedent(words.get("code", "")).strip("\n")
        return Lesson(words["title"], text, code, source, at, settings, playable, cue)

    def _open(self, source: Mapping[str, Any]) -> Recording:
        name = source["recording"]
        with _within("recording"):
            recordings = open_recordings(
                name if name in bundled_names() else self._beside(name),
                pointer=source.get("pointer"),
                plain=source.get("plain", False),
            )
        with _within("stream"):
            recording = choose_stream(recordings, source.get("stream"))
        recording = replace(recording, title=source.get("recording_title") or recording.title)
        if "schema" not in source:
            return recording
        with _within("schema"):
            return replace(recording, schema=read_schema(self._beside(source["schema"])))

    def _beside(self, name: str) -> Path:
        return self._watched(self._path.parent / name)

    def _watched(self, path: Path) -> Path:
        self._stamps[path] = _stamp(path)
        return path


def lesson_toml(playable: Playable, cue: Cue, source: Mapping[str, Any]) -> str:
    """Write the lesson that shows this moment. `source` holds `recording` and any keys like it."""
    settings = {name: value for name, value in cue.settings.items() if name not in _NOT_COPIED}
    at = None if cue.at is None else name_moment(playable.timeline, cue.at, settings)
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


def _typed(table: Mapping[str, Any], types: Mapping[str, type]) -> dict[str, Any]:
    """Return those of the keys that are there."""
    values = {key: table[key] for key in types if key in table}
    for key, value in values.items():
        if type(value) is not types[key]:
            raise SourceError(f"{key} cannot be {value!r:.80}. Use {_TYPE_NAMES[types[key]]}.")
    return values


def _stamp(path: Path) -> object:
    with suppress(OSError, ValueError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return None


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except StreamStructError as error:
        raise SourceError(f"{place}: {reword(str(error), IN_LESSON)}") from None
