"""A stream, a tour or both as one HTML file. `web/hosts/contents.js` describes what it holds.

The file has no Python, so all is measured beforehand. A *reading* of a recording is one choice of
the `lenient`, `multiple` and `compare` options. Each reading is measured and stored separately.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict
from pathlib import PurePath
from typing import Any

from stream_struct.analysis.timeline import Timeline
from stream_struct.files.recording import Recording
from stream_struct.files.saving import recording_file
from stream_struct.player.html_page import PlotlySource, Theme, page_html
from stream_struct.player.links import CARRIED_OVER, READING, setting_rules
from stream_struct.player.moments import FORMS, named_positions
from stream_struct.player.scene import InitialState, Playable, build_scene
from stream_struct.player.settings import measure
from stream_struct.player.tour import Tour


def export_html(
    playable: Playable | None,
    initial: InitialState,
    tour: Tour | None = None,
    plotly: PlotlySource = "inline",
    theme: Theme | None = None,
) -> bytes:
    """Write the page. It opens with `initial` on `playable`, or else on the first lesson."""
    contents = page_contents(playable, initial, tour)
    title = tour.title if tour else contents["streams"][0]["scene"]["about"]["title"]
    return page_html(title, "standalone.js", contents, plotly, theme).encode(errors="replace")


def page_contents(
    playable: Playable | None,
    initial: InitialState,
    tour: Tour | None,
    *,
    with_recordings: bool = False,
) -> dict[str, Any]:
    """Return all that a page with no server needs in order to play a stream, a tour or both.

    A site asks for the recordings too, so that its engine can measure them in other ways.
    """
    stored, lessons, opening = _Streams(), [], None
    if tour is not None:
        for number, lesson in enumerate(tour.lessons, 1):
            index = stored.add(
                lesson.playable, lesson.source.get("recording", lesson.title), lesson.settings
            )
            lessons.append(
                {
                    "card": tour.card(number),
                    "stream": index,
                    "initial": _initial_state(lesson.initial),
                }
            )
    if playable is not None:
        name = (playable.link or {}).get("recording") or playable.recording.title
        opening = stored.add(playable, name, initial.settings)
    compared = [way for one in stored.streams for way in one["reading"].get("compare", ())]
    return {
        "title": tour.title if tour else None,
        "streams": stored.streams,
        "recordings": stored.recording_files() if with_recordings else {},
        "lessons": lessons,
        "opening": {"stream": opening, "initial": _initial_state(initial)},
        **link_rules(compared),
    }


def link_rules(compared: Iterable[str] = ()) -> dict[str, Any]:
    """Return what a page needs in order to check a link. `compared` are parsers besides jiter."""
    rules = setting_rules(dict.fromkeys(["jiter", *compared]))
    return {
        "rules": {name: asdict(rule) | {"wanted": rule.wanted} for name, rule in rules.items()},
        "carriedOver": CARRIED_OVER,
        "momentForms": FORMS,
    }


def measured_stream(playable: Playable, reading: Mapping[str, Any]) -> dict[str, Any]:
    """Return one reading of a stream as a page holds it, with the moments that a link may name."""
    found = list(named_positions(playable.timeline))
    return {
        "reading": reading,
        "scene": build_scene(playable, InitialState()),
        "namedPositions": found,
    }


def unused_name(name: str, taken: Collection[str]) -> str:
    """Return the name, with a number after it if it is taken.

    >>> unused_name("invoice", ["invoice", "invoice-2"])
    'invoice-3'
    """
    names = [name, *(f"{name}-{number}" for number in range(2, len(taken) + 2))]
    return next(one for one in names if one not in taken)


def file_stem(name: str) -> str:
    """Reduce a path or a title to lower-case words and hyphens, for a link or a download.

    >>> file_stem("captures/Invoice (2).har"), file_stem("4, 42, 420")
    ('invoice-2', '4-42-420')
    """
    bare = re.sub(r"(\.[a-z][a-z0-9]{1,5})+$", "", PurePath(name).name.lower())
    return "-".join(re.findall(r"[^\W_]+", bare))[:60] or "stream"


class _Streams:
    """The measured streams of a file: one for each recording and reading, with no duplicates."""

    def __init__(self) -> None:
        self.streams: list[dict[str, Any]] = []
        self._recordings: list[Recording] = []

    def add(self, playable: Playable, source: str, settings: Mapping[str, Any]) -> int:
        """Add a stream, and return its index.

        If it ends with a button such as Read leniently, add the reading behind that button too.
        """
        recording = playable.recording
        reading = {name: settings[name] for name in READING if settings.get(name)}
        readings = self._readings_of(recording)
        for index, other in readings.items():
            if other == reading:
                return index
        index = len(self.streams)
        self.streams.append(
            {
                "name": self._name_for(recording, source),
                "recording": min(readings, default=index),
                **measured_stream(playable, reading),
            }
        )
        self._recordings.append(recording)
        alternative = _other_reading(playable.timeline, reading)
        if alternative is not None and alternative not in self._readings_of(recording).values():
            self.add(measure(recording, alternative), source, alternative)
        return index

    def recording_files(self) -> dict[int, str]:
        """Return the text of each recording's file, keyed by its streams' `recording` number."""
        numbers = sorted({stream["recording"] for stream in self.streams})
        return {number: recording_file(self._recordings[number]).decode() for number in numbers}

    def _readings_of(self, recording: Recording) -> dict[int, dict[str, Any]]:
        return {
            index: self.streams[index]["reading"]
            for index, other in enumerate(self._recordings)
            if other == recording
        }

    def _name_for(self, recording: Recording, source: str) -> str:
        """Return the name for `?recording=`. Recordings that differ only in schema share one."""
        for stream, other in zip(self.streams, self._recordings, strict=True):
            if other.chunks == recording.chunks:
                return str(stream["name"])
        return unused_name(file_stem(source), {stream["name"] for stream in self.streams})


def _other_reading(timeline: Timeline, reading: Mapping[str, Any]) -> dict[str, bool] | None:
    """Return the reading that the button at a stream's end switches to, or `None` with no button.

    That is the one that reads further, or else the strict one if this one made repairs.
    """
    flags = {name: True for name in reading if name != "compare"}
    if timeline.suggested_options:
        return flags | dict.fromkeys(timeline.suggested_options, True)
    if any(channel.reader.repairs for channel in timeline.channels):
        return {name: True for name in flags if name != "lenient"}
    return None


def _initial_state(initial: InitialState) -> dict[str, Any]:
    return {"at": initial.at, "settings": initial.settings}
