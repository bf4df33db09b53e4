"""Deltas to frames: plain values, the results of a hand-written builder, or typed instances."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import Any, get_origin

from stream_struct.errors import LimitError, StreamStructError
from stream_struct.parsing.document import Document
from stream_struct.parsing.machine import Policy
from stream_struct.parsing.parser import require_text
from stream_struct.streaming.stage import Pacer, Stage


class DocumentStage(Stage[Any]):
    """A stage over one document, which supplies `.partial` for faults from any quarter."""

    def __init__(self, document: Document) -> None:
        self.document = document

    @abstractmethod
    def owed(self) -> Iterable[Any]:
        """Return what has been decoded but not yet handed out."""

    def abort(self, error: Exception) -> Iterator[Any]:
        """Yield what is owed, and complete an error raised upstream, as by `stream_deltas`."""
        yield from self.owed()
        if not isinstance(error, StreamStructError):
            return
        fault = self.document.error
        if fault is not None and fault is not error and not isinstance(error, LimitError):
            raise fault from error
        if error.partial is None:
            error.partial = self.document.frame()


class Frames(DocumentStage):
    """Hands out a frame after each delta that changed the value.

    `build` makes the frame from the document. `finish`, if given, makes one more from the final
    value once the input has ended well.
    """

    def __init__(
        self,
        policy: Policy,
        min_interval: float,
        build: Callable[[Document], Any] = Document.frame,
        finish: Callable[[Any], Any] | None = None,
    ) -> None:
        super().__init__(Document(policy))
        self._build = build
        self._finish = finish
        self._pacer = Pacer(min_interval) if min_interval else None
        self._skipped = False

    def feed(self, item: str | None) -> tuple[Any, ...]:
        """Consume a delta. `None`, which SDKs give for an event without text, is skipped."""
        if type(item) is not str:
            item = "" if item is None else require_text(item)
        document = self.document
        if not (document.feed(item) or self._skipped):
            return ()
        if self._pacer is not None and not document.done and not self._pacer.is_due():
            self._skipped = True
            return ()
        document.changed = self._skipped = False
        return (self._build(document),) if document.has_value else ()

    def close(self) -> Iterator[Any]:
        """Yield the last frames."""
        yield from self.owed()
        value = self.document.close()
        yield from self.owed()
        if self._finish is not None:
            yield self._finish(value)

    def owed(self) -> tuple[Any, ...]:
        """Return the frame that pacing skipped, or that a fault in the same delta held up."""
        document = self.document
        owed = document.changed or self._skipped
        document.changed = self._skipped = False
        return (self._build(document),) if owed and document.has_value else ()


def built_frames(builder: Callable[..., Any], policy: Policy, min_interval: float) -> Frames:
    """Make the stage for a class, which is a schema, or for any other callable."""
    if is_schema(builder):
        # Imported here so that only typed frames load Pydantic.
        from stream_struct.streaming.typed import TypedBuilder

        typed = TypedBuilder(builder)
        return Frames(policy, min_interval, typed.partial, typed.final)
    if not callable(builder):
        raise TypeError(f"builder must be a class or a function, not {type(builder).__name__}")
    return Frames(policy, min_interval, lambda document: builder(document.frame()))


def is_schema(builder: object) -> bool:
    """Whether a builder is a class, or a type such as `list[Recipe]`."""
    return isinstance(builder, type) or get_origin(builder) is not None
