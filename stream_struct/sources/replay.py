"""The bytes of a recording, so that code can be tried with no key."""

import os
from collections.abc import Iterator


def replay(recording: str | os.PathLike[str]) -> Iterator[bytes]:
    """Return the chunks of a bundled recording, by name, or of a saved one, by path.

    >>> next(replay("growth"))[:6]
    b'data: '
    """
    # Imported here to keep file handling out of `import stream_struct`.
    from stream_struct.sources.loading import open_recordings

    return iter([chunk.data for chunk in open_recordings(recording)[0].chunks])
