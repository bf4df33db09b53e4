"""Time spent parsing one document: repair and re-parse on every delta, against one parser."""

import json
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Final

from stream_struct.analysis.channel import ChannelTimeline
from stream_struct.parsing.parser import Parser
from stream_struct.parsing.repair import repair_json

BUDGET_SECONDS: Final = 3.0
# The share of the budget that sampling plans for, since the plan rests on one short trial.
_PLANNED_SHARE: Final = 0.7
_TRIAL_LENGTH: Final = 5000
_MOST_PARSER_SAMPLES: Final = 20_000

Clock = Callable[[], float]


@dataclass(frozen=True, slots=True)
class CostLine:
    """Cumulative seconds at prefix lengths. An estimate interpolates between the timed deltas."""

    lengths: list[int]
    seconds: list[float]
    slowest_delta: float
    estimated: bool


@dataclass(frozen=True, slots=True)
class Cost:
    """Both techniques on one document."""

    repair: CostLine
    incremental: CostLine
    deltas: int


def measure_cost(
    channel: ChannelTimeline,
    on_progress: Callable[[float], object] = lambda _: None,
    clock: Clock = time.thread_time,
) -> Cost:
    """Time both techniques within the budget, reporting progress from 0 to 1.

    The clock is this thread's CPU time, so that other visitors do not count towards the result.
    """
    # `repair_json` takes strict JSON, and a blank costs the same as a raw control character.
    text = re.sub(r"[\x00-\x1f]", " ", channel.document[: channel.recorder.valid])
    start = channel.start or 0
    ends = sorted({min(a.offset - start, len(text)) for a in channel.arrivals if a.offset > start})
    began = clock()

    chosen = _spread(len(ends), _MOST_PARSER_SAMPLES)
    incremental = _line(ends, chosen, list(_time_parser(text, ends, chosen, clock)))

    trial = text[:_TRIAL_LENGTH]
    per_character = min(_time_repair(trial, clock) for _ in range(3)) / max(len(trial), 1)
    whole, left = per_character * sum(ends), BUDGET_SECONDS - (clock() - began)
    affordable = len(ends) if whole <= max(left, 0) else len(ends) * left * _PLANNED_SHARE / whole
    chosen = _spread(len(ends), max(2, int(affordable)))
    work, done, timings = sum(ends[index] for index in chosen), 0, []
    for index in chosen:
        timings.append(_time_repair(text[: ends[index]], clock))
        done += ends[index]
        on_progress(done / max(work, 1))
    return Cost(_line(ends, chosen, timings), incremental, len(ends))


def _spread(count: int, most: int) -> list[int]:
    """Choose indexes evenly, the first and the last among them."""
    if count <= most:
        return list(range(count))
    return [step * (count - 1) // (most - 1) for step in range(most)]


def _time_repair(prefix: str, clock: Clock) -> float:
    began = clock()
    json.loads(repair_json(prefix) or "null")
    return clock() - began


def _time_parser(text: str, ends: list[int], chosen: list[int], clock: Clock) -> Iterator[float]:
    parser, fed = Parser(policy="eager"), 0
    for index in chosen:
        begin = ends[index - 1] if index else 0
        parser.feed(text[fed:begin])
        delta, fed = text[begin : ends[index]], ends[index]
        began = clock()
        if parser.feed(delta):
            _ = parser.value
        yield clock() - began


def _line(ends: list[int], chosen: list[int], timings: list[float]) -> CostLine:
    seconds = timings[:1]
    for (low, before), (high, after) in pairwise(zip(chosen, timings, strict=True)):
        skipped = high - low - 1
        seconds.append(seconds[-1] + skipped * (before + after) / 2 + after)
    lengths = [ends[index] for index in chosen]
    return CostLine(lengths, seconds, max(timings), estimated=len(chosen) < len(ends))
