"""`stream-struct figure`: measure and draw the growth figure."""

import json
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Final

import click

from stream_struct.cli.compare import compare_option, on_channel, warn_of_ways
from stream_struct.cli.interruption import exiting_on_sigterm
from stream_struct.cli.options import Opening, opening_options, read_size
from stream_struct.cli.terminal import ProgressLine, note, report
from stream_struct.parsing.policies import POLICIES, Policy

if TYPE_CHECKING:
    from stream_struct.analysis.foreign import OtherParser

_STALE: Final = 1


@click.command(short_help="Draw the growth chart.")
@click.argument("recording", default="growth")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    help="An .svg, .png, .pdf or .html file, or a .csv of the curves; growth.svg unless --json or "
    "--check is given.",
)
@click.option("--json", "in_json", is_flag=True, help="Print the measurements.")
@click.option(
    "--check",
    type=click.Path(path_type=Path),
    metavar="SVG",
    help="Check that this figure has the current measurements.",
)
@click.option(
    "--policy",
    type=click.Choice(POLICIES),
    default="eager",
    show_default=True,
    help="The policy to draw.",
)
@click.option(
    "--channel",
    type=click.IntRange(0),
    metavar="N",
    help="The channel to draw, counted from 0. By default, the first with a document.",
)
@click.option(
    "--size", metavar="WxH", callback=read_size, help="The size in pixels. The text scales with it."
)
@click.option(
    "--theme",
    type=click.Choice(["light", "dark"]),
    default="light",
    show_default=True,
    help="The colours.",
)
@click.option("--bare", is_flag=True, help="Draw the chart alone.")
@compare_option
@opening_options(reading=True, labels=True)
@exiting_on_sigterm()
def figure(
    recording: str,
    output: Path | None,
    in_json: bool,
    check: Path | None,
    policy: Policy,
    channel: int | None,
    size: tuple[int, int] | None,
    theme: str,
    bare: bool,
    parsers: "list[OtherParser]",
    opening: Opening,
) -> None:
    """Draw the growth chart: the fields on screen against the characters received.

    Exits with 1 if the checked figure is stale, or if the published numbers of the default
    recording, growth, no longer hold.
    """
    from stream_struct.analysis.charts import DARK, LIGHT
    from stream_struct.analysis.figure.formats import check_figure, write_figure
    from stream_struct.analysis.figure.sheet import Look
    from stream_struct.analysis.growth import PUBLISHED, Growth
    from stream_struct.analysis.timeline import build_timeline

    if check and output:
        raise click.UsageError("Give either --check or -o, not both.")
    timeline = build_timeline(
        opening.one(recording), lenient=opening.lenient, multiple=opening.multiple
    )
    with closing(ProgressLine()) as line:
        timeline.compare(
            on_channel(parsers, channel),
            lambda share: line.show("Comparing", f"{share:.0%}"),
            per_character=True,
        )
    warn_of_ways(timeline)
    growth = Growth(timeline.channel(channel))
    if timeline.ending != "complete":
        note(f"The stream's ending is {timeline.ending}. {timeline.message}")
    for sentence in timeline.reader.notes:
        note(sentence)
    if in_json:
        report(json.dumps(growth.summary(policy) | {"ways": list(map(growth.report, growth.ways))}))
    is_published = recording == "growth" and not (opening.multiple or opening.plain)
    if is_published and (measured := growth.summary("eager")) != PUBLISHED:
        note(f"Error: growth measures {measured}, not the published {PUBLISHED}.")
        sys.exit(_STALE)
    if check is not None:
        if stale := check_figure(check, growth, policy):
            note(f"{check} is stale in: {', '.join(stale)}. Write it again with -o.")
            sys.exit(_STALE)
        note(f"{check} is up to date.")
    if output is not None or not (in_json or check):
        output = output or Path("growth.svg")
        look = Look(size, DARK if theme == "dark" else LIGHT, opening.title, bare)
        write_figure(output, growth, policy, look)
        note(f"Wrote {output}.")
