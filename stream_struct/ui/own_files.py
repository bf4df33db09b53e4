"""The visitor's own stream: uploaded, pasted or named on the command line."""

from collections.abc import Callable
from typing import Final, TypeVar

import streamlit as st

from stream_struct.files.loading import import_recordings
from stream_struct.files.recording import Recording
from stream_struct.player.scene import Playable, prepare
from stream_struct.ui import launch
from stream_struct.ui.components import kept

INVITATION: Final = """
### Play your own stream

Upload or paste it in the sidebar. It is recognised by its content.

| What you have | Where it comes from |
| --- | --- |
| A recording | `stream-struct record`, or **Download recording** here |
| A response body | `curl -N` or `curl -i` |
| A HAR file | your browser's network tab |
| A cassette | vcrpy |
| Events or deltas | your own logs, as JSON Lines or an array |
| Plain output | the model's text: whole, cut short or fenced |
"""

_T = TypeVar("_T")


def picker() -> Playable | None:
    """Show the inputs and return the chosen stream. Raise what is wrong with it, if anything."""
    st.file_uploader(
        "Upload a stream",
        key="upload",
        on_change=_keep_upload,
        help="A recording, an SSE body, JSON Lines, a HAR file, a vcrpy cassette or plain output.",
    )
    upload = st.session_state.get("file")
    pasted = st.text_area(
        "Or paste one",
        height=130,
        on_change=lambda: st.session_state.update(pasted_last=True),
        placeholder='data: {"choices": [{"delta": …',
        **kept("paste"),
    )
    pointer = st.text_input(
        "JSON Pointer to the delta",
        placeholder="/token/text",
        help="Only for events that no known provider sends.",
        **kept("pointer"),
    ).strip()

    def read(identity: str, data: Callable[[], bytes], name: str) -> Playable:
        recordings = _latest(
            "imported",
            (identity, pointer),
            lambda: import_recordings(data(), name, pointer=pointer or None),
        )
        index = _choose(recordings)
        return _latest("prepared", (identity, pointer, index), lambda: _prepare(recordings[index]))

    if pasted.strip() and (upload is None or st.session_state.get("pasted_last")):
        return read(pasted, lambda: pasted.encode(errors="replace"), "Pasted text")
    if upload is not None:
        return read(upload.file_id, upload.getvalue, upload.name)
    return launch.opened_stream(_choose(launch.opened)) if launch.opened else None


def _keep_upload() -> None:
    """Keep the file apart, since the uploader is emptied while another source is on screen."""
    st.session_state.update(file=st.session_state["upload"], pasted_last=False)


def _choose(recordings: list[Recording]) -> int:
    if len(recordings) == 1:
        return 0
    return st.selectbox(
        f"This file holds {len(recordings)} streams",
        range(len(recordings)),
        format_func=lambda number: f"{number + 1}: {recordings[number].title}",
    )


def _prepare(recording: Recording) -> Playable:
    bar = st.empty()
    try:
        return prepare(recording, None, lambda share: bar.progress(share, "Measuring the stream…"))
    finally:
        bar.empty()


def _latest(slot: str, key: object, make: Callable[[], _T]) -> _T:
    """Keep one result in the visitor's own session, so that it is private and leaves with them."""
    if slot not in st.session_state or st.session_state[slot][0] != key:
        st.session_state[slot] = key, make()
    result: _T = st.session_state[slot][1]
    return result
