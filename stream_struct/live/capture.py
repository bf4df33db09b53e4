"""Run a request on a thread of its own, while another thread watches its chunks arrive."""

import asyncio
import threading
import time
from dataclasses import replace
from typing import Final

from stream_struct.errors import StreamStructError
from stream_struct.files.recording import Recording, TimedChunk
from stream_struct.files.redaction import Redactor
from stream_struct.live.call import Call, prepare
from stream_struct.live.request import LiveRequest
from stream_struct.live.services import SERVICES
from stream_struct.live.transfer import Patience, Transfer
from stream_struct.wire.ending import Failure, broke_off

_WATCH_INTERVAL: Final = 0.05  # seconds between looks at the stop flag and the clocks
_TITLE_LENGTH: Final = 60
_PATIENCE: Final = Patience()


class Capture:
    """One live request. Making it checks the request, the URL and the key, and sends nothing.

    `chunks` is only ever appended to, so any thread may slice it. With `abandon_after`, the
    connection is closed once `touch` has not been called for that many seconds.
    """

    def __init__(
        self,
        request: LiveRequest,
        *,
        public: bool,
        abandon_after: float | None = None,
        patience: Patience = _PATIENCE,
    ) -> None:
        call = prepare(request, public=public)
        self.chunks: list[TimedChunk] = []
        self.status = "not started"
        self._header = _header(request, call)
        self._failure: Failure | None = None
        self._abandon_after = abandon_after
        self._patience = patience
        self._touched_at = time.monotonic()
        self._stopping = threading.Event()
        self._finished = threading.Event()
        # Only the thread holds the key, and a thread drops its arguments when it ends.
        self._thread = threading.Thread(target=self._run, args=(call,), daemon=True)

    @property
    def finished(self) -> bool:
        """Whether the connection is closed and no more chunks will come."""
        return self._finished.is_set()

    def start(self) -> None:
        """Send the request, and return at once."""
        self.touch()
        self.status = f"connecting to {self._header.server}"
        self._thread.start()

    def stop(self) -> None:
        """Close the connection, and return at once. What arrived is kept."""
        self._stopping.set()

    def touch(self) -> None:
        """Say that someone is still watching."""
        self._touched_at = time.monotonic()

    def wait(self, timeout: float | None = None) -> bool:
        """Wait until it has finished, at most `timeout` seconds, and return whether it has."""
        return self._finished.wait(timeout)

    def recording(self) -> Recording:
        """Return what has arrived so far."""
        return replace(self._header, failure=self._failure, chunks=tuple(self.chunks))

    def _run(self, call: Call) -> None:
        # Finished inside the runner, whose exit would wait for a name lookup that was cancelled.
        with asyncio.Runner() as runner:
            try:
                self._failure = runner.run(self._supervise(call))
            except StreamStructError as error:
                (reason,) = error.args
                self._failure = reason if isinstance(reason, Failure) else Failure(reason)
            except Exception as error:  # no one else could report it, as of a bad proxy setting
                words = Redactor(call.secrets).text(str(error))
                self._failure = Failure(f"The request failed with {type(error).__name__}: {words}")
            self.status = "ended early" if self._failure else "finished"
            self._finished.set()

    async def _supervise(self, call: Call) -> Failure | None:
        """Run the transfer, and return the failure if it had to be cut off."""
        deadline = time.monotonic() + self._patience.total
        transfer = asyncio.create_task(Transfer(call, self._patience, self.chunks, self._say).run())
        while not (reason := self._reason_to_stop(deadline)):
            await asyncio.wait([transfer], timeout=_WATCH_INTERVAL)
            if transfer.done():
                return transfer.result()
        transfer.cancel()
        await asyncio.gather(transfer, return_exceptions=True)
        return broke_off(reason)

    def _reason_to_stop(self, deadline: float) -> str | None:
        now = time.monotonic()
        if self._stopping.is_set():
            return "it was stopped"
        if self._abandon_after is not None and now - self._touched_at > self._abandon_after:
            return "no one was watching it any more"
        if now > deadline:
            return f"it ran past the limit of {self._patience.total:g} s"
        return None

    def _say(self, status: str) -> None:
        self.status = status


def _header(request: LiveRequest, call: Call) -> Recording:
    mask = Redactor(call.secrets).label
    prompt = " ".join(mask(request.prompt).split())
    return Recording(
        title=prompt if len(prompt) <= _TITLE_LENGTH else prompt[: _TITLE_LENGTH - 1] + "…",
        provider=SERVICES[request.provider].dialect,
        origin="captured",
        chunks=(),
        schema=request.schema,
        model=mask(request.model),
        server=call.server,
    )
