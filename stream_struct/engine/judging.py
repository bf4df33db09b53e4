"""The editor's verdict: which prefixes to give a visitor's parser, and what its answers come to.

The parser itself runs in another worker. Only its answers come here, as text, so nothing that it
does can change the check. `player/web/editor/trial.js` makes these calls.
"""

import json
import math
from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, Final, NotRequired, TypedDict

from stream_struct.analysis.check import TIME_LIMIT_SECONDS, check
from stream_struct.analysis.check.prefixes import second_try
from stream_struct.analysis.check.reference import Reference
from stream_struct.analysis.check.report import HEADINGS, PROMISES, Finding, by_kind, summary
from stream_struct.analysis.columns import integers
from stream_struct.analysis.outcomes import Outcome, Raised, read_frame
from stream_struct.analysis.timeline import Timeline, build_timeline
from stream_struct.errors import SourceError
from stream_struct.files.hard_documents import HARD_DOCUMENTS
from stream_struct.files.importers.untimed import from_deltas
from stream_struct.files.recording import Recording
from stream_struct.player.payload import PatchWriter
from stream_struct.player.scene import InitialState, Playable, Scene, build_scene

YOURS: Final = "yours"

# Giving a parser every prefix takes quadratic time, and the visitor is waiting.
_EVERY_PREFIX_UP_TO: Final = 2500
_MOST_CHARACTERS_PARSED: Final = _EVERY_PREFIX_UP_TO**2 // 2


class OnScreen(TypedDict):
    """A document of the stream in the player, with the length, position and time of each delta."""

    channel: int
    name: str
    text: str
    lengths: list[int]
    positions: list[int]
    times: list[float]


class Job(TypedDict):
    """A document and the prefixes of it to try. `answers` are there once the parser has run."""

    name: str
    text: str
    lengths: list[int]
    isJudged: bool
    onScreen: OnScreen | None
    answers: NotRequired[list[dict[str, Any]]]


def plan(on_screen: Sequence[OnScreen], documents: Sequence[str] | None) -> dict[str, Any]:
    """Choose a parser's jobs: to be judged on `documents`, or on the stream and the hard ones."""
    size = sum(len(one["text"]) for one in on_screen)
    is_short = size <= _EVERY_PREFIX_UP_TO
    jobs = [
        Job(
            name=one["name"],
            text=one["text"],
            lengths=[*range(1, len(one["text"]) + 1)] if is_short else _sample(one, size),
            isJudged=documents is None,
            onScreen=one,
        )
        for one in on_screen
    ]
    numbered = {f"document {number}": text for number, text in enumerate(documents or (), 1)}
    jobs += [
        Job(name=name, text=text, lengths=[*Reference(text).lengths], isJudged=True, onScreen=None)
        for name, text in (numbered or HARD_DOCUMENTS).items()
    ]
    jobs.append(jobs[-1] | {"lengths": second_try(jobs[-1]["lengths"])})  # `check` may ask for it
    return {"jobs": jobs, "seconds": TIME_LIMIT_SECONDS}


def judge(
    jobs: Sequence[Job], promises: Sequence[str] | None, reading: Mapping[str, bool]
) -> dict[str, Any]:
    """Return the verdict, and the way `yours` for each channel on screen."""
    # A call that never came back is a finding wherever it happened, and later jobs have no answers.
    judged = [job for job in jobs if job["answers"] and (job["isJudged"] or _has_stopped(job))]
    in_turn = iter(judged)
    report = check(
        {job["name"]: job["text"] for job in judged},
        lambda _, lengths: _outcomes(next(in_turn), set(lengths)),
        promises or PROMISES,
        samples={job["name"]: job["lengths"] for job in judged if job["onScreen"]},
    )
    job_numbers = {job["name"]: number for number, job in enumerate(jobs[:-1])}
    on_screen = {job["name"] for job in jobs if job["onScreen"]}
    return {
        "ok": report.ok,
        "summary": summary(report),
        "notes": report.notes,
        "groups": [
            {
                "heading": HEADINGS[kind],
                "count": len(findings),
                "findings": [
                    _describe(one, job_numbers) for one in _first_of_each(findings, on_screen)
                ],
            }
            for kind, findings in by_kind(report).items()
        ],
        "ways": [way for job in jobs for way in _way_on_screen(job, reading)],
    }


def scene_of(job: Job) -> Scene:
    """Return a scene that plays one of the judged documents, with the way `yours`."""
    recording = replace(from_deltas(job["text"], job["name"]), origin="synthetic")
    timeline = _timeline_with_yours(recording, job, {})
    scene = build_scene(Playable(recording, timeline, PatchWriter(timeline).take()), InitialState())
    scene["about"]["source"] = "a document that your parser was checked on"
    return scene


def _sample(document: OnScreen, size: int) -> list[int]:
    """Return evenly spaced ends of deltas, within this document's share of the work."""
    lengths = document["lengths"]
    allowed = _MOST_CHARACTERS_PARSED * len(document["text"]) / size
    return lengths[:: -math.ceil(sum(lengths) / allowed)][::-1]


def _has_stopped(job: Job) -> bool:
    return bool(job["answers"][-1].get("stopped"))


def _outcomes(job: Job, wanted: set[int] | None = None) -> Iterator[Outcome]:
    """Read a job's answers. They end early if the parser was stopped."""
    for length, answer in zip(job["lengths"], job["answers"], strict=False):
        stopped, error = answer.get("stopped"), answer.get("error")
        if stopped or wanted is None or length in wanted:
            yield Outcome(length, _frame(answer), error and Raised(*error), stopped)


def _frame(answer: Mapping[str, Any]) -> Any:
    try:
        return read_frame(answer.get("frame", "null"))
    except (ValueError, RecursionError):
        return "<a value that cannot be read as JSON>"


def _first_of_each(findings: Sequence[Finding], on_screen: set[str]) -> list[Finding]:
    """Return each document's first finding. Those that the visitor can see come first."""
    first: dict[str, Finding] = {}
    for finding in findings:
        first.setdefault(finding.document, finding)
    return sorted(first.values(), key=lambda finding: finding.document not in on_screen)


def _describe(finding: Finding, job_numbers: Mapping[str, int]) -> dict[str, Any]:
    return {
        "kind": finding.kind,
        "job": job_numbers[finding.document],
        "document": finding.document,
        "at": finding.at,
        "prefix": finding.prefix,
        "before": finding.screen_before,
        "after": finding.screen_after,
        "message": finding.message,
        "line": finding.line,
    }


def _way_on_screen(job: Job, reading: Mapping[str, bool]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Measure the document again by itself, since the stream may be on a server or in a file."""
    if not ((document := job["onScreen"]) and job["answers"]):
        return
    deltas = (job["text"][begin:end] for begin, end in pairwise([0, *document["lengths"]]))
    try:
        timeline = _timeline_with_yours(from_deltas(deltas), job, reading)
    except SourceError:  # a text such as `"cut` is a document only as a tool's arguments
        return
    channel = timeline.channel()
    channel.positions, channel.times = (
        integers(document["positions"]),
        array("d", document["times"]),
    )
    ways = json.loads(PatchWriter(timeline).take())["channels"][channel.number]["ways"]
    yield document["channel"], ways[-1]


def _timeline_with_yours(recording: Recording, job: Job, reading: Mapping[str, bool]) -> Timeline:
    timeline = build_timeline(
        recording, lenient=reading.get("lenient", False), multiple=reading.get("multiple", False)
    )
    timeline.channel().add_way(YOURS, _outcomes(job), job["lengths"])
    return timeline
