"""The bundled recordings and the lessons: their sidebar lists and their scenes."""

from dataclasses import replace

import streamlit as st

from stream_struct.files.bundled import bundled_names, load_bundled
from stream_struct.player.lessons import LESSONS
from stream_struct.player.scene import Cue, Playable, Scene, build_scene, prepare
from stream_struct.ui.visit import Visit


@st.cache_resource(max_entries=32, show_spinner=False)
def bundled(name: str) -> Playable:
    """Measure a bundled recording once for all visitors, who only read it."""
    return prepare(load_bundled(name), link={"recording": name})


@st.cache_data(max_entries=1, show_spinner=False)
def _titles() -> dict[str, str]:
    return {name: load_bundled(name).title for name in bundled_names()}


def recording_picker(visit: Visit) -> None:
    """List the recordings."""
    titles = _titles()
    st.session_state["recording"] = visit.recording
    st.radio(
        "Recording",
        list(titles),
        format_func=titles.__getitem__,
        key="recording",
        on_change=lambda: visit.move(recording=st.session_state["recording"]),
    )


def lesson_picker(visit: Visit) -> None:
    """List the lessons."""
    st.session_state["lesson"] = visit.lesson
    st.radio(
        "Lesson",
        range(1, len(LESSONS) + 1),
        format_func=lambda number: f"{number} · {LESSONS[number - 1].title}",
        key="lesson",
        on_change=lambda: visit.move(lesson=st.session_state["lesson"]),
    )
    st.link_button("Present on a projector", f"?lesson={visit.lesson}&present=1", width="stretch")


def lesson_scene(number: int, cue: Cue) -> tuple[Playable, Scene]:
    """Set the stage for a lesson. What the link asked for, in `cue`, has the last word."""
    lesson = LESSONS[number - 1]
    playable = replace(bundled(lesson.recording), link={"lesson": str(number)})
    channel = playable.timeline.channel(lesson.channel)
    settings = {
        "policy": lesson.policy,
        "view": lesson.view,
        "panel": lesson.panel,
        "channel": channel.number,
    }
    at = lesson.position(channel) if cue.at is None else cue.at
    card = {
        "number": number,
        "count": len(LESSONS),
        "title": lesson.title,
        "text": lesson.words(channel),
        "code": lesson.program,
    }
    return playable, build_scene(playable, Cue(at, settings | cue.settings, cue.id), card)
