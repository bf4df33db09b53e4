"""The sidebar's lists of the bundled recordings and of the lessons."""

from functools import cache

import streamlit as st

from stream_struct.files.bundled import load_bundled
from stream_struct.player.links import READING
from stream_struct.player.topics import RECORDINGS_BY_TOPIC, bundled_title
from stream_struct.player.tour_file import BUNDLED, COURSE
from stream_struct.ui import components
from stream_struct.ui.session import Session
from stream_struct.ui.stream import Stream


@cache
def bundled(name: str) -> Stream:
    """Load a bundled recording once for all visitors, who only read it."""
    return Stream(name, load_bundled(name), {"recording": name}, {"recording": name})


def recording_picker(session: Session) -> Stream:
    """List the recordings by what they teach, and return the chosen one."""
    for number, (heading, group) in enumerate(RECORDINGS_BY_TOPIC.items()):
        key = f"topic-{number}"
        st.session_state[key] = session.recording if session.recording in group else None
        st.radio(
            heading,
            list(group),
            index=None,
            format_func=bundled_title,
            key=key,
            on_change=lambda key: session.choose(recording=st.session_state[key]),
            args=[key],
        )
    return bundled(session.recording)


def lesson_picker(session: Session) -> Stream:
    """List the lessons as their file now stands, and return the stream of the chosen one."""
    _other_tour_button(session)
    tour = session.read_tour()
    titles = [components.literal(lesson.title) for lesson in tour.lessons]
    st.session_state["lesson"] = session.lesson = min(session.lesson, len(titles))
    st.radio(
        components.literal(tour.title),
        range(1, len(titles) + 1),
        format_func=lambda number: f"{number} · {titles[number - 1]}",
        key="lesson",
        on_change=lambda: session.choose_number("lesson"),
    )
    lesson = tour.lessons[session.lesson - 1]
    playable, link = lesson.playable, session.place
    reading = {name: value for name, value in lesson.settings.items() if name in READING}
    return Stream(playable.id, playable.recording, link, lesson.source, playable, reading)


def _other_tour_button(session: Session) -> None:
    """Offer the course beside the bundled tour, and a way back from a tour that a link chose."""
    own = session.setup.lessons or BUNDLED
    if session.tour not in (None, own):
        label, name = f"Leave the {session.tour}", None
    elif own == BUNDLED:
        label, name = "Take the course: write a parser", COURSE
    else:
        return
    st.button(label, on_click=lambda: session.choose(tour=name, lesson=1), width="stretch")
