"""Time jobs in turns, so that a busy moment on the machine does not fall on one of them alone."""

import gc
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

ROUNDS = 5
# A quick job is repeated within its turn for this long, to rise above the clock's own cost.
TURN_SECONDS = 0.02


@dataclass(frozen=True)
class Job:
    """`work(prepare())` does `units` of work, such as deltas. Only `work` is timed."""

    work: Callable[[Any], object]
    units: int
    prepare: Callable[[], Any]


def draining(stream, deltas):
    """The job of running a streaming function over deltas, dropping each result as it comes."""
    return Job(lambda deltas: drain(stream(deltas)), len(deltas), lambda: deltas)


def drain(results):
    """Hold each result until the next has come, as a caller's loop does."""
    for _ in results:
        pass


def microseconds(jobs, rounds=ROUNDS):
    """Return each named job's CPU time per unit, in its best round."""
    best = dict.fromkeys(jobs, math.inf)
    for _ in range(rounds):
        for name, job in jobs.items():
            best[name] = min(best[name], _turn(job) * 1e6)
    return best


def _turn(job):
    gc.collect()
    seconds, units = 0.0, 0
    deadline = time.process_time() + TURN_SECONDS
    while not units or time.process_time() < deadline:
        argument = job.prepare()
        start = time.process_time()
        job.work(argument)
        seconds += time.process_time() - start
        units += job.units
    return seconds / units
