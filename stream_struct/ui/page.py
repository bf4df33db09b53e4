"""The page: a source in the sidebar, the player beside it, and the dialogs that it opens."""

from importlib.resources import files
from typing import Final, get_args

import streamlit as st

from stream_struct.errors import StreamStructError
from stream_struct.player.lessons import LESSONS
from stream_struct.player.links import parse_link
from stream_struct.player.scene import Cue, Playable, Scene, build_scene
from stream_struct.ui import catalogue, components, live_panel, own_files
from stream_struct.ui.dialogs import cost_dialog, take_away_dialog
from stream_struct.ui.visit import Source, Visit, current_visit

_STYLE: Final = (files("stream_struct.ui") / "page.css").read_text(encoding="utf-8")
_HIDE_SIDEBAR: Final = (
    '[data-testid="stSidebar"], [data-testid="stHeader"] { display: none !important; }'
)
_DIALOGS: Final = {"cost": cost_dialog, "take-away": take_away_dialog}
_INVITATIONS: Final = {"Your file": own_files.INVITATION, "Live": live_panel.INVITATION}


def page() -> None:
    """Draw the app for one run of the script."""
    st.set_page_config("stream_struct", layout="wide", initial_sidebar_state=300)
    visit = current_visit()
    st.html(f"<style>{_STYLE}{_HIDE_SIDEBAR if visit.present else ''}</style>")
    # The player keeps its state only while it stays in the same container.
    messages, stage, unseen = st.container(), st.container(), st.container(key="unseen")

    with messages:
        for problem in visit.problems:
            components.alert(problem, st.warning)
    try:
        with st.sidebar:
            chosen = _sidebar(visit)
    except StreamStructError as error:
        components.alert(str(error), messages.error)
    else:
        if chosen is None:
            messages.container(key="invitation").markdown(_INVITATIONS[visit.source], anchors=False)
        else:
            with stage:
                _play(visit, *chosen)

    with unseen:
        if (run := live_panel.current_run()) and not run.finished:
            if visit.source != "Live":
                run.stop()
            live_panel.forward(run)


def _sidebar(visit: Visit) -> tuple[Playable, Scene] | None:
    st.header("stream_struct", anchor=False)
    st.session_state["source"] = visit.source
    st.segmented_control(
        "Source",
        get_args(Source),
        required=True,
        key="source",
        on_change=lambda: visit.move(source=st.session_state["source"]),
        label_visibility="collapsed",
        width="stretch",
    )
    if visit.source == "Lessons":
        catalogue.lesson_picker(visit)
        return catalogue.lesson_scene(visit.lesson, visit.cue)
    playable: Playable | None
    if visit.source == "Recordings":
        catalogue.recording_picker(visit)
        playable = catalogue.bundled(visit.recording)
    else:
        playable = own_files.picker() if visit.source == "Your file" else live_panel.request_form()
    return (playable, build_scene(playable, visit.cue)) if playable else None


def _play(visit: Visit, playable: Playable, scene: Scene) -> None:
    def turn_lesson() -> None:
        asked = {"lesson": str(st.session_state["player"]["lesson"])}
        if number := parse_link(asked, len(LESSONS)).lesson:
            visit.move(source="Lessons", lesson=number)

    wanted = scene["cue"]["settings"].get("channel")
    if wanted and wanted >= len(playable.timeline.channels) and playable.patch:
        st.warning(f"The link's channel={wanted} is ignored: this stream has no such channel.")
    result = components.player(
        key="player",
        data=[scene, components.plotly_url()],
        on_lesson_change=turn_lesson,
        on_dialog_change=lambda: None,
    )
    if request := result.get("dialog"):
        # The player describes its moment as a link does, so it is checked in the same way.
        link = parse_link(request)
        _DIALOGS[request["dialog"]](playable, Cue(link.at, link.settings))
