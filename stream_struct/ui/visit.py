"""One visitor's place in the app, and the address that names it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Final, Literal, TypeVar, cast

import streamlit as st

from stream_struct.errors import StreamStructError
from stream_struct.files.bundled import DEFAULT
from stream_struct.player.links import READING, Link, parse_link, write_settings
from stream_struct.ui.live_run import LiveRun
from stream_struct.ui.setup import Setup

Source = Literal["Recordings", "Lessons", "Your file", "Live"]

_T = TypeVar("_T")
_MOST_LESSONS: Final = 999
_IN_A_LINK: Final[dict[str | None, Source]] = {"file": "Your file", "live": "Live"}


@dataclass(slots=True)
class Visit:
    """`link` is what the visitor last asked the player for; each of the `moves` replaces it.

    `choices` counts the streams chosen in the sidebar, each of which closes it on a phone, and
    `mistakes` the presses of Send that must bring the schema's error into view.
    """

    setup: Setup
    source: Source = "Recordings"
    recording: str = DEFAULT
    lesson: int = 1
    stream: int = 1
    run: int = 0
    runs: list[LiveRun] = field(default_factory=list)
    link: Link = field(default_factory=Link)
    moves: int = 0
    choices: int = 0
    mistakes: int = 0
    _readings: dict[Source, dict[str, Any]] = field(default_factory=dict)
    _kept: dict[str, tuple[object, Any]] = field(default_factory=dict)

    @property
    def reading(self) -> dict[str, Any]:
        """How the stream on screen is to be read. A lesson begins with its own way."""
        first = {} if self.source == "Lessons" else self.setup.reading
        return self._readings.setdefault(self.source, dict(first))

    def open(self, query: Mapping[str, list[str]]) -> None:
        """Go where an address says, on arrival or by Back and Forward."""
        link = self.link = self.read_link(
            {
                name: ",".join(said if name == "compare" else said[-1:])
                for name, said in query.items()
            }
        )
        self.moves += 1
        self.recording, self.lesson = link.recording or DEFAULT, link.lesson or 1
        if link.lesson:
            self.source = "Lessons"
        elif link.recording:
            self.source = "Recordings"
        else:
            opening: Source = "Lessons" if self.setup.lessons else "Recordings"
            opening = "Your file" if self.setup.recordings else opening
            self.source = _IN_A_LINK.get(link.source, opening)
        if self.source == "Your file":
            self.stream = link.stream or 1
        self._readings.pop(self.source, None)
        self._adopt_reading(link)

    def switch(self, source: Source) -> None:
        """Show another source, as it was left."""
        self.source = source
        self._go(Link())

    def choose(self, *, present: bool = False, **place: object) -> None:
        """Show another stream. Leniency was a decision about the last one, so it ends."""
        for name, value in place.items():
            setattr(self, name, value)
        before = self._readings.pop(self.source, {})
        if "compare" in before and self.source != "Lessons":
            self.reading["compare"] = before["compare"]
        self.choices += 1
        self._go(Link(settings={"present": True} if present else {}))

    def read_again(self, request: Mapping[str, str]) -> None:
        """Stay at the player's moment, and read the stream as it asks."""
        link = self.read_link(request)
        self._adopt_reading(link)
        self._go(link)

    def read_link(self, query: Mapping[str, str]) -> Link:
        """Check a link's parameters, or those of a request from the player."""
        lessons = 0
        if "lesson" in query:  # the first screen does not wait for the tour to be measured
            try:
                lessons = len(self.setup.tour.read().lessons)
            except StreamStructError:  # the list of lessons will say what is wrong
                lessons = _MOST_LESSONS
        return parse_link(query, lessons, self.setup.others)

    def keep(self, slot: str, key: object, make: Callable[[], _T]) -> _T:
        """Keep one result, or refusal, for as long as its key stays and the visit lasts."""
        if slot not in self._kept or self._kept[slot][0] != key:
            try:
                self._kept[slot] = key, make()
            except StreamStructError as refusal:
                self._kept[slot] = key, refusal
        if isinstance(result := self._kept[slot][1], StreamStructError):
            raise result.with_traceback(None)
        return cast(_T, result)

    def _adopt_reading(self, link: Link) -> None:
        """Take a link's reading. A parser that is to fill a column must be compared as well."""
        reading, settings = self.reading, link.settings
        reading.update({name: settings[name] for name in READING if name in settings})
        if columns := [name for name in settings.get("columns", ()) if name in self.setup.others]:
            reading["compare"] = list(dict.fromkeys([*reading.get("compare", ()), *columns]))

    def _go(self, link: Link) -> None:
        """Add an entry to the browser's history. The player keeps it up to date from then on."""
        self.link, self.moves = link, self.moves + 1
        places: dict[Source, dict[str, Any]] = {
            "Recordings": {"recording": self.recording},
            "Lessons": {"lesson": self.lesson},
            "Your file": {"source": "file", "stream": self.stream if self.stream > 1 else None},
            "Live": {"source": "live"},
        }
        place = places[self.source] | {"at": link.at}
        off = {name: "0" for name in READING if link.settings.get(name) is False}
        query = write_settings(place | link.settings | self.reading) | off
        query.pop("embed", None)  # Streamlit keeps this name for itself
        st.query_params.from_dict(query)


def current_visit(setup: Setup) -> Visit:
    """Return the session's visit, begun from its link."""
    if "visit" not in st.session_state:
        visit = st.session_state["visit"] = Visit(setup)
        visit.open({name: st.query_params.get_all(name) for name in st.query_params})
    return cast(Visit, st.session_state["visit"])
