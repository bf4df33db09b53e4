"""The visitor's own stream: uploaded, pasted or named on the command line."""

from collections.abc import Callable
from typing import Final, TypeVar

import streamlit as st

from stream_struct.sources.loading import import_recordings
from stream_struct.sources.recording import Recording
from stream_struct.ui import launch
from stream_struct.ui.components import kept
from stream_struct.ui.scene import Playable, prepare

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
    upload = st.file_uploader(
        "Upload a stream",
        key="upload",
        on_change=lambda: st.session_state.update(pasted_last=False),
        help="A recording, an SSE body, JSON Lines, a HAR file, a vcrpy cassette or plain output.",
    )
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

    def read(identity: str, data: Callable[[], bytes], name: str) -> list[Recording]:
        return _latest(
            "imported",
            (identity, pointer),
            lambda: import_recordings(data(), name, pointer=pointer or None),
        )

    if pasted.strip() and (upload is None or st.session_state.get("pasted_last")):
        return _choose(read(pasted, lambda: pasted.encode(errors="replace"), "Pasted text"), None)
    if upload is not None:
        return _choose(read(upload.file_id, upload.getvalue, upload.name), None)
    return _choose(launch.opened, {}) if launch.opened else None


def _choose(recordings: list[Recording], link: dict[str, str] | None) -> Playable:
    index = 0
    if len(recordings) > 1:
        index = st.selectbox(
            f"This file holds {len(recordings)} streams",
            range(len(recordings)),
            format_func=lambda number: f"{number + 1}: {recordings[number].title}",
        )
    recording = recordings[index]
    return _latest("prepared", recording, lambda: prepare(recording, None if index else link))


def _latest(slot: str, key: object, make: Callable[[], _T]) -> _T:
    """Keep one result in the visitor's own session, so that it is private and leaves with them."""
    if slot not in st.session_state or st.session_state[slot][0] != key:
        with st.spinner("Reading the stream…"):
            st.session_state[slot] = key, make()
    result: _T = st.session_state[slot][1]
    return result
