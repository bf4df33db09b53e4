"""The sidebar's lists of the bundled recordings and of the lessons."""

from functools import cache

import streamlit as st

from stream_struct.files.bundled import load_bundled
from stream_struct.player.links import READING
from stream_struct.player.shelf import SHELF, bundled_title
from stream_struct.ui import components
from stream_struct.ui.stream import Stream
from stream_struct.ui.visit import Visit


@cache
def bundled(name: str) -> Stream:
    """Load a bundled recording once for all visitors, who only read it."""
    return Stream(name, load_bundled(name), {"recording": name}, {"recording": name})


def recording_picker(visit: Visit) -> Stream:
    """List the recordings by what they teach, and return the chosen one."""
    for number, (heading, group) in enumerate(SHELF.items()):
        key = f"shelf-{number}"
        st.session_state[key] = visit.recording if visit.recording in group else None
        st.radio(
            heading,
            list(group),
            index=None,
            format_func=bundled_title,
            key=key,
            on_change=lambda key: visit.choose(recording=st.session_state[key]),
            args=[key],
        )
    return bundled(visit.recording)


def lesson_picker(visit: Visit) -> Stream:
    """List the lessons as their file now stands, and return the stream of the chosen one."""
    tour = visit.read_tour()
    titles = [components.literal(lesson.title) for lesson in tour.lessons]
    st.session_state["lesson"] = visit.lesson = min(visit.lesson, len(titles))
    st.radio(
        components.literal(tour.title),
        range(1, len(titles) + 1),
        format_func=lambda number: f"{number} · {titles[number - 1]}",
        key="lesson",
        on_change=lambda: visit.choose(lesson=st.session_state["lesson"]),
    )
    lesson = tour.lessons[visit.lesson - 1]
    playable, link = lesson.playable, visit.place
    reading = {name: value for name, value in lesson.settings.items() if name in READING}
    return Stream(playable.id, playable.recording, link, lesson.source, playable, reading)
