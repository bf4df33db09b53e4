"""Seeded synthetic documents in several shapes, of any size, and their deltas."""

import json
import random
from functools import cache

from tests.analysis import streams

DELTA_LENGTH = 4
SIZES = {"150 B": 150, "2 KB": 2_000, "20 KB": 20_000, "200 KB": 200_000, "2 MB": 2_000_000}

_WORDS = (
    "river", "market", "signal", "harbour", "of", "the", "winter", "and", "copper", "supply",
    "rose", "in", "northern", "quarter", "demand", "a", "steady", "garden", "forecast", "to",
)  # fmt: skip
_ESCAPED = ("\n", '"yes"', "C:\\data", "\t", "café", "🚀")


def _words(rng, count):
    return " ".join(rng.choices(_WORDS, k=count))


def _records(rng, count):
    return [
        {
            "id": number,
            "name": _words(rng, 2),
            "score": round(rng.uniform(0, 100), 1),
            "active": rng.random() < 0.5,
        }
        for number in range(count)
    ]


def _report(rng, count):
    findings = [
        {
            "text": _words(rng, 8),
            "metrics": {"change": round(rng.uniform(-9, 9), 2)},
            "tags": rng.choices(_WORDS, k=2),
        }
        for _ in range(count)
    ]
    sections = [
        {"heading": _WORDS[start // 5 % len(_WORDS)], "findings": findings[start : start + 5]}
        for start in range(0, count, 5)
    ]
    return {"sections": sections}


def _long_string(rng, count):
    return {"text": " ".join(f"{_words(rng, 6)} {rng.choice(_ESCAPED)}" for _ in range(count))}


def _paragraphs(rng, count):
    sections = [{"heading": _words(rng, 2), "text": _words(rng, 30)} for _ in range(count)]
    return {"title": _words(rng, 3), "sections": sections}


def _plain_string(rng, count):
    lines = (_words(rng, min(100, count - start)) for start in range(0, count, 100))
    return {"text": "\n".join(lines)}


SHAPES = {"records": _records, "report": _report, "long string": _long_string}
# Mostly plain text, which a parser in native code reads again at the least cost.
TEXT_SHAPES = {"paragraphs": _paragraphs, "plain string": _plain_string}
ALL_SHAPES = SHAPES | TEXT_SHAPES


@cache
def document(shape, size):
    """Return the ASCII text of the shape whose length is nearest to the named size."""

    def write(count):
        return json.dumps(ALL_SHAPES[shape](random.Random(0), count))

    estimate = round(SIZES[size] * 1000 / len(write(1000)))
    candidates = map(write, range(max(1, estimate - 1), estimate + 2))
    return min(candidates, key=lambda text: abs(len(text) - SIZES[size]))


def cut(text, length=DELTA_LENGTH):
    return streams.cut(text, length)
