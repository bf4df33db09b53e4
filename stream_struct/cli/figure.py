"""`stream-struct figure`: measure and draw the growth figure."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Final

import click

from stream_struct.cli.options import Opening, opening_options
from stream_struct.cli.terminal import note, report
from stream_struct.parsing.machine import POLICIES, Policy

if TYPE_CHECKING:
    from stream_struct.analysis.growth import Growth

_STALE: Final = 1


@click.command()
@click.argument("recording", default="growth")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    help="An .svg, .png or .html file; growth.svg unless --json or --check is given.",
)
@click.option("--json", "in_json", is_flag=True, help="Print the measurements.")
@click.option(
    "--check", type=click.Path(path_type=Path), metavar="SVG", help="Say if this figure is stale."
)
@click.option("--policy", type=click.Choice(POLICIES), default="eager", show_default=True)
@click.option(
    "--channel", type=click.IntRange(0), metavar="N", help="By default, the first with a document."
)
@opening_options(labels=True)
def figure(
    recording: str,
    output: Path | None,
    in_json: bool,
    check: Path | None,
    policy: Policy,
    channel: int | None,
    opening: Opening,
) -> None:
    """Measure and draw the growth figure.

    Exits with 1 if the checked figure is stale, or if the published numbers of the default
    recording, growth, no longer hold.
    """
    from stream_struct.analysis.figure_files import check_figure, write_figure
    from stream_struct.analysis.growth import measure_growth
    from stream_struct.analysis.timeline import build_timeline

    if check and output:
        raise click.UsageError("Give either --check or -o, not both.")
    timeline = build_timeline(opening.one(recording))
    growth = measure_growth(timeline.channel(channel))
    if timeline.ending != "complete":
        note(f"The stream's ending is {timeline.ending}. {timeline.message}")
    if in_json:
        report(json.dumps(growth.summary(policy)))
    if recording == "growth":
        _require_published_numbers(growth)
    if check is not None:
        if stale := check_figure(check, growth, policy):
            note(f"{check} is stale in: {', '.join(stale)}. Write it again with -o.")
            sys.exit(_STALE)
        note(f"{check} is up to date.")
    if output is not None or not (in_json or check):
        output = output or Path("growth.svg")
        write_figure(output, growth, policy)
        note(f"Wrote {output}.")


def _require_published_numbers(growth: "Growth") -> None:
    from stream_struct.analysis.growth import PUBLISHED

    measured = growth.summary("eager")
    if measured != PUBLISHED:
        note(f"Error: growth measures {measured}, not the published {PUBLISHED}.")
        sys.exit(_STALE)
