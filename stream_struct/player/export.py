"""A stream, a tour or both as one HTML file. `web/talk.js` describes what the file holds."""

import re
from dataclasses import asdict
from pathlib import PurePath
from typing import Any

from stream_struct.player.html_page import PlotlySource, page_html
from stream_struct.player.links import READING, setting_rules
from stream_struct.player.moments import FORMS, marks
from stream_struct.player.scene import Cue, Playable, build_scene
from stream_struct.player.tour import Tour


def export_html(
    playable: Playable | None, cue: Cue, tour: Tour | None = None, plotly: PlotlySource = "inline"
) -> bytes:
    """Write the page. It opens with `cue` on `playable`, or else on the first lesson."""
    shelf = _Shelf()
    lessons = [
        {"card": tour.card(number), "cue": _cue(lesson.cue)}
        | {"stream": shelf.add(lesson.playable, lesson.source["recording"], lesson.settings)}
        for number, lesson in enumerate(tour.lessons if tour else (), 1)
        if tour
    ]
    opening = None
    if playable is not None:
        name = (playable.link or {}).get("recording") or playable.recording.title
        opening = shelf.add(playable, name, cue.settings)
    compared = {name: None for one in shelf.streams for name in one["reading"].get("compare", ())}
    talk = {
        "title": tour.title if tour else None,
        "streams": shelf.streams,
        "lessons": lessons,
        "opening": {"stream": opening, "cue": _cue(cue)},
        "rules": {
            name: asdict(rule) | {"wanted": rule.wanted}
            for name, rule in setting_rules(compared or ("jiter",)).items()
        },
        "momentForms": FORMS,
    }
    title = tour.title if tour else shelf.streams[0]["scene"]["about"]["title"]
    return page_html(title, "standalone.js", talk, plotly).encode(errors="replace")


def file_stem(name: str) -> str:
    """Return a name for a stream that suits a link or a download.

    >>> file_stem("captures/Invoice (2).har"), file_stem("4, 42, 420")
    ('invoice-2', '4-42-420')
    """
    bare = re.sub(r"(\.[a-z][a-z0-9]{1,5})+$", "", PurePath(name).name.lower())
    return "-".join(re.findall(r"[^\W_]+", bare))[:60] or "stream"


class _Shelf:
    """The streams that a file holds: each reading of a recording once, under the same name."""

    def __init__(self) -> None:
        self.streams: list[dict[str, Any]] = []
        self._playables: list[Playable] = []

    def add(self, playable: Playable, name: str, settings: dict[str, Any]) -> int:
        """Return the stream's index."""
        reading = {key: settings[key] for key in READING if settings.get(key)}
        name = self._unused(file_stem(name))
        for index, (held, stream) in enumerate(zip(self._playables, self.streams, strict=True)):
            if held.recording == playable.recording:
                if stream["reading"] == reading:
                    return index
                name = stream["name"]
        self._playables.append(playable)
        self.streams.append(
            {
                "name": name,
                "reading": reading,
                "scene": build_scene(playable, Cue()),
                "marks": list(marks(playable.timeline)),
            }
        )
        return len(self.streams) - 1

    def _unused(self, name: str) -> str:
        taken = {stream["name"] for stream in self.streams}
        names = [name, *(f"{name}-{number}" for number in range(2, len(taken) + 2))]
        return next(one for one in names if one not in taken)


def _cue(cue: Cue) -> dict[str, Any]:
    return {"at": cue.at, "settings": cue.settings}
