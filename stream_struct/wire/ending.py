"""The ending of a stream, decided here and nowhere else."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Failure:
    """What went wrong with a request, which its bytes cannot show.

    `cut` says that a stream had begun and broke off.
    """

    message: str
    cut: bool = False


def broke_off(reason: str) -> Failure:
    """Describe a stream that was cut, as opposed to a request that went wrong."""
    return Failure(f"The stream broke off: {reason}.", cut=True)
