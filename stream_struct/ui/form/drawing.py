"""Send a form's timeline to the browser while the script runs.

An element that is replaced may never reach the browser, and a running script cannot be asked to
send it again. So patches are kept as in a binary counter: slot `k` holds a run of `2**k`, and at
any moment the slots together hold them all. That costs a logarithm in bytes and in elements.
"""

import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from importlib.resources import files
from itertools import count
from typing import Any, Final
from uuid import uuid4

import streamlit as st
from streamlit.components.v2 import component
from streamlit.errors import StreamlitDuplicateElementId, StreamlitDuplicateElementKey

# Streamlit's docs give this as the one way to draw from a thread, but do not promise to keep it.
from streamlit.runtime.scriptrunner import add_script_run_ctx

from stream_struct.analysis.timeline import Timeline
from stream_struct.errors import LimitError
from stream_struct.parsing.policies import Policy
from stream_struct.player.assets import player_css, player_js
from stream_struct.player.payload import PatchWriter

_INTERVAL_SECONDS: Final = 0.06
_FORM_JS: Final = player_js("form_component.js")
_FORM_CSS: Final = player_css()
_FEED_JS: Final = (files("stream_struct.ui.form") / "feed.js").read_text(encoding="utf-8")


# A component is registered at each use. Older releases of Streamlit lose one that was registered
# before their server began, or in an earlier `AppTest`.
def _form(**arguments: Any) -> None:
    component("stream_struct_form", js=_FORM_JS, css=_FORM_CSS, isolate_styles=False)(**arguments)


def _feed(**arguments: Any) -> None:
    component("stream_struct_form_feed", js=_FEED_JS, isolate_styles=False)(**arguments)


class FinishedDrawing:
    """Draws a timeline once it has ended. It is the same element on each rerun, so it stays put."""

    def __init__(self, timeline: Timeline, policy: Policy) -> None:
        self._timeline = timeline
        self._policy = policy
        self._writer = PatchWriter(timeline)
        self._empty = self._writer.take()

    def draw(self, keys: Iterable[str]) -> None:
        """Draw it as the first of these streamed forms that is not on the page, or as a new one."""
        with st.container(gap=None):  # as a streamed form is, since it must be in the same place
            for key in keys:
                with suppress(StreamlitDuplicateElementKey):
                    _form(data=[self._as_streamed | {"id": key}], key=key)
                    return
            opening = {"policy": self._policy, "patch": PatchWriter(self._timeline).take()}
            for twin in count():  # Streamlit tells elements with no key apart by their content
                with suppress(StreamlitDuplicateElementId):
                    _form(data=[opening | {"id": str(twin)}])
                    return

    @cached_property
    def _as_streamed(self) -> dict[str, str]:
        """The timeline in two patches, so that its lists are laid out as they were when live."""
        return {"policy": self._policy, "patch": self._empty, "rest": self._writer.take()}


class Drawing:
    """Draws an empty form at once, and keeps it up with a timeline that changes under `lock`."""

    def __init__(self, timeline: Timeline, policy: Policy) -> None:
        self.lock = threading.Lock()
        self.key = f"stream_struct_form_{uuid4().hex}"
        self._timeline = timeline
        self._writer = PatchWriter(timeline)
        self._patches: list[str] = []
        self._sent = 0
        self._due = 0.0
        self._timer: threading.Timer | None = None
        self._box = st.container(gap=None)
        with self._box:
            opening = {"id": self.key, "policy": policy, "patch": self._writer.take()}
            _form(data=[opening], key=self.key)
        self._slots = [self._box.empty()]

    def draw_soon(self) -> None:
        """See that what is new is drawn. Streamlit raises here if the script must stop or rerun."""
        if time.monotonic() >= self._due:
            self._cancel_timer()
            self._due = time.monotonic() + _INTERVAL_SECONDS
            self._send()
        elif self._timer is None:
            # If the source falls silent, the script is stuck in it and cannot draw the rest.
            self._timer = self._send_from_a_thread(2 * _INTERVAL_SECONDS)

    def draw_last(self) -> None:
        """Send the ending, which a script that was told to stop cannot do by itself."""
        self._cancel_timer()
        self._send_from_a_thread(0).join()

    def _cancel_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def _send_from_a_thread(self, delay: float) -> threading.Timer:
        def send() -> None:
            with suppress(LimitError):  # the script meets it too, at its next turn
                self._send()

        timer = threading.Timer(delay, send)
        add_script_run_ctx(timer).start()
        return timer

    def _send(self) -> None:
        with self.lock:
            if self._timeline.ending is None:
                self._timeline.measure()
            self._patches.append(self._writer.take())
            total = len(self._patches)
            # If Stop cut the last run short, this one holds them all.
            size = total & -total if self._sent == total - 1 else total
            if size.bit_length() > len(self._slots):
                self._slots.append(self._box.empty())
            run = {"id": self.key, "first": total - size, "patches": self._patches[-size:]}
            with self._slots[size.bit_length() - 1]:
                _feed(data=[run], height=0)
            self._sent = total
