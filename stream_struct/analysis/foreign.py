"""The frames of a parser that is not ours, as plain JSON whatever it returns or raises."""

import dataclasses
import json
import reprlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final, Self

from stream_struct.analysis.pacing import Progress, paced
from stream_struct.errors import SourceError
from stream_struct.files.disk import read_bytes

BUDGET_SECONDS: Final = 10.0

Frame = tuple[int, Any]
"""A prefix's length, and its value, which is `None` if the parser did not accept the prefix."""


@dataclass(frozen=True, slots=True)
class Reparser:
    """A function that is given the whole text so far, each time. `release` names its version."""

    name: str
    function: Callable[[str], Any]
    release: str = ""
    is_plain: bool = False
    """Whether each result is known to be new, plain JSON. A copy takes longer than jiter does."""

    def parse(self, prefix: str) -> Any:
        """Return what the function makes of a prefix, or `None` if it raises."""
        try:
            return self.function(prefix)
        except (Exception, SystemExit):
            return None

    def frames(
        self, document: str, lengths: Sequence[int], on_progress: Progress = lambda _: None
    ) -> Iterator[Frame]:
        """Yield a frame for each length, or for a sample if the caller's loop would be too slow."""
        for index in paced(lengths, BUDGET_SECONDS, on_progress):
            frame = self.parse(document[: lengths[index]])
            yield lengths[index], frame if self.is_plain else plain(frame)


@dataclass(frozen=True, slots=True)
class FramesFile:
    """Frames that a parser in any language made of one document."""

    name: str
    values: dict[int, Any]
    release: str = ""

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read JSON Lines of `at` and `value`. Of two lines with one `at`, the last counts."""
        values: dict[int, Any] = {}
        for number, line in enumerate(read_bytes(path).splitlines(), 1):
            if line.strip():
                at, value = _frame(line, f"Line {number} of {path}", next(reversed(values), 0))
                values[at] = value
        if not values:
            raise SourceError(f"{path} holds no frames.")
        return cls(path.name, values)

    def frames(
        self,
        document: str,
        lengths: Sequence[int],  # noqa: ARG002
        on_progress: Progress = lambda _: None,  # noqa: ARG002
    ) -> Iterator[Frame]:
        """Return the file's frames, at its own positions."""
        if (last := max(self.values)) > len(document):
            raise SourceError(
                f"{self.name} has a frame at {last:,}, but the document has {len(document):,} "
                "characters. Make it from this stream's `inspect --deltas`, and count code points."
            )
        return iter(self.values.items())


OtherParser = Reparser | FramesFile


def plain(value: Any) -> Any:
    """Copy a frame, which its parser may change later. What JSON cannot hold becomes text."""
    try:
        return json.loads(json.dumps(value, default=_as_json), parse_constant=str)
    except Exception:  # a cycle, a key that is no scalar, or any fault in the object's own code
        return reprlib.repr(value)


def _as_json(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        # A partial model fills what has not arrived with defaults, which are on screen too.
        return value.model_dump(mode="json", by_alias=True, warnings=False)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return dict(value) if isinstance(value, Mapping) else reprlib.repr(value)


def _frame(line: bytes, where: str, earliest: int) -> Frame:
    try:
        frame = json.loads(line, parse_constant=str)
    except (ValueError, RecursionError):
        frame = None
    if not (isinstance(frame, dict) and type(frame.get("at")) is int and "value" in frame):
        raise SourceError(
            f'{where} is not a frame: UTF-8 JSON such as {{"at": 12, "value": ["a"]}}, where '
            '"at" counts the characters of the document so far.'
        )
    if frame["at"] < earliest:
        raise SourceError(f'{where} goes back: "at" is {frame["at"]}, after {earliest}.')
    return frame["at"], frame["value"]
