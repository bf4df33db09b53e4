"""`stream-struct inspect`: say what a stream holds."""

import sys
from itertools import chain
from typing import TYPE_CHECKING

import click

from stream_struct.cli.compare import compare_option
from stream_struct.cli.options import Opening, opening_options
from stream_struct.cli.terminal import report
from stream_struct.parsing.machine import POLICIES, Policy

if TYPE_CHECKING:
    from stream_struct.analysis.foreign import OtherParser


@click.command()
@click.argument("file")
@click.option("--json", "in_json", is_flag=True, help="Print one JSON object.")
@click.option("--policy", type=click.Choice(POLICIES), help="Also list this policy's flickers.")
@click.option("--per-character", is_flag=True, help="Count them per character, not per delta.")
@compare_option
@opening_options()
def inspect(
    file: str,
    in_json: bool,
    policy: Policy | None,
    per_character: bool,
    parsers: "list[OtherParser]",
    opening: Opening,
) -> None:
    """Print the provider, documents and ending of a stream.

    Exits with 0 if the stream is complete, 1 for any other ending, and 2 if it cannot be read.
    """
    from stream_struct.cli.inspection import as_json, as_text, exit_code, inspect_recording

    ways = [*([policy] if policy else []), *(parser.name for parser in parsers)]
    if per_character and not ways:
        raise click.UsageError("--per-character needs a --policy or a --compare to count for.")
    recording = opening.one(file, quiet=True)
    inspection = inspect_recording(recording)
    lines, more = as_text(inspection), {}
    if ways:
        from stream_struct.analysis.timeline import build_timeline
        from stream_struct.cli.score_report import report_lines, score_report

        timeline = build_timeline(recording, lenient=opening.lenient, multiple=opening.multiple)
        timeline.compare(parsers, per_character=per_character)
        more["scores"] = score_report(timeline, ways, "character" if per_character else "delta")
        lines = chain(lines, report_lines(more["scores"]))
    report(as_json(inspection, **more) if in_json else "\n".join(lines))
    sys.exit(exit_code(inspection))
