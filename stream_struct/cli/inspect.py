"""`stream-struct inspect`: say what a stream holds."""

import json
import sys
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import TYPE_CHECKING

import click

from stream_struct.cli.compare import channel_option, compare_option, on_channel
from stream_struct.cli.options import Opening, opening_options
from stream_struct.cli.terminal import note, report
from stream_struct.parsing.policies import POLICIES, Policy

if TYPE_CHECKING:
    from stream_struct.analysis.channel import ChannelTimeline
    from stream_struct.analysis.foreign import OtherParser
    from stream_struct.analysis.timeline import Timeline
    from stream_struct.files.recording import Recording


@click.command(short_help="Print a stream's documents and its ending.")
@click.argument("file")
@click.option("--json", "in_json", is_flag=True, help="Print one JSON object.")
@click.option(
    "--policy",
    type=click.Choice(POLICIES),
    help="Also list the values that this policy shows and takes back.",
)
@click.option(
    "--per-character", is_flag=True, help="Look for those after each character, not each delta."
)
@click.option(
    "--deltas",
    is_flag=True,
    help="Print only the document's deltas, as one JSON string on each line.",
)
@channel_option
@compare_option
@opening_options(reading=True)
def inspect(
    file: str,
    in_json: bool,
    policy: Policy | None,
    per_character: bool,
    deltas: bool,
    channel: int | None,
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
    # The timeline has a limit of size that plain reading does not, so it is built only if needed.
    timeline = _measure(recording, opening) if deltas or ways or channel is not None else None
    chosen = timeline.channel(channel) if timeline and channel is not None else None
    key = chosen.reader.key if chosen else None
    inspection = inspect_recording(
        recording,
        lenient=opening.lenient,
        multiple=opening.multiple,
        only=key,
    )
    lines, more = as_text(inspection), {}
    if timeline and deltas:
        lines = _deltas(timeline.channel(channel))
        for remark in filter(None, [inspection.note, describe_ending(inspection)]):
            note(remark)
    elif timeline and ways:
        from stream_struct.cli.score_report import report_lines, score_report

        per_character |= recording.reading == "plain"  # its deltas were made up
        timeline.compare(on_channel(parsers, channel), per_character=per_character)
        scored = [chosen] if chosen else timeline.channels
        more["scores"] = score_report(scored, ways, "character" if per_character else "delta")
        lines = chain(lines, report_lines(more["scores"]))
    report(as_json(inspection, **more) if in_json else "\n".join(lines))
    sys.exit(exit_code(inspection))


def _measure(recording: "Recording", opening: Opening) -> "Timeline":
    from stream_struct.analysis.timeline import build_timeline

    return build_timeline(recording, lenient=opening.lenient, multiple=opening.multiple)


def _deltas(channel: "ChannelTimeline") -> Iterator[str]:
    """Return a document in its deltas, without the prose, as a frames file counts it."""
    document = channel.document
    return (json.dumps(document[start:end]) for start, end in pairwise([0, *channel.looks]))
