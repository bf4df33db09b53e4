"""A link's settings given as values: by a lesson, a command's options or a notebook's call."""

from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from stream_struct.analysis.foreign import OtherParser
from stream_struct.analysis.pacing import Progress
from stream_struct.analysis.parsers import LIBRARIES, named_parser
from stream_struct.errors import SourceError
from stream_struct.files.recording import Recording
from stream_struct.player.links import setting_rules
from stream_struct.player.moments import Moment, parse_moment
from stream_struct.player.scene import Playable, prepare


def read_settings(
    given: Mapping[str, object], parsers: Sequence[OtherParser] = (), also: Collection[str] = ()
) -> tuple[Moment | None, dict[str, Any]]:
    """Return the moment and the settings, or raise `SourceError` with what would be valid.

    `parsers` may be compared as well as the libraries. `also` names keys that the caller reads.
    """
    others = dict.fromkeys([*LIBRARIES, *(parser.name for parser in parsers)])
    rules = setting_rules(others)
    check_keys(given, [*also, "at", *rules])
    settings: dict[str, Any] = {}
    for name, value in given.items():
        if name in also or value is None:
            continue
        is_flag = name != "at" and rules[name].kind == "flag"
        parse = parse_moment if name == "at" else rules[name].parse
        try:
            settings[name] = parse(_spelled(value, is_flag=is_flag))
        except ValueError as wanted:
            use = "true or false" if is_flag else wanted
            raise SourceError(f"{name} cannot be {value!r:.80}. Use {use}.") from None
    # A column can show only a parser that was run, so naming it there is asking to compare it.
    if in_columns := [name for name in settings.get("columns", ()) if name in others]:
        settings["compare"] = list(dict.fromkeys([*settings.get("compare", ()), *in_columns]))
    return settings.pop("at", None), settings


def measure(
    recording: Recording,
    settings: Mapping[str, Any],
    parsers: Sequence[OtherParser] = (),
    on_progress: Progress = lambda _: None,
) -> Playable:
    """Measure a recording as the settings say to read it."""
    reading = {name: bool(settings.get(name)) for name in ("lenient", "multiple")}
    return prepare(recording, None, on_progress, parsers=compared(settings, parsers), **reading)


def compared(settings: Mapping[str, Any], parsers: Sequence[OtherParser]) -> list[OtherParser]:
    """Return the parsers that the settings name, of those given at start or else the libraries."""
    given = {parser.name: parser for parser in parsers}
    return [given.get(name) or named_parser(name) for name in settings.get("compare") or ()]


def check_keys(given: Collection[str], known: Sequence[str]) -> None:
    """Refuse a key that means nothing, since it is most likely a slip for one that does."""
    for key in given:
        if key not in known:
            guess = "".join(f" Did you mean {near}?" for near in get_close_matches(key, known, 1))
            raise SourceError(f"There is no key {key!r:.80}.{guess} Use {', '.join(known)}.")


def _spelled(value: object, *, is_flag: bool) -> str:
    """Write a value as a link would."""
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return str(int(value) if is_flag and isinstance(value, bool) else value)
