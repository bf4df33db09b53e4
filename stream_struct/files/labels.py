"""Label the streams of one file or folder, so that they can be told apart in a list."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Final

from stream_struct.errors import LimitError
from stream_struct.files.recording import Recording
from stream_struct.streaming.reader import Reader

_EXCERPT_LENGTH: Final = 20  # characters
_MOST_CALLS: Final = 3
_MODEL: Final = re.compile(rb'"model(?:Version)?": ?"([\w./:@-]{1,80})"')


def stream_labels(recordings: Sequence[Recording]) -> list[str]:
    """Return a line for each stream: its calls or the start of its text, and what else differs.

    That is the ending unless all are complete, the model unless all have the same, and a title
    that someone gave. Every stream is read. A label holds a model's words, so show it as text.

    >>> from stream_struct.files.bundled import load_bundled
    >>> stream_labels([load_bundled("token-limit"), load_bundled("growth")])[0].split(" · ")[:2]
    ['{"payee": "Hillside…', 'truncated']
    """
    summaries = [_summarise(recording) for recording in recordings]
    parts = ["content"]
    parts += ["ending"] if any(each["ending"] != "complete" for each in summaries) else []
    parts += [part for part in ("model", "title") if len({each[part] for each in summaries}) > 1]
    labels = (" · ".join(each[part] for part in parts if each[part]) for each in summaries)
    return [label.encode(errors="replace").decode() for label in labels]  # no lone surrogates


def _summarise(recording: Recording) -> dict[str, str]:
    reader = Reader()
    try:
        ending = reader.read((chunk.data for chunk in recording.chunks), recording.failure).ending
    except LimitError:
        ending = "error"
    nothing = f"status {recording.status}" if recording.has_failed_status else "no text"
    return {
        "content": _content(reader) or nothing,
        "ending": ending,
        "model": _model(recording),
        # An importer's title is only the file's name and a number.
        "title": "" if recording.origin == "imported" else recording.title,
    }


def _content(reader: Reader) -> str:
    channels = [channel for channel in reader.channels.values() if not channel.withdrawn]
    calls = Counter(channel.name or "a call" for channel in channels if channel.kind == "tool")
    names = [name + (f" ×{count}" if count > 1 else "") for name, count in calls.items()]
    if len(names) > _MOST_CALLS:
        names[_MOST_CALLS:] = [f"{len(names) - _MOST_CALLS} more"]
    return ", ".join(names) or _excerpt(next((each.text for each in channels if each.text), ""))


def _model(recording: Recording) -> str:
    # A log has no request, but most dialects name the model in their first event.
    named = _MODEL.search(recording.chunks[0].data) if recording.chunks else None
    return recording.model or (named[1].decode() if named else "")


def _excerpt(text: str) -> str:
    line = " ".join(text.split(maxsplit=_EXCERPT_LENGTH))
    return line if len(line) <= _EXCERPT_LENGTH else line[: _EXCERPT_LENGTH - 1] + "…"
