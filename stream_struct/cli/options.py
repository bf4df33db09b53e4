"""The options that several commands share, and opening the stream that they name."""

from typing import TYPE_CHECKING, Final

import click

from stream_struct.cli.terminal import note

if TYPE_CHECKING:
    from stream_struct.files.recording import Recording

pointer_option: Final = click.option(
    "--pointer", metavar="P", help="JSON Pointer of the delta, for events of an unknown shape."
)


def open_first(source: str, pointer: str | None) -> "Recording":
    """Open a source's first stream, and say how it was read."""
    from stream_struct.files.loading import first_of, open_recordings

    recording = first_of(open_recordings(source, pointer=pointer))
    if recording.note:
        note(recording.note)
    return recording
