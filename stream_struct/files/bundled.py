"""The recordings that ship with the package."""

from pathlib import Path
from typing import Final

from stream_struct.files.recording import Recording, parse_recording

DEFAULT: Final = "growth"

_PACKAGE: Final = Path(__file__).parents[1]
# A wheel holds them inside the package; a checkout holds them beside it.
FOLDER: Final = (_PACKAGE if (_PACKAGE / "recordings").is_dir() else _PACKAGE.parent) / "recordings"


def bundled_names() -> list[str]:
    """Return the names, the default first."""
    return sorted((path.stem for path in FOLDER.glob("*.jsonl")), key=lambda n: (n != DEFAULT, n))


def load_bundled(name: str) -> Recording:
    """Load a recording whose name is one of `bundled_names`."""
    return parse_recording((FOLDER / f"{name}.jsonl").read_text(encoding="utf-8"))
