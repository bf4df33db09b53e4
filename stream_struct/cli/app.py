"""`stream-struct app`: start the Streamlit app."""

import click

from stream_struct.cli.options import Opening, opening_options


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
    recordings = opening.streams(file)

    from stream_struct.ui.launch import launch

    launch(recordings, port=port, host=host, public=public, browser=not no_browser)
