"""`stream-struct check`: give a verdict on a parser."""

import json
import sys
from collections.abc import Mapping, Sequence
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


@click.command()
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
@channel_option
@opening_options()
def check(
    way: str,
    files: tuple[str, ...],
    promises: tuple[str, ...],
    in_json: bool,
    channel: int | None,
    opening: Opening,
) -> None:
    """Try a parser on every prefix of every document, and judge what it shows.

    WAY is file.py:function, module:function, file.mjs:function, a .jsonl file of frames, jiter,
    json-repair, partial-json-parser, langchain, json.loads, eager, growing or stable. With no FILE
    it gets a bundled set of hard documents.

    \b
    ends-right  the last frame is the document
    steady      no value that was shown vanishes or is replaced
    keeps-up    a finished field is on screen when the next value begins

    Exits with 0 if the promises hold, 1 if one is broken, and 2 for a mistake in the command.
    """  # noqa: D301  # click keeps the lines after \b as they are
    from stream_struct.analysis.check.report import as_json
    from stream_struct.cli.check_streams import check_streams
    from stream_struct.files.hard_documents import HARD_DOCUMENTS

    promises = promises or _PROMISES
    if files:
        verdict = check_streams(way, _load(way), files, opening, channel, promises)
    elif channel is not None:
        raise click.UsageError("--channel needs a FILE to apply to.")
    else:
        opening.streams(None)  # refuses the options that need a FILE
        verdict = _check_texts(way, HARD_DOCUMENTS, promises)
    if in_json:
        for remark in verdict.notes:
            note(remark)
    report(json.dumps(as_json(verdict)) if in_json else str(verdict))
    sys.exit(0 if verdict.ok else 1)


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
