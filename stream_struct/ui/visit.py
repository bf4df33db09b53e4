"""One visitor's place in the app, kept apart from widgets since a presenter has no sidebar."""

from dataclasses import dataclass, field
from typing import Any, Literal

import streamlit as st

from stream_struct.files.bundled import DEFAULT
from stream_struct.player.lessons import LESSONS
from stream_struct.player.links import parse_link
from stream_struct.player.scene import Cue
from stream_struct.ui import launch

Source = Literal["Recordings", "Lessons", "Your file", "Live"]


@dataclass(slots=True)
class Visit:
    """`problems` says what was wrong with the visit's link, until the visitor moves on."""

    source: Source
    recording: str
    lesson: int
    present: bool
    cue: Cue
    problems: list[str] = field(default_factory=list)

    def move(self, **place: object) -> None:
        """Go to another source, recording or lesson, and keep the address bar in step."""
        for name, value in place.items():
            setattr(self, name, value)
        self.cue, self.problems = Cue(), []
        query: dict[str, dict[str, Any]] = {
            "Recordings": {"recording": self.recording},
            "Lessons": {"lesson": self.lesson},
        }
        st.query_params.from_dict(
            query.get(self.source, {}) | ({"present": "1"} if self.present else {})
        )


def current_visit() -> Visit:
    """Return the session's visit, begun from its link."""
    if "visit" not in st.session_state:
        link = parse_link(st.query_params.to_dict(), len(LESSONS))
        source: Source = "Your file" if launch.opened and not link.recording else "Recordings"
        st.session_state["visit"] = Visit(
            source="Lessons" if link.lesson else source,
            recording=link.recording or DEFAULT,
            lesson=link.lesson or 1,
            present=link.settings.get("present", False),
            cue=Cue(link.at, link.settings),
            problems=link.problems,
        )
    visit: Visit = st.session_state["visit"]
    return visit
