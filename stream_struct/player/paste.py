"""What a visitor pastes or drops, which the app and the site open in the same way."""

from typing import Final

from stream_struct.files.loading import import_recordings
from stream_struct.files.recording import Recording

KINDS_OF_INPUT: Final = {
    "A recording": "`stream-struct record`, or Download recording in the app",
    "A response body": "`curl -N` or `curl -i`",
    "A HAR file": "your browser's network tab",
    "A cassette": "vcrpy, Ruby's VCR or go-vcr",
    "Events or deltas": "your own logs, as JSON Lines or an array",
    "Plain output": "the model's text: whole, cut short or fenced",
}
"""What can be opened, and where it comes from. Backticks mark code."""


def open_paste(
    content: str | bytes, name: str | None, pointer: str = "", plain: bool = False
) -> list[Recording]:
    """Return the streams in a pasted text, or in a file with that name.

    The pointer is ignored for plain output, since its box keeps its text while that is chosen.

    >>> [recording.title for recording in open_paste('{"a": 1}', None)]
    ['Pasted text']
    """
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return import_recordings(
        data, name or "Pasted text", pointer=None if plain else pointer or None, plain=plain
    )


def offers_plain(recording: Recording, plain: bool) -> bool:
    """Whether the visitor is asked if this is a provider's events or the model's plain output."""
    return plain or recording.reading == "events"
