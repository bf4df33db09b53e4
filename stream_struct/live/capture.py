"""Run a request on a thread of its own, while another thread watches its chunks arrive."""

import asyncio
import threading
import time
from dataclasses import replace
from typing import Final

from stream_struct.files.recording import Recording, TimedChunk
from stream_struct.files.redaction import Redactor
from stream_struct.live.call import Call, prepare
from stream_struct.live.request import LiveRequest
from stream_struct.live.services import SERVICES
from stream_struct.live.transfer import Patience, Transfer
from stream_struct.wire.ending import Failure

_WATCH_INTERVAL: Final = 0.05  # seconds between looks at the stop flag and the clocks
_NOTABLE_SILENCE: Final = 3.0  # seconds
_TITLE_LENGTH: Final = 60
_PATIENCE: Final = Patience()


class Capture:
    """One live request. Making it checks the request, the URL and the key, and sends nothing.

    `chunks` is only ever appended to, so any thread may slice it. The connection is closed once
    `touch` has not been called for `patience.unwatched` seconds.
    """

    def __init__(
        self, request: LiveRequest, *, public: bool, patience: Patience = _PATIENCE
    ) -> None:
        call = prepare(request, public=public)
        self.chunks: list[TimedChunk] = []
        self.phase = "not started"
        self._header = _header(request, call)
        self._failure: Failure | None = None
        self._patience = patience
        self._touched_at = self._heard_at = time.monotonic()
        self._stopped_because: str | None = None
        self._finished = threading.Event()
        # Only the thread holds the key, and a thread drops its arguments when it ends.
        self._thread = threading.Thread(target=self._run, args=(call,), daemon=True)

    @property
    def finished(self) -> bool:
        """Whether the connection is closed and no more chunks will come."""
        return self._finished.is_set()

    @property
    def status(self) -> str:
        """The phase, and for how long nothing has come once that is worth saying."""
        silence = time.monotonic() - self._heard_at
        if silence < _NOTABLE_SILENCE or self.finished:
            return self.phase
        return f"{self.phase}; nothing has come for {silence:.0f} s"

    def start(self) -> None:
        """Send the request, and return at once."""
        self.touch()
        self._say(f"connecting to {self._header.server}")
        self._thread.start()

    def stop(self, reason: str = "it was stopped") -> None:
        """Close the connection, and return at once. What arrived is kept."""
        self._stopped_because = reason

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
            except Exception as error:  # no one else could report it, as of a bad proxy setting
                words = Redactor(call.secrets).text(str(error))
                self._failure = Failure(f"The request failed with {type(error).__name__}: {words}")
            self.phase = "ended early" if self._failure else "finished"
            self._finished.set()

    async def _supervise(self, call: Call) -> Failure | None:
        """Run the transfer, and return the failure if it had to be cut off."""
        deadline = time.monotonic() + self._patience.total
        transfer = Transfer(call, self._patience, self.chunks, self._say)
        task = asyncio.create_task(transfer.run())
        while not (reason := self._stopped_because or self._impatience(deadline)):
            await asyncio.wait([task], timeout=_WATCH_INTERVAL)
            if task.done():
                return task.result()
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
        return transfer.cut_off(reason)

    def _impatience(self, deadline: float) -> str | None:
        now = time.monotonic()
        if now - self._touched_at > self._patience.unwatched:
            return "no one was watching it any more"
        if now > deadline:
            return f"it ran past the limit of {self._patience.total:g} s"
        return None

    def _say(self, phase: str) -> None:
        self.phase, self._heard_at = phase, time.monotonic()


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
