"""`stream-struct serve`: replay a recording over HTTP."""

from contextlib import suppress
from typing import Any

import click

from stream_struct.cli.options import Opening, opening_options
from stream_struct.cli.terminal import report


@click.command()
@click.argument("recording")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8600,
    show_default=True,
    metavar="N",
    help="0 takes a free port.",
)
@click.option(
    "--speed", type=float, default=1.0, metavar="X", help="2 is twice as fast; inf never waits."
)
@click.option("--chunk-size", type=click.IntRange(1), metavar="BYTES", help="Cut the chunks again.")
@click.option(
    "--stall-after", type=click.IntRange(0), metavar="BYTES", help="Then send nothing more."
)
@click.option(
    "--drop-after", type=click.IntRange(0), metavar="BYTES", help="Then drop the connection."
)
@opening_options()
def serve(recording: str, port: int, opening: Opening, **delivery: Any) -> None:
    """Replay a recording over HTTP on loopback, as its provider would."""
    from stream_struct.live.server import Delivery, listen, make_server, replay_app

    chosen = opening.one(recording)
    server = make_server(replay_app(chosen, Delivery(**delivery)))
    listener, url = listen(port)
    with listener, suppress(KeyboardInterrupt):
        report(f"Serving {chosen.title!r} at {url} on every path. Ctrl-C stops it.")
        server.run([listener])
