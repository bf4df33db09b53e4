"""One HTML file around the player, with its scripts compressed inside."""

import base64
import hashlib
import html
from functools import cache
from typing import Final, Literal

from stream_struct.player.assets import (
    gzipped,
    gzipped_plotly,
    player_css,
    player_file,
    player_js,
    plotly_script,
    script_safe_json,
)

PlotlySource = Literal["inline", "cdn"]
Theme = Literal["light", "dark"]

# The browser itself then refuses any other request that the page might make.
_CONTENT_POLICY: Final = (
    "default-src 'none'; script-src 'unsafe-inline' blob: {plotly}; style-src 'unsafe-inline'; "
    "img-src data:"
)


def page_html(
    title: str,
    entry: str,
    data: object,
    plotly: PlotlySource = "inline",
    theme: Theme | None = None,
) -> str:
    """Write a page that hands `data` to the default export of the module `entry`.

    Without a `theme`, it is light or dark as the viewer's system is.
    """
    url = _cdn_url() if plotly == "cdn" else ""
    script = _linked_plotly(url) if url else _held_plotly()
    policy = _CONTENT_POLICY.format(plotly=url)
    return assemble_page(title, entry, data, plotly=script, policy=policy, theme=theme)


def assemble_page(
    title: str,
    entry: str,
    data: object,
    *,
    plotly: str,
    policy: str,
    head: str = "",
    theme: Theme | None = None,
) -> str:
    """Write a page from the parts in which an exported file and a site differ.

    `plotly` is the element in which `unpack.js` finds Plotly, `policy` is the
    Content-Security-Policy, and `head` is any further markup for the head.
    """
    return f"""\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="{theme or "light dark"}">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{html.escape(title)} · stream_struct</title>
<style>
{player_css()}
{player_file("standalone.css")}
</style>
{head}
<body>
<noscript>This player needs JavaScript.</noscript>
<script type="application/json" id="data">{script_safe_json(data)}</script>
<script type="application/gzip" id="player">{_packed_player(entry)}</script>
{plotly}
<script type="module">{player_file("unpack.js")}</script>
</body>
</html>
"""


@cache
def _packed_player(entry: str) -> str:
    return _base64(gzipped(player_js(entry).encode()))


@cache
def _held_plotly() -> str:
    return f'<script type="application/gzip" id="plotly">{_base64(gzipped_plotly())}</script>'


@cache
def _linked_plotly(url: str) -> str:
    """Pin the very script that the Python package ships, as Plotly's own `to_html` does.

    This element only holds the address. `unpack.js` fetches it, and so hears of a failure.
    """
    digest = _base64(hashlib.sha256(plotly_script().read_bytes()).digest())
    return (
        f'<script type="text/plain" id="plotly" src="{url}" integrity="sha256-{digest}"></script>'
    )


def _cdn_url() -> str:
    from plotly.offline import get_plotlyjs_version

    return f"https://cdn.plot.ly/plotly-{get_plotlyjs_version()}.min.js"


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
