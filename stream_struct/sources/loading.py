"""Open what the user names: a bundled recording or a file."""

import os
from pathlib import Path

from stream_struct.sources.bundled import bundled_names, load_bundled
from stream_struct.sources.recording import Recording, parse_recording


def open_recordings(source: str | os.PathLike[str]) -> list[Recording]:
    """Return the streams in a bundled recording or a file."""
    if isinstance(source, str) and source in bundled_names():
        return [load_bundled(source)]
    return [parse_recording(Path(source).read_text(encoding="utf-8-sig"))]
