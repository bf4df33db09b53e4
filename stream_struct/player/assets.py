"""The player's files as text, for a Streamlit component or an exported page."""

import gzip
import json
import re
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Final

PLOTLY: Final = Path(str(files("plotly")), "package_data", "plotly.min.js")
"""The script that the Python package ships, so that no CDN is needed."""

_COMPRESSION: Final = 6  # the highest level takes twice as long, to save a third of a percent
_PLAYER: Final = files("stream_struct.player") / "web"
_IMPORT: Final = re.compile(r'^import (\{[^}]*\}) from "\./(.+)";$', re.MULTILINE)
_EXPORT: Final = re.compile(r"^export (default )?((?:async )?\w+) (\w+)", re.MULTILINE)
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
    """Return `entry` and all that it imports as one module, whose default export is `start`.

    A component or an export is a single file, and one script starts much sooner than forty.
    """
    scopes: dict[str, str] = {}

    def add(name: str) -> None:
        text = player_file(name)
        for _, needed in _IMPORT.findall(text):
            if needed not in scopes:
                add(needed)
        exports = [f"{'default' if main else one}: {one}" for main, _, one in _EXPORT.findall(text)]
        body = _EXPORT.sub(r"\2 \3", _IMPORT.sub(r'const \1 = modules["\2"];', text))
        scopes[name] = f"(() => {{\n{body}return {{ {', '.join(exports)} }};\n}})()"

    add(entry)
    held = "".join(f'modules["{name}"] = {scope};\n' for name, scope in scopes.items())
    start = f'const start = modules["{entry}"].default;'
    return f"const modules = {{}};\n{held}{start}\nexport default start;\n"


@cache
def gzipped_plotly() -> bytes:
    """Return Plotly's script, compressed."""
    return gzipped(PLOTLY.read_bytes())


def gzipped(script: bytes) -> bytes:
    """Compress a script, to the same bytes each time."""
    return gzip.compress(script, _COMPRESSION, mtime=0)


def script_safe_json(value: object) -> str:
    """Write JSON that cannot end the script element around it."""
    return json.dumps(value).replace("<", "\\u003c")
