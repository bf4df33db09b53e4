"""`stream-struct inspect`: say what a stream holds."""

import json
import sys
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import TYPE_CHECKING

import click

from stream_struct.cli.compare import compare_option
from stream_struct.cli.options import Opening, opening_options
from stream_struct.cli.terminal import note, report
from stream_struct.parsing.policies import POLICIES, Policy

if TYPE_CHECKING:
    from stream_struct.analysis.foreign import OtherParser
    from stream_struct.analysis.timeline import Timeline
    from stream_struct.files.recording import Recording


@click.command()
@click.argument("file")
@click.option("--json", "in_json", is_flag=True, help="Print one JSON object.")
@click.option("--policy", type=click.Choice(POLICIES), help="Also list this policy's flickers.")
@click.option("--per-character", is_flag=True, help="Count them per character, not per delta.")
@click.option("--deltas", is_flag=True, help="Print the document's deltas, a JSON string each.")
@compare_option
@opening_options(reading=True)
def inspect(
    file: str,
    in_json: bool,
    policy: Policy | None,
    per_character: bool,
    deltas: bool,
    parsers: "list[OtherParser]",
    opening: Opening,
) -> None:
    """Print the provider, documents and ending of a stream.

    Exits with 0 if the stream is complete, 1 for any other ending, and 2 if it cannot be read.
    """
    from stream_struct.cli.inspection import (
        as_json,
        as_text,
        describe_ending,
        exit_code,
        inspect_recording,
    )

    ways = [*([policy] if policy else []), *(parser.name for parser in parsers)]
    if per_character and not ways:
        raise click.UsageError("--per-character needs a --policy or a --compare to count for.")
    if deltas and (in_json or ways):
        raise click.UsageError("--deltas prints nothing else: drop --json, --policy and --compare.")
    recording = opening.one(file, quiet=True)
    inspection = inspect_recording(recording, lenient=opening.lenient, multiple=opening.multiple)
    lines, more = as_text(inspection), {}
    if deltas:
        lines = _deltas(_measure(recording, opening))
        for remark in filter(None, [inspection.note, describe_ending(inspection)]):
            note(remark)
    elif ways:
        from stream_struct.cli.score_report import report_lines, score_report

        timeline = _measure(recording, opening)
        timeline.compare(parsers, per_character=per_character)
        more["scores"] = score_report(timeline, ways, "character" if per_character else "delta")
        lines = chain(lines, report_lines(more["scores"]))
    report(as_json(inspection, **more) if in_json else "\n".join(lines))
    sys.exit(exit_code(inspection))


def _measure(recording: "Recording", opening: Opening) -> "Timeline":
    from stream_struct.analysis.timeline import build_timeline

    return build_timeline(recording, lenient=opening.lenient, multiple=opening.multiple)


def _deltas(timeline: "Timeline") -> Iterator[str]:
    """Return the answer's document in its deltas, without the prose, as a frames file counts it."""
    channel = timeline.channel()
    document = channel.document
    return (json.dumps(document[start:end]) for start, end in pairwise([0, *channel.looks]))
