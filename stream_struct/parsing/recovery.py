"""Start again when later text shows that what was read is not the answer.

A draft is known to be one only when a `</think>` with no opening tag follows it, and `[1,000 ways]`
is known to be a link only at its `(`. So a fault in such text is kept, and two further states of
the machine read on in search of the sign that explains it. `Document` decides which faults wait.
"""

from typing import Final

from stream_struct.errors import InvalidJSONError
from stream_struct.parsing.mender import Mender
from stream_struct.parsing.policies import Policy
from stream_struct.parsing.spans import find_unopened, scan_link_text

# Each fault that is taken back has cost a pass over the text, to find its line.
_MOST_RESTARTS: Final = 100


class Recovery(Mender):
    """A machine that can keep a fault for later and, if it is `forgiving`, take JSON back."""

    __slots__ = ("_forgiving", "_restarts")

    def __init__(
        self, policy: Policy, *, forgiving: bool, lenient: bool, multiple: bool, log_changes: bool
    ) -> None:
        self._forgiving = forgiving
        self._restarts: list[str] = []  # a note on each time that JSON was taken back
        super().__init__(policy, lenient=lenient, multiple=multiple, log_changes=log_changes)

    def _keep_fault(self, error: InvalidJSONError, *, may_be_link: bool) -> None:
        """Keep a fault for `close` to raise, and read on in case later text explains it."""
        start = self.start = error.offset if self.start is None else self.start
        is_in_link_text = (
            may_be_link
            and error.text.startswith("[", start, error.offset)
            and scan_link_text(error.text, start + 1).end() >= error.offset
        )
        self.error, self._step = error, Recovery._link if is_in_link_text else Recovery._after_fault

    def _stop_with(self, error: InvalidJSONError) -> None:
        """Keep a fault that only the end of the text has shown, for `close` to raise."""
        self.start = error.offset if self.start is None else self.start
        self.error, self._step, self._carry = error, Recovery._stopped, ""

    def _link(self, text: str, pos: int) -> int:
        """Read on to see whether the fault was in the text of a link, as in `[1,000 ways](url)`."""
        end = scan_link_text(text, pos).end()
        if text[end : end + 2] in ("", "]"):
            return self._hold(text, end)
        self._step = Recovery._after_fault
        return self._restart_after_link(end + 1) if text.startswith("](", end) else end

    def _after_fault(self, text: str, pos: int) -> int:
        """Read on to see whether the fault was in reasoning."""
        start, end = find_unopened(text, pos, at_end=self._ending)
        if end is None:
            return self._hold(text, start)
        return self._restart_after_reasoning(text, start, end)

    def _restart_after_link(self, pos: int) -> int:
        self._restart(pos, "'('", "the text of a link")
        return pos

    def _restart_after_reasoning(self, text: str, start: int, end: int) -> int:
        self._restart(start, f"{text[start:end]} with no opening tag", "only reasoning")
        return end

    def _restart(self, pos: int, sign: str, nature: str) -> None:
        """Forget what has been read, because a `sign` has shown its `nature`."""
        if self.started:
            if not self._forgiving or len(self._restarts) == _MOST_RESTARTS:
                found = f"{sign}, so the JSON before it was {nature} (read_stream skips that)"
                self._abort(self._invalid(pos, "one document", found))
            self._restarts.append(f"The JSON before {sign} was taken to be {nature}.")
            if self.changes:
                self.changes.clear()
        self.changed |= self.has_value
        self._reset()
