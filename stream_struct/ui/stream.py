"""The stream that the sidebar chose, and measuring it no more often than is needed."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Final
from urllib.parse import urlencode

from stream_struct.files.recording import Recording
from stream_struct.player.links import write_settings
from stream_struct.player.scene import Playable, prepare
from stream_struct.player.shelf import bundled_name

_LONGEST_NAME: Final = 48


@dataclass(frozen=True, slots=True)
class Stream:
    """`key` is equal for as long as the stream is the same. `link` opens it, if any link does.

    `measured` is there for a lesson or a live request, which bring their own timeline.
    """

    key: object
    recording: Recording
    link: dict[str, str] | None
    measured: Playable | None = None

    @property
    def name(self) -> str:
        """What its downloads are called, without a suffix."""
        stem = re.sub(r"\.[a-z]{2,6}$", "", self.recording.title.lower())
        words = "-".join(re.findall(r"\w+", stem))[:_LONGEST_NAME].rstrip("-")
        return bundled_name(self.recording) or words or "stream"


def measure(
    stream: Stream,
    reading: Mapping[str, Any],
    on_progress: Callable[[float], object] = lambda _: None,
) -> Playable:
    """Return a stream as read in a certain way. One that a link opens is measured once for all."""
    how = write_settings(reading)
    link = None if stream.link is None else stream.link | how
    if stream.measured and (stream.measured.patch is None or not how):
        playable = stream.measured
    else:
        shelf = [] if link is None or stream.measured else _shared(urlencode(link))
        if not shelf:
            shelf.append(prepare(stream.recording, link, on_progress))
        playable = shelf[0]
    # A live stream keeps its id when it ends and is measured anew, so the player stays in place.
    return replace(playable, link=link, id=f"{(stream.measured or playable).id}?{urlencode(how)}")


@lru_cache(maxsize=32)
def _shared(link: str) -> list[Playable]:  # noqa: ARG001
    """Return the place for a result. Filled by the caller, who can show the progress."""
    return []
