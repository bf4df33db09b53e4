"""The page's custom components, and what it adds to Streamlit's own."""

import re
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Final, Literal, TypedDict

import streamlit as st
from streamlit.components.v1 import declare_component
from streamlit.components.v2 import component

from stream_struct.controls import ON_PAGE, reword
from stream_struct.player.assets import player_css, player_file, player_js, plotly_script

_UI: Final = files("stream_struct.ui")
PAGE_STYLE: Final = (_UI / "page.css").read_text(encoding="utf-8")

# Plotly's layout breaks inside a shadow root, so no component isolates its styles. The player and
# the feed take their data as a list: Streamlit would import pandas to search a dict for dataframes.
player: Final = component(
    "stream_struct_player",
    js=player_js("component.js"),
    css=player_css(),
    isolate_styles=False,
)
feed: Final = component("stream_struct_feed", js=player_file("feed.js"), isolate_styles=False)
frame: Final = component(
    "stream_struct_frame",
    js=(_UI / "frame.js").read_text(encoding="utf-8"),
    isolate_styles=False,
)
copy_button: Final = component(
    "stream_struct_copy",
    html='<div class="ss-downloads"><button></button></div>',
    js=(_UI / "copy.js").read_text(encoding="utf-8"),
    isolate_styles=False,
)
downloads: Final = component(
    "stream_struct_downloads",
    html="""
        <div class="ss-downloads">
            <img alt="The growth figure">
            <button value="svg">Download SVG</button> <button value="png">Download PNG</button>
        </div>
    """,
    js=player_file("downloads.js"),
    isolate_styles=False,
)


def plotly_url() -> str:
    """Have Streamlit serve Plotly's script, as it does a version 1 component's files.

    Sent as a component's code instead, its 5 MB would hold up the form.
    """
    return file_url("plotly", plotly_script())


def file_url(name: str, file: Path) -> str:
    """Have Streamlit serve the folder of a file under a name, and return the file's address."""
    return f"component/{declare_component(name, path=file.parent).name}/{file.name}"


plotly_preload: Final = component(
    "stream_struct_preload",
    html=f'<link rel="preload" as="script" href="{plotly_url()}">',
    isolate_styles=False,
)
"""Fetches Plotly while the stream is measured and the player starts."""


class _Kept(TypedDict):
    key: str
    persist_state: Literal["session"]


def kept(key: str) -> _Kept:
    """Return the arguments that make a widget keep its value while another source is on screen."""
    return {"key": key, "persist_state": "session"}


def literal(text: str) -> str:
    """Keep text as it is. A code span is the one place where Streamlit's Markdown changes nothing.

    `page.css` makes such a span read as a sentence, in a message and in the list of lessons.
    """
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(text.encode(errors='replace').decode().split())} {fence}"


def alert(text: str, show: Callable[[str], object] = st.error) -> None:
    """Show a message, in which the controls have the names that they have on the page."""
    show(literal(reword(text, ON_PAGE)))
