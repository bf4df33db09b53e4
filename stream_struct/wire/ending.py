"""The ending of a stream, decided here and nowhere else."""

from collections.abc import Iterable
from typing import Final, Literal, NamedTuple

from stream_struct.errors import RefusalError, StreamStructError, TruncatedError
from stream_struct.wire.signals import Ending

Cause = Literal["error", "invalid", "refused", "cut short", "dropped", "unfinished", "finished"]

# In order of precedence.
_ENDINGS: Final[dict[Cause, Ending]] = {
    "error": "error",  # the provider reported one, or sent an event that cannot be read
    "invalid": "error",  # a document is invalid or past a limit
    "refused": "refused",
    "cut short": "truncated",  # the provider said so, as at a token limit
    "dropped": "truncated",  # there was neither a stop reason nor a terminal event
    "unfinished": "truncated",  # a document has no end, whatever the provider said
    "finished": "complete",
}
_PRECEDENCE: Final = list(_ENDINGS)


class EndReason(NamedTuple):
    """Why a stream ended as it did. Only `finished` has no message."""

    cause: Cause
    message: str | None = None

    @property
    def ending(self) -> Ending:
        """The ending that this reason gives."""
        return _ENDINGS[self.cause]


class Failure(NamedTuple):
    """What went wrong with a request, which its bytes cannot show.

    `cut` says that a stream had begun and broke off.
    """

    message: str
    cut: bool = False


def broke_off(reason: str) -> Failure:
    """Describe a stream that was cut, as opposed to a request that went wrong."""
    return Failure(f"The stream broke off: {reason}.", cut=True)


def reason_for(error: BaseException) -> EndReason:
    """Return the reason that an exception gives, if it is what stopped the reading of a stream.

    >>> reason_for(TimeoutError("https://example.test/?key=secret"))
    EndReason(cause='error', message='The stream failed with TimeoutError.')
    """
    if isinstance(error, TruncatedError):
        return EndReason("cut short", str(error))
    if isinstance(error, StreamStructError):
        return EndReason("refused" if isinstance(error, RefusalError) else "error", str(error))
    if isinstance(error, Exception):  # its own message is not shown, since that may quote a key
        return EndReason("error", f"The stream failed with {type(error).__name__}.")
    return EndReason("cut short", "It was stopped.")


def decide(reasons: Iterable[EndReason], failure: Failure | None = None) -> EndReason:
    """Return the most serious reason. A stream is `complete` only if there is none.

    >>> dropped = EndReason("dropped", "There was no stop reason.")
    >>> decide([dropped, EndReason("refused", "No.")]).ending
    'refused'
    >>> decide([dropped], broke_off("it was stopped"))
    EndReason(cause='dropped', message='The stream broke off: it was stopped.')
    """
    worst = min(reasons, key=lambda r: _PRECEDENCE.index(r.cause), default=EndReason("finished"))
    if failure is None:
        return worst
    if worst.ending == "error" or (worst.ending == "refused" and failure.cut):
        return EndReason(worst.cause, f"{worst.message} ({failure.message})")
    explained = worst.ending == "truncated" and failure.cut
    return EndReason(worst.cause if explained else "error", failure.message)
