"""A scene: one stream and everything else that the player needs to show it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Final
from uuid import uuid4

from stream_struct.analysis.charts import (
    CONFIG,
    DARK,
    LIGHT,
    Palette,
    chart_layout,
    other_strokes,
    stroke,
)
from stream_struct.analysis.foreign import OtherParser
from stream_struct.analysis.loads import SAMPLING_NOTE
from stream_struct.analysis.pacing import Progress
from stream_struct.analysis.timeline import Timeline, build_timeline
from stream_struct.controls import ON_PAGE, reword
from stream_struct.files.recording import Recording
from stream_struct.player.payload import PatchWriter
from stream_struct.player.topics import what_to_watch

Scene = dict[str, Any]


def _new_id() -> str:
    return uuid4().hex


@dataclass(frozen=True, slots=True)
class InitialState:
    """How the player starts: paused `at` a position, or playing. It applies each `id` once."""

    at: int | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    id: str = field(default_factory=_new_id)


@dataclass(frozen=True, slots=True)
class Playable:
    """A measured stream. `patch` is its whole timeline as JSON, or `None` while it is live.

    `link` is the query that opens it, if any does.
    """

    recording: Recording
    timeline: Timeline
    patch: str | None
    link: dict[str, str] | None = None
    id: str = field(default_factory=_new_id)


def prepare(
    recording: Recording,
    link: dict[str, str] | None = None,
    on_progress: Progress = lambda _: None,
    *,
    lenient: bool = False,
    multiple: bool = False,
    parsers: Sequence[OtherParser] = (),
) -> Playable:
    """Measure a recording for the player."""
    timeline = build_timeline(recording, on_progress, lenient=lenient, multiple=multiple)
    timeline.compare(parsers, on_progress)
    return Playable(recording, timeline, PatchWriter(timeline).take(), link)


def build_scene(
    playable: Playable, initial: InitialState, lesson: dict[str, Any] | None = None
) -> Scene:
    """Assemble the player's input."""
    recording = playable.recording
    provider = "no provider" if recording.has_made_up_events else recording.provider
    source = [provider, recording.model, recording.server]
    return {
        "id": playable.id,
        "patch": playable.patch,
        "about": {
            "title": recording.title,
            "origin": "live" if playable.patch is None else recording.origin,
            "source": " · ".join(filter(None, source)),
            "timed": recording.timed,
            "plain": recording.reading == "plain",
            "note": recording.note and reword(recording.note, ON_PAGE),
            "watch": what_to_watch(recording),
        },
        "link": playable.link,
        "initial": {"id": initial.id, "at": initial.at, "settings": initial.settings},
        "lesson": lesson,
        "themes": _THEMES,
        "samplingNote": SAMPLING_NOTE,
    }


def _theme(palette: Palette) -> dict[str, Any]:
    return {
        "colours": {"notch": palette.notch, "text": palette.text, "muted": palette.muted},
        "strokes": {name: stroke(name, palette) for name in palette.lines},
        "otherStrokes": other_strokes(palette),
        "layout": chart_layout(palette, "fields on screen"),
        "config": CONFIG,
    }


_THEMES: Final = {"light": _theme(LIGHT), "dark": _theme(DARK)}
