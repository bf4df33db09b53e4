"""The player on the page: its scene, and what it asks of the server."""

from dataclasses import replace
from typing import Any, Final

import streamlit as st

from stream_struct.player.lessons import LESSONS
from stream_struct.player.scene import Cue, Playable, build_scene
from stream_struct.ui import components
from stream_struct.ui.dialogs import cost_dialog, take_away_dialog
from stream_struct.ui.stream import Stream, measure
from stream_struct.ui.visit import Visit

_DIALOGS: Final = {"cost": cost_dialog, "take-away": take_away_dialog}


def prepare_scene(visit: Visit, stream: Stream) -> tuple[Playable, dict[str, Any]]:
    """Measure and cue a stream, showing the progress of whatever is slow."""
    bar = st.empty()
    reading = dict(visit.reading)
    is_over = not stream.measured or stream.measured.patch is not None
    try:
        playable = visit.keep(
            f"measured in {visit.source}",
            (stream.key, stream.link, reading, is_over),
            lambda: measure(stream, reading, lambda done: bar.progress(done, "Measuring…")),
        )
    finally:
        bar.empty()
    cue = visit.keep("cue", visit.moves, lambda: _cue(visit, playable))
    card = None
    if visit.source == "Lessons":
        lesson = LESSONS[visit.lesson - 1]
        playable = replace(playable, link={"lesson": str(visit.lesson)})
        card = {
            "number": visit.lesson,
            "count": len(LESSONS),
            "title": lesson.title,
            "text": lesson.words(playable.timeline.channel(lesson.channel)),
            "code": lesson.program,
        }
    return playable, build_scene(playable, cue, card)


def _cue(visit: Visit, playable: Playable) -> Cue:
    at, settings = visit.link.at, visit.link.settings
    if visit.source == "Lessons":
        lesson = LESSONS[visit.lesson - 1]
        channel = playable.timeline.channel(lesson.channel)
        own = {"policy": lesson.policy, "view": lesson.view, "panel": lesson.panel}
        settings = own | {"channel": channel.number} | settings
        at = lesson.position(channel) if at is None else at
    if settings.get("channel", 0) >= max(1, len(playable.timeline.channels)):
        problem = f"The link's channel={settings['channel']} is ignored: there is no such channel."
        visit.link.problems.append(problem)
    return Cue(at, settings)


def play(visit: Visit, stream: Stream, playable: Playable, scene: dict[str, Any]) -> None:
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
        _DIALOGS[request["dialog"]](stream, playable, Cue(link.at, link.settings))
