"""The two kinds of parser that are not ours: a function that we call, and a file of frames."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final, Self

from stream_struct.analysis.outcomes import Outcome, Parse, attempt, outcomes_of
from stream_struct.analysis.pacing import Clock, Progress, paced
from stream_struct.errors import SourceError
from stream_struct.files.disk import read_bytes

BUDGET_SECONDS: Final = 10.0


class FunctionParser(ABC):
    """A function that is given the whole text so far, each time. `release` names its version."""

    name: str
    release: str = ""

    @abstractmethod
    def run(self, text: str, lengths: Sequence[int]) -> Iterator[Outcome]:
        """Yield the outcome of each prefix, up to the first call that does not come back."""

    @abstractmethod
    def time(self, text: str, length: int, clock: Clock) -> Outcome:
        """Return the outcome of one prefix, with the seconds that the function alone took."""

    def frames(
        self, document: str, lengths: Sequence[int], on_progress: Progress = lambda _: None
    ) -> Iterator[Outcome]:
        """Like `run`, but for only a sample of the lengths if all of them would take too long."""
        for index in paced(lengths, BUDGET_SECONDS, on_progress):
            (outcome,) = self.run(document, [lengths[index]])
            yield outcome
            if outcome.stopped:
                return


@dataclass(frozen=True)
class Reparser(FunctionParser):
    """A function in this process: a library's, or one from a notebook."""

    name: str
    function: Parse
    release: str = ""
    is_plain: bool = False
    """Whether each result is known to be new, plain JSON. A copy takes longer than jiter does."""

    def run(self, text: str, lengths: Sequence[int]) -> Iterator[Outcome]:
        """Yield the outcome of each prefix. There is no time limit."""
        return outcomes_of(self.function, text, lengths, copy=not self.is_plain)

    def time(self, text: str, length: int, clock: Clock) -> Outcome:
        """Time one call by `clock`. The frame is not copied."""
        prefix, start = text[:length], clock()
        value, _ = attempt(self.function, prefix)
        return Outcome(length, value, seconds=clock() - start)


@dataclass(frozen=True, slots=True)
class FramesFile:
    """Frames that a parser in any language made of one document."""

    name: str
    values: dict[int, Any]
    release: str = ""
    channel: int | None = None
    """The channel that holds the document, if that is not the answer."""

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
    ) -> Iterator[Outcome]:
        """Return the file's frames, at its own positions."""
        if (last := max(self.values)) > len(document):
            raise SourceError(
                f"{self.name} has a frame at {last:,}, but the document has {len(document):,} "
                "characters. Make it from this stream's `inspect --deltas`, and count code points."
            )
        return (Outcome(*frame) for frame in self.values.items())


OtherParser = FunctionParser | FramesFile


def _frame(line: bytes, where: str, earliest: int) -> tuple[int, Any]:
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
