"""The player on the page: the scene that it is given, and what it asks of the server."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import streamlit as st

from stream_struct.errors import SourceError
from stream_struct.player.cues import compared
from stream_struct.player.links import CARRIED_OVER
from stream_struct.player.moments import cue_at
from stream_struct.player.scene import Cue, Playable, Scene, build_scene
from stream_struct.player.tour import Lesson
from stream_struct.ui import components
from stream_struct.ui.dialogs import cost_dialog, take_away_dialog
from stream_struct.ui.engine_address import locate_engine
from stream_struct.ui.stream import Stream, measure, reading_for
from stream_struct.ui.visit import Visit


@dataclass(frozen=True, slots=True)
class Playback:
    """A stream that is measured and ready for the player."""

    stream: Stream
    playable: Playable
    scene: Scene


def prepare(visit: Visit, stream: Stream) -> Playback:
    """Measure a stream as the visitor reads it, and find where the player is to start."""
    tour = visit.read_tour() if visit.source == "Lessons" else None
    lesson = tour.lessons[visit.lesson - 1] if tour else None
    # A lesson says how its stream is read, so it ignores the command line's options.
    own_reading = reading_for(stream, {} if lesson else visit.setup.reading, visit.setup)
    reading = reading_for(stream, own_reading | visit.reading, visit.setup)
    playable = _measure_with_progress(visit, stream, reading)

    own = lesson.cue if lesson else Cue()
    cue = visit.keep(
        "cue", (visit.move.id, lesson and own.id), lambda: _follow_link(visit, playable, lesson)
    )
    cue = replace(cue, settings=cue.settings | reading)
    scene = build_scene(playable, cue, tour.card(visit.lesson) if tour else None)
    scene["own"] = {"at": own.at, "settings": own.settings | own_reading}
    scene["comparable"] = visit.setup.others_for(stream.recording)
    return Playback(stream, playable, scene)


def show(visit: Visit, playback: Playback | None) -> None:
    """Show the player. It is on the page even with nothing to play, since it keeps the address."""

    def open_request() -> None:
        if request := st.session_state.get("player", {}).get("request"):
            visit.open(request["query"], request["id"])

    page = {
        "scene": playback and playback.scene,
        "source": visit.source,
        "place": visit.place,
        "move": asdict(visit.move),
        "request": visit.request,
        "carriedOver": CARRIED_OVER,
        "engine": _engine_reply(visit),
    }
    result = components.player(
        key="player",
        data=[page, components.plotly_url()],
        on_request_change=open_request,
        on_engine_change=lambda: None,
        on_dialog_change=lambda: None,
    )
    if playback and (request := result.get("dialog")):
        _open_dialog(visit, playback, request)


def _engine_reply(visit: Visit) -> dict[str, str] | None:
    """Answer the editor's last request for the engine, if it has made one."""
    asked = st.session_state.get("player", {}).get("engine")
    if not isinstance(asked, str):
        return None
    return {"id": asked} | visit.keep("engine", asked, lambda: locate_engine(visit.setup.runtime))


def _measure_with_progress(visit: Visit, stream: Stream, reading: dict[str, Any]) -> Playable:
    bar = st.empty()
    parsers = ", ".join(["our parser", *(reading["compare"] or ())])
    words = components.literal(f"Measuring the stream with {parsers}…")
    is_live = stream.measured is not None and stream.measured.patch is None
    try:
        return visit.keep(
            f"measured in {visit.source}",
            (stream.key, stream.link, reading, is_live),
            lambda: measure(stream, reading, visit.setup, lambda share: bar.progress(share, words)),
        )
    finally:
        bar.empty()


def _follow_link(visit: Visit, playable: Playable, lesson: Lesson | None) -> Cue:
    """Obey as much of the visit's link as this stream allows, and warn of the rest."""
    link, timeline = visit.link, playable.timeline
    asked: dict[str, Any] = dict(link.settings)
    try:
        cue_at(timeline, None, asked)
    except SourceError as error:
        link.problems.append(f"The link's channel={asked.pop('channel')} is ignored. {error}")
    cue = Cue(lesson.cue.at, lesson.cue.settings | asked) if lesson else Cue(None, asked)
    if link.at is None:
        return cue
    try:
        # A named moment is looked for in every channel, not only in that of the lesson's moment.
        found = cue_at(timeline, link.at, (lesson.settings if lesson else {}) | asked)
    except SourceError as error:
        if isinstance(link.at, int):
            link.problems.append(f"The link's at={link.at} is past the end, {timeline.size}.")
            return replace(cue, at=timeline.size)
        link.problems.append(f"The link's at is ignored. {error}")
        return cue
    return Cue(found.at, cue.settings | found.settings)


def _open_dialog(visit: Visit, playback: Playback, request: dict[str, str]) -> None:
    """Open the dialog that the player asks for. The request is a link, and is checked as one."""
    link = visit.read_link(request)
    settings = playback.scene["own"]["settings"] | link.settings
    cue = Cue(link.at if isinstance(link.at, int) else None, settings)
    if request["dialog"] == "cost":
        cost_dialog(playback.playable, cue, compared(settings, visit.setup.parsers))
    else:
        take_away_dialog(playback.stream, playback.playable, cue)
