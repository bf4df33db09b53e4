"""Weigh a recording's `failure`, which its bytes cannot show, against the ending they give."""

from stream_struct.wire.ending import Failure, broke_off
from stream_struct.wire.signals import Ending

__all__ = ["broke_off", "final_outcome"]


def final_outcome(
    failure: Failure | None, ending: Ending, message: str | None
) -> tuple[Ending, str | None]:
    """Return the ending and message to show. With a failure it is never `complete`."""
    if failure is None:
        return ending, message
    if ending == "error" or (ending == "refused" and failure.cut):
        return ending, failure.message if message is None else f"{message} ({failure.message})"
    return "truncated" if ending == "truncated" and failure.cut else "error", failure.message
