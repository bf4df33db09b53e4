"""The sidebar's lists of the bundled recordings and of the lessons."""

from functools import cache

import streamlit as st

from stream_struct.files.bundled import load_bundled
from stream_struct.player.lessons import LESSONS
from stream_struct.player.shelf import SHELF, bundled_title
from stream_struct.ui.stream import Stream
from stream_struct.ui.visit import Visit


@cache
def bundled(name: str) -> Stream:
    """Load a bundled recording once for all visitors, who only read it."""
    return Stream(name, load_bundled(name), {"recording": name})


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
    """List the lessons, and return the stream of the chosen one."""
    st.session_state["lesson"] = visit.lesson
    st.radio(
        "Lesson",
        range(1, len(LESSONS) + 1),
        format_func=lambda number: f"{number} · {LESSONS[number - 1].title}",
        key="lesson",
        on_change=lambda: visit.choose(lesson=st.session_state["lesson"]),
    )
    return bundled(LESSONS[visit.lesson - 1].recording)
