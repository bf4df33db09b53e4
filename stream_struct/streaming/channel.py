"""The running state of one channel: its text, and the document in it."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from io import StringIO
from typing import Final

from stream_struct.errors import StreamStructError, TruncatedError
from stream_struct.parsing.document import Document
from stream_struct.parsing.machine import Policy, require_policy
from stream_struct.wire.ending import Reason
from stream_struct.wire.signals import ChannelKey, Delta

# The first two characters, blanks aside, by which a custom tool's input is meant as JSON.
_OPENS_JSON: Final = re.compile(r'\{["}]|\[[\[\]{"0-9-]')


@dataclass(frozen=True, slots=True)
class Rules:
    """How documents are read.

    A reader that is `forgiving` reports a second document or an unopened `</think>` and goes on.
    One that is not has handed out values that it cannot take back, so to it they are faults.
    """

    policy: Policy = "growing"
    forgiving: bool = True
    log_changes: bool = False

    def __post_init__(self) -> None:
        require_policy(self.policy)


class ChannelReader:
    """Reads one channel. Its faults are kept, not raised."""

    def __init__(
        self,
        first: Delta,
        rules: Rules,
        withdrawn: Container[ChannelKey] = (),
        *,
        alone: bool = False,
    ) -> None:
        """Begin a channel. One that is `alone` has no provider, and may be a single string."""
        self.key = first.key
        self.kind = first.kind
        self.choice = first.choice
        self.name = first.name
        self.id = first.id
        self.hosted = first.hosted
        self.free_text = first.free_text  # until the text turns out to be JSON
        self.stopped = False  # whether the document is past saving
        self._rules = rules
        self._alone = alone
        self._withdrawn = withdrawn
        self._searched = self.kind != "reasoning" and not self.free_text
        self._text = StringIO(newline="")
        self._head = ""  # of free text
        self.document = self.new_document(rules.policy, log_changes=rules.log_changes)

    def new_document(self, policy: Policy, *, log_changes: bool = False) -> Document:
        """Return an empty document that reads text as this channel's own does."""
        document = Document(
            policy,
            channel=not self._alone,
            forgiving=self._rules.forgiving,
            log_changes=log_changes,
        )
        if self.kind == "tool":
            document.take_as_arguments()
        return document

    @property
    def label(self) -> str:
        """What to call the channel in a message."""
        return f"the call of {self.name or 'a tool'}" if self.kind == "tool" else f"the {self.kind}"

    @property
    def text(self) -> str:
        """All the deltas so far."""
        return self._text.getvalue()

    @property
    def trailing(self) -> str:
        """The text after the document."""
        return "" if self.document.end is None else self.text[self.document.end :]

    @property
    def withdrawn(self) -> bool:
        """Whether the channel turned out to be no part of the answer."""
        return self.key in self._withdrawn

    @property
    def holds_document(self) -> bool:
        """Whether a document has begun here. A tool call is one from the moment it is named."""
        begun = self.document.started or (self.kind == "tool" and not self.free_text)
        return begun and not self.withdrawn

    @property
    def fault(self) -> StreamStructError | None:
        """Why the document can never be valid, if so."""
        error = self.document.error
        return None if isinstance(error, TruncatedError) else error

    def add(self, text: str) -> None:
        """Take in a delta."""
        self._text.write(text)
        if self._searched:
            try:
                self.document.feed(text)
            except StreamStructError:
                self._searched, self.stopped = False, True
        elif self.free_text:
            self._look_for_json()

    def close(self, *, whole: bool) -> None:
        """End the text. What only its end can confirm, as a bare number, is final if `whole`."""
        self.document.finish(whole)

    def reasons(self) -> Iterator[Reason]:
        """Yield what speaks against `complete` here, once the channel is closed."""
        if self.withdrawn:
            return
        if self.fault is not None:
            yield Reason("invalid", f"In {self.label}: {self.fault}")
        elif self.holds_document and not self.document.done:
            message = f"The stream ended normally, but the document in {self.label} is unfinished."
            yield Reason("unfinished", message)

    def notes(self) -> Iterator[str]:
        """Yield a sentence on each thing here that was passed over."""
        if self.free_text:
            yield f"The input of {self.label} is free text, not JSON."

    def _look_for_json(self) -> None:
        if len(self._head) < 2:
            self._head = "".join(self.text.split())[:2]
            if _OPENS_JSON.fullmatch(self._head):
                text, self._text = self.text, StringIO(newline="")
                self.free_text, self._searched = False, True
                self.add(text)
