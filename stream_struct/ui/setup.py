"""What the command line gave the app, which is the same for every visitor."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from stream_struct.analysis.foreign import FramesFile, OtherParser
from stream_struct.analysis.parsers import installed
from stream_struct.files.bundled import DEFAULT, load_bundled
from stream_struct.files.recording import Recording
from stream_struct.player.tour_file import BUNDLED, TourFile


@dataclass(frozen=True)
class Setup:
    """`recordings` are the streams of FILE, and `source` the keys with which a lesson opens it.

    `reopen` reads FILE again as plain output or not, which standard input cannot be. `reading`
    holds the settings that a stream is read with until the visitor chooses others. `lessons` names
    the tour, if one was asked for. `query` is the link that an address with no parameters opens.
    `runtime` is where the engine's downloads are kept, if not in the user's cache.
    """

    recordings: Sequence[Recording] = ()
    source: Mapping[str, Any] = field(default_factory=dict)
    reopen: Callable[[bool], Sequence[Recording]] | None = None
    reading: Mapping[str, Any] = field(default_factory=dict)
    parsers: Sequence[OtherParser] = ()
    lessons: str | None = None
    query: Mapping[str, str] = field(default_factory=dict)
    runtime: Path | None = None

    @property
    def plain(self) -> bool:
        """Whether FILE was opened as plain output."""
        return bool(self.source.get("plain"))

    @cached_property
    def tour(self) -> TourFile:
        """The tour, which follows the edits to its file."""
        return TourFile(self.lessons or BUNDLED, self.parsers)

    def tour_named(self, name: str | None) -> TourFile:
        """Return the bundled tour that a link names, or the app's own tour if it names none."""
        return self.tour if name is None else _bundled_tour(name)

    @cached_property
    def others(self) -> list[str]:
        """The names of the only parsers that a link or a visitor can choose."""
        return list(dict.fromkeys([*installed(), *(parser.name for parser in self.parsers)]))

    def others_for(self, recording: Recording) -> list[str]:
        """Name those that apply to a stream. A file of frames describes only the opening one."""
        files = {parser.name for parser in self.parsers if isinstance(parser, FramesFile)}
        if not files or recording.chunks == self.opening.chunks:
            return self.others
        return [name for name in self.others if name not in files]

    @cached_property
    def opening(self) -> Recording:
        """The stream that the app opens on."""
        return self.recordings[0] if self.recordings else load_bundled(DEFAULT)

    def streams(self, *, plain: bool) -> Sequence[Recording]:
        """Return the streams of FILE in one reading or the other.

        A folder is read again for each visitor, since the proxy may have saved more in it.
        """
        if self.reopen and (plain != self.plain or Path(self.source["recording"]).is_dir()):
            return self.reopen(plain)
        return self.recordings


@cache
def _bundled_tour(name: str) -> TourFile:
    return TourFile(name)
