"""The options that several commands share: how to open a stream, and the size of a picture."""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

import click

from stream_struct.cli.terminal import note

if TYPE_CHECKING:
    from stream_struct.files.recording import Recording

_Command = Callable[..., None]

_SHORTEST_SIDE, _LONGEST_SIDE = 240, 3840

_FILE: Final[dict[str, dict[str, Any]]] = {
    "pointer": {
        "metavar": "P",
        "help": "JSON Pointer of the delta, for events of an unknown shape.",
    },
    "stream": {
        "type": click.IntRange(1),
        "metavar": "N",
        "help": "Open only this stream of the file, counted from 1.",
    },
    "plain": {"is_flag": True, "help": "Read the file as the model's own text, not as events."},
}
_READING: Final[dict[str, dict[str, Any]]] = {
    "lenient": {
        "is_flag": True,
        "help": "Repair messy JSON, such as trailing commas, and report each repair.",
    },
    "multiple": {"is_flag": True, "help": "Read several documents as one array."},
}
_LABELS: Final[dict[str, dict[str, Any]]] = {
    "schema": {
        "type": click.Path(path_type=Path),
        "metavar": "FILE",
        "help": "JSON Schema of the answer, in place of the stream's own.",
    },
    "title": {"metavar": "TEXT", "help": "What to call the stream."},
}

runtime_option: Final = click.option(
    "--runtime",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where to keep the download of Python for the browser. By default, in your cache.",
)


@dataclass(frozen=True, slots=True)
class Opening:
    """What the options said. `lenient` and `multiple` are for the command to pass on."""

    pointer: str | None = None
    stream: int | None = None
    plain: bool = False
    lenient: bool = False
    multiple: bool = False
    schema: Path | None = None
    title: str | None = None

    def streams(self, source: str | None) -> "list[Recording]":
        """Return every stream of a source, or the one asked for, with its schema and title."""
        from stream_struct.files.loading import choose_stream, open_recordings

        if source is None:
            if given := [name for name in _FILE | _LABELS if getattr(self, name)]:
                raise click.UsageError(f"--{given[0]} needs a FILE to apply to.")
            return []
        recordings = open_recordings(source, pointer=self.pointer, plain=self.plain)
        if self.stream is not None:
            recordings = [choose_stream(recordings, self.stream)]
        labels: dict[str, Any] = {"title": self.title} if self.title else {}
        if self.schema is not None:
            from stream_struct.files.schemas import read_schema

            labels["schema"] = read_schema(self.schema)
        return [replace(recording, **labels) for recording in recordings]

    def one(self, source: str, *, quiet: bool = False) -> "Recording":
        """Return the stream asked for, or else the first. Unless `quiet`, say how it was read."""
        from stream_struct.files.loading import choose_stream

        recording = choose_stream(self.streams(source))
        if recording.note and not quiet:
            note(recording.note)
        return recording


def opening_options(
    *, reading: bool = False, labels: bool = False
) -> Callable[[_Command], _Command]:
    """Give a command `--pointer`, `--stream` and `--plain`, gathered in its argument `opening`.

    `reading` adds `--lenient` and `--multiple`, and `labels` adds `--schema` and `--title`.
    """
    options = _FILE | (_READING if reading else {}) | (_LABELS if labels else {})

    def decorate(command: _Command) -> _Command:
        @functools.wraps(command)
        def gathering(*args: Any, **given: Any) -> None:
            opening = Opening(**{name: given.pop(name) for name in options})
            command(*args, opening=opening, **given)

        decorated: _Command = gathering
        for name, settings in reversed(options.items()):
            decorated = click.option(f"--{name}", **settings)(decorated)
        return decorated

    return decorate


def read_size(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    """Read the value of `--size`."""
    if text is None:
        return None
    match = re.fullmatch("([0-9]{1,5})[xX×]([0-9]{1,5})", text)
    if not (match and all(_SHORTEST_SIDE <= int(n) <= _LONGEST_SIDE for n in match.groups())):
        raise click.BadParameter(
            f"use WxH, as in 800x450, from {_SHORTEST_SIDE} to {_LONGEST_SIDE}."
        )
    return int(match[1]), int(match[2])
