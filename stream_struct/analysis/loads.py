"""What `json.loads` says of a document's prefixes, found by running it."""

import json
import random
from contextlib import suppress
from dataclasses import dataclass
from typing import Final

from stream_struct.analysis.trace import count_fields

# Running it on every prefix is quadratic: a moment at this length, and minutes at 200 KB.
EVERY_PREFIX_UP_TO: Final = 5000
SAMPLES: Final = 100


@dataclass(frozen=True, slots=True)
class Verdict:
    """The result for one prefix: an error, or else how many fields it gave."""

    length: int
    error: str | None
    fields: int


class LoadsProbe:
    """Runs `json.loads` on every short prefix as it arrives, and on a sample of the long ones."""

    def __init__(self) -> None:
        self.verdicts: list[Verdict] = []
        self._head = ""

    def feed(self, text: str) -> None:
        """Take more of the document."""
        measured = len(self._head)
        self._head += text[: EVERY_PREFIX_UP_TO - measured]
        lengths = range(measured + 1, len(self._head) + 1)
        self.verdicts += [_verdict(self._head[:length]) for length in lengths]

    def close(self, document: str) -> None:
        """Measure a long document's end, before which no prefix can parse, and seeded prefixes."""
        rest = range(EVERY_PREFIX_UP_TO + 1, len(document))
        if len(document) <= EVERY_PREFIX_UP_TO:
            return
        lengths = {len(document), *random.Random(0).sample(rest, min(SAMPLES, len(rest)))}
        with suppress(ValueError, RecursionError):
            lengths.add(json.JSONDecoder().raw_decode(document)[1])
        self.verdicts += [_verdict(document[:n]) for n in sorted(lengths) if n > EVERY_PREFIX_UP_TO]

    @property
    def accepted(self) -> list[Verdict]:
        """The measured prefixes that parsed."""
        return [verdict for verdict in self.verdicts if verdict.error is None]


def _verdict(prefix: str) -> Verdict:
    try:
        return Verdict(len(prefix), None, count_fields(json.loads(prefix)))
    except (ValueError, RecursionError) as error:
        return Verdict(len(prefix), str(error), 0)
