"""The options that say which parser to run, and on which document. Only they can name code."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Final

import click

from stream_struct.cli.terminal import note

if TYPE_CHECKING:
    from stream_struct.analysis.foreign import OtherParser
    from stream_struct.analysis.timeline import Timeline


def load_ways(ways: Sequence[str]) -> "list[OtherParser]":
    """Load the parsers that the running command names. Their processes end when it does."""
    from stream_struct.analysis.child import ChildParser
    from stream_struct.analysis.parsers import load_parsers

    parsers = load_parsers(ways, on_print=note)
    for parser in parsers:
        if isinstance(parser, ChildParser):
            click.get_current_context().call_on_close(parser.close)
    return parsers


def on_channel(parsers: "Sequence[OtherParser]", channel: int | None) -> "list[OtherParser]":
    """Take a file of frames to describe the channel that the command chose."""
    from stream_struct.analysis.foreign import FramesFile

    return [
        replace(one, channel=channel) if isinstance(one, FramesFile) else one for one in parsers
    ]


def warn_of_ways(timeline: "Timeline") -> None:
    """Say which parsers failed, since a flat line and clean scores would not show it."""
    for channel in timeline.channels:
        where = f", channel {channel.number}" if len(timeline.channels) > 1 else ""
        for way in channel.ways.values():
            if way.warning:
                note(f"Warning: {way.name}{where}: {way.warning}")


compare_option: Final = click.option(
    "--compare",
    "parsers",
    multiple=True,
    metavar="WAY",
    callback=lambda _context, _option, ways: load_ways(ways) if ways else [],
    help="Add a parser: jiter, json-repair, partial-json-parser, langchain, module:function, "
    "file.py:function, file.mjs:function or a .jsonl file of frames. May be repeated.",
)

channel_option: Final = click.option(
    "--channel",
    type=click.IntRange(0),
    metavar="N",
    help="Only this channel of the stream, such as one of its calls, counted from 0.",
)
