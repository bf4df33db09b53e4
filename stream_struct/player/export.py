"""The player as one HTML file that plays offline."""

import html
from typing import Final

from stream_struct.player.assets import player_css, player_js, plotly_js, script_safe_json
from stream_struct.player.scene import Cue, Playable, build_scene

# The browser itself then refuses any request that the page might make.
_CONTENT_POLICY: Final = (
    "default-src 'none'; script-src 'unsafe-inline' blob:; style-src 'unsafe-inline'; img-src data:"
)


def export_html(playable: Playable, cue: Cue) -> bytes:
    """Write the page, with the app's own JavaScript, Plotly and the timeline inside it."""
    scene = script_safe_json(build_scene(playable, cue))
    page = f"""\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="{_CONTENT_POLICY}">
<title>{html.escape(playable.recording.title)} · stream_struct</title>
<style>
body {{ max-width: 1600px; margin: 0 auto; padding: 14px 20px; }}
{player_css()}
</style>
<body>
<noscript>This player needs JavaScript.</noscript>
<script>{plotly_js()}</script>
<script type="module">{player_js("standalone.js")}start({scene});</script>
</body>
</html>
"""
    return page.encode(errors="replace")
