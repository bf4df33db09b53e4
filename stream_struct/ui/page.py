"""The page: a source in the sidebar, the player beside it, and the dialogs that it opens."""

from contextlib import suppress
from typing import Final, get_args

import streamlit as st

from stream_struct.errors import StreamStructError
from stream_struct.ui import catalogue, components, live_panel, own_files, playback
from stream_struct.ui.setup import Setup
from stream_struct.ui.stream import Stream
from stream_struct.ui.visit import Source, Visit, current_visit

_BARE: Final = Setup()
_LEFT_LIVE: Final = "Leaving Live stopped the request. What had arrived is kept there."


def page(setup: Setup = _BARE) -> None:
    """Draw the app for one run of the script."""
    st.set_page_config("stream_struct", layout="wide", initial_sidebar_state=300)
    visit = current_visit(setup)
    visit.begin_run()
    hidden = "" if visit.source == "Your file" else ":has(> .st-key-own) { display: none; }"
    st.html(f"<style>{components.PAGE_STYLE}{hidden}</style>")
    # A component keeps its state only while it stays in the same container.
    messages, place, unseen = st.container(), st.container(), st.container(key="unseen")
    with unseen:
        components.plotly_preload()

    run = live_panel.running(visit)
    if run and visit.source != "Live" and _LEFT_LIVE not in visit.link.problems:
        run.stop("you left the Live page")
        visit.link.problems.append(_LEFT_LIVE)

    playing = None
    try:
        with st.sidebar:
            stream = _sidebar(visit)
        if stream is not None:
            with messages:
                playing = playback.prepare(visit, stream)
        else:
            words = live_panel.invitation() if visit.source == "Live" else own_files.INVITATION
            messages.container(key="invitation").markdown(words, anchors=False)
    except StreamStructError as error:
        components.alert(str(error), messages.error)
    try:
        with place:
            playback.show(visit, playing)
    except StreamStructError as error:  # from a dialog
        components.alert(str(error), messages.error)
    for problem in visit.link.problems:
        components.alert(problem, messages.warning)

    with unseen:
        components.frame(key="frame", data=[{"choices": visit.choices, "mistakes": visit.mistakes}])
        if run:
            scene_id = playing.playable.id if playing and visit.source == "Live" else None
            live_panel.forward(run, scene_id)


def _sidebar(visit: Visit) -> Stream | None:
    st.header("stream_struct", anchor=False)
    st.session_state["source"] = visit.source
    st.segmented_control(
        "Source",
        get_args(Source),
        required=True,
        key="source",
        on_change=lambda: visit.switch(st.session_state["source"]),
        label_visibility="collapsed",
        width="stretch",
    )
    # An uploader that leaves the page forgets its file, so once shown it is only ever hidden.
    with st.container(key="own"):
        if visit.source == "Your file":
            return own_files.picker(visit)
        if "upload" in st.session_state:
            with suppress(StreamStructError):
                own_files.picker(visit)
    pickers = {
        "Recordings": catalogue.recording_picker,
        "Lessons": catalogue.lesson_picker,
        "Live": live_panel.request_form,
    }
    return pickers[visit.source](visit)
