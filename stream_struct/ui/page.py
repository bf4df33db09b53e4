"""The page: a source in the sidebar, the player beside it, and the dialogs that it opens."""

from contextlib import suppress
from typing import Final, get_args

import streamlit as st

from stream_struct.errors import StreamStructError
from stream_struct.ui import catalogue, components, live_panel, own_files, playback
from stream_struct.ui.session import Session, Source, current_session
from stream_struct.ui.setup import Setup
from stream_struct.ui.stream import Stream

_BARE: Final = Setup()
_LEFT_LIVE: Final = "Leaving Live stopped the request. What had arrived is kept there."


def page(setup: Setup = _BARE) -> None:
    """Draw the app for one run of the script."""
    st.set_page_config("stream_struct", layout="wide", initial_sidebar_state=300)
    session = current_session(setup)
    session.begin_run()
    hidden = "" if session.source == "Your file" else ":has(> .st-key-own) { display: none; }"
    st.html(f"<style>{components.PAGE_STYLE}{hidden}</style>")
    # A component keeps its state only while it stays in the same container.
    messages, place, unseen = st.container(), st.container(), st.container(key="unseen")
    with unseen:
        components.plotly_preload()

    run = live_panel.running(session)
    if run and session.source != "Live" and _LEFT_LIVE not in session.link.problems:
        run.stop("you left the Live page")
        session.link.problems.append(_LEFT_LIVE)

    playing = None
    try:
        with st.sidebar:
            stream = _sidebar(session)
        if stream is not None:
            with messages:
                playing = playback.prepare(session, stream)
        else:
            words = live_panel.invitation() if session.source == "Live" else own_files.INVITATION
            messages.container(key="invitation").markdown(words, anchors=False)
    except StreamStructError as error:
        components.alert(str(error), messages.error)
    try:
        with place:
            playback.show(session, playing)
    except StreamStructError as error:  # from a dialog
        components.alert(str(error), messages.error)
    for problem in session.link.problems:
        components.alert(problem, messages.warning)

    with unseen:
        components.frame(
            key="frame", data=[{"choices": session.choices, "mistakes": session.mistakes}]
        )
        if run:
            scene_id = playing.playable.id if playing and session.source == "Live" else None
            live_panel.forward(run, scene_id)


def _sidebar(session: Session) -> Stream | None:
    st.header("stream_struct", anchor=False)
    st.session_state["source"] = session.source
    st.segmented_control(
        "Source",
        get_args(Source),
        required=True,
        key="source",
        on_change=lambda: session.switch(st.session_state["source"]),
        label_visibility="collapsed",
        width="stretch",
    )
    # An uploader that leaves the page forgets its file, so once shown it is only ever hidden.
    with st.container(key="own"):
        if session.source == "Your file":
            return own_files.picker(session)
        if "upload" in st.session_state:
            with suppress(StreamStructError):
                own_files.picker(session)
    pickers = {
        "Recordings": catalogue.recording_picker,
        "Lessons": catalogue.lesson_picker,
        "Live": live_panel.request_form,
    }
    return pickers[session.source](session)
