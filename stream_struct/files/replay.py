"""The bytes of a recording, so that code can be tried with no key."""

import os
import time
from collections.abc import Iterator

RecordingName = str | os.PathLike[str]


def replay(
    recording: RecordingName,
    *,
    speed: float | None = None,
    stream: int | None = None,
    pointer: str | None = None,
) -> Iterator[bytes]:
    """Return the chunks of a bundled recording, by name, or of a saved one, by path.

    With `speed`, they come at their recorded times divided by it; without, at once. If the request
    failed in a way that its bytes do not show, an error event at the end says so.

    `stream` chooses among the streams of a file or a folder, counted from 1; the first is the
    default. `pointer` is the JSON Pointer of the delta, for events of an unknown shape.

    >>> next(replay("growth"))[:6]
    b'data: '
    """
    return _play(schedule(recording, speed, stream, pointer))


def schedule(
    recording: RecordingName, speed: float | None, stream: int | None, pointer: str | None
) -> Iterator[tuple[float, bytes]]:
    """Open a recording now, and return each chunk with the seconds left to wait for it."""
    # Imported here to keep file handling out of `import stream_struct`.
    from stream_struct.files.loading import choose_stream, open_recordings
    from stream_struct.files.playback import chunks_with_failure

    if speed is not None and not speed > 0:
        raise ValueError(f"speed must be more than 0, or None for no waiting, not {speed!r}")
    chunks = chunks_with_failure(choose_stream(open_recordings(recording, pointer=pointer), stream))

    def waits() -> Iterator[tuple[float, bytes]]:
        start = time.monotonic()  # from the first read, so that a slow reader adds no delay
        for chunk in chunks:
            yield start + chunk.time / speed - time.monotonic() if speed else 0, chunk.data

    return waits()


def _play(chunks: Iterator[tuple[float, bytes]]) -> Iterator[bytes]:
    for wait, chunk in chunks:
        if wait > 0:
            time.sleep(wait)
        yield chunk
