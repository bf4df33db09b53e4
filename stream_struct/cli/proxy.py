"""`stream-struct record --proxy`: run the proxy, and print a line for each response."""

from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Final

from stream_struct.cli.inspection import describe_ending, inspect_recording
from stream_struct.cli.terminal import note, report
from stream_struct.controls import IN_TERMINAL, reword
from stream_struct.errors import SourceError, StreamStructError
from stream_struct.files.answers import is_whole_answer
from stream_struct.files.importers.pointer import decode
from stream_struct.files.loading import open_recordings
from stream_struct.files.run_folder import RunFolder
from stream_struct.live.interruptions import on_interruption
from stream_struct.live.loopback import LOCAL_NAMES, LoopbackServer, local_only
from stream_struct.live.proxy import Proxy, read_upstream

_WATCH_INTERVAL: Final = 0.1  # seconds between looks at whether the proxy has been stopped


def run_proxy(upstream: str, port: int, folder: Path) -> bool:
    """Serve until an interruption, and return whether every response was saved."""
    url = read_upstream(upstream)
    if url.host in LOCAL_NAMES and url.port == port:
        raise SourceError(f"The proxy would call itself on port {port}. Choose another --port.")
    # Lines are worked out and printed on this thread, so that a slow terminal delays no request.
    news: SimpleQueue[Path | str] = SimpleQueue()
    proxy = Proxy(url, RunFolder(folder), news.put)
    server = LoopbackServer(local_only(proxy), port, finishes_responses=True)

    def stop() -> None:
        if proxy.open_requests and not proxy.is_stopped:
            note("Waiting for the open responses to end. Ctrl-C again saves them as they are.")
        proxy.stop()
        server.stop()

    is_all_saved = True
    with on_interruption(stop), server.running() as address:
        report(f"Use {address} as your app's base URL, in place of {upstream}")
        report(f"Each response is saved in {folder}. Ctrl-C stops the proxy.")
        while not proxy.is_stopped or proxy.open_requests or not news.empty():
            with suppress(Empty):
                is_all_saved &= _print(news.get(timeout=_WATCH_INTERVAL))
    return is_all_saved


def _print(news: Path | str) -> bool:
    """Print what became of a response, and return whether it was saved."""
    if isinstance(news, str):
        note(news)
        return False
    try:
        report(f"{news.name}  {_describe(news)}")
    except StreamStructError as error:  # the app's other requests must still go through
        note(f"{news.name}  {error}")
    return True


def _describe(file: Path) -> str:
    (recording,) = open_recordings(file)
    status = f"Status {recording.status}."
    if not recording.chunks and recording.failure:
        body = b"".join(chunk.data for chunk in recording.saved_chunks)
        if is_whole_answer(decode(body.decode(errors="replace"))):
            return f"{status} The answer was not streamed. It is kept for the replay."
        return f"{status} {reword(recording.failure.message, IN_TERMINAL)}"
    inspection = inspect_recording(recording)
    names = [found.name or "a tool" for found in inspection.documents if found.kind == "tool"]
    calls = f"Calls: {' '.join(', '.join(names).split())}." if names else "No calls."
    return f"{status} {calls} {describe_ending(inspection)}"
