"""Serves the engine to the app's own page, from the first time that an editor asks for it."""

import logging
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Final

from stream_struct.errors import SourceError
from stream_struct.ui import components
from stream_struct.ui.access import is_public

_FETCHING: Final = Lock()
_UNAVAILABLE: Final = "The editor needs the engine, which this app's server could not fetch."


def locate_engine(runtime: Path | None) -> dict[str, str]:
    """Return the `url` of the engine's manifest, or the `error` to show in the editor."""
    try:
        with _FETCHING:
            folder, manifest = _write_engine(runtime)
    except SourceError as error:
        logging.getLogger(__name__).warning("%s", error)
        # The reason may name the server's folders and registries.
        return {"error": _UNAVAILABLE if is_public() else f"{error} Everything else still works."}
    return {"url": components.file_url("engine", Path(folder.name, manifest))}


@cache
def _write_engine(runtime: Path | None) -> tuple[TemporaryDirectory[str], str]:
    """Return a folder that lasts as long as the app, and the name of the manifest in it."""
    from stream_struct.engine.files import engine_files

    engine = engine_files(runtime)
    folder = TemporaryDirectory(prefix="stream-struct-engine-")
    for name, content in engine.files.items():
        path = Path(folder.name, name)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
    return folder, engine.manifest
