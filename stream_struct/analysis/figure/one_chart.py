"""Our ways on one chart, each labelled on its line, above three sample prefixes."""

import json
from dataclasses import dataclass
from typing import Any, Final

from stream_struct.analysis.charts import Figure
from stream_struct.analysis.figure.sheet import COUNTING_NOTE, EDGE, Look, Sheet, clipped, tint
from stream_struct.analysis.growth import Growth
from stream_struct.analysis.loads import LOADS
from stream_struct.parsing.policies import NOTHING, POLICIES, Policy

_SIZE: Final = (960, 620)
_BARE_SIZE: Final = (720, 405)
_MONO: Final = "Menlo, Consolas, Liberation Mono, monospace"
_SAMPLE_WIDTH: Final = 42  # characters that fit a column of the table
_COLUMNS: Final = (EDGE, 122, 540)  # pixels from the left edge
# For each label: the share of the document near which it points, and the line that could hide it.
_LABELS: Final = {"eager": (0.4, "growing"), "growing": (0.3, "eager"), "stable": (0.7, "growing")}
_REACH: Final = 0.12  # how far from that share a label may go to find a step
_CLEAR_SHARE: Final = 1 / 120  # of the chart's width, between two steps that can be told apart


@dataclass(frozen=True, slots=True)
class Sample:
    """A prefix, and what the policy makes of it."""

    length: int
    prefix: str
    value: str


def samples(growth: Growth, policy: Policy) -> list[Sample]:
    """Choose an early prefix, the first notch (or the middle) and a late one."""
    size = len(growth.document)
    middle = next((length for length, _ in growth.ways["eager"].notches), size // 2)
    lengths = sorted({max(1, length) for length in (size * 2 // 15, middle, size * 3 // 4)})
    return [_sample(growth, policy, length) for length in lengths]


def draw_one_chart(growth: Growth, policy: Policy, look: Look) -> Figure:
    """Draw the figure with one policy strong."""
    sheet = Sheet(growth, look, _BARE_SIZE if look.bare else _SIZE)
    sheet.heading(
        f"json.loads accepts {growth.ways[LOADS].accepted:,} of {len(growth.document):,} prefixes. "
        f"A partial parser accepts {growth.ways[policy].accepted:,}.",
        f"Both were run on one streamed answer with {growth.fields:,} "
        f"field{'s' * (growth.fields != 1)}. {COUNTING_NOTE}",
    )
    sheet.top += 12
    for name in growth.ways:
        if name != policy:
            sheet.line(name, 1.75)
    sheet.line(policy, 2.75, fill="tozeroy", fillcolor=tint(sheet.colour(policy), 0.08))
    sheet.marks(growth.ways["eager"].notches, "circle-open", 20, "eager takes a field back")
    sheet.notes += [_label(sheet, name, strong=name == policy) for name in POLICIES]
    sheet.notes += [_loads_label(sheet), *_notch_label(sheet)]
    if not look.bare:
        _sample_table(sheet, policy)
    return sheet.finish(left=72, right=EDGE, bottom=56 if look.bare else 196)


def _label(sheet: Sheet, name: Policy, *, strong: bool) -> dict[str, Any]:
    """Point at a step that is clear of the neighbouring line, or else say that the two are one."""
    ways, size = sheet.growth.ways, len(sheet.growth.document)
    share, neighbour = _LABELS[name]
    way, other, gap = ways[name], ways[neighbour], size * _CLEAR_SHARE
    middles = [(x, (way.fields_at(x - 1) + count) / 2) for x, count in way.steps]
    clear = [
        (x, y)
        for x, y in middles
        if abs(x / size - share) <= _REACH
        and y != way.fields_at(x)  # or else a value was only replaced, and the line has no step
        and not other.fields_at(x - gap) <= y <= other.fields_at(x + gap)
    ]
    on_line = (size * share, way.fields_at(size * share))
    x, y = min(clear, key=lambda place: abs(place[0] - size * share), default=on_line)
    text = f"<b>partial: {name}</b>" if strong else name
    if name == "eager":  # nothing is ahead of it, so there is room above and to the left
        offset = (-22, -12) if x > size / 6 else (18, -26)
    else:
        offset = (22, 12) if clear else (18, 26)
        is_hidden = not clear and other.fields_at(x) - y <= sheet.growth.fields / 20
        text += f", along {neighbour}" if is_hidden else ""
    return _pointer(text, x, y, offset, sheet.colour(name))


def _loads_label(sheet: Sheet) -> dict[str, Any]:
    outcomes = {0: "nothing", 1: "nothing until the last character"}
    outcome = outcomes.get(sheet.growth.ways[LOADS].accepted, "each prefix that is a number")
    return {
        "text": f"<b>{LOADS}</b>: {outcome}",
        "x": len(sheet.growth.document) * 0.98,
        "y": 0,
        "xanchor": "right",
        "yanchor": "bottom",
        "yshift": 4,
        "showarrow": False,
        "font": {"color": sheet.colour(LOADS)},
    }


def _notch_label(sheet: Sheet) -> list[dict[str, Any]]:
    growth = sheet.growth
    notches = growth.ways["eager"].notches
    if not notches:
        return []
    length, count = notches[0]
    prefix = growth.document[:length]
    token = prefix[len(prefix.rstrip("-+.eE0123456789")) :]
    if token and not token[-1].isdigit():
        cause = f"“{clipped(token, 16)}” is not a number yet,<br>so eager takes the field back"
    else:
        cause = "a repeated key<br>replaces what was shown"
    name = "The notch" if len(notches) == 1 else f"The first of {len(notches):,} notches"
    text = f"<b>{name}, at {length:,}</b><br>{cause}"
    label = _pointer(text, length, count, (34, 36), sheet.palette.notch) | {"standoff": 11}
    # The line rises, so there is room under an early notch that is high, or else at the top left.
    if length > len(growth.document) / 2 or count < growth.fields / 3:
        corner = {"ax": len(growth.document) * 0.02, "ay": growth.fields, "yanchor": "top"}
        label |= {"axref": "x", "ayref": "y"} | corner
    return [label]


def _pointer(
    text: str, x: float, y: float, offset: tuple[float, float], colour: str
) -> dict[str, Any]:
    return {
        "text": text,
        "x": x,
        "y": y,
        "ax": offset[0],
        "ay": offset[1],
        "xanchor": "left" if offset[0] > 0 else "right",
        "arrowcolor": colour,
        "arrowwidth": 1,
        "font": {"color": colour},
    }


def _sample_table(sheet: Sheet, policy: Policy) -> None:
    y = sheet.height - 116
    headings = ("After", "the buffer ends in", f"and {policy} gives")
    for text, x in zip(headings, _COLUMNS, strict=True):
        sheet.text(f"<b>{text}</b>", x, y, size=14)
    colours = (sheet.palette.muted, sheet.palette.text, sheet.colour(policy))
    for sample in samples(sheet.growth, policy):
        y += 28
        row = (f"{sample.length:,}", sample.prefix, sample.value)
        for text, x, colour in zip(row, _COLUMNS, colours, strict=True):
            sheet.text(clipped(text, _SAMPLE_WIDTH), x, y, family=_MONO, color=colour)


def _sample(growth: Growth, policy: Policy, length: int) -> Sample:
    frame = growth.ways[policy].frame(length)
    value = "nothing yet" if frame is NOTHING else json.dumps(frame, ensure_ascii=False)
    value = value if length <= growth.valid else "InvalidJSONError"
    end = slice(-_SAMPLE_WIDTH - 1, None)
    return Sample(length, growth.document[:length][end], value[end])
