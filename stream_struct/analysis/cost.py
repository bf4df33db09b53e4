"""The time that each way spends on one document, when it is asked after every delta."""

import json
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any, Final

from stream_struct.analysis.channel import ChannelTimeline
from stream_struct.analysis.foreign import FunctionParser, OtherParser, Reparser
from stream_struct.analysis.loads import LOADS
from stream_struct.analysis.outcomes import Outcome
from stream_struct.analysis.pacing import FINE_CLOCK, Clock, Progress, paced
from stream_struct.analysis.parsers import named_parser
from stream_struct.errors import StreamStructError
from stream_struct.parsing.machine import Machine
from stream_struct.parsing.policies import NOTHING, POLICIES

BUDGET_SECONDS: Final = 4.0

_ANIMATION_FRAME_SECONDS: Final = 1 / 60
_NOTICEABLE_SECONDS: Final = 0.1
_SAMPLE_CHARACTERS: Final = 4000
_SAMPLE_RUNS: Final = 3

# Times the work of one way for the delta that ends at a length.
_Turn = Callable[[int], Outcome]


@dataclass(frozen=True, slots=True)
class CostLine:
    """Cumulative seconds at prefix lengths. An estimate interpolates between the timed deltas.

    A way is `partial` if it gave a value after most deltas, so that it could fill a form.
    """

    name: str
    lengths: list[int]
    seconds: list[float]
    slowest_delta: float
    estimated: bool
    partial: bool

    @property
    def total(self) -> float:
        """The seconds for the whole document."""
        return self.seconds[-1]

    @property
    def is_noticeable(self) -> bool:
        """Whether someone watching could tell, by the total or by a dropped animation frame."""
        return self.total >= _NOTICEABLE_SECONDS or self.slowest_delta >= _ANIMATION_FRAME_SECONDS


@dataclass(frozen=True, slots=True)
class Cost:
    """Our policies, which read each delta once, and the ways that read the whole buffer again.

    If the fastest of those is not noticeable, `noticeable_from` is the length at which it would be.
    """

    incremental: list[CostLine]
    reparsing: list[CostLine]
    deltas: int
    noticeable_from: int | None = None
    stopped: Sequence[str] = ()
    """The ways that have no line, because a call hung or crashed."""

    @property
    def rivals(self) -> list[CostLine]:
        """The ways that re-parse and could fill a form, or else all but `json.loads`, by speed."""
        lines = [line for line in self.reparsing if line.partial] or self.reparsing[1:]
        return sorted(lines, key=lambda line: line.total)

    @property
    def lines(self) -> list[CostLine]:
        """Every way."""
        return [*self.incremental, *self.reparsing]


def measure_cost(
    channel: ChannelTimeline,
    on_progress: Progress = lambda _: None,
    parsers: Sequence[OtherParser] = (),
    clock: Clock = FINE_CLOCK,
    wall: Clock = time.monotonic,
) -> Cost:
    """Time every way and jiter by `clock`, within the budget by `wall`. Frames have no time."""
    text, ends = channel.document, channel.looks
    turns: dict[str, _Turn] = {
        policy: _Feeder(channel.reader.document.twin(policy), text, ends, clock)
        for policy in POLICIES
    }
    others = (Reparser(LOADS, json.loads), named_parser("jiter"), *parsers)
    reparsers = {parser.name: parser for parser in others if isinstance(parser, FunctionParser)}
    turns |= {name: partial(parser.time, text, clock=clock) for name, parser in reparsers.items()}

    began, lines, stopped = wall(), list[CostLine](), list[str]()
    for done, (name, turn) in enumerate(turns.items()):

        def report(share: float, done: int = done) -> None:
            on_progress((done + share) / len(turns))

        budget = (BUDGET_SECONDS - (wall() - began)) / (len(turns) - done)
        timings, values = {}, 0
        for index in paced(ends, budget, report, wall):
            outcome = turn(ends[index])
            if outcome.stopped:
                stopped.append(name)
                break
            timings[index] = outcome.seconds
            values += outcome.frame is not None
        else:
            lines.append(_line(name, ends, timings, values))
    cost = Cost(lines[: len(POLICIES)], lines[len(POLICIES) :], len(ends), stopped=stopped)
    best, value = cost.rivals[0], channel.truth.frame(channel.length)
    if best.is_noticeable or value is NOTHING:
        return cost
    rate = _seconds_per_character(reparsers[best.name], value, clock)  # 0 on a coarse clock
    return replace(
        cost, noticeable_from=_noticeable_length(best, len(ends), rate) if rate else None
    )


def conclusion(cost: Cost) -> str:
    """Say in Markdown what the measurement means, judged by the best way of each kind."""
    best, *slower = cost.rivals
    ours = min(cost.incremental, key=lambda line: line.total)
    totals = (
        f"Over {cost.deltas:,} deltas, the fastest way to re-parse the buffer was {_took(best)}. "
        f"Our fastest policy was {_took(ours)}."
    )
    if ours.is_noticeable and best.total <= ours.total:
        verdict = "On this stream, re-parsing is **no slower**."
    elif best.is_noticeable:
        verdict = "You would notice it. Re-parsing reads the whole buffer, so it is **quadratic**."
    elif ours.is_noticeable:
        verdict = "Our policy took long enough over one delta that you could notice it."
    else:
        verdict = f"At {best.lengths[-1]:,} characters, **neither of these two is noticeable**."
    verdict += "".join(f" You would notice {_took(line)}." for line in slower if line.is_noticeable)
    verdict += "".join(
        f" {_code(name)} hung or crashed, so it has no time." for name in cost.stopped
    )
    limits = (
        f"Parsing becomes noticeable when it takes {_NOTICEABLE_SECONDS * 1000:.0f} ms in all, or "
        f"when one delta takes {_ANIMATION_FRAME_SECONDS * 1000:.0f} ms, a whole animation frame."
    )
    if cost.noticeable_from is not None:
        rounded = round(cost.noticeable_from, 2 - len(str(cost.noticeable_from)))
        limits += (
            f" With text and deltas like these, the fastest re-parsing would get there at about "
            f"**{rounded:,} characters**."
        )
    return f"{totals} {verdict}\n\n{limits}"


def _seconds_per_character(parser: FunctionParser, value: Any, clock: Clock) -> float:
    """Time a parser on copies of a value, enough of them that the cost of a call is negligible."""
    one = json.dumps(value, ensure_ascii=False)
    text = f"[{', '.join([one] * math.ceil(_SAMPLE_CHARACTERS / len(one)))}]"
    return min(parser.time(text, len(text), clock).seconds for _ in range(_SAMPLE_RUNS)) / len(text)


def _noticeable_length(line: CostLine, deltas: int, seconds_per_character: float) -> int:
    """Estimate how long the document must grow for a way that re-parses to become noticeable."""
    length = line.lengths[-1]
    # Growing to n adds (n - length) / delta_size parses, of (n + length) / 2 characters on average.
    delta_size, spare = length / deltas, _NOTICEABLE_SECONDS - line.total
    by_total = math.sqrt(length**2 + 2 * delta_size * spare / seconds_per_character)
    return round(min(by_total, max(_ANIMATION_FRAME_SECONDS / seconds_per_character, length)))


class _Feeder:
    """Gives our parser one delta and builds the frame, after catching up on those skipped."""

    def __init__(self, document: Machine, text: str, ends: list[int], clock: Clock) -> None:
        document.changes = None
        self._document, self._text, self._clock, self._fed = document, text, clock, 0
        self._begins = {end: begin for begin, end in pairwise([0, *ends])}

    def __call__(self, end: int) -> Outcome:
        begin = self._begins[end]
        self._feed(self._text[self._fed : begin])
        self._fed = end
        delta, start = self._text[begin:end], self._clock()
        frame = self._feed(delta)
        return Outcome(end, frame, seconds=self._clock() - start)

    def _feed(self, delta: str) -> Any:
        try:
            return self._document.frame() if self._document.feed(delta) else None
        except StreamStructError:
            return None


def _line(name: str, ends: list[int], timings: dict[int, float], values: int) -> CostLine:
    seconds = [timings[0]]
    for (low, before), (high, after) in pairwise(timings.items()):
        seconds.append(seconds[-1] + (high - low - 1) * (before + after) / 2 + after)
    lengths = [ends[index] for index in timings]
    estimated = len(timings) < len(ends)
    return CostLine(
        name, lengths, seconds, max(timings.values()), estimated, 2 * values > len(timings)
    )


def _took(line: CostLine) -> str:
    return (
        f"{_code(line.name)}, at {'an estimated ' * line.estimated}**{line.total * 1000:,.1f} ms**"
    )


def _code(name: str) -> str:
    """Write a name as inline code, which a backtick or a line break in a file's name cannot end."""
    return "`" + " ".join(name.replace("`", "'").split()) + "`"
