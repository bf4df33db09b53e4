"""The player on the page: its scene, and what it asks of the server."""

from dataclasses import replace
from typing import Any

import streamlit as st

from stream_struct.errors import SourceError
from stream_struct.player.cues import compared
from stream_struct.player.moments import cue_at
from stream_struct.player.scene import Cue, Playable, Scene, build_scene
from stream_struct.player.tour import Lesson
from stream_struct.ui import components
from stream_struct.ui.dialogs import cost_dialog, take_away_dialog
from stream_struct.ui.stream import Stream, measure, reading_for
from stream_struct.ui.visit import Visit


def prepare_scene(visit: Visit, stream: Stream) -> tuple[Playable, Scene]:
    """Measure and cue a stream, showing the progress of whatever is slow."""
    setup, bar = visit.setup, st.empty()
    reading = reading_for(stream, visit.reading, setup)
    parsers = ", ".join(["our parser", *(reading["compare"] or ())])
    words = components.literal(f"Measuring the stream with {parsers}…")
    is_live = stream.measured is not None and stream.measured.patch is None
    try:
        playable = visit.keep(
            f"measured in {visit.source}",
            (stream.key, stream.link, reading, is_live),
            lambda: measure(stream, reading, setup, lambda share: bar.progress(share, words)),
        )
    finally:
        bar.empty()

    tour = setup.tour.read() if visit.source == "Lessons" else None
    lesson = tour.lessons[visit.lesson - 1] if tour else None
    cue = visit.keep(
        "cue", (visit.moves, lesson and lesson.cue.id), lambda: _cue(visit, playable, lesson)
    )
    cue = replace(cue, settings=cue.settings | reading)
    scene = build_scene(playable, cue, tour.card(visit.lesson) if tour else None)
    return playable, scene | {"comparable": setup.others_for(stream.recording)}


def _cue(visit: Visit, playable: Playable, lesson: Lesson | None) -> Cue:
    """Obey as much of the visit's link as this stream allows, and say what it does not."""
    link, timeline = visit.link, playable.timeline
    settings: dict[str, Any] = dict(link.settings)
    try:
        cue_at(timeline, None, settings)
    except SourceError as error:
        link.problems.append(f"The link's channel={settings.pop('channel')} is ignored. {error}")
    unnamed = Cue(lesson.cue.at, lesson.cue.settings | settings) if lesson else Cue(None, settings)
    if link.at is None:
        return unnamed
    try:
        return cue_at(timeline, link.at, (lesson.settings if lesson else {}) | settings)
    except SourceError as error:
        if isinstance(link.at, int):
            link.problems.append(f"The link's at={link.at} is past the end, {timeline.size}.")
            return replace(unnamed, at=timeline.size)
        link.problems.append(f"The link's at is ignored. {error}")
        return unnamed


def play(visit: Visit, stream: Stream, playable: Playable, scene: Scene) -> None:
    """Show the player. It words its requests as links, so they are checked in the same way."""

    def turn_lesson() -> None:
        link = visit.read_link(st.session_state["player"]["lesson"])
        if link.lesson:
            present = link.settings.get("present", False)
            visit.choose(source="Lessons", lesson=link.lesson, present=present)

    result = components.player(
        key="player",
        data=[scene, components.plotly_url()],
        on_lesson_change=turn_lesson,
        on_read_change=lambda: visit.read_again(st.session_state["player"]["read"]),
        on_dialog_change=lambda: None,
    )
    if request := result.get("dialog"):
        link = visit.read_link(request)
        cue = Cue(link.at if isinstance(link.at, int) else None, link.settings)
        if request["dialog"] == "cost":
            cost_dialog(playable, cue, compared(cue.settings, visit.setup.parsers))
        else:
            take_away_dialog(stream, playable, cue)
