"""Join the AI SDK's text parts into a channel, and take back an attempt that was made again.

A `reset-step` event withdraws a step. A retry under `streamRetries` has no event: the SDK ends the
failed attempt's part and opens another in the same step. Providers also split one answer into
parts, as around a citation, so only the text can show which of the two has happened.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Final

from stream_struct.errors import StreamStructError
from stream_struct.parsing.document import Document
from stream_struct.wire.signals import Delta, Signal, Withdrawal

_OPENING: Final = 24  # characters of a new part that are held back to judge it
_RETRIED: Final = (
    "The text stopped inside its document and began again, as after a retry under streamRetries, "
    "so the first attempt is left out."
)


class JoinedText:
    """The text of parts that follow one another. `numbers` gives out the numbers of channels."""

    def __init__(self, numbers: Iterator[int]) -> None:
        self._numbers = numbers
        self._channel = next(numbers)
        self._earlier: list[str] = []  # the deltas of earlier steps
        self._attempt = _Attempt()
        self._held: str | None = None  # the start of a part that may be another attempt

    def begin_part(self) -> None:
        """Prepare for a new part."""
        self._held = "" if self._attempt.deltas else None

    def add(self, text: str) -> Iterator[Signal]:
        """Yield a delta, unless it is held back."""
        if self._held is None:
            self._attempt.deltas.append(text)
            yield self._delta(text)
            return
        self._held += text
        if len(self._held) >= _OPENING or not self._attempt.may_restart_with(self._held):
            yield from self.release()

    def release(self) -> Iterator[Signal]:
        """Decide whether the text that is held back begins another attempt, and yield it."""
        if held := self._held:
            self._held = None
            if not self._attempt.continues_with(held):
                yield from self.withdraw_step(_RETRIED)
                self._attempt.deltas.append(held)
            yield self._delta(held)

    def begin_step(self) -> None:
        """Keep the text so far, whatever becomes of the next step."""
        self._earlier += self._attempt.deltas
        self._attempt, self._held = _Attempt(), None

    def withdraw_step(self, reason: str) -> Iterator[Signal]:
        """Withdraw the channel, and begin another with the text of the earlier steps."""
        if self._attempt.deltas:
            yield Withdrawal(self._delta("").key, reason)
            self._channel, self._attempt, self._held = next(self._numbers), _Attempt(), None
            yield self._delta("".join(self._earlier))

    def _delta(self, text: str) -> Delta:
        return Delta("text", text, 0, self._channel)


class _Attempt:
    """One attempt's text. It is parsed only if a later part looks like a new beginning."""

    def __init__(self) -> None:
        self.deltas: list[str] = []
        self._parsed = 0  # how many of the deltas the document has been fed
        self._document: Document | None = None

    def may_restart_with(self, text: str) -> bool:
        """Whether the text begins as this attempt did, or as a document or its fence does."""
        return text.lstrip()[:1] in ("", "{", "`", self._opening()[:1])

    def continues_with(self, text: str) -> bool:
        """Take in the start of a new part, and return whether it belongs to this attempt."""
        if not (self.may_restart_with(text) and _is_unfinished(self._parse())):
            self.deltas.append(text)
            return True
        opening, again = self._opening(), "".join(text.split())
        self.deltas.append(text)
        if self._parse().error is not None:
            alone = _fed(Document("growing", channel=True), text)
            return alone.error is not None or not (alone.started or text.lstrip()[:1].isalpha())
        # It could be a nested value, so it must repeat the opening up to the first key's colon.
        before_value, colon, _ = opening.partition(":")
        return not again.startswith(before_value + colon) or not before_value.strip("[")

    def _opening(self) -> str:
        return "".join("".join(self.deltas[: 2 * _OPENING])[:_OPENING].split())

    def _parse(self) -> Document:
        self._document = self._document or Document("growing", channel=True)
        text, self._parsed = "".join(self.deltas[self._parsed :]), len(self.deltas)
        return _fed(self._document, text)


def _fed(document: Document, text: str) -> Document:
    with suppress(StreamStructError):  # the document keeps its error
        document.feed(text)
    return document


def _is_unfinished(document: Document) -> bool:
    return document.started and not document.done and document.error is None
