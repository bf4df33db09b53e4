"""The player's files as text, for a Streamlit component or an exported page."""

import json
import re
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Final

PLOTLY: Final = Path(str(files("plotly")), "package_data", "plotly.min.js")
"""The script that the Python package ships, so that no CDN is needed."""

_PLAYER: Final = files("stream_struct.player") / "web"
_IMPORT: Final = re.compile(r' from "\./(.+)";$', re.MULTILINE)  # as `loader.js` finds them
_STYLE_SHEETS: Final = (
    "base",
    "header",
    "stage",
    "form",
    "table",
    "inspector",
    "narrow",
    "embed",
    "alone",
)


@cache
def player_file(name: str) -> str:
    """Return one file."""
    return (_PLAYER / name).read_text(encoding="utf-8")


def player_css() -> str:
    """Return all of the player's styles."""
    return "\n".join(player_file(f"{name}.css") for name in _STYLE_SHEETS)


@cache
def player_js(entry: str) -> str:
    """Return one module that loads the rest and binds the default export of `entry` to `start`."""
    sources = script_safe_json(dict(sorted(_modules(entry).items())))
    loading = f"const start = (await load({sources}, {json.dumps(entry)})).default;"
    return f"{player_file('loader.js')}\n{loading}\n"


def _modules(entry: str) -> dict[str, str]:
    """Return the text of a module, and of all that it leads to."""
    found, wanted = {}, [entry]
    for name in wanted:
        if name not in found:
            found[name] = player_file(name)
            wanted += _IMPORT.findall(found[name])
    return found


def script_safe_json(value: object) -> str:
    """Write JSON that cannot end the script element around it."""
    return json.dumps(value).replace("<", "\\u003c")
