"""The figure as a file, its curves as CSV, and a check for a stale SVG."""

import csv
import html
import io
import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any, Final

from stream_struct.analysis.charts import CONFIG, Figure
from stream_struct.analysis.figure import growth_figure
from stream_struct.analysis.figure.one_chart import samples
from stream_struct.analysis.figure.sheet import DEFAULT_LOOK, Look
from stream_struct.analysis.growth import Growth
from stream_struct.errors import SourceError
from stream_struct.files.disk import check_writable, read_bytes, write_atomically
from stream_struct.parsing.policies import Policy

FORMATS: Final = ("svg", "png", "pdf", "html", "csv")

_OPEN: Final = '<metadata id="stream-struct-measurements">'
_CLOSE: Final = "</metadata>"


def write_figure(path: Path, growth: Growth, policy: Policy, look: Look) -> None:
    """Write the figure in the format that the path's suffix names."""
    file_format = path.suffix[1:].lower()
    if file_format not in FORMATS:
        raise SourceError(
            f"{path} must end in .svg, .png, .pdf, .html or .csv, which chooses the format."
        )
    check_writable(path)
    write_atomically(path, render_figure(growth, policy, file_format, look))


def render_figure(
    growth: Growth, policy: Policy, file_format: str, look: Look = DEFAULT_LOOK
) -> bytes:
    """Draw the figure in one of `FORMATS`. SVG, PNG and PDF need Chrome."""
    if file_format == "csv":
        return _curves(growth).encode()
    figure = growth_figure(growth, policy, look)
    if file_format == "html":
        import plotly.io

        page: str = plotly.io.to_html(figure, config=CONFIG, div_id="growth", validate=False)
        return page.encode()
    # With no size asked for, a PNG is dense enough for a sharp screen.
    image = _draw(figure, file_format, 2 if file_format == "png" and not look.size else 1)
    if file_format != "svg":
        return image
    svg = image.decode()
    # Plotly makes up this id for each drawing.
    for random_id in re.findall(r'id="defs-([0-9a-z]+)"', svg):
        svg = re.sub(rf'((?:id="|url\(#)[a-z-]*){random_id}', r"\1growth", svg)
    embedded = html.escape(json.dumps(_measurements(growth, policy)), quote=False)
    return svg.replace(">", f">{_OPEN}{embedded}{_CLOSE}", 1).encode()


def check_figure(path: Path, growth: Growth, policy: Policy) -> list[str]:
    """Name the measurements embedded in an SVG file that no longer hold."""
    svg = read_bytes(path).decode(errors="replace")
    try:
        embedded = dict(json.loads(html.unescape(svg.partition(_OPEN)[2].partition(_CLOSE)[0])))
    except (ValueError, TypeError):
        raise SourceError(f"{path} is not an SVG that `stream-struct figure` wrote.") from None
    current = json.loads(json.dumps(_measurements(growth, policy)))
    return [name for name, value in current.items() if embedded.get(name) != value]


def _measurements(growth: Growth, policy: Policy) -> dict[str, Any]:
    others = {name: growth.report(name) for name in growth.others}
    return (
        growth.summary(policy)
        | others
        | {
            "policy": policy,
            "lines": {name: list(way.steps) for name, way in growth.ways.items()},
            "samples": [asdict(sample) for sample in samples(growth, policy)],
        }
    )


def _curves(growth: Growth) -> str:
    """Write the fields on screen after each character, with a column for each way."""
    table = io.StringIO()
    writer = csv.writer(table)
    # A spreadsheet would run a file's name that begins like a formula.
    names = (re.sub(r"^(?=[-+=@\s])", "'", name) for name in growth.ways)
    writer.writerow(["characters", *names])
    for length in range(len(growth.document) + 1):
        writer.writerow([length, *(way.fields_at(length) for way in growth.ways.values())])
    return table.getvalue()


def _draw(figure: Figure, file_format: str, scale: int) -> bytes:
    import kaleido

    from stream_struct.headless import in_browser

    size = {side: figure["layout"][side] for side in ("width", "height")}
    options = {"format": file_format, "scale": scale} | size
    page = kaleido.PageGenerator(mathjax=False)  # with MathJax on, it would be fetched from a CDN
    page.header += "<style>@page { margin: 0 }</style>"  # or a PDF would have a white frame
    picture = in_browser(
        lambda: kaleido.Kaleido(page_generator=page),
        lambda browser: browser.calc_fig(figure, opts=options),
    )
    return bytes(picture)
