"""The page: a source in the sidebar, the player beside it, and the dialogs that it opens."""

from contextlib import suppress
from typing import Final, get_args
from urllib.parse import parse_qs

import streamlit as st

from stream_struct.errors import StreamStructError
from stream_struct.ui import catalogue, components, live_panel, own_files, stage
from stream_struct.ui.setup import Setup
from stream_struct.ui.stream import Stream
from stream_struct.ui.visit import Source, Visit, current_visit

_BARE: Final = Setup()
_LEFT_LIVE: Final = "Leaving Live stopped the request. What had arrived is kept there."


def page(setup: Setup = _BARE) -> None:
    """Draw the app for one run of the script."""
    st.set_page_config("stream_struct", layout="wide", initial_sidebar_state=300)
    visit = current_visit(setup)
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

    scene_id = None
    try:
        with st.sidebar:
            stream = _sidebar(visit)
        if stream is not None:
            with messages:
                playable, scene = stage.prepare_scene(visit, stream)
            with place:
                stage.play(visit, stream, playable, scene)
            scene_id = playable.id
        else:
            words = live_panel.invitation() if visit.source == "Live" else own_files.INVITATION
            messages.container(key="invitation").markdown(words, anchors=False)
    except StreamStructError as error:
        components.alert(str(error), messages.error)
    for problem in visit.link.problems:
        components.alert(problem, messages.warning)

    def go_through_history() -> None:
        query = str(st.session_state["frame"]["went"]["search"]).removeprefix("?")
        visit.open(parse_qs(query, keep_blank_values=True))

    with unseen:
        counts = {"choices": visit.choices, "mistakes": visit.mistakes}
        components.frame(key="frame", data=[counts], on_went_change=go_through_history)
        if run:
            live_panel.forward(run, scene_id if visit.source == "Live" else None)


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
