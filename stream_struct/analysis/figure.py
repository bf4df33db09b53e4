"""The growth figure: the chart with a title, direct labels and three sample prefixes."""

import html
import json
from dataclasses import dataclass
from typing import Any, Final

from stream_struct.analysis.charts import LIGHT, Figure, growth_chart
from stream_struct.analysis.growth import Growth
from stream_struct.analysis.loads import LOADS, SAMPLING_NOTE
from stream_struct.errors import StreamStructError
from stream_struct.parsing.machine import POLICIES, Machine, Policy

WIDTH: Final = 960
HEIGHT: Final = 620

_MARGIN: Final = {"l": 64, "r": 124, "t": 104, "b": 196}
_SANS: Final = "Inter, Helvetica, Arial, sans-serif"
_MONO: Final = "Menlo, Consolas, Liberation Mono, monospace"
_SAMPLE_WIDTH: Final = 42  # characters that fit a column of the table
_COLUMNS: Final = (32, 122, 540)  # pixels from the left edge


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
    return [_sample(growth.document[:length], policy) for length in lengths]


def growth_figure(growth: Growth, policy: Policy) -> Figure:
    """Build the figure. Its opaque white ground keeps it legible on a light or a dark page."""
    figure = growth_chart(policy, LIGHT, growth)
    size = len(growth.document)
    top = max([1, *(count for way in growth.ways.values() for _, count in way.steps)])
    chosen = samples(growth, policy)
    if len(growth.ways["eager"].notches) > 12:  # rings this large would hide the line
        figure["data"][-1]["marker"]["size"] = 6
    layout = figure["layout"]
    layout |= {
        "width": WIDTH,
        "height": HEIGHT,
        "margin": _MARGIN,
        "paper_bgcolor": "#ffffff",
        "font": {"family": _SANS, "size": 15, "color": LIGHT.muted},
        "annotations": [
            *_heading(growth, policy),
            *_line_labels(growth, policy, top),
            *_notch_label(growth),
            *_sample_table(chosen, policy),
        ],
    }
    layout["xaxis"] |= {"range": [0, size * 1.005], "dtick": 1 if size < 10 else None}
    layout["yaxis"] |= {"range": [-top * 0.04, top * 1.06], "dtick": 1 if top < 6 else None}
    return figure


def _heading(growth: Growth, policy: Policy) -> list[dict[str, Any]]:
    size, accepted = len(growth.document), {name: w.accepted for name, w in growth.ways.items()}
    title = (
        f"<b>json.loads accepts {accepted['json.loads']:,} of {size:,} prefixes. "
        f"A partial parser accepts {accepted[policy]:,}.</b>"
    )
    fields = f"{growth.fields:,} field{'' if growth.fields == 1 else 's'}"
    subtitle = f"Both were run on every prefix of one streamed answer with {fields}."
    subtitle = SAMPLING_NOTE if growth.ways[LOADS].sampled else subtitle
    if not growth.whole:
        cut = growth.valid == size and not growth.ways[LOADS].accepted
        fault = "was cut short" if cut else f"is invalid after character {growth.valid:,}"
        subtitle += "<br>" if growth.ways[LOADS].sampled else " "
        subtitle += f'<b><span style="color:{LIGHT.notch}">The answer {fault}.</span></b>'
    return [
        _text(title, _COLUMNS[0], 38, size=24, color=LIGHT.text),
        _text(subtitle, _COLUMNS[0], 78 if "<br>" in subtitle else 70),
    ]


def _line_labels(growth: Growth, policy: Policy, top: int) -> list[dict[str, Any]]:
    size = len(growth.document)
    labels = []
    for row, name in enumerate([policy, *(other for other in POLICIES if other != policy)]):
        text = f"<b>partial: {name}</b>" if name == policy else name
        y = _MARGIN["t"] + 18 + 20 * row
        labels.append(_text(text, WIDTH - _MARGIN["r"] + 8, y, size=14, color=LIGHT.lines[name]))
    outcomes = {0: "nothing", 1: "nothing until the last character"}
    outcome = outcomes.get(growth.ways[LOADS].accepted, "each prefix that is a number")
    loads = {
        "text": f"<b>json.loads</b>: {outcome}",
        "x": size * 0.98,
        "y": top * 0.06,
        "xanchor": "right",
        "showarrow": False,
        "font": {"color": LIGHT.lines["json.loads"]},
    }
    return [*labels, loads]


def _notch_label(growth: Growth) -> list[dict[str, Any]]:
    notches = growth.ways["eager"].notches
    if not notches:
        return []
    length, count = notches[0]
    prefix = growth.document[:length]
    token = prefix[len(prefix.rstrip("-+.eE0123456789")) :]
    if token and not token[-1].isdigit():
        cause = f"“{_literal(token, 16)}” is not a number yet,<br>so eager takes the field back"
    else:
        cause = "a repeated key<br>replaces what was shown"
    name = "The notch" if len(notches) == 1 else f"The first of {len(notches):,} notches"
    # The line rises, so there is room to its upper left, and to its lower right once it is high.
    early, low = length < len(growth.document) / 2, count < growth.fields / 3
    return [
        {
            "text": f"<b>{name}, at {length:,}</b><br>{cause}",
            "x": length,
            "y": count,
            "ax": 34 if early else -34,
            "ay": (-200 if low else 36) if early else -40,
            "xanchor": "left" if early else "right",
            "align": "left",
            "arrowcolor": LIGHT.notch,
            "arrowwidth": 1,
            "standoff": 11,
            "font": {"color": LIGHT.notch},
        }
    ]


def _sample_table(chosen: list[Sample], policy: Policy) -> list[dict[str, Any]]:
    y = HEIGHT - 116
    headings = ("<b>After</b>", "<b>the buffer ends in</b>", f"<b>and {policy} gives</b>")
    cells = [_text(text, x, y, size=14) for text, x in zip(headings, _COLUMNS, strict=True)]
    for sample in chosen:
        y += 28
        row = (f"{sample.length:,}", sample.prefix, sample.value)
        colours = (LIGHT.muted, LIGHT.text, LIGHT.lines[policy])
        cells += [
            _text(_literal(text, _SAMPLE_WIDTH), x, y, family=_MONO, color=colour)
            for text, x, colour in zip(row, _COLUMNS, colours, strict=True)
        ]
    return cells


def _sample(prefix: str, policy: Policy) -> Sample:
    machine = Machine(policy, strict=False)
    try:
        machine.feed(prefix)
    except StreamStructError as error:
        value = type(error).__name__
    else:
        has_value = machine.has_value
        value = json.dumps(machine.frame(), ensure_ascii=False) if has_value else "nothing yet"
    return Sample(len(prefix), prefix[-_SAMPLE_WIDTH - 1 :], value[-_SAMPLE_WIDTH - 1 :])


def _text(text: str, x: int, y: int, **font: object) -> dict[str, Any]:
    """Place text by pixels from the figure's top left corner."""
    return {
        "text": text,
        "xref": "paper",
        "yref": "paper",
        "x": 0,
        "y": 1,
        "xshift": x - _MARGIN["l"],
        "yshift": _MARGIN["t"] - y,
        "xanchor": "left",
        "yanchor": "middle",
        "align": "left",
        "showarrow": False,
        "font": font,
    }


def _literal(text: str, width: int) -> str:
    """Keep the end of a model's text, on one line, with nothing Plotly would take for markup."""
    text = "".join(char if char.isprintable() else " " for char in text)
    text = text if len(text) <= width else "…" + text[1 - width :]
    return html.escape(text, quote=False).replace("$", "&#36;")
