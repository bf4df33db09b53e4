"""Typed frames build each finished part once, so a delta costs little more in a long document."""

import json
from functools import partial

from pydantic import BaseModel

from stream_struct import stream_partial, stream_partial_json
from tests.benchmarks.documents import cut, document
from tests.benchmarks.tables import Table, at_most
from tests.benchmarks.timing import draining, microseconds

SMALL, LARGE = "2 KB", "200 KB"
TARGET = 3
MAPPING_TARGET = 5


class Record(BaseModel):
    id: int
    name: str
    score: float
    active: bool


class Finding(BaseModel):
    text: str
    metrics: dict[str, float]
    tags: list[str]


class Section(BaseModel):
    heading: str
    findings: list[Finding]


class Report(BaseModel):
    sections: list[Section]


class Essay(BaseModel):
    text: str


class Counts(BaseModel):
    counts: dict[str, int]


SCHEMAS = {"records": list[Record], "report": Report, "long string": Essay}


def run():
    rows = []
    for shape, schema in SCHEMAS.items():
        stream = partial(stream_partial, builder=schema)
        jobs = {size: draining(stream, cut(document(shape, size))) for size in (SMALL, LARGE)}
        small, large = microseconds(jobs).values()
        rows.append([shape, small, large, at_most(large / small, TARGET)])
    yield Table("Microseconds per delta, with typed frames", ["Shape", SMALL, LARGE, "Ratio"], rows)
    yield long_mapping()


def long_mapping():
    text = json.dumps({"counts": {f"word{number}": number for number in range(7200)}})
    streams = {"Plain": stream_partial_json, "Typed": partial(stream_partial, builder=Counts)}
    jobs = {name: draining(stream, cut(text)) for name, stream in streams.items()}
    plain, typed = microseconds(jobs).values()
    row = [f"{len(text) // 1000} KB", plain, typed, at_most(typed / plain, MAPPING_TARGET)]
    return Table("Microseconds per delta, in one `dict[str, int]`", ["Size", *jobs, "Ratio"], [row])
