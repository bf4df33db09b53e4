"""Deltas to frames: plain values, the results of a hand-written builder, or typed instances."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import is_dataclass
from typing import Any, get_origin

from stream_struct.errors import InvalidJSONError, LimitError, StreamStructError
from stream_struct.parsing.document import Document
from stream_struct.parsing.machine import NOTHING, Policy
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
        fault = self.document.error  # after prose, a fault waits for the end of the input
        outranked = fault is not error and not isinstance(error, LimitError)
        if isinstance(fault, InvalidJSONError) and outranked:
            raise fault from error
        if error.partial is None:
            error.partial = self.document.frame()


class Frames(DocumentStage):
    """Hands out what `build` makes of the document, after each delta that changed the value."""

    def __init__(
        self,
        policy: Policy,
        min_interval: float,
        build: Callable[[Document], Any] = Document.frame,
    ) -> None:
        super().__init__(Document(policy))
        self._build = build
        self._pacer = Pacer(min_interval) if min_interval else None
        self._skipped = False

    def feed(self, item: str | None) -> tuple[Any, ...]:
        """Consume a delta. `None`, which SDKs give for an event without text, is skipped."""
        if type(item) is not str:
            item = "" if item is None else require_text(item)
        document = self.document
        if not (document.feed(item) or self._skipped):
            return ()
        if self._pacer is not None:
            return self._paced(self._pacer)
        # This is `owed`, written out because it runs for every frame.
        document.changed = False
        return (self._build(document),) if document.has_value else ()

    def close(self) -> Iterator[Any]:
        """Yield the last frames."""
        yield from self.owed()
        self.document.close()
        yield from self.owed()

    def owed(self) -> tuple[Any, ...]:
        """Return the frame that pacing skipped, or that a fault in the same delta held up."""
        document = self.document
        owed = document.changed or self._skipped
        document.changed = self._skipped = False
        return (self._build(document),) if owed and document.has_value else ()

    def _paced(self, pacer: Pacer) -> tuple[Any, ...]:
        self._skipped = True
        if not (pacer.is_due() or self.document.done):
            return ()
        if frames := self.owed():
            pacer.restart()
        return frames


class TypedFrames(Frames):
    """Hands out instances of a schema, and a validated one once the input has ended well."""

    def __init__(self, schema: Any, policy: Policy, min_interval: float) -> None:
        # Imported here so that only typed frames load Pydantic.
        from stream_struct.typed import TypedBuilder

        super().__init__(policy, min_interval)
        self._builder = TypedBuilder(schema)

    def feed(self, item: str | None) -> tuple[Any, ...]:
        """Consume a delta. Any may bring a frame: a closing quote alone can reveal a date."""
        if item is not None:
            self.document.feed(require_text(item))
        return self.owed() if self._pacer is None else self._paced(self._pacer)

    def close(self) -> Iterator[Any]:
        """Yield the last partial frame, then the validated one."""
        yield from super().close()
        yield self._builder.final(self.document.frame())

    def owed(self) -> tuple[Any, ...]:
        """Return a frame if it would differ from the last."""
        frame = self._builder.partial(self.document)
        return () if frame is NOTHING else (frame,)


def built_frames(builder: Callable[..., Any], policy: Policy, min_interval: float) -> Frames:
    """Make the stage for a schema, or for any other callable."""
    if _is_schema(builder):
        return TypedFrames(builder, policy, min_interval)
    if not callable(builder):
        raise TypeError(f"builder must be a class or a function, not {type(builder).__name__}")
    return Frames(policy, min_interval, lambda document: builder(document.frame()))


def _is_schema(builder: object) -> bool:
    """Whether this is a Pydantic model, a dataclass, a TypedDict or a type like `list[Recipe]`."""
    if not isinstance(builder, type):
        return get_origin(builder) is not None
    marks = ("__pydantic_fields__", "__required_keys__")
    return is_dataclass(builder) or any(hasattr(builder, mark) for mark in marks)
