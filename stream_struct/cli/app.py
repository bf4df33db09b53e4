"""`stream-struct app`: start the Streamlit app."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from stream_struct.cli.compare import compare_option, on_channel
from stream_struct.cli.options import Opening, opening_options, runtime_option
from stream_struct.parsing.policies import POLICIES

if TYPE_CHECKING:
    from stream_struct.analysis.foreign import OtherParser
    from stream_struct.files.recording import Recording


@click.command(short_help="Open the app (the default command).")
@click.argument("file", required=False)
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    metavar="N",
    help="Port to listen on. By default, 8501 or the next that is free.",
)
@click.option(
    "--host", default="127.0.0.1", show_default=True, metavar="ADDR", help="Address to listen on."
)
@click.option(
    "--public",
    is_flag=True,
    help="Let no visitor use a key from the environment, or type a base URL.",
)
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@opening_options(reading=True, labels=True)
@compare_option
@click.option(
    "--lessons",
    metavar="TOUR",
    help="A tour of lessons: a TOML file, or the bundled `tour` or `course`.",
)
@click.option("--policy", type=click.Choice(POLICIES), help="The policy to open on.")
@click.option("--view", type=click.Choice(["form", "compare"]), help="One form, or side by side.")
@click.option(
    "--channel", type=click.IntRange(0), metavar="N", help="The channel to open on, counted from 0."
)
@click.option("--at", metavar="MOMENT", help="Where to pause, as in 42 or flicker:/total.")
@runtime_option
def app(
    file: str | None,
    port: int | None,
    host: str,
    public: bool,
    no_browser: bool,
    opening: Opening,
    parsers: "list[OtherParser]",
    lessons: str | None,
    runtime: Path | None,
    **link: Any,
) -> None:
    """Start the app, on FILE if given (the default command)."""
    from stream_struct.files.loading import STANDARD_INPUT
    from stream_struct.player.links import write_settings
    from stream_struct.player.settings import read_settings
    from stream_struct.ui.setup import Setup

    def reopen(plain: bool) -> "list[Recording]":
        pointer = None if plain else opening.pointer
        return replace(opening, plain=plain, pointer=pointer).streams(file)

    at, settings = read_settings(link)
    is_named = file not in (None, STANDARD_INPUT)
    schema = opening.schema.as_posix() if opening.schema else None
    source = {"schema": schema, "pointer": opening.pointer, "stream": opening.stream}
    source |= {"plain": opening.plain, "recording_title": opening.title}
    setup = Setup(
        recordings=opening.streams(file),
        source={"recording": file, **source} if is_named else source,
        reopen=reopen if is_named else None,
        reading={
            "lenient": opening.lenient,
            "multiple": opening.multiple,
            "compare": [parser.name for parser in parsers],
        },
        parsers=on_channel(parsers, link["channel"]),
        lessons=lessons,
        query=write_settings({"at": at, **settings}),
        runtime=runtime,
    )

    from stream_struct.ui.launch import launch

    launch(setup, port=port, host=host, public=public, browser=not no_browser)
