"""The shape that every streaming function shares, so that sync and async differ only in a loop."""

import time
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, AsyncIterable, Generator, Iterable
from typing import Any, Generic, TypeVar

T_co = TypeVar("T_co", covariant=True)
_T = TypeVar("_T")


class Transform(ABC, Generic[T_co]):
    """Takes items one at a time and returns what each makes ready."""

    finished = False
    """Set when the rest of the input must not be read, as after `[DONE]`."""

    @abstractmethod
    def feed(self, item: Any) -> Iterable[T_co]:
        """Consume one item."""

    @abstractmethod
    def close(self) -> Iterable[T_co]:
        """End the input."""

    def abort(self, error: Exception) -> Iterable[T_co]:  # noqa: ARG002
        """Return what is still owed before `error` is raised, whether here or by the input."""
        return ()


def drive(transform: Transform[_T], source: Iterable[Any]) -> Generator[_T, None, None]:
    """Run a transform over an iterable. A source that is a generator is closed afterwards."""
    items = iter(source)
    feed = transform.feed
    try:
        for item in items:
            if ready := feed(item):
                yield from ready
                if transform.finished:
                    break
        yield from transform.close()
    except Exception as error:
        yield from transform.abort(error)
        raise
    finally:
        if isinstance(items, Generator):
            items.close()


async def drive_async(
    transform: Transform[_T], source: AsyncIterable[Any]
) -> AsyncGenerator[_T, None]:
    """Run a transform likewise over an async iterable, which is closed on cancellation too."""
    items = aiter(source)
    try:
        async for item in items:
            for result in transform.feed(item):
                yield result
            if transform.finished:
                break
        for result in transform.close():
            yield result
    except Exception as error:
        for result in transform.abort(error):
            yield result
        raise
    finally:
        if isinstance(items, AsyncGenerator):
            await items.aclose()


class Pacer:
    """Lets something through at most once in `min_interval` seconds, starting at once."""

    def __init__(self, min_interval: float) -> None:
        if not min_interval >= 0:
            raise ValueError(f"min_interval must be 0 or more seconds, not {min_interval!r}")
        self._interval = min_interval
        self._next = float("-inf")

    def is_due(self) -> bool:
        """Return whether the interval has passed."""
        return time.monotonic() >= self._next

    def restart(self) -> None:
        """Start the next interval, because something went through."""
        self._next = time.monotonic() + self._interval
