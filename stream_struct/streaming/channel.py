"""The running state of one channel: its text, and the document in it."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Final

from stream_struct.errors import InvalidJSONError, StreamStructError
from stream_struct.parsing.arguments import Arguments, arguments
from stream_struct.parsing.changes import Repair
from stream_struct.parsing.document import Document
from stream_struct.parsing.fragments import JsonDetector
from stream_struct.parsing.habits import advice
from stream_struct.parsing.policies import Policy, require_policy
from stream_struct.wire.ending import EndReason
from stream_struct.wire.signals import ChannelKey, Delta

OnRepair = Callable[[Repair], object]

# How the input of a custom tool begins if it is meant as JSON, and if that cannot yet be told.
_OPENS_JSON: Final = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[\]{"0-9-])')
_UNDECIDED: Final = re.compile(r"\s{0,256}+(?:[{\[]\s{0,256}+)?")


@dataclass(frozen=True, slots=True)
class Rules:
    """How documents are read.

    A reader that is `forgiving` notes a second document or an unopened `</think>` and goes on.
    One that is not has handed out values that it cannot take back, so to it they are faults.
    """

    policy: Policy = "growing"
    lenient: bool = False
    multiple: bool = False
    on_repair: OnRepair | None = None
    forgiving: bool = True
    log_changes: bool = False

    def __post_init__(self) -> None:
        require_policy(self.policy)
        if not (self.on_repair is None or callable(self.on_repair)):
            raise TypeError(f"on_repair must be a function, not {type(self.on_repair).__name__}")


class ChannelReader:
    """Reads one channel for a `Reader`, which alone feeds and closes it. Faults are kept."""

    def __init__(
        self,
        first: Delta,
        rules: Rules,
        withdrawn: Mapping[ChannelKey, str],
        *,
        alone: bool = False,
    ) -> None:
        """Begin a channel. One that is `alone` has no provider, so a leading quote is JSON."""
        self.key = first.key
        self.kind = first.kind
        self.choice = first.choice
        self.name = first.name
        self.id = first.id
        self.hosted = first.hosted
        self.free_text = first.free_text  # until the text turns out to be JSON
        self.stopped = False  # whether the document is past saving
        self._rules = rules
        self._withdrawn = withdrawn
        self._searched = self.kind != "reasoning" and not self.free_text
        self._head: str | None = "" if self.free_text else None  # while it may yet be JSON
        self._reasoning = JsonDetector()
        self._reported = 0  # how many repairs
        self._reported_of: list[Repair] = []
        self._repeated: InvalidJSONError | None = None
        self.document = self._new_document(alone=alone)

    def _new_document(self, *, alone: bool) -> Document | Arguments:
        rules = self._rules
        options = {
            "lenient": rules.lenient,
            "multiple": rules.multiple,
            "log_changes": rules.log_changes,
        }
        if self.kind == "tool":
            return arguments(rules.policy, **options)
        forgiving = rules.forgiving and not alone
        return Document(rules.policy, channel=not alone, forgiving=forgiving, **options)

    @property
    def label(self) -> str:
        """What to call the channel in a message."""
        return f"the call of {self.name or 'a tool'}" if self.kind == "tool" else f"the {self.kind}"

    @property
    def text(self) -> str:
        """All the deltas so far, unless they are reasoning or free text."""
        return self.document.text

    @property
    def repairs(self) -> list[Repair]:
        """What lenient reading has mended so far."""
        return self.document.repairs

    @property
    def withdrawn(self) -> bool:
        """Whether the channel turned out to be no part of the answer."""
        return self.key in self._withdrawn

    @property
    def why_withdrawn(self) -> str | None:
        """A sentence on why the channel was withdrawn, if it was."""
        return self._withdrawn.get(self.key)

    @property
    def holds_document(self) -> bool:
        """Whether a document has begun here. A tool call is one from the moment it is named."""
        begun = self.document.started or (self.kind == "tool" and not self.free_text)
        return begun and not self.withdrawn

    @property
    def is_reasoning_with_json(self) -> bool:
        """Whether this is reasoning that has JSON in it, which is never the document."""
        return self._reasoning.found

    @property
    def fault(self) -> StreamStructError | None:
        """Why the document can never be valid, if so."""
        return self.document.error or self._repeated

    def add(self, text: str) -> None:
        """Take in a delta."""
        if self._searched:
            try:
                self.document.feed(text)
            except StreamStructError:
                self.stopped = True
        elif self.kind == "reasoning":
            self._reasoning.feed(text)
        elif self._head is not None:
            head = self._head + text
            self._head = head if _UNDECIDED.fullmatch(head) else None
            if _OPENS_JSON.match(head):
                self.free_text, self._searched = False, True
                self.add(head)

    def accept_lone_string(self) -> None:
        """Take a whole text that is one JSON string for the document, where none was found.

        This waits for the end, since a leading quote in a provider's text usually begins prose.
        """
        if self.kind == "text" and _is_one_string(text := self.text):
            self.document = self._new_document(alone=True)
            self.add(text)

    def close(self, *, whole: bool) -> None:
        """End the text. What only its end can confirm, as a bare number, is final if `whole`."""
        self.document.finish(whole)
        if isinstance(self.fault, InvalidJSONError):
            self.fault.text = self.text

    def mark_repeated(self) -> None:
        """Note that this call came twice, which is a repair if reading is lenient, or a fault."""
        if self._rules.lenient:
            self.repairs.append(Repair("resent", len(self.text), ""))
        else:
            message = f"The call with the id {self.id} was sent twice. {advice('resent')}"
            self._repeated = InvalidJSONError(
                message,
                partial=self.document.frame(),
                expected="one call",
                text=self.text,
                habit="resent",
            )

    def report_repairs(self) -> None:
        """Call `on_repair` with each repair that it has not been given."""
        if self._rules.on_repair is None:
            return
        if self._reported_of is not self.repairs:  # a disowned document takes its list with it
            self._reported_of, self._reported = self.repairs, 0
        for repair in self.repairs[self._reported :]:
            self._reported += 1
            self._rules.on_repair(repair)

    def reasons(self) -> Iterator[EndReason]:
        """Yield what speaks against `complete` here, once the channel is closed."""
        if self.withdrawn:
            return
        if self.fault is not None:
            yield EndReason("invalid", f"In {self.label}: {self.fault}")
        elif self.holds_document and not self.document.done:
            message = f"The document in {self.label} is unfinished: it stops with no reason given."
            yield EndReason("unfinished", message)

    def notes(self) -> Iterator[str]:
        """Yield a sentence on each thing here that was passed over."""
        yield from self.document.notes
        if self.free_text:
            yield f"The input of {self.label} is free text, not JSON."


def _is_one_string(text: str) -> bool:
    try:
        return text.lstrip().startswith('"') and isinstance(json.loads(text, strict=False), str)
    except ValueError:
        return False
