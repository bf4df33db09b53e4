"""What a function hands out of one document: its deltas, frames, changes or finished values."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any, ClassVar

from stream_struct.errors import InvalidJSONError, StreamStructError
from stream_struct.parsing.arguments import LenientArguments
from stream_struct.parsing.changes import Change, keys_of, pointer_keys
from stream_struct.parsing.document import Document
from stream_struct.parsing.machine import Machine
from stream_struct.streaming.channel import ChannelReader, Rules
from stream_struct.streaming.stage import Pacer


class View(ABC):
    """Looks at a channel after each delta. It parses nothing, and decides no ending."""

    forgiving: ClassVar = False
    log_changes: ClassVar = False

    def __init__(self, rules: Rules) -> None:
        self.rules = replace(rules, forgiving=self.forgiving, log_changes=self.log_changes)

    @abstractmethod
    def show(self, channel: ChannelReader, delta: str) -> Iterable[Any]:
        """Return what is ready, now that the channel has read this delta."""

    def owed(self, document: Machine) -> Iterable[Any]:  # noqa: ARG002
        """Return what has been read but not handed out, before an error or the end."""
        return ()

    def finish(self, document: Machine) -> Iterable[Any]:
        """Return what comes last, once the document is known to be the whole answer."""
        return self.owed(document)

    def partial(self, document: Machine) -> Any:
        """Return the `.partial` of an error."""
        return document.frame()


class Deltas(View):
    """Hands out the text, but for parts in which a search would find some other document."""

    forgiving = True

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self._offset = 0
        self._first: int | None = None
        self._mended: LenientArguments | None = None

    def show(self, channel: ChannelReader, delta: str) -> Iterable[str]:
        """Return the delta, without a leading quotation or what follows a fault in arguments."""
        if self._first is None:
            self._first = _after_opening_quotation(channel)
            if isinstance(channel.document, LenientArguments) and not channel.free_text:
                self._mended = channel.document
        if self._mended is not None:
            return self.owed(channel.document)
        start, self._offset = self._offset, self._offset + len(delta)
        if channel.stopped and channel.kind == "tool":
            if isinstance(fault := channel.fault, InvalidJSONError):
                delta = delta[: max(fault.offset - start, 0)]
        elif start < self._first:
            delta = delta[self._first - start :]
        return (delta,) if delta else ()

    def owed(self, document: Machine) -> Iterable[str]:
        """Return lenient arguments as they were read: once, and decoded."""
        text = "".join(self._mended.take_mended()) if self._mended else ""
        return (text,) if text and document.error is None else ()

    def partial(self, document: Machine) -> None:  # noqa: ARG002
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
        rules: Rules,
        min_interval: float,
        build: Callable[[Machine], Any] = Machine.frame,
    ) -> None:
        super().__init__(rules)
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

    def owed(self, document: Machine) -> tuple[Any, ...]:
        """Return the frame, if it has changed since the last."""
        owed = document.changed or self._skipped
        document.changed = self._skipped = False
        return (self._build(document),) if owed and document.has_value else ()

    def _paced(self, document: Machine) -> tuple[Any, ...]:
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

    log_changes = True

    def show(self, channel: ChannelReader, delta: str) -> Iterable[Any]:  # noqa: ARG002
        """Return the changes that the delta made."""
        return self.owed(channel.document)

    def owed(self, document: Machine) -> list[Any]:
        """Return the changes logged since the last call."""
        return document.take_changes()


class Items(Changes):
    """Hands out each final value whose path matches a pattern."""

    def __init__(self, rules: Rules, pattern: str) -> None:
        super().__init__(rules)
        self._steps = pointer_keys(pattern)

    def owed(self, document: Machine) -> list[Any]:
        """Return the matching values completed since the last call."""
        return [change.value for change in document.take_changes() if self._matches(change)]

    def _matches(self, change: Change) -> bool:
        if change.kind != "completed":
            return False
        steps = keys_of(change)
        return len(steps) == len(self._steps) and all(
            wanted in ("*", str(step)) for wanted, step in zip(self._steps, steps, strict=True)
        )
