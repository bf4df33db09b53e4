"""The server's state for one browser tab: which stream it shows, and how it got there.

The server never writes the browser's address. It tells the player of each `Move`, and the player's
`address.js` records it. The player in turn sends the query of each address that is to be opened.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Final, Literal, TypeVar, cast
from uuid import uuid4

import streamlit as st

from stream_struct.errors import StreamStructError
from stream_struct.files.bundled import DEFAULT
from stream_struct.player.links import (
    BUNDLED_TOURS,
    CARRIED_OVER,
    READING,
    Link,
    parse_link,
    write_settings,
)
from stream_struct.player.tour import Tour
from stream_struct.ui.live_run import LiveRun
from stream_struct.ui.setup import Setup

Source = Literal["Recordings", "Lessons", "Your file", "Live"]

_T = TypeVar("_T")
_MOST_LESSONS: Final = 999
_SOURCES_IN_LINKS: Final[dict[str | None, Source]] = {"file": "Your file", "live": "Live"}


@dataclass(frozen=True, slots=True)
class Move:
    """How the visitor came to the stream on screen.

    - `link`: they opened an address, whose parameters are in `query`. Back and Forward count.
    - `choice`: they chose a stream in the sidebar.
    - `switch`: they chose another source in the sidebar, such as Live.
    """

    kind: Literal["link", "choice", "switch"] = "link"
    query: dict[str, str] = field(default_factory=dict)
    id: str = field(default_factory=lambda: uuid4().hex)


@dataclass(slots=True)
class Session:
    """The source on screen, and the stream that is chosen in each source.

    `link` holds the position and settings that the last move asked for. `request` is the id of the
    last query that the player sent. It goes back with each page, so that the player can ignore a
    page that was drawn before its query arrived.

    `frame.js` watches two counters. When `choices` goes up, a stream was chosen, and it closes the
    sidebar on a phone. When `mistakes` goes up, Send was pressed with an invalid schema, and it
    scrolls to the error.
    """

    setup: Setup
    source: Source = "Recordings"
    recording: str = DEFAULT
    tour: str | None = None
    lesson: int = 1
    stream: int = 1
    run: int = 0
    runs: list[LiveRun] = field(default_factory=list)
    link: Link = field(default_factory=Link)
    move: Move = field(default_factory=Move)
    request: str | None = None
    choices: int = 0
    mistakes: int = 0
    _has_just_opened: bool = False
    _readings: dict[str, dict[str, Any]] = field(default_factory=dict)
    _results: dict[str, tuple[object, Any]] = field(default_factory=dict)

    @property
    def place(self) -> dict[str, str]:
        """The parameters of an address that name what is on screen."""
        places: dict[Source, dict[str, Any]] = {
            "Recordings": {"recording": self.recording},
            "Lessons": {"tour": self.tour, "lesson": self.lesson},
            "Your file": {"source": "file", "stream": self.stream if self.stream > 1 else None},
            "Live": {"source": "live", "stream": self.run + 1 if self.run else None},
        }
        return write_settings(places[self.source])

    @property
    def reading(self) -> dict[str, Any]:
        """The `lenient`, `multiple`, `compare` and `columns` that were chosen for this stream."""
        return self._readings.get(self._reading_key, {})

    def read_tour(self) -> Tour:
        """Return the tour that the visitor is in, with any edits to its file."""
        return self.setup.tour_named(self.tour).read()

    def open(self, query: Mapping[str, str], request: str | None = None) -> None:
        """Go where an address says, and take every setting from it.

        After two quick presses of Back, the browser still holds the sidebar's values from before
        the first. Streamlit sees them differ from the server's, and calls their callbacks as if
        they had been clicked. So `switch` and `choose` are ignored until `begin_run`.
        """
        self._has_just_opened = True
        link = self.link = self.read_link(query or self.setup.query)
        self.move, self.request = Move("link", dict(query)), request
        self.source = self._source_of(link)
        match self.source:
            case "Recordings":
                self.recording = link.recording or DEFAULT
            case "Lessons":
                self.tour, self.lesson = link.tour, link.lesson or 1
            case "Your file":
                self.stream = link.stream or 1
            case "Live":  # a reload forgets the captures, so the one that is named may be gone
                self.run = max(min(link.stream or 1, len(self.runs)) - 1, 0)
        self._readings[self._reading_key] = {
            name: value for name, value in link.settings.items() if name in (*READING, "columns")
        }

    def begin_run(self) -> None:
        """Accept clicks again. Streamlit runs all callbacks before the script that calls this."""
        self._has_just_opened = False

    def switch(self, source: Source) -> None:
        """Show another source, with the stream that was last chosen in it."""
        if self._has_just_opened:
            return
        carried = self._carried_reading()
        self.source, self.link, self.move = source, Link(), Move("switch")
        self._readings.setdefault(self._reading_key, {} if source == "Lessons" else carried)

    def choose(self, **place: object) -> None:
        """Show another stream of this source, as in `choose(recording="invoice")`."""
        if self._has_just_opened:
            return
        carried = self._carried_reading()
        for name, value in place.items():
            setattr(self, name, value)
        self.link, self.move = Link(), Move("choice")
        self.choices += 1
        if self.source != "Live" or self._reading_key not in self._readings:
            self._readings[self._reading_key] = carried

    def choose_number(self, name: Literal["lesson", "stream", "run"]) -> None:
        """Show the stream that was picked in the sidebar's numbered list with this key.

        The browser reports a list's value by its label. If the labels have just changed, as a live
        capture's does when it ends, Streamlit passes on the old label itself. That is no click.
        """
        if isinstance(number := st.session_state.get(name), int):
            self.choose(**{name: number})

    def read_link(self, query: Mapping[str, str]) -> Link:
        """Check the parameters of an address, or of a request from the player."""
        lessons = 0
        if "lesson" in query:  # reading a tour measures its streams, so only do it when needed
            name = query["tour"] if query.get("tour") in BUNDLED_TOURS else None
            try:
                lessons = len(self.setup.tour_named(name).read().lessons)
            except StreamStructError:  # accept any number: the sidebar reports the tour's error
                lessons = _MOST_LESSONS
        return parse_link(query, lessons, self.setup.others)

    def keep(self, slot: str, key: object, make: Callable[[], _T]) -> _T:
        """Return `make()`, or raise its error, without calling it again while `key` is the same.

        Each `slot` remembers one result, for as long as the session lasts.
        """
        if slot not in self._results or self._results[slot][0] != key:
            try:
                self._results[slot] = key, make()
            except StreamStructError as error:
                self._results[slot] = key, error
        if isinstance(result := self._results[slot][1], StreamStructError):
            raise result.with_traceback(None)
        return cast(_T, result)

    @property
    def _reading_key(self) -> str:
        """The key in `_readings`: one for each live capture, and one for each other source."""
        is_capture = self.source == "Live" and self.runs
        return self.runs[self.run].playable.id if is_capture else self.source

    def _carried_reading(self) -> dict[str, Any]:
        """Return the part of `reading` that also applies to the next stream."""
        if self.source == "Lessons":
            return {}
        return {name: value for name, value in self.reading.items() if name in CARRIED_OVER}

    def _source_of(self, link: Link) -> Source:
        if link.lesson or link.tour:
            return "Lessons"
        if link.recording:
            return "Recordings"
        if link.source:
            return _SOURCES_IN_LINKS[link.source]
        if self.setup.recordings:
            return "Your file"
        return "Lessons" if self.setup.lessons else "Recordings"


def current_session(setup: Setup) -> Session:
    """Return the session of this browser tab, opening its address on the first run."""
    if "session" not in st.session_state:
        query = st.query_params.to_dict()
        if "compare" in query:
            query["compare"] = ",".join(st.query_params.get_all("compare"))
        st.session_state["session"] = session = Session(setup)
        session.open(query)
    return cast(Session, st.session_state["session"])
