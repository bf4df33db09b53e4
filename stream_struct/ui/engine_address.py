"""Serves the engine to the app's own page, from the first time that an editor asks for it.

The first download can take minutes, so a thread does it and the app goes on answering. The thread
reports in a file, which `player/web/hosts/served_engine.js` reads until it names the manifest.
"""

import json
import logging
import secrets
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import RLock, Thread
from typing import Final

from stream_struct.errors import SourceError
from stream_struct.files.disk import write_atomically
from stream_struct.ui import components
from stream_struct.ui.access import is_public

_LOCK: Final = RLock()
_LOGGER: Final = logging.getLogger(__name__)
_UNAVAILABLE: Final = "The editor needs the engine, which this app's server could not fetch."
_REASSURANCE: Final = "Everything else still works."


def locate_engine(runtime: Path | None) -> dict[str, str]:
    """Start to fetch the engine if that is needed, and return the `url` of its status."""
    with _LOCK:
        folder = _folder_for(runtime)
        folder.fill()
    status = folder.public_status if is_public() else folder.status
    return {"url": components.file_url("engine", status)}


class _EngineFolder:
    """A folder that lasts as long as the app. Its status holds a `step`, `manifest` or `error`.

    An error may name the server's folders and registries, so the public status gives no reason.
    """

    def __init__(self, runtime: Path | None) -> None:
        self._runtime = runtime
        self._folder = TemporaryDirectory(prefix="stream-struct-engine-")
        self.public_status = Path(self._folder.name, "status.json")
        self.status = self.public_status.with_stem(f"status-{secrets.token_hex(16)}")

    def fill(self) -> None:
        """Start to write the engine, unless that is under way or has succeeded."""
        if not self.status.exists() or "error" in json.loads(self.status.read_bytes()):
            self._report(step="Loading the editor…")
            Thread(target=self._write_engine, daemon=True).start()

    def _write_engine(self) -> None:
        from stream_struct.engine.files import engine_files

        try:
            engine = engine_files(self._runtime, self._report_download)
            for name, content in engine.files.items():
                path = Path(self._folder.name, name)
                path.parent.mkdir(exist_ok=True)
                path.write_bytes(content)
        except Exception as error:  # whatever went wrong, the page must stop waiting
            _LOGGER.warning("%s", error, exc_info=not isinstance(error, SourceError))
            self._report(error=f"{error} {_REASSURANCE}")
        else:
            self._report(manifest=engine.manifest)

    def _report_download(self, names: str) -> None:
        self._report(step=f"The app is downloading the engine, which it does only once: {names}…")

    def _report(self, **status: str) -> None:
        public = {"error": f"{_UNAVAILABLE} {_REASSURANCE}"} if "error" in status else status
        with _LOCK:  # a retry must not come between the two
            write_atomically(self.public_status, json.dumps(public).encode())
            write_atomically(self.status, json.dumps(status).encode())


_folder_for: Final = cache(_EngineFolder)
