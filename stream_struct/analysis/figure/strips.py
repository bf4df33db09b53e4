"""A strip for each way, with its scores: on one chart, so many parsers would hide each other."""

from typing import Final

from stream_struct.analysis.charts import Figure
from stream_struct.analysis.figure.sheet import COUNTING_NOTE, EDGE, Look, Sheet, clipped, tint
from stream_struct.analysis.growth import Growth
from stream_struct.analysis.loads import LOADS
from stream_struct.parsing.policies import POLICIES, Policy

_WIDTH: Final = 960
_STRIP: Final = 66
_NAMES: Final = 200  # pixels, at the left
_SCORES: Final = ("first<br>field at", "wrong<br>values", "taken<br>back")
_SCORE_WIDTH: Final = 68
_BOTTOM: Final = 84
_LONGEST_NAME: Final = 22


def draw_strips(growth: Growth, policy: Policy, look: Look) -> Figure:
    """Draw each way over the shade of one policy, so that it shows where a way is ahead of it."""
    names = list(growth.ways)
    sheet = Sheet(growth, look, (_WIDTH, _STRIP * len(names) + (110 if look.bare else 200)))
    sheet.heading(
        f"One streamed answer, read in {len(names)} ways",
        f"Each was run on the prefixes of its {len(growth.document):,} characters. {COUNTING_NOTE}",
    )
    if not look.bare:
        sheet.top += 30
        _score_row(sheet, _SCORES, sheet.top - 16, size=13)
    height = (sheet.height - sheet.top - _BOTTOM) / len(names)
    scale = sheet.layout.pop("yaxis") | {"visible": False}
    for row, name in enumerate(names):
        number = str(row + 1) if row else ""
        domain = [1 - (row + 1) / len(names), 1 - (row + 0.16) / len(names)]
        sheet.layout[f"yaxis{number}"] = scale | {"domain": domain}
        _strip(sheet, name, policy, f"y{number}")
        _captions(sheet, name, sheet.top + (row + 0.58) * height)
    sheet.layout["xaxis"]["anchor"] = f"y{len(names)}"
    mark = f'<span style="color:{sheet.palette.notch}">{{}}</span>'.format
    key = (
        f"Height: fields on screen, up to {growth.fields:,} in the answer.   Shade: {policy}.   "
        f"{mark('○')} a field vanishes   {mark('✕')} a value is replaced"
    )
    sheet.text(key, EDGE, sheet.height - 20, size=13)
    right = EDGE + (0 if look.bare else _SCORE_WIDTH * len(_SCORES))
    return sheet.finish(left=EDGE + _NAMES, right=right, bottom=_BOTTOM)


def _strip(sheet: Sheet, name: str, policy: Policy, axis: str) -> None:
    way, shade = sheet.growth.ways[name], tint(sheet.palette.muted, 0.14)
    sheet.line(policy, 0, yaxis=axis, fill="tozeroy", fillcolor=shade, hovertemplate=None)
    sheet.traces[-1]["hoverinfo"] = "skip"
    sheet.line(name, 2, yaxis=axis)
    sheet.marks(way.notches, "circle-open", 11, "a field vanishes", yaxis=axis)
    sheet.marks(way.replaced, "x-thin", 6, "a value is replaced", yaxis=axis)


def _captions(sheet: Sheet, name: str, y: float) -> None:
    way, score = sheet.growth.ways[name], sheet.growth.scores[name]
    source = "stream_struct" if name in POLICIES else way.release
    unit = f"per {way.given_per}" * (way.given_per != "character")
    detail = ", ".join(filter(None, [source, unit, "sampled" * (way.sampled and name != LOADS)]))
    label = f"<b>{clipped(name, _LONGEST_NAME)}</b>"
    sheet.text(label, EDGE, y - 9 * bool(detail), color=sheet.colour(name))
    if detail:
        sheet.text(clipped(detail, 32), EDGE, y + 10, size=12)
    if not sheet.look.bare:
        first = "never" if score.first_length is None else f"{score.first_length:,}"
        counts = [f"{count:,}" for count in (score.wrong, score.taken_back)]
        _score_row(sheet, (first, *counts), y, color=sheet.palette.text)


def _score_row(sheet: Sheet, cells: tuple[str, ...], y: float, **font: object) -> None:
    for column, text in enumerate(reversed(cells)):
        sheet.text(text, sheet.width - EDGE - column * _SCORE_WIDTH, y, "right", **font)
