"""The player on the page: the scene that it is given, and what it asks of the server."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import streamlit as st

from stream_struct.errors import SourceError
from stream_struct.player.links import CARRIED_OVER
from stream_struct.player.moments import initial_state_at
from stream_struct.player.scene import InitialState, Playable, Scene, build_scene
from stream_struct.player.settings import compared
from stream_struct.player.tour import Lesson
from stream_struct.ui import components
from stream_struct.ui.dialogs import cost_dialog, take_away_dialog
from stream_struct.ui.engine_address import locate_engine
from stream_struct.ui.session import Session
from stream_struct.ui.stream import Stream, measure, reading_for


@dataclass(frozen=True, slots=True)
class Playback:
    """A stream that is measured and ready for the player."""

    stream: Stream
    playable: Playable
    scene: Scene


def prepare(session: Session, stream: Stream) -> Playback:
    """Measure a stream as the visitor reads it, and find where the player is to start."""
    tour = session.read_tour() if session.source == "Lessons" else None
    lesson = tour.lessons[session.lesson - 1] if tour else None
    # A lesson says how its stream is read, so it ignores the command line's options.
    own_reading = reading_for(stream, {} if lesson else session.setup.reading, session.setup)
    reading = reading_for(stream, own_reading | session.reading, session.setup)
    playable = _measure_with_progress(session, stream, reading)

    own = lesson.initial if lesson else InitialState()
    initial = session.keep(
        "initial",
        (session.move.id, lesson and own.id),
        lambda: _follow_link(session, playable, lesson),
    )
    initial = replace(initial, settings=initial.settings | reading)
    scene = build_scene(playable, initial, tour.card(session.lesson) if tour else None)
    scene["own"] = {"at": own.at, "settings": own.settings | own_reading}
    scene["comparable"] = session.setup.others_for(stream.recording)
    return Playback(stream, playable, scene)


def show(session: Session, playback: Playback | None) -> None:
    """Show the player. It is on the page even with nothing to play, since it keeps the address."""

    def open_request() -> None:
        if request := st.session_state.get("player", {}).get("request"):
            session.open(request["query"], request["id"])

    page = {
        "scene": playback and playback.scene,
        "source": session.source,
        "place": session.place,
        "move": asdict(session.move),
        "request": session.request,
        "carriedOver": CARRIED_OVER,
        "engine": _engine_reply(session),
    }
    result = components.player(
        key="player",
        data=[page, components.plotly_url()],
        on_request_change=open_request,
        on_engine_change=lambda: None,
        on_dialog_change=lambda: None,
    )
    if playback and (request := result.get("dialog")):
        _open_dialog(session, playback, request)


def _engine_reply(session: Session) -> dict[str, str] | None:
    """Answer the editor's last request for the engine, if it has made one."""
    asked = st.session_state.get("player", {}).get("engine")
    if not isinstance(asked, str):
        return None
    return {"id": asked} | session.keep(
        "engine", asked, lambda: locate_engine(session.setup.runtime)
    )


def _measure_with_progress(session: Session, stream: Stream, reading: dict[str, Any]) -> Playable:
    bar = st.empty()
    parsers = ", ".join(["our parser", *(reading["compare"] or ())])
    words = components.literal(f"Measuring the stream with {parsers}…")
    is_live = stream.measured is not None and stream.measured.patch is None
    try:
        return session.keep(
            f"measured in {session.source}",
            (stream.key, stream.link, reading, is_live),
            lambda: measure(
                stream, reading, session.setup, lambda share: bar.progress(share, words)
            ),
        )
    finally:
        bar.empty()


def _follow_link(session: Session, playable: Playable, lesson: Lesson | None) -> InitialState:
    """Obey as much of the session's link as this stream allows, and warn of the rest."""
    link, timeline = session.link, playable.timeline
    asked: dict[str, Any] = dict(link.settings)
    try:
        initial_state_at(timeline, None, asked)
    except SourceError as error:
        link.problems.append(f"The link's channel={asked.pop('channel')} is ignored. {error}")
    initial = (
        InitialState(lesson.initial.at, lesson.initial.settings | asked)
        if lesson
        else InitialState(None, asked)
    )
    if link.at is None:
        return initial
    try:
        # A named moment is looked for in every channel, not only in that of the lesson's moment.
        found = initial_state_at(timeline, link.at, (lesson.settings if lesson else {}) | asked)
    except SourceError as error:
        if isinstance(link.at, int):
            link.problems.append(f"The link's at={link.at} is past the end, {timeline.size}.")
            return replace(initial, at=timeline.size)
        link.problems.append(f"The link's at is ignored. {error}")
        return initial
    return InitialState(found.at, initial.settings | found.settings)


def _open_dialog(session: Session, playback: Playback, request: dict[str, str]) -> None:
    """Open the dialog that the player asks for. The request is a link, and is checked as one."""
    link = session.read_link(request)
    settings = playback.scene["own"]["settings"] | link.settings
    initial = InitialState(link.at if isinstance(link.at, int) else None, settings)
    if request["dialog"] == "cost":
        cost_dialog(playback.playable, initial, compared(settings, session.setup.parsers))
    else:
        take_away_dialog(playback.stream, playback.playable, initial)
