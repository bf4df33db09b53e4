"""What a function hands out of one document: its deltas, frames, changes or finished values."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any, ClassVar

from stream_struct.errors import InvalidJSONError, StreamStructError
from stream_struct.parsing.arguments import LenientArguments
from stream_struct.parsing.changes import Change, keys_of
from stream_struct.parsing.document import Document
from stream_struct.parsing.machine import Machine
from stream_struct.parsing.pointers import pointer_keys
from stream_struct.streaming.channel import ChannelReader, Rules
from stream_struct.streaming.transform import Pacer


class View:
    """Looks at a channel after each delta. It parses nothing, and decides no ending."""

    forgiving: ClassVar = False
    log_changes: ClassVar = False

    def __init__(self, rules: Rules) -> None:
        self.rules = replace(rules, forgiving=self.forgiving, log_changes=self.log_changes)

    def show(self, channel: ChannelReader, delta: str) -> Iterable[Any]:  # noqa: ARG002
        """Return what is ready, now that the channel has read this delta."""
        return self.owed(channel.document)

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


class PacedView(View):
    """Hands out what is owed after any delta, but at most once in `min_interval` seconds."""

    def __init__(self, rules: Rules, min_interval: float) -> None:
        super().__init__(rules)
        self._pacer = Pacer(min_interval) if min_interval else None
        self._skipped = False  # whether the value changed in a delta that came too soon

    def show(self, channel: ChannelReader, delta: str) -> Iterable[Any]:  # noqa: ARG002
        """Return what is owed, unless it comes too soon after the last."""
        document = channel.document
        if self._pacer is None:
            return self.owed(document)
        if not (self._pacer.is_due() or document.done):
            self._skipped |= document.changed
            return ()
        if ready := self.owed(document):
            self._pacer.restart()
        return ready


class Frames(PacedView):
    """Hands out what `build` makes of the document, after each delta that changed the value."""

    def __init__(
        self,
        rules: Rules,
        min_interval: float,
        build: Callable[[Machine], Any] = Machine.frame,
    ) -> None:
        super().__init__(rules, min_interval)
        self._build = build

    def show(self, channel: ChannelReader, delta: str) -> Iterable[Any]:
        """Return the new frame. This is `owed` written out, because it runs for every delta."""
        if self._pacer is not None:
            return super().show(channel, delta)
        document = channel.document
        if not document.changed:
            return ()
        document.changed = False
        return (self._build(document),) if document.depth or document.has_value else ()

    def owed(self, document: Machine) -> tuple[Any, ...]:
        """Return the frame, if it has changed since the last."""
        owed = document.changed or self._skipped
        document.changed = self._skipped = False
        return (self._build(document),) if owed and document.has_value else ()


class Changes(View):
    """Hands out every change. No frame is built."""

    log_changes = True

    def owed(self, document: Machine) -> list[Any]:
        """Return the changes logged since the last call."""
        return document.take_changes()


class Items(Changes):
    """Hands out each final value whose path matches a pattern."""

    def __init__(self, rules: Rules, pattern: str) -> None:
        super().__init__(rules)
        self._keys = pointer_keys(pattern)

    def owed(self, document: Machine) -> list[Any]:
        """Return the matching values completed since the last call."""
        return [change.value for change in document.take_changes() if self._matches(change)]

    def _matches(self, change: Change) -> bool:
        if change.kind != "completed":
            return False
        keys = keys_of(change)
        return len(keys) == len(self._keys) and all(
            wanted in ("*", str(key)) for wanted, key in zip(self._keys, keys, strict=True)
        )
