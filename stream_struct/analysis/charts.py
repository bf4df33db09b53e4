"""The Plotly charts, as plain dictionaries that Python and the browser can both draw."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final

from stream_struct.analysis.cost import Cost

Figure = dict[str, Any]

CONFIG: Final = {"displayModeBar": False, "showSendToCloud": False}


@dataclass(frozen=True, slots=True)
class Palette:
    """The colours of a chart. The player's style sheet takes each line's colour from here."""

    lines: dict[str, str]
    notch: str
    text: str
    muted: str
    grid: str
    others: tuple[str, ...]
    ground: str


LIGHT: Final = Palette(
    {"eager": "#6d3fd9", "growing": "#0b72b9", "stable": "#0a7d70", "json.loads": "#475264"},
    notch="#d11a4b",
    text="#1c2230",
    muted="#5d6778",
    grid="#e9ecf2",
    others=("#b85c00", "#b02a8f", "#5c7a00", "#8a5a3c", "#1f3f9e"),
    ground="#ffffff",
)
DARK: Final = Palette(
    {"eager": "#b39bff", "growing": "#5cbcf7", "stable": "#45d1bd", "json.loads": "#b6bfcf"},
    notch="#ff7c9c",
    text="#eceff6",
    muted="#9ba5b7",
    grid="#262c39",
    others=("#ffab52", "#f58ad8", "#b5d94c", "#dbb08c", "#8fa8ff"),
    ground="#11151d",
)

# In pixels of ink and of gap. A way keeps its pattern everywhere, so that colour is never needed.
_DASHES: Final = {
    "eager": "solid",
    "growing": "7px,3px",
    "stable": "2px,3px",
    "json.loads": "14px,4px",
}
_OTHER_DASHES: Final = (
    "9px,3px,2px,3px",
    "4px,4px",
    "9px,3px,2px,3px,2px,3px",
    "2px,2px,2px,7px",
    "16px,3px,5px,3px",
)


def stroke(name: str, palette: Palette, others: Sequence[str] = ()) -> dict[str, str]:
    """Return the `color` and `dash` of a way's line. `others` are the other parsers, in order."""
    if name in palette.lines:
        return {"color": palette.lines[name], "dash": _DASHES[name]}
    return other_strokes(palette)[others.index(name) % len(palette.others)]


def other_strokes(palette: Palette) -> list[dict[str, str]]:
    """Return the strokes that other people's parsers take in turn."""
    pairs = zip(palette.others, _OTHER_DASHES, strict=True)
    return [{"color": colour, "dash": dash} for colour, dash in pairs]


def cost_chart(cost: Cost, palette: Palette) -> Figure:
    """Build the chart of cumulative parsing time."""
    others = [line.name for line in cost.lines if line.name not in palette.lines]
    traces = [
        {
            "name": f"{literal(line.name)}: {'about ' * line.estimated}{line.total * 1000:,.1f} ms",
            "mode": "lines",
            "x": line.lengths,
            "y": [seconds * 1000 for seconds in line.seconds],
            "line": stroke(line.name, palette, others) | {"width": 2.5},
            "hovertemplate": "%{y:,.2f} ms after %{x:,} characters<extra></extra>",
        }
        for line in sorted(cost.lines, key=lambda line: -line.total)
    ]
    layout: dict[str, Any] = chart_layout(palette, "parsing time so far (ms)") | {
        "showlegend": True,
        "legend": {"x": 0.02, "y": 1, "bgcolor": "rgba(0,0,0,0)", "itemwidth": 44},
        "margin": {"l": 70, "r": 16, "t": 10, "b": 46},
        "height": 340,
    }
    # A scale of at least a tenth of a second, so that a cost too small to matter also looks it.
    layout["yaxis"]["range"] = [-1, 100] if all(line.total < 0.1 for line in cost.lines) else None
    return {"data": traces, "layout": layout}


def chart_layout(palette: Palette, y_title: str) -> dict[str, Any]:
    """Build the axes and ground that every chart of a stream has."""

    def axis(title: str) -> dict[str, Any]:
        return {
            "title": {"text": title, "standoff": 8},
            "gridcolor": palette.grid,
            "zeroline": False,
            "fixedrange": True,
            "automargin": False,
            "tickformat": ",d",
            "ticklabelstandoff": 5,
        }

    return {
        "xaxis": axis("characters received") | {"showgrid": False},
        "yaxis": axis(y_title),
        "font": {"color": palette.muted, "size": 13},
        "margin": {"l": 60, "r": 16, "t": 10, "b": 44},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "showlegend": False,
        "dragmode": False,
    }


def literal(text: str) -> str:
    """Put someone's text on one line, with nothing that Plotly would take for markup."""
    text = "".join(char if char.isprintable() else " " for char in text)
    return html.escape(text, quote=False).replace("$", "&#36;")
