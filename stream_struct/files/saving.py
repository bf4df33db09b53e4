"""Save a recording so that it opens again, however large its response was."""

from dataclasses import replace
from pathlib import Path
from typing import Final

from stream_struct.files import limits
from stream_struct.files.disk import write_atomically
from stream_struct.files.loading import import_recordings
from stream_struct.files.recording import Recording, dump_recording
from stream_struct.wire.ending import broke_off

_TOO_LARGE: Final = f"its recording reached the limit of {limits.MAX_BYTES >> 20} MiB"


def recording_file(recording: Recording) -> bytes:
    """Return the content of a recording's file, within the size limit.

    Times and escapes make the file larger than the response. If that passes the limit, the last
    chunks are left out and the header says so, so that the stream does not open as `complete`.
    """
    data = dump_recording(recording)
    if len(data) <= limits.MAX_BYTES:
        return data
    data = dump_recording(replace(recording, failure=broke_off(_TOO_LARGE)))
    limits.check_size(data.index(b"\n") + 1, "The recording's header")
    return data[: data.rindex(b"\n", 0, limits.MAX_BYTES) + 1]


def save_recording(path: Path, recording: Recording) -> Recording:
    """Write the file, and return the recording that opening it gives."""
    data = recording_file(recording)
    write_atomically(path, data)
    return import_recordings(data, path.name)[0]
