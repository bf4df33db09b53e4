"""Links: a query string as a place in the app. A link can name only what is bundled."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Final

from stream_struct.files.bundled import bundled_names
from stream_struct.parsing.machine import POLICIES
from stream_struct.player.lessons import LESSONS

_SLOWEST, _FASTEST = 0.1, 100


@dataclass(frozen=True, slots=True)
class Link:
    """What a link asks for. With no `at` it plays from the start; `problems` were ignored."""

    recording: str | None = None
    lesson: int | None = None
    at: int | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


def _one_of(options: Collection[str]) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text not in options:
            raise ValueError(f"one of {', '.join(options)}")
        return text

    return parse


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise ValueError("a whole number")
    return int(text)


def _speed(text: str) -> float:
    try:
        speed = float(text)
    except ValueError:
        speed = math.nan
    if not _SLOWEST <= speed <= _FASTEST:
        raise ValueError(f"a number from {_SLOWEST} to {_FASTEST}")
    return speed


_PARSERS: Final[dict[str, Callable[[str], Any]]] = {
    "recording": lambda text: _one_of(bundled_names())(text),
    "lesson": lambda text: int(_one_of([str(n) for n in range(1, len(LESSONS) + 1)])(text)),
    "at": _count,
    "channel": _count,
    "policy": _one_of(POLICIES),
    "view": _one_of(("form", "compare")),
    "panel": _one_of(("buffer", "repair", "why", "wire")),
    "speed": _speed,
    "present": lambda text: _one_of(("0", "1"))(text) == "1",
}


def parse_link(query: Mapping[str, str]) -> Link:
    """Read the parameters that are valid, and describe those that are not."""
    values, problems = {}, []
    for name, parse in _PARSERS.items():
        if name in query:
            try:
                values[name] = parse(query[name])
            except ValueError as wanted:
                problems.append(f"The link's {name}={query[name][:60]} is ignored: use {wanted}.")
    place = {name: values.pop(name, None) for name in ("recording", "lesson", "at")}
    return Link(**place, settings=values, problems=problems)
