"""Tell apart the responses in a log, which may follow one another or be interleaved."""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile

from stream_struct.errors import InvalidJSONError, LimitError
from stream_struct.files.importers.lines import Entry
from stream_struct.files.importers.model_text import lenient_document
from stream_struct.files.importers.shapes import Role, log_facts
from stream_struct.parsing.document import Document
from stream_struct.wire.signals import Dialect, Stop


@dataclass(slots=True)
class Response:
    """The entries of one response, and how far it has got.

    It is `opened` if it began with its dialect's opening event, and `done` after `[DONE]`. It is
    `shared` if another response, with no id to tell them apart, may have been going on. Where its
    events do not show its bounds, the `document` in its text is followed too.
    """

    entries: list[Entry] = field(default_factory=list)
    shared: bool = False
    dialect: Dialect | None = None
    id: str | None = None
    latest: Role | None = None  # the last event that spoke
    stop: Stop | None = None
    opened: bool = False
    done: bool = False
    document: Document = field(default_factory=lenient_document)

    def add(self, entry: Entry, role: Role) -> None:
        """Take in an object."""
        self.entries.append(entry)
        self.id = role.id or self.id
        if not self.latest and role.is_certain:  # a proxy's `ping` looks like Anthropic's
            self.dialect = role.dialect
        self.dialect = self.dialect or role.dialect
        if role.opens == "surely":
            self.opened, self.stop = True, None
        if role.speaks:
            self.shared |= self.opened and self.stop is not None
            self.latest = role
        needs_document = log_facts(role.dialect).text_after_stop == "until the document ends"
        if role.says and not self.opened and (needs_document or not self.id):
            with suppress(InvalidJSONError, LimitError):
                self.document.feed(role.says)
        self.stop = self.stop or role.stop

    def ends_before(self, role: Role, *, id_returns: bool) -> bool:
        """Whether the event begins another response."""
        if self.done:
            return bool(role.is_certain or role.opens or role.is_error)
        if role.opens == "surely":
            is_paused = self.stop is not None and self.stop.paused
            return bool(self.opened or self.latest or self.stop) and not is_paused
        if role.dialect not in (None, self.dialect):
            return bool(self.latest and (role.id or role.speaks))
        if role.id and self.id not in (None, role.id):
            # Some chat servers give each event an id of its own, so a new id takes more proof.
            proof = id_returns or role.opens or (self.stop and role.speaks)
            return bool(proof) or log_facts(role.dialect).id_is_reliable
        if self.stop is None or self.opened:
            return False
        text_after_stop = log_facts(self.dialect).text_after_stop
        if text_after_stop == "until the document ends" and self.stop.ending == "complete":
            called = self.latest is not None and self.latest.says is None
            return role.speaks and bool(called or self.document.done or self.document.error)
        return bool(role.opens) or (role.speaks and text_after_stop != "always")

    @property
    def may_go_on(self) -> bool:
        """Whether events below may be its own, or those of one that garbled it."""
        has_ended = self.stop or self.done or self.entries[-1].kind == "broken"
        return not self.id and (not has_ended or self.document.error is not None)

    @property
    def is_tangled(self) -> bool:
        """Whether it may hold another's events. If they are numbered, the numbers show it."""
        numbers = (each.value.number for each in self.entries if each.value and each.value.dialect)
        return self.shared and any(number != at for at, number in enumerate(numbers))


def split_responses(entries: list[Entry]) -> list[Response]:
    """Return the responses in the order of their first events. Each object's value is its role."""
    responses = [current := Response()]
    by_id: dict[str | None, Response] = {}
    last_of = {each.value.id: at for at, each in enumerate(entries) if each.value and each.value.id}
    unended: set[Dialect | None] = set()  # the dialects in which a response may be going on
    loss = previous = None
    for at, entry in enumerate(entries):
        role, id_returns = entry.value, last_of.get(current.id, 0) > at
        if role is None:
            loss = entry if entry.is_loss else loss
            # While this one has yet to speak, or its id returns, `[DONE]` ends another response.
            may_end = current.stop or (current.latest if responses[1:] else current.dialect)
            if entry.kind != "done" or (may_end and (current.stop or not id_returns)):
                current.entries.append(entry)
                current.done |= entry.kind == "done"
            continue
        is_repeat = role.opens and entry.text == previous  # some proxies open a response twice
        if by_id.get(role.id, current) is not current:
            current = by_id[role.id]
            if loss and loss.line > current.entries[-1].line:  # it may have been this one's
                current.entries.append(loss)
        elif not is_repeat and current.ends_before(role, id_returns=id_returns):
            if current.stop and (current.done or role.id == current.id):
                by_id.pop(current.id, None)  # a mock server gives every response the same id
            if current.may_go_on:
                unended.add(current.dialect)
            # A damaged line between them may be this one's first event, unless that is here.
            between = takewhile(_is_no_event, reversed(current.entries))
            above = [] if role.opens and not role.speaks else list(between)[::-1]
            shared = role.dialect in unended and not role.id and role.opens != "may"
            responses.append(current := Response(above, shared))
        if role.id:
            by_id[role.id] = current
        current.add(entry, role)
        previous = entry.text
    return responses


def _is_no_event(entry: Entry) -> bool:
    return entry.is_loss or entry.kind == "stray"
