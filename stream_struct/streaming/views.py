"""What a function hands out of one document: its deltas, frames, changes or finished values."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from stream_struct.errors import InvalidJSONError, StreamStructError
from stream_struct.parsing.changes import Change, pointer_keys
from stream_struct.parsing.document import Document
from stream_struct.parsing.machine import Policy
from stream_struct.streaming.channel import ChannelReader, Rules
from stream_struct.streaming.stage import Pacer


class View(ABC):
    """Looks at a channel after each delta. It parses nothing, and decides no ending."""

    rules: Rules

    @abstractmethod
    def show(self, channel: ChannelReader, delta: str) -> Iterable[Any]:
        """Return what is ready, now that the channel has read this delta."""

    def owed(self, document: Document) -> Iterable[Any]:  # noqa: ARG002
        """Return what has been read but not handed out, before an error or the end."""
        return ()

    def finish(self, document: Document) -> Iterable[Any]:
        """Return what comes last, once the document is known to be the whole answer."""
        return self.owed(document)

    def partial(self, document: Document) -> Any:
        """Return the `.partial` of an error."""
        return document.frame()


class Deltas(View):
    """Hands out the text, but for parts in which a search would find some other document."""

    rules = Rules()

    def __init__(self) -> None:
        self._offset = 0
        self._first: int | None = None

    def show(self, channel: ChannelReader, delta: str) -> Iterable[str]:
        """Return the delta, without a leading quotation or what follows a fault in arguments."""
        if self._first is None:
            self._first = _after_opening_quotation(channel)
        start, self._offset = self._offset, self._offset + len(delta)
        if channel.stopped and channel.kind == "tool":
            if isinstance(fault := channel.fault, InvalidJSONError):
                delta = delta[: max(fault.offset - start, 0)]
        elif start < self._first:
            delta = delta[self._first - start :]
        return (delta,) if delta else ()

    def partial(self, document: Document) -> None:  # noqa: ARG002
        """Return nothing: whoever reads the deltas has a policy of their own."""
        return


def _after_opening_quotation(channel: ChannelReader) -> int:
    start, prose = channel.document.start or 0, Document("stable")
    with suppress(StreamStructError):
        prose.feed(channel.text[:start])
    return start if prose.start is not None and channel.text[prose.start] == '"' else 0


class Frames(View):
    """Hands out what `build` makes of the document, after each delta that changed the value."""

    def __init__(
        self,
        policy: Policy,
        min_interval: float,
        build: Callable[[Document], Any] = Document.frame,
    ) -> None:
        self.rules = Rules(policy, forgiving=False)
        self._build = build
        self._pacer = Pacer(min_interval) if min_interval else None
        self._skipped = False

    def show(self, channel: ChannelReader, delta: str) -> Iterable[Any]:  # noqa: ARG002
        """Return the new frame, unless it comes too soon after the last."""
        document = channel.document
        if not (document.changed or self._skipped):
            return ()
        if self._pacer is not None:
            return self._paced(document)
        # This is `owed`, written out because it runs for every frame.
        document.changed = False
        return (self._build(document),) if document.has_value else ()

    def owed(self, document: Document) -> tuple[Any, ...]:
        """Return the frame, if it has changed since the last."""
        owed = document.changed or self._skipped
        document.changed = self._skipped = False
        return (self._build(document),) if owed and document.has_value else ()

    def _paced(self, document: Document) -> tuple[Any, ...]:
        if self._pacer is None:
            return self.owed(document)
        self._skipped = True
        if not (self._pacer.is_due() or document.done):
            return ()
        if frames := self.owed(document):
            self._pacer.restart()
        return frames


class Changes(View):
    """Hands out every change. No frame is built."""

    rules = Rules(forgiving=False, log_changes=True)

    def show(self, channel: ChannelReader, delta: str) -> Iterable[Any]:  # noqa: ARG002
        """Return the changes that the delta made."""
        return self.owed(channel.document)

    def owed(self, document: Document) -> list[Any]:
        """Return the changes logged since the last call."""
        return document.take_changes()


class Items(Changes):
    """Hands out each final value whose path matches a pattern."""

    def __init__(self, pattern: str) -> None:
        pointer_keys(pattern)
        self._steps = pattern.split("/")

    def owed(self, document: Document) -> list[Any]:
        """Return the matching values completed since the last call."""
        return [change.value for change in document.take_changes() if self._matches(change)]

    def _matches(self, change: Change) -> bool:
        if change.kind != "completed":
            return False
        steps = change.path.split("/")
        return len(steps) == len(self._steps) and all(
            wanted in ("*", step) for wanted, step in zip(self._steps, steps, strict=True)
        )
