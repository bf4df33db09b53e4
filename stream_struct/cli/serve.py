"""`stream-struct serve`: replay a recording over HTTP."""

import threading
from typing import Any

import click

from stream_struct.cli.options import Opening, opening_options
from stream_struct.cli.terminal import note, report


@click.command(short_help="Replay recordings over HTTP.")
@click.argument("recording")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8600,
    show_default=True,
    metavar="N",
    help="Port to listen on. 0 takes a free one.",
)
@click.option(
    "--speed",
    type=float,
    default=1.0,
    metavar="X",
    help="How many times faster to play. inf never waits.",
)
@click.option(
    "--chunk-size",
    type=click.IntRange(1),
    metavar="BYTES",
    help="Send the body in chunks of this size.",
)
@click.option(
    "--stall-after",
    type=click.IntRange(0),
    metavar="BYTES",
    help="Send this much, and then stay silent.",
)
@click.option(
    "--drop-after",
    type=click.IntRange(0),
    metavar="BYTES",
    help="Send this much, and then drop the connection.",
)
@click.option("--in-order", is_flag=True, help="Answer each request with the next stream.")
@click.option(
    "--fail",
    multiple=True,
    metavar="N:STATUS",
    help="Answer the Nth request with this status, as in 1:429. May be repeated.",
)
@click.option(
    "--delta-size",
    type=click.IntRange(1),
    metavar="N",
    help="Send the model's text in deltas of N characters.",
)
@click.option("--raw", is_flag=True, help="Send the saved body as it was, whatever its shape.")
@opening_options()
def serve(
    recording: str, port: int, fail: tuple[str, ...], opening: Opening, **options: Any
) -> None:
    """Replay a recording, or a folder of them, over HTTP on loopback, as its provider would."""
    from stream_struct.live.interruptions import on_interruption
    from stream_struct.live.loopback import LoopbackServer
    from stream_struct.live.server import Delivery, read_failures, recordings_to_serve, replay_app

    delivery = Delivery(fail=read_failures(fail), **options)
    served = recordings_to_serve(
        recording, delivery, stream=opening.stream, pointer=opening.pointer, plain=opening.plain
    )
    for remark in dict.fromkeys(filter(None, (each.note for each in served))):
        note(remark)
    what = f"{len(served)} streams in order" if served[1:] else repr(served[0].title)
    server, stopped = LoopbackServer(replay_app(served, delivery), port), threading.Event()
    with on_interruption(stopped.set), server.running() as url:
        report(f"Serving {what} at {url} on every path. Ctrl-C stops it.")
        while not stopped.wait(0.2):  # on Windows, a wait with no timeout does not hear Ctrl-C
            pass
