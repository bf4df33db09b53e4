"""A live request and its timeline, advanced a tick at a time."""

from dataclasses import replace
from typing import Any

from stream_struct.analysis.timeline import Timeline
from stream_struct.errors import LimitError
from stream_struct.live import Capture, LiveRequest
from stream_struct.player.payload import PatchWriter
from stream_struct.player.scene import Playable


class LiveRun:
    """Starts the request at once. `playable` has no patch until the stream is over."""

    def __init__(
        self, request: LiveRequest, *, public: bool, lenient: bool = False, multiple: bool = False
    ) -> None:
        self.reading = {"lenient": lenient, "multiple": multiple}
        self._capture = Capture(request, public=public)
        self._timeline = Timeline(request.schema, lenient=lenient, multiple=multiple)
        self._writer = PatchWriter(self._timeline)
        self._patches: list[str] = []
        self._status: str | None = None
        self._chunks_read = 0
        self._patches_sent = 0
        self._ticks = 0
        self.playable = Playable(self._capture.recording(), self._timeline, patch=None)
        self._capture.start()

    @property
    def finished(self) -> bool:
        """Whether the stream is over and measured."""
        return self.playable.patch is not None

    @property
    def label(self) -> str:
        """How it went and what it asked, to tell it from the session's other captures."""
        return f"{self._timeline.ending or 'live'} · {self.playable.recording.title}"

    def stop(self, reason: str = "it was stopped") -> None:
        """Close the connection, keeping what has arrived."""
        self._capture.stop(reason)

    def resend_from(self, number: int) -> None:
        """Go back to a patch that the player missed."""
        self._patches_sent = max(0, min(number, self._patches_sent))

    def tick(self) -> dict[str, Any]:
        """Measure the chunks that are new, and return the patches not yet sent."""
        self._capture.touch()
        if not self.finished:
            self._advance()
        first, self._patches_sent = self._patches_sent, len(self._patches)
        # The count makes each message differ from the last, or Streamlit would not deliver it.
        self._ticks += 1
        patches = self._patches[first:]
        return {"id": self.playable.id, "tick": self._ticks, "first": first, "patches": patches}

    def _advance(self) -> None:
        capture, timeline = self._capture, self._timeline
        over = capture.finished  # read first, so that no chunk can slip in after the last slice
        chunks = capture.chunks[self._chunks_read :]
        self._chunks_read += len(chunks)
        try:
            timeline.feed(chunks)
            if over:
                timeline.close(capture.recording().failure)
        except LimitError as error:
            capture.stop()
            timeline.abandon(str(error))
        if timeline.ending is not None:
            patch = PatchWriter(timeline).take()
            self.playable = replace(self.playable, recording=capture.recording(), patch=patch)
        elif chunks or not self._patches or self._status != capture.status:
            self._status = capture.status
            self._patches.append(self._writer.take(self._status))
