"""The player in a notebook's cell."""

import html
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import chain, count
from pathlib import Path
from typing import Any, Final

from stream_struct.analysis.foreign import Reparser
from stream_struct.analysis.parsers import LIBRARIES
from stream_struct.errors import SourceError
from stream_struct.files.importers.untimed import from_deltas
from stream_struct.files.loading import choose_stream, open_recordings
from stream_struct.files.recording import Recording
from stream_struct.files.schemas import check_schema, read_schema
from stream_struct.parsing.policies import POLICIES
from stream_struct.player.export import export_html
from stream_struct.player.html_page import PlotlySource
from stream_struct.player.moments import initial_state_at
from stream_struct.player.settings import measure, read_settings

__all__ = ["play"]

_HEIGHTS: Final = {True: 480, False: 760}  # in pixels, by whether the player is embedded
# Runs in the notebook. It tells the frame JupyterLab's theme at once, when asked and on a change.
# Not every browser passes a page's colour scheme on to its frames.
_TELL_THEME: Final = """
const tell = () => this.contentWindow?.postMessage(
  {streamStructTheme: {true: "light", false: "dark"}[document.body.dataset.jpThemeLight]}, "*");
tell();
window.addEventListener("message", ({source}) => source === this.contentWindow && tell());
new MutationObserver(tell).observe(document.body, {attributeFilter: ["data-jp-theme-light"]});
"""


@dataclass(frozen=True, slots=True)
class Player:
    """What a notebook shows as the player. The cell's output holds the stream's raw bytes."""

    title: str
    height: int
    page: str = field(repr=False)

    def _repr_html_(self) -> str:
        # In a sandbox, the player cannot reach the notebook's server or another player.
        return (
            f'<iframe title="{html.escape(self.title)}" sandbox="allow-scripts" '
            f'style="width: 100%; height: {self.height}px; border: 0" '
            f'onload="{html.escape(_TELL_THEME)}" srcdoc="{html.escape(self.page)}"></iframe>'
        )


def play(
    recording: str | os.PathLike[str] | Iterable[str],
    *,
    title: str | None = None,
    schema: str | os.PathLike[str] | dict[str, Any] | None = None,
    pointer: str | None = None,
    stream: int | None = None,
    height: int | None = None,
    plotly: PlotlySource = "inline",
    **settings: object,
) -> Player:
    """Return the player for a bundled name, a path or a list of deltas, for a cell to show.

    `settings` are those of a link, such as `policy`, `at` or `loop`. `embed=False` adds the panels
    around the form and the chart. `schema` is a JSON Schema, or a file that holds one. `compare`
    takes a library's name, a function of the text so far, or a list of them. A function runs in
    this process, and opens side by side with our ways.

    >>> play(['{"total": 4', "2}"], at="flicker:/total", title="The total lies")
    Player(title='The total lies', height=480)
    """
    if plotly not in ("inline", "cdn"):
        raise SourceError(f"plotly cannot be {plotly!r}. Use inline or cdn.")
    names, functions = _compared(settings.pop("compare", None))
    defaults = {"embed": True, "compare": names or None, "view": "compare" if functions else None}
    at, chosen = read_settings(defaults | settings, functions)
    opened = _open(recording, pointer, stream)
    if isinstance(schema, str | os.PathLike):
        opened = replace(opened, schema=read_schema(Path(schema)))
    elif schema is not None:
        check_schema(schema)
        opened = replace(opened, schema=schema)
    playable = measure(replace(opened, title=title or opened.title), chosen, functions)
    page = export_html(playable, initial_state_at(playable.timeline, at, chosen), plotly=plotly)
    pixels = int(height or _HEIGHTS[chosen.get("embed", False)])
    return Player(playable.recording.title, pixels, page.decode())


def _compared(ways: object) -> tuple[list[object], list[Reparser]]:
    """Return the name of each way, and a parser for each that is a function."""
    names, functions = list[object](), list[Reparser]()
    for way in ways if isinstance(ways, list | tuple) else [ways] if ways else []:
        if callable(way):
            functions.append(Reparser(_name_for(way, names), way))
        names.append(functions[-1].name if callable(way) else way)
    return names, functions


def _name_for(function: Callable[..., object], taken: list[object]) -> str:
    """Use a function's own name, with a number if another way has it, as a second lambda would."""
    own = getattr(function, "__name__", "yours").strip("<>")
    names = chain([own], (f"{own} {number}" for number in count(2)))
    return next(name for name in names if name not in (*taken, *POLICIES, *LIBRARIES))


def _open(
    source: str | os.PathLike[str] | Iterable[str], pointer: str | None, stream: int | None
) -> Recording:
    if isinstance(source, str | os.PathLike):
        return choose_stream(open_recordings(source, pointer=pointer), stream)
    deltas = list(source)
    for delta in deltas:
        if not isinstance(delta, str):
            raise TypeError(
                f"A delta must be a str, not {type(delta).__name__}. For a provider's chunks or "
                "events, pass stream_deltas(events)."
            )
    return from_deltas(deltas, "Deltas")
