"""The sheet that a figure is drawn on: its size, its heading, its text and each way's marks."""

import textwrap
import unicodedata
from dataclasses import dataclass
from typing import Any, Final

from stream_struct.analysis.charts import LIGHT, Figure, Palette, chart_layout, literal, stroke
from stream_struct.analysis.columns import Rows
from stream_struct.analysis.growth import Growth
from stream_struct.analysis.loads import LOADS, SAMPLING_NOTE

EDGE: Final = 32
COUNTING_NOTE: Final = "Everything is counted per character, not per delta."

_SANS: Final = "Inter, Helvetica, Arial, sans-serif"
_LETTER: Final = 0.53  # the width of an average letter, as a share of the font's size
_MOST_TITLE_LINES: Final = 3
_MANY_MARKS: Final = 12  # past this, marks at their full size would hide the line
_IN_PIXELS: Final = {"size", "width", "xshift", "yshift", "ax", "ay", "standoff", *"lrtb"}


@dataclass(frozen=True, slots=True)
class Look:
    """How to draw a figure. A `bare` one is the chart alone, under its `title` if it has one."""

    size: tuple[int, int] | None = None
    palette: Palette = LIGHT
    title: str | None = None
    bare: bool = False


DEFAULT_LOOK: Final = Look()


class Sheet:
    """A drawing laid out at no less than its natural size, then scaled, text and all, to fit."""

    def __init__(self, growth: Growth, look: Look, natural: tuple[int, int]) -> None:
        self.growth, self.look, self.palette = growth, look, look.palette
        self._size = look.size or natural
        self._scale = min(have / want for have, want in zip(self._size, natural, strict=True))
        self.width, self.height = (side / self._scale for side in self._size)
        self.top = 16.0  # where the room that is still free begins
        self.traces: list[dict[str, Any]] = []
        self.notes: list[dict[str, Any]] = []
        self._texts: list[tuple[float, float, dict[str, Any]]] = []
        most = max([1, *(count for way in growth.ways.values() for _, count in way.steps)])
        self.layout = chart_layout(self.palette, "fields on screen")
        length = len(growth.document)
        self.layout["xaxis"] |= {"range": [0, length * 1.005], "dtick": 1 if length < 10 else None}
        self.layout["yaxis"] |= {
            "range": [-most * 0.04, most * 1.06],
            "dtick": 1 if most < 6 else None,
        }

    def text(self, markup: str, x: float, y: float, anchor: str = "left", **font: object) -> None:
        """Place text by pixels from the top left corner."""
        self._texts.append(
            (x, y, {"text": markup, "xanchor": anchor, "align": anchor, "font": font})
        )

    def heading(self, finding: str, method: str) -> None:
        """Write the title, or else the finding, and under it the method and what is odd."""
        growth, title = self.growth, self.look.title
        if title or not self.look.bare:
            self._paragraph(title or finding, 24, self.palette.text, bold=True)
        if not self.look.bare:
            self._paragraph(f"{finding} {method}" if title else method, 15, self.palette.muted)
            if growth.ways[LOADS].sampled:
                self._paragraph(SAMPLING_NOTE, 15, self.palette.muted)
        if not growth.whole:
            cut = growth.valid == len(growth.document) and not growth.ways[LOADS].accepted
            fault = "was cut short" if cut else f"is invalid after character {growth.valid:,}"
            self._paragraph(f"The answer {fault}.", 15, self.palette.notch, bold=True)

    def colour(self, name: str) -> str:
        """Return a way's colour."""
        return stroke(name, self.palette, self.growth.others)["color"]

    def line(self, name: str, width: float, **more: object) -> None:
        """Draw a way's steps, from nothing to the document's end."""
        way = self.growth.ways[name]
        steps = [(0, 0), *way.steps, (len(self.growth.document), way.fields)]
        pen = stroke(name, self.palette, self.growth.others) | {"shape": "hv", "width": width}
        hover = "%{y} fields after %{x} characters<extra>%{data.name}</extra>"
        trace = {"name": literal(name), "mode": "lines", "line": pen, "hovertemplate": hover}
        self._add(trace | _points(steps) | more)

    def marks(self, steps: Rows, symbol: str, size: float, meaning: str, **more: object) -> None:
        """Mark the places where something is taken back."""
        colour = self.palette.notch
        marker = {
            "symbol": symbol,
            "size": size if len(steps) <= _MANY_MARKS else 6,
            "color": colour,
            "line": {"width": 1.75, "color": colour},
        }
        hover = f"{meaning} at character %{{x}}<extra></extra>"
        trace = {"name": meaning, "mode": "markers", "marker": marker, "hovertemplate": hover}
        self._add(trace | {"cliponaxis": False} | _points(steps) | more)

    def finish(self, left: float, right: float, bottom: float) -> Figure:
        """Return the figure, with its plot in the room that these margins leave."""
        corner = {"xref": "paper", "yref": "paper", "x": 0, "y": 1, "yanchor": "middle"}
        texts = [
            note | corner | {"xshift": x - left, "yshift": self.top - y, "showarrow": False}
            for x, y, note in self._texts
        ]
        layout = self.layout | {
            "margin": {"l": left, "r": right, "t": self.top, "b": bottom},
            "paper_bgcolor": self.palette.ground,
            "font": {"family": _SANS, "size": 15, "color": self.palette.muted},
            "annotations": [{"align": "left"} | note for note in (*texts, *self.notes)],
        }
        figure: Figure = _scaled({"data": self.traces, "layout": layout}, self._scale)
        figure["layout"]["width"], figure["layout"]["height"] = self._size
        return figure

    def _add(self, trace: dict[str, Any]) -> None:
        # Without a `uid`, Plotly would write a random one into each drawing.
        self.traces.append(trace | {"uid": f"line{len(self.traces)}"})

    def _paragraph(self, text: str, size: int, colour: str, *, bold: bool = False) -> None:
        wide = sum(unicodedata.east_asian_width(char) in "WF" or char.isupper() for char in text)
        letter = size * _LETTER * (1 + wide / max(len(text), 1))
        columns = int((self.width - 2 * EDGE) / letter)
        lines = textwrap.wrap(text, columns, max_lines=_MOST_TITLE_LINES, placeholder="…")
        for line in map(literal, lines):
            y, self.top = self.top + size * 0.85, self.top + size * 1.35
            self.text(f"<b>{line}</b>" if bold else line, EDGE, y, size=size, color=colour)
        self.top += 6


def clipped(text: str, width: int) -> str:
    """Keep the end of someone's text, as markup that shows it literally."""
    return literal(text if len(text) <= width else "…" + text[1 - width :])


def tint(colour: str, opacity: float) -> str:
    """Make a colour such as `#6d3fd9` translucent."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def _points(steps: Rows | list[tuple[int, ...]]) -> dict[str, list[int]]:
    return {"x": [x for x, _ in steps], "y": [y for _, y in steps]}


def _scaled(node: Any, scale: float, key: str = "") -> Any:
    if isinstance(node, dict):
        kept = {name: node[name] for name in ("ax", "ay") if "axref" in node}  # not in pixels
        return {name: _scaled(value, scale, name) for name, value in node.items()} | kept
    if isinstance(node, list) and key in ("data", "annotations"):
        return [_scaled(item, scale) for item in node]
    if key == "dash" and node != "solid":
        return ",".join(f"{float(part[:-2]) * scale:g}px" for part in node.split(","))
    return round(node * scale, 2) if key in _IN_PIXELS else node
