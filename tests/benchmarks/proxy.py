"""What `record --proxy` adds to a stream's time, and whether its memory grows with the requests.

The upstream server and the clients are bare sockets, so that they leave the proxy a core.
"""

import asyncio
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.tables import Table, at_most
from tests.scripts import synthetic_wire

STREAMS, EVENTS_A_SECOND, SECONDS, ROUNDS = 50, 200, 3, 3
DELTAS = ['{"text": "', *["word "] * (EVENTS_A_SECOND * SECONDS - 5), '"}']
EVENTS = [event.encode() for event in synthetic_wire.openai_chat(DELTAS)]
HEAD = (
    b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n"
    b"transfer-encoding: chunked\r\nconnection: close\r\n\r\n"
)
END = b"0\r\n\r\n"


async def answer(reader, writer):
    """Send the events at their pace, or for the path /short a tenth of them at once."""
    is_short = b"/short" in await reader.readuntil(b"\r\n\r\n")
    writer.write(HEAD)
    start = time.monotonic()
    for number, event in enumerate(EVENTS[::10] if is_short else EVENTS):
        if not is_short:
            await asyncio.sleep(start + number / EVENTS_A_SECOND - time.monotonic())
        writer.write(b"%x\r\n%s\r\n" % (len(event), event))
    writer.write(END)
    await writer.drain()
    writer.close()


async def fetch(port, path):
    """Return the seconds from connecting to the end of the body."""
    start = time.monotonic()
    reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=1 << 20)
    writer.write(b"GET %s HTTP/1.1\r\nhost: 127.0.0.1\r\n\r\n" % path)
    await reader.readuntil(b"\r\n" + END)
    writer.close()
    return time.monotonic() - start


async def mean_time(port, path=b"/"):
    return statistics.mean(await asyncio.gather(*(fetch(port, path) for _ in range(STREAMS))))


def resident_megabytes(process):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process.pid)])) / 1024


async def measure(folder):
    server = await asyncio.start_server(answer, "127.0.0.1", 0)
    upstream = server.sockets[0].getsockname()[1]
    command = ["record", "--proxy", f"http://127.0.0.1:{upstream}", "--port", "0", "-o", folder]
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "stream_struct", *command, stdout=subprocess.PIPE
    )

    async def through_proxy(path=b"/"):
        seconds = await mean_time(port, path)
        for _ in range(STREAMS):  # a line is printed for each response that has been saved
            await process.stdout.readline()
        return seconds

    try:
        port = int((await process.stdout.readline()).split()[1].rpartition(b":")[2])
        await process.stdout.readline()
        memory = []
        for rounds in (5, 20):
            for _ in range(rounds):
                await through_proxy(b"/short")
            memory.append((len(list(Path(folder).iterdir())), resident_megabytes(process)))
        times = [(await mean_time(upstream), await through_proxy()) for _ in range(ROUNDS)]
    finally:
        process.terminate()
        await process.wait()
        server.close()
    return [statistics.median(column) for column in zip(*times, strict=True)], memory


def run():
    with tempfile.TemporaryDirectory() as folder:
        (direct, proxied), ((few, before), (many, after)) = asyncio.run(measure(folder))
    yield Table(
        f"The proxy, with {STREAMS} streams at once",
        ["Measure", "Before", "After", "Ratio"],
        [
            [
                f"seconds for a stream of {EVENTS_A_SECOND} events a second: direct, then proxied",
                direct,
                proxied,
                at_most(proxied / direct, 1.1),
            ],
            [
                f"MB of memory after {few:,} requests, then {many:,}",
                before,
                after,
                at_most(after / before, 1.1),
            ],
        ],
    )
