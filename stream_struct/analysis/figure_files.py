"""The figure as SVG, PNG or HTML: the same bytes each time, and a check for a stale SVG."""

import html
import json
import logging
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any, Final

from stream_struct.analysis.charts import CONFIG, Figure
from stream_struct.analysis.figure import HEIGHT, WIDTH, growth_figure, samples
from stream_struct.analysis.growth import Growth
from stream_struct.errors import SourceError
from stream_struct.files.disk import check_writable, read_bytes, write_atomically
from stream_struct.parsing.machine import Policy

FORMATS: Final = ("svg", "png", "html")

_OPEN: Final = '<metadata id="stream-struct-measurements">'
_CLOSE: Final = "</metadata>"


def write_figure(path: Path, growth: Growth, policy: Policy) -> None:
    """Write the figure in the format that the path's suffix names."""
    file_format = path.suffix[1:].lower()
    if file_format not in FORMATS:
        raise SourceError(f"{path} must end in .svg, .png or .html, which chooses the format.")
    check_writable(path)
    write_atomically(path, render_figure(growth, policy, file_format))


def render_figure(growth: Growth, policy: Policy, file_format: str) -> bytes:
    """Draw the figure in one of `FORMATS`. SVG and PNG need Chrome."""
    figure = growth_figure(growth, policy)
    if file_format == "html":
        import plotly.io

        page: str = plotly.io.to_html(figure, config=CONFIG, div_id="growth", validate=False)
        return page.encode()
    image = _draw(figure, file_format)
    if file_format == "png":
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
    return growth.summary(policy) | {
        "policy": policy,
        "lines": {name: way.steps for name, way in growth.ways.items()},
        "samples": [asdict(sample) for sample in samples(growth, policy)],
    }


def _draw(figure: Figure, file_format: str) -> bytes:
    import kaleido
    from kaleido.errors import BrowserClosedError, BrowserFailedError, ChromeNotFoundError

    logging.getLogger("choreographer").setLevel(logging.CRITICAL)  # the error below says it all
    scale = 2 if file_format == "png" else 1
    options = {"format": file_format, "width": WIDTH, "height": HEIGHT, "scale": scale}
    try:
        # With MathJax on, kaleido would fetch it from a CDN.
        return bytes(kaleido.calc_fig_sync(figure, opts=options, kopts={"mathjax": False}))
    except (ChromeNotFoundError, BrowserFailedError, BrowserClosedError):
        raise SourceError(
            f"Writing {file_format.upper()} needs a Chrome or Chromium that starts. Install one, "
            "or run `kaleido_get_chrome`. An .html figure needs neither."
        ) from None
