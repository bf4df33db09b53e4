"""Weigh a recording's `failure`, which its bytes cannot show, against the ending they give."""

from typing import Final

from stream_struct.wire.signals import Ending

_BROKE_OFF: Final = "The stream broke off: "


def broke_off(reason: str) -> str:
    """Word the failure of a stream that was cut, as opposed to a request that went wrong."""
    return f"{_BROKE_OFF}{reason}."


def final_outcome(
    recording_failure: str | None, ending: Ending, message: str | None
) -> tuple[Ending, str | None]:
    """Return the ending and message to show. With a failure it is never `complete`.

    >>> final_outcome(broke_off("it was stopped"), "truncated", "There was no stop reason.")
    ('truncated', 'The stream broke off: it was stopped.')
    >>> final_outcome("The server answered 401.", "truncated", "There was no stop reason.")
    ('error', 'The server answered 401.')
    """
    if not recording_failure:
        return ending, message
    was_cut = recording_failure.startswith(_BROKE_OFF)
    if ending == "error" or (ending == "refused" and was_cut):
        words = recording_failure if message is None else f"{message} ({recording_failure})"
        return ending, words
    return "truncated" if ending == "truncated" and was_cut else "error", recording_failure
