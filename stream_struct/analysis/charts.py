"""The Plotly charts, as plain dictionaries that Python and the browser can both draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final

from stream_struct.analysis.cost import Cost, CostLine
from stream_struct.analysis.growth import Growth
from stream_struct.analysis.trace import Steps
from stream_struct.parsing.machine import POLICIES, Policy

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


LIGHT: Final = Palette(
    {"eager": "#6d3fd9", "growing": "#0b72b9", "stable": "#0a7d70", "json.loads": "#475264"},
    notch="#d11a4b",
    text="#1c2230",
    muted="#5d6778",
    grid="#e9ecf2",
    others=("#b85c00", "#b02a8f", "#5c7a00", "#8a5a3c", "#1f3f9e"),
)
DARK: Final = Palette(
    {"eager": "#b39bff", "growing": "#5cbcf7", "stable": "#45d1bd", "json.loads": "#b6bfcf"},
    notch="#ff7c9c",
    text="#eceff6",
    muted="#9ba5b7",
    grid="#262c39",
    others=("#ffab52", "#f58ad8", "#b5d94c", "#dbb08c", "#8fa8ff"),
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


def growth_chart(policy: Policy, palette: Palette, growth: Growth | None = None) -> Figure:
    """Build the growth chart with one policy strong.

    Without `growth` the traces are empty. The player fills them by `uid` from the same steps, so
    that they can grow during a live stream.
    """
    names = [*(other for other in POLICIES if other != policy), "json.loads", policy]
    traces: list[dict[str, Any]] = []
    for name in names:
        strong = name in (policy, "json.loads")
        traces.append(
            {
                "uid": name.replace(".", "-"),
                "name": name,
                "mode": "lines",
                "line": {
                    "shape": "hv",
                    "color": palette.lines[name],
                    "width": 2.25 if strong else 1.25,
                },
                "opacity": 1 if strong else 0.4,
                "hovertemplate": "%{y} fields after %{x} characters<extra>%{data.name}</extra>",
            }
            | _points(_to_the_end(growth.ways[name].steps, len(growth.document)) if growth else [])
        )
    traces[-1] |= {"fill": "tozeroy", "fillcolor": _tint(palette.lines[policy], 0.08)}
    traces.append(
        {
            "uid": "notches",
            "name": "notches",
            "mode": "markers",
            "marker": {
                "symbol": "circle-open",
                "size": 20,
                "color": palette.notch,
                "line": {"width": 2},
            },
            "opacity": 1 if policy == "eager" else 0.35,
            "hovertemplate": "eager takes a field back at character %{x}<extra></extra>",
        }
        | _points(growth.ways["eager"].notches if growth else [])
    )
    return {"data": traces, "layout": chart_layout(palette, "fields on screen")}


def cost_chart(cost: Cost, palette: Palette) -> Figure:
    """Build the chart of cumulative parsing time."""

    def trace(name: str, line: CostLine, colour: str) -> dict[str, Any]:
        return {
            "name": name + (" (estimated)" if line.estimated else ""),
            "mode": "lines",
            "x": line.lengths,
            "y": [seconds * 1000 for seconds in line.seconds],
            "line": {"color": colour, "width": 3, "dash": "dash" if line.estimated else "solid"},
            "hovertemplate": "%{y:,.2f} ms after %{x:,} characters<extra></extra>",
        }

    traces = [
        trace("repair and re-parse on every delta", cost.repair, palette.notch),
        trace("incremental parser", cost.incremental, palette.lines["growing"]),
    ]
    layout: dict[str, Any] = chart_layout(palette, "parsing time so far (ms)") | {
        "showlegend": True,
        "legend": {"x": 0.02, "y": 1, "bgcolor": "rgba(0,0,0,0)"},
        "margin": {"l": 70, "r": 16, "t": 10, "b": 46},
        "height": 340,
    }
    # A scale of at least a tenth of a second, so that a cost too small to matter also looks it.
    layout["yaxis"]["range"] = [-1, 100] if cost.repair.seconds[-1] < 0.1 else None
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


def _to_the_end(steps: Steps, length: int) -> Steps:
    return [(0, 0), *steps, (length, steps[-1][1] if steps else 0)]


def _points(steps: Steps) -> dict[str, list[int]]:
    return {"x": [x for x, _ in steps], "y": [y for _, y in steps]}


def _tint(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
