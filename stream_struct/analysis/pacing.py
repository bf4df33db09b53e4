"""Choose which prefixes to re-parse, since doing all of them takes quadratic time."""

import math
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import Final

Clock = Callable[[], float]
Progress = Callable[[float], object]

# A thread's time ticks only every 16 ms on Windows, and a browser's Python has none.
FINE_CLOCK: Final = (
    time.perf_counter if sys.platform in ("win32", "emscripten") else time.thread_time
)

# The pace is judged only after this share of the budget: on short prefixes, overhead distorts it.
_TRIAL_SHARE: Final = 0.1


def paced(
    lengths: Sequence[int],
    budget: float,
    on_progress: Progress = lambda _: None,
    clock: Clock = time.monotonic,
) -> Iterator[int]:
    """Yield the indexes of as many prefixes as the caller's loop gets through in `budget` seconds.

    The first and the last always come. The clock is the wall's, since a parser may spend its time
    waiting for another process. Progress runs from 0 to 1, in steps of a hundredth.
    """
    work = list(accumulate(lengths))
    began, last = clock(), len(lengths) - 1
    index = done = reported = 0
    while index <= last:
        yield index
        done += lengths[index]
        if (percent := 100 * work[index] // max(work[last], 1)) > reported:
            reported = percent
            on_progress(percent / 100)
        spent = clock() - began
        if index == last or spent < budget * _TRIAL_SHARE:
            index += 1
        elif spent < budget:
            needed = spent / max(done, 1) * (work[last] - work[index])
            index = min(index + max(1, math.ceil(needed / (budget - spent))), last)
        else:
            index = last
