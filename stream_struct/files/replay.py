"""The bytes of a recording, so that code can be tried with no key."""

import os
from collections.abc import Iterator


def replay(recording: str | os.PathLike[str]) -> Iterator[bytes]:
    """Return the chunks of a bundled recording, by name, or of a saved one, by path.

    If the request failed in a way that its bytes do not show, an error event at the end says so.

    >>> next(replay("growth"))[:6]
    b'data: '
    """
    # Imported here to keep file handling out of `import stream_struct`.
    from stream_struct.files.loading import open_recordings
    from stream_struct.files.playback import chunks_with_failure

    return iter([chunk.data for chunk in chunks_with_failure(open_recordings(recording)[0])])
