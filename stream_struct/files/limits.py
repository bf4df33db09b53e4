"""How much one file or response may hold."""

from collections.abc import Iterable
from itertools import islice
from typing import Final, TypeVar

from stream_struct.errors import LimitError

# A real stream of 128,000 tokens, at one event each, takes about half of this.
MAX_BYTES: Final = 64 * 1024 * 1024
# A real stream reaches the size limit first. This bounds the time spent on a file of tiny lines.
MAX_EVENTS: Final = 2_000_000

_T = TypeVar("_T")


def check_size(size: int, subject: str) -> None:
    """Refuse a file or response that has grown past the limit."""
    if size > MAX_BYTES:
        raise LimitError(f"{subject} is larger than the limit of {MAX_BYTES >> 20} MiB.")


def collect_events(events: Iterable[_T]) -> list[_T]:
    """Return the events as a list, unless there are too many."""
    collected = list(islice(events, MAX_EVENTS + 1))
    check_count(collected)
    return collected


def check_count(events: Iterable[object]) -> None:
    """Refuse too many events, without keeping them."""
    for _ in islice(events, MAX_EVENTS, None):
        raise LimitError(f"The stream has more events than the limit of {MAX_EVENTS:,}.")
