"""The stream that the sidebar chose, and a cache of its measurements."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any
from urllib.parse import urlencode

from stream_struct.analysis.pacing import Progress
from stream_struct.files.recording import Recording
from stream_struct.player.export import file_stem
from stream_struct.player.links import write_settings
from stream_struct.player.scene import Playable
from stream_struct.player.settings import measure as measure_recording
from stream_struct.player.topics import bundled_name
from stream_struct.ui.setup import Setup


@dataclass(frozen=True, slots=True)
class Stream:
    """A recording that the sidebar has chosen, with what the page knows of where it came from.

    - `key` identifies the stream in the session's cache.
    - `link` is the query that opens it for anyone, or `None` for an upload, a paste or a capture.
    - `source` is what Copy as lesson writes to open it, such as `{"recording": "invoice"}`.
    - `measured` is set for a lesson or a live request, which come with their measurement.
    - `reading` holds the `lenient`, `multiple` and `compare` options of that measurement.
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
    """Return the `lenient`, `multiple` and `compare` options. `wanted` overrides the stream's own.

    A parser that `columns` names is added to `compare`, since its column needs its frames.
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
        cached = _cache_entry(urlencode((stream.link or {}) | how)) if is_shared else []
        # While the proxy adds files to a folder, the same link may come to open another recording.
        if not cached or cached[0].recording != stream.recording:
            cached[:] = [measure_recording(stream.recording, reading, setup.parsers, on_progress)]
        playable = cached[0]
    # The player starts again when the id changes, so a live stream keeps its id when it ends.
    return replace(playable, link=stream.link, id=f"{(measured or playable).id}?{urlencode(how)}")


@lru_cache(maxsize=32)
def _cache_entry(link: str) -> list[Playable]:  # noqa: ARG001
    """Return a link's entry in the cache that all sessions share: empty, or one measurement.

    `lru_cache` returns the same list for the same link. The caller measures and fills it, because
    a cached function could not take that caller's progress bar as an argument.
    """
    return []
