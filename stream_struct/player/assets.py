"""The player's files as text, for a Streamlit component or an exported page."""

import gzip
import json
import posixpath
import re
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Final

_COMPRESSION: Final = 6  # the highest level takes twice as long, to save a third of a percent
_PLAYER: Final = files("stream_struct.player") / "web"
_IMPORT: Final = re.compile(r'^import (\{[^}]*\}) from "(\.\.?/.+)";$', re.MULTILINE)
_EXPORT: Final = re.compile(r"^export (default )?((?:async )?\w+) (\w+)", re.MULTILINE)
_STYLE_SHEETS: Final = (
    "layout/base.css",
    "header/header.css",
    "lesson/lesson.css",
    "main_area/main_area.css",
    "form/form.css",
    "form/table.css",
    "panels/inspector.css",
    "layout/narrow.css",
    "editor/editor.css",
    "layout/embed.css",
    "hosts/form_alone.css",
)


def player_file(name: str) -> str:
    """Return a file of `web/hosts` that a page or a component uses as it is."""
    return _read(f"hosts/{name}")


def player_css() -> str:
    """Return all of the player's styles."""
    return "\n".join(_read(name) for name in _STYLE_SHEETS)


@cache
def player_js(entry: str) -> str:
    """Return `web/hosts/{entry}` and all that it imports as one module, which exports `start`.

    A component or an export is a single file, and one script starts much sooner than forty.
    """
    scopes: dict[str, str] = {}

    def add(name: str) -> None:
        def link(statement: re.Match[str]) -> str:
            """Add an imported module, and return the line that replaces the import."""
            names, relative_path = statement.groups()
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), relative_path))
            if imported not in scopes:
                add(imported)
            return f'const {names.replace(" as ", ": ")} = modules["{imported}"];'

        text = _IMPORT.sub(link, _read(name))
        exports = [f"{'default' if main else one}: {one}" for main, _, one in _EXPORT.findall(text)]
        body = _EXPORT.sub(r"\2 \3", text)
        scopes[name] = f"(() => {{\n{body}return {{ {', '.join(exports)} }};\n}})()"

    host = f"hosts/{entry}"
    add(host)
    held = "".join(f'modules["{name}"] = {scope};\n' for name, scope in scopes.items())
    start = f'const start = modules["{host}"].default;'
    return f"const modules = {{}};\n{held}{start}\nexport default start;\n"


def plotly_script() -> Path:
    """Find the script that the Python package ships. The engine lacks it, and never asks."""
    return Path(str(files("plotly")), "package_data", "plotly.min.js")


@cache
def gzipped_plotly() -> bytes:
    """Return Plotly's script, compressed."""
    return gzipped(plotly_script().read_bytes())


def gzipped(script: bytes) -> bytes:
    """Compress a script, to the same bytes each time."""
    return gzip.compress(script, _COMPRESSION, mtime=0)


def script_safe_json(value: object) -> str:
    """Write JSON that cannot end the script element around it."""
    return json.dumps(value).replace("<", "\\u003c")


@cache
def _read(path: str) -> str:
    return _PLAYER.joinpath(*path.split("/")).read_text(encoding="utf-8")
