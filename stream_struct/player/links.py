"""Links: a query string as a place in the app. A link chooses among what the app already has."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Final, Literal

from stream_struct.files.bundled import bundled_names
from stream_struct.parsing.policies import POLICIES
from stream_struct.player.moments import Moment, parse_moment

READING: Final = ("lenient", "multiple", "compare")
"""The settings that change what is measured. The player obeys the rest by itself."""

CARRIED_OVER: Final[dict[str, Literal["everywhere", "between recordings"]]] = {
    "present": "everywhere",
    "embed": "everywhere",
    "loop": "everywhere",
    "policy": "between recordings",
    "view": "between recordings",
    "panel": "between recordings",
    "speed": "between recordings",
    "pace": "between recordings",
    "step": "between recordings",
    "counting": "between recordings",
    "compare": "between recordings",
    "columns": "between recordings",
}
"""Where the viewer's choice of a setting follows them. Any other choice ends with its stream.

A lesson sets up its own view, so only what suits the room or the frame enters or leaves one. What
a lesson itself sets is not the viewer's choice, and never carries over.
"""

BUNDLED_TOURS: Final = ("tour", "course")
"""The names that a link's `tour` may have."""


@dataclass(frozen=True, slots=True)
class Rule:
    """What a parameter may be. It is data, so that an exported page can check by the same rules."""

    kind: Literal["choice", "names", "flag", "count", "number"]
    options: tuple[str, ...] = ()
    low: float = 0
    high: float = 0

    @property
    def wanted(self) -> str:
        """What would be valid, in words."""
        return {
            "choice": f"one of {', '.join(self.options)}",
            "names": f"any of {', '.join(self.options)}",
            "flag": "one of 0, 1",
            "count": "a whole number",
            "number": f"a number from {self.low} to {self.high}",
        }[self.kind]

    def parse(self, text: str) -> Any:
        """Return the value, or raise `ValueError` with what is wanted."""
        names = [name for name in dict.fromkeys(text.split(",")) if name]
        match self.kind:
            case "choice" if text in self.options:
                return text
            case "names" if set(names) <= set(self.options):
                return names
            case "flag" if text in ("0", "1"):
                return text == "1"
            case "count" if text.isascii() and text.isdigit() and len(text) < 10:
                return int(text)
            case "number" if self.low <= _number(text) <= self.high:
                return float(text)
        raise ValueError(self.wanted)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def setting_rules(others: Collection[str] = ("jiter",)) -> dict[str, Rule]:
    """Return the rule for each setting. `others` names the parsers that may be compared."""
    unit = Rule("choice", ("character", "delta"))
    return {
        "channel": Rule("count"),
        "policy": Rule("choice", tuple(POLICIES)),
        "view": Rule("choice", ("form", "compare")),
        "panel": Rule("choice", ("buffer", "repair", "why", "wire")),
        "speed": Rule("number", low=0.1, high=100),
        "pace": Rule("choice", ("even", "recorded")),
        "step": unit,
        "counting": unit,
        "compare": Rule("names", tuple(others)),
        "columns": Rule("names", ("json.loads", *POLICIES, *others)),
    } | dict.fromkeys(("lenient", "multiple", "present", "embed", "loop"), Rule("flag"))


@dataclass(frozen=True, slots=True)
class Link:
    """What a link asks for. With no `at` it plays from the start; `problems` were ignored."""

    recording: str | None = None
    lesson: int | None = None
    at: Moment | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    source: str | None = None
    stream: int | None = None
    tour: str | None = None


def parse_link(
    query: Mapping[str, str], lessons: int = 0, others: Collection[str] = ("jiter",)
) -> Link:
    """Read the parameters that are valid, and describe those that are not.

    `lessons` is the length of the tour, and `others` names the parsers that may be compared.
    """
    lesson = Rule("choice", tuple(str(number + 1) for number in range(lessons)))
    places: dict[str, Callable[[str], Any]] = {
        "recording": Rule("choice", tuple(bundled_names())).parse,
        "lesson": lambda text: int(lesson.parse(text)),
        "tour": Rule("choice", BUNDLED_TOURS).parse,
        "source": Rule("choice", ("file", "live")).parse,
        "stream": Rule("count").parse,
        "at": parse_moment,
    }
    settings = {name: rule.parse for name, rule in setting_rules(others).items()}
    values, problems = {}, []
    for name, parse in (places | settings).items():
        if name in query:
            try:
                values[name] = parse(query[name])
            except ValueError as wanted:
                problems.append(f"The link's {name}={query[name][:60]} is ignored: use {wanted}.")
    place = {name: values.pop(name, None) for name in places}
    return Link(**place, settings=values, problems=problems)


def write_settings(settings: Mapping[str, Any]) -> dict[str, str]:
    """Spell settings as a link's parameters, leaving out those that are off or empty."""
    return {
        name: ",".join(value) if isinstance(value, list) else "1" if value is True else str(value)
        for name, value in settings.items()
        if value is not None and value is not False and value != []
    }
