"""What `json.loads` says of a text's prefixes, found by running it."""

import json
import random
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Final, NamedTuple

LOADS: Final = "json.loads"

# Running it on every prefix is quadratic: a moment at this length, and minutes at 200 KB.
EVERY_PREFIX_UP_TO: Final = 5000
SAMPLES: Final = 100
SAMPLING_NOTE: Final = (
    f"Past {EVERY_PREFIX_UP_TO:,} characters, json.loads ran at the document's end "
    f"and on {SAMPLES} seeded prefixes."
)


class Verdict(NamedTuple):
    """The result for one prefix: its error, or `None` if it parsed."""

    length: int
    error: str | None


class LoadsProbe:
    """Runs `json.loads` on every short prefix as it arrives, and on a sample of the long ones."""

    def __init__(self, on_frame: Callable[[int, Any], object] = lambda *_: None) -> None:
        self.verdicts: list[Verdict] = []
        self._on_frame = on_frame

    def feed(self, head: str) -> None:
        """Take the text so far, of which only the first `EVERY_PREFIX_UP_TO` are needed."""
        for length in range(len(self.verdicts), min(len(head), EVERY_PREFIX_UP_TO)):
            self._run(head[: length + 1])

    def close(self, text: str) -> None:
        """Measure a long text's end, before which no prefix can parse, and seeded prefixes."""
        rest = range(EVERY_PREFIX_UP_TO + 1, len(text))
        lengths = {len(text), *random.Random(0).sample(rest, min(SAMPLES, len(rest)))}
        with suppress(ValueError, RecursionError):
            lengths.add(json.JSONDecoder().raw_decode(text)[1])
        for length in sorted(lengths):
            if length > EVERY_PREFIX_UP_TO:
                self._run(text[:length])

    def _run(self, prefix: str) -> None:
        try:
            frame = json.loads(prefix, parse_constant=str)
        except (ValueError, RecursionError) as error:
            self.verdicts.append(Verdict(len(prefix), str(error)))
        else:
            self.verdicts.append(Verdict(len(prefix), None))
            self._on_frame(len(prefix), frame)
