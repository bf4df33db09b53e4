"""`stream-struct check`: give a verdict on a parser."""

import json
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Final

import click

from stream_struct.cli.compare import channel_option, load_ways
from stream_struct.cli.options import Opening, opening_options
from stream_struct.cli.terminal import note, report
from stream_struct.parsing.parser import parse_partial_json
from stream_struct.parsing.policies import POLICIES

if TYPE_CHECKING:
    from stream_struct.analysis.check.report import Report
    from stream_struct.analysis.foreign import OtherParser

# Listed here too, so that `--help` need not import the check.
_PROMISES: Final = ("ends-right", "steady", "keeps-up")


@click.command(short_help="Give a verdict on a partial JSON parser.")
@click.argument("way")
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option(
    "--promise",
    "promises",
    type=click.Choice(_PROMISES),
    multiple=True,
    help="Try only this promise. May be repeated.",
)
@click.option("--json", "in_json", is_flag=True, help="Print one JSON object.")
@click.option(
    "--lessons",
    metavar="TOUR",
    help="Grade an exercise of this tour: a TOML file, or `course`. Needs --lesson.",
)
@click.option("--lesson", type=int, metavar="N", help="The lesson's number, counted from 1.")
@channel_option
@opening_options()
def check(
    way: str,
    files: tuple[str, ...],
    promises: tuple[str, ...],
    in_json: bool,
    lessons: str | None,
    lesson: int | None,
    channel: int | None,
    opening: Opening,
) -> None:
    """Try a parser on every prefix of every document, and judge what it shows.

    WAY is file.py:function, module:function, file.mjs:function, a .jsonl file of frames, jiter,
    json-repair, partial-json-parser, langchain, json.loads, eager, growing or stable. With no FILE
    it gets a bundled set of hard documents. The parser's code runs on this machine, with your
    rights.

    \b
    ends-right  the last frame is the document
    steady      no value that was shown vanishes or is replaced
    keeps-up    a finished field is on screen when the next value begins

    Exits with 0 if the promises hold, 1 if one is broken, and 2 for a mistake in the command.
    """  # noqa: D301  # click keeps the lines after \b as they are
    from stream_struct.analysis.check.report import as_json
    from stream_struct.cli.check_streams import check_streams
    from stream_struct.files.hard_documents import HARD_DOCUMENTS

    if (lessons is None) != (lesson is None):
        raise click.UsageError("--lessons TOUR and --lesson N go together. Give both.")
    if lessons is not None and (files or promises):
        raise click.UsageError(
            "An exercise has its own documents and promises. Leave out FILE and --promise."
        )
    if not files:
        opening.streams(None)  # refuses the options that need a FILE
        if channel is not None:
            raise click.UsageError("--channel needs a FILE to apply to.")

    if lessons is not None and lesson is not None:
        verdict = _check_exercise(way, lessons, lesson)
    elif files:
        verdict = check_streams(way, _load(way), files, opening, channel, promises or _PROMISES)
    else:
        verdict = _check_texts(way, HARD_DOCUMENTS, promises or _PROMISES)
    if in_json:
        for remark in verdict.notes:
            note(remark)
    report(json.dumps(as_json(verdict)) if in_json else str(verdict))
    sys.exit(0 if verdict.ok else 1)


def _check_exercise(way: str, tour: str, number: int) -> "Report":
    from stream_struct.files.hard_documents import HARD_DOCUMENTS
    from stream_struct.player.tour_file import TourFile

    title, exercise = TourFile(tour).exercise(number)
    numbered = {f"document {n}": text for n, text in enumerate(exercise.documents, 1)}
    verdict = _check_texts(way, numbered or HARD_DOCUMENTS, exercise.promises)
    # "Exercise 3" is seldom lesson 3, so a teacher needs to see which one was graded.
    return replace(verdict, notes=(f"This grades lesson {number}, {title!r}.", *verdict.notes))


def _check_texts(way: str, texts: Mapping[str, str], promises: Sequence[str]) -> "Report":
    from stream_struct.analysis import check as core
    from stream_struct.analysis.check.playing import play_text_command
    from stream_struct.analysis.foreign import FramesFile

    parser = _load(way)
    if isinstance(parser, FramesFile):
        raise click.UsageError(f"{way} holds the frames of one stream. Name that stream as FILE.")
    return core.check(texts, parser.run, promises, partial(play_text_command, way))


def _load(way: str) -> "OtherParser":
    """Load what `--compare` would, or one of the ways that the player always has."""
    from stream_struct.analysis.foreign import Reparser
    from stream_struct.analysis.loads import LOADS

    if way == LOADS:
        return Reparser(way, json.loads)
    if way in POLICIES:
        return Reparser(way, partial(parse_partial_json, policy=way))
    return load_ways([way])[0]
