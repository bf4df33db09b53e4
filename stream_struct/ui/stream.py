"""The stream that the sidebar chose, and measuring it no more often than is needed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any
from urllib.parse import urlencode

from stream_struct.analysis.pacing import Progress
from stream_struct.files.recording import Recording
from stream_struct.player import cues
from stream_struct.player.export import file_stem
from stream_struct.player.links import write_settings
from stream_struct.player.scene import Playable
from stream_struct.player.topics import bundled_name
from stream_struct.ui.setup import Setup


@dataclass(frozen=True, slots=True)
class Stream:
    """A recording that the sidebar has chosen, with what the page knows of where it came from.

    `key` stays equal for as long as the stream is the same. `link` holds the parameters that open
    it for anyone, or is `None` if only this visitor has it. `source` holds the keys with which a
    lesson would open it, if it is a file. A lesson or a live request is already `measured`, with
    the `lenient`, `multiple` and `compare` settings in `reading`.
    """

    key: object
    recording: Recording
    link: dict[str, str] | None
    source: Mapping[str, Any] = field(default_factory=dict)
    measured: Playable | None = None
    reading: Mapping[str, Any] = field(default_factory=dict)

    @property
    def name(self) -> str:
        """What its downloads are called, without a suffix."""
        return bundled_name(self.recording) or file_stem(self.recording.title)


def reading_for(stream: Stream, wanted: Mapping[str, Any], setup: Setup) -> dict[str, Any]:
    """Return `lenient`, `multiple` and `compare`, as `wanted` has them or else as the stream does.

    A parser that is wanted in one of the `columns` must be compared as well.
    """
    chosen = {**stream.reading, **wanted}
    available = setup.others_for(stream.recording)
    parsers = dict.fromkeys([*(chosen.get("compare") or ()), *chosen.get("columns", ())])
    return {
        "lenient": chosen.get("lenient", False),
        "multiple": chosen.get("multiple", False),
        "compare": [name for name in parsers if name in available] or None,
    }


def measure(
    stream: Stream,
    reading: Mapping[str, Any],
    setup: Setup,
    on_progress: Progress = lambda _: None,
) -> Playable:
    """Measure a stream with the settings in `reading`, unless that has been done before."""
    how, measured = write_settings(reading), stream.measured
    if measured and (measured.patch is None or how == write_settings(stream.reading)):
        playable = measured
    else:
        is_shared = stream.link is not None and measured is None
        cell = _shared_cell(urlencode((stream.link or {}) | how)) if is_shared else []
        # In a folder that is being recorded, a stream's number may come to name another stream.
        if not cell or cell[0].recording != stream.recording:
            cell[:] = [cues.measure(stream.recording, reading, setup.parsers, on_progress)]
        playable = cell[0]
    # A live stream keeps its id when it ends and is measured anew, so the player stays in place.
    return replace(playable, link=stream.link, id=f"{(measured or playable).id}?{urlencode(how)}")


@lru_cache(maxsize=32)
def _shared_cell(link: str) -> list[Playable]:  # noqa: ARG001
    """Return the list that holds a link's measurement for all visitors, or is empty until then.

    The caller fills it, since only the caller can show the progress to its visitor.
    """
    return []
