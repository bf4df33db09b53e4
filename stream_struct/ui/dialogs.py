"""The dialogs that the player opens: what parsing costs, and what can be taken away.

Closing one reruns the page, which removes it. Otherwise it would reopen on its old content.
"""

from collections.abc import Sequence

import streamlit as st

from stream_struct.analysis.channel import ChannelTimeline
from stream_struct.analysis.charts import CONFIG, DARK, LIGHT, cost_chart
from stream_struct.analysis.cost import BUDGET_SECONDS, conclusion, measure_cost
from stream_struct.analysis.figure import growth_figure
from stream_struct.analysis.foreign import OtherParser
from stream_struct.analysis.growth import Growth
from stream_struct.files.saving import recording_file
from stream_struct.player.export import export_html
from stream_struct.player.scene import InitialState, Playable
from stream_struct.player.snippet import snippet
from stream_struct.player.topics import bundled_name
from stream_struct.player.tour_file import lesson_toml
from stream_struct.ui import components
from stream_struct.ui.stream import Stream


@st.dialog("What parsing this stream costs", width="large", on_dismiss="rerun")
def cost_dialog(playable: Playable, initial: InitialState, parsers: Sequence[OtherParser]) -> None:
    """Time every way on the channel on screen."""
    channel = _channel_with_document(playable, initial)
    if channel is None:
        st.info("This channel holds no JSON to time.")
        return
    progress = st.progress(0.0, f"Timing every way, for up to {BUDGET_SECONDS:g} seconds…")
    cost = measure_cost(channel, progress.progress, parsers)
    progress.empty()
    st.markdown(conclusion(cost))
    palette = DARK if st.context.theme.type == "dark" else LIGHT
    st.plotly_chart(cost_chart(cost, palette), theme=None, config=CONFIG)
    sampled = any(line.estimated for line in cost.lines)
    st.caption(
        "CPU time on the server, just now, to get a value after each delta. "
        + ("A figure with “about” is estimated from a sample." if sampled else "All were timed.")
    )


@st.dialog("Take it away", width="large", on_dismiss="rerun")
def take_away_dialog(stream: Stream, playable: Playable, initial: InitialState) -> None:
    """Offer the figure, the player, the recording and a program."""
    policy = initial.settings.get("policy", "eager")
    channel = _channel_with_document(playable, initial)
    figure, files = st.columns(2, gap="large")
    with figure:
        st.markdown("**The figure**")
        if channel is None:
            st.info("This channel holds no JSON to measure.")
        else:
            drawing = growth_figure(Growth(channel), policy)
            components.downloads(data={"figure": drawing, "name": stream.name})
    with files:
        st.markdown("**The player**, as one file that works offline, or the raw recording")
        with st.container(horizontal=True):
            st.download_button(
                "Download player",
                export_html(playable, initial),  # if deferred, the button would lose the focus
                f"{stream.name}.html",
                "text/html",
                on_click="ignore",
            )
            recording_download(stream)
        st.markdown("**Use this in your code**")
        name = bundled_name(stream.recording) or f"{stream.name}.jsonl"
        st.code(snippet(name, playable.timeline, initial.settings))
    _copy_as_lesson(stream, playable, initial)


def _copy_as_lesson(stream: Stream, playable: Playable, initial: InitialState) -> None:
    source = stream.source or {"recording": f"{stream.name}.jsonl"}
    lesson = lesson_toml(playable, initial, source)
    words, text = st.columns(2, gap="large")
    with words:
        st.markdown("**This moment as a lesson**, for a tour that you open with `--lessons`")
        components.copy_button(data=["Copy as lesson", lesson])
        if not stream.source:
            st.caption("Download the recording too, and keep it beside the tour.")
    text.code(lesson, language="toml")


def recording_download(stream: Stream) -> None:
    """Offer the stream as a recording."""
    st.download_button(
        "Download recording",
        lambda: recording_file(stream.recording),
        f"{stream.name}.jsonl",
        "application/jsonl",
        on_click="ignore",
    )


def _channel_with_document(playable: Playable, initial: InitialState) -> ChannelTimeline | None:
    chosen = (c for c in playable.timeline.channels if c.number == initial.settings.get("channel"))
    return next((channel for channel in chosen if channel.recorder.valid), None)
