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
from stream_struct.player.shelf import bundled_name
from stream_struct.ui.setup import Setup


@dataclass(frozen=True, slots=True)
class Stream:
    """`key` is equal for as long as the stream is the same. `link` opens it, if any link does.

    `source` holds the keys with which a lesson would open it, if it is a file. A lesson or a live
    request comes already `measured`, with the settings in `reading`.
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
    """Return all three settings of a reading, so that the player drops those of the last stream."""
    chosen = {**stream.reading, **wanted}
    offered = setup.others_for(stream.recording)
    return {
        "lenient": chosen.get("lenient", False),
        "multiple": chosen.get("multiple", False),
        "compare": [name for name in chosen.get("compare", ()) if name in offered] or None,
    }


def measure(
    stream: Stream,
    reading: Mapping[str, Any],
    setup: Setup,
    on_progress: Progress = lambda _: None,
) -> Playable:
    """Return a stream as read in a certain way. One that a link opens is measured once for all."""
    how, measured = write_settings(reading), stream.measured
    unasked = write_settings({**setup.reading, **stream.reading})
    # What would be on without a word in the link must be turned off by one.
    off = {name: "" if name == "compare" else "0" for name in unasked}
    link = None if stream.link is None else stream.link | off | how
    if measured and (measured.patch is None or how == write_settings(stream.reading)):
        playable = measured
    else:
        place = [] if link is None or measured else _shared(urlencode(link))
        if not place:
            place.append(cues.measure(stream.recording, reading, setup.parsers, on_progress))
        playable = place[0]
    # A live stream keeps its id when it ends and is measured anew, so the player stays in place.
    return replace(playable, link=link, id=f"{(measured or playable).id}?{urlencode(how)}")


@lru_cache(maxsize=32)
def _shared(link: str) -> list[Playable]:  # noqa: ARG001
    """Return the place for a result. It is filled by the caller, who can show the progress."""
    return []
