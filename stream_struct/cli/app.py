"""`stream-struct app`: start the Streamlit app."""

from dataclasses import replace
from typing import TYPE_CHECKING

import click

from stream_struct.cli.options import Opening, opening_options

if TYPE_CHECKING:
    from stream_struct.files.recording import Recording


@click.command()
@click.argument("file", required=False)
@click.option("--port", type=click.IntRange(1, 65535), metavar="N", help="Port to listen on.")
@click.option(
    "--host", default="127.0.0.1", show_default=True, metavar="ADDR", help="Address to listen on."
)
@click.option("--public", is_flag=True, help="Use no key from the environment and no typed URL.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@opening_options(labels=True)
def app(
    file: str | None,
    port: int | None,
    host: str,
    public: bool,
    no_browser: bool,
    opening: Opening,
) -> None:
    """Start the app, on FILE if given (the default command)."""
    from stream_struct.ui.setup import Setup

    def reopen(plain: bool) -> "list[Recording]":
        return replace(opening, plain=plain, pointer=None).streams(file)

    setup = Setup(opening.streams(file), opening.plain, None if file == "-" else reopen)

    from stream_struct.ui.launch import launch

    launch(setup, port=port, host=host, public=public, browser=not no_browser)
