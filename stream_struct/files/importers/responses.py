"""Tell apart the responses in a log, which may follow one another or be interleaved."""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile

from stream_struct.errors import InvalidJSONError, LimitError
from stream_struct.files.importers.event_summary import EventSummary, log_facts
from stream_struct.files.importers.lines import Entry
from stream_struct.files.importers.model_text import lenient_document
from stream_struct.parsing.document import Document
from stream_struct.wire.signals import Dialect, Stop


@dataclass(slots=True)
class Response:
    """The entries of one response, and how far it has got.

    `opened` says that it began with its dialect's opening event, and `done` that `[DONE]` has come.
    `may_overlap` says that another response may have been running, with no id to tell them apart.
    If the events do not show where the response ends, its text is parsed into `document` to see.
    """

    entries: list[Entry] = field(default_factory=list)
    may_overlap: bool = False
    dialect: Dialect | None = None
    id: str | None = None
    last_with_delta: EventSummary | None = None
    stop: Stop | None = None
    opened: bool = False
    done: bool = False
    document: Document = field(default_factory=lenient_document)

    def add(self, entry: Entry, summary: EventSummary) -> None:
        """Add a JSON object to the response."""
        self.entries.append(entry)
        self.id = summary.id or self.id
        if (
            not self.last_with_delta and summary.is_surely_event
        ):  # a proxy's `ping` looks like Anthropic's
            self.dialect = summary.dialect
        self.dialect = self.dialect or summary.dialect
        if summary.opens == "surely":
            self.opened, self.stop = True, None
        if summary.has_delta:
            self.may_overlap |= self.opened and self.stop is not None
            self.last_with_delta = summary
        needs_document = log_facts(summary.dialect).text_after_stop == "until the document ends"
        if summary.text and not self.opened and (needs_document or not self.id):
            with suppress(InvalidJSONError, LimitError):
                self.document.feed(summary.text)
        self.stop = self.stop or summary.stop

    def ends_before(self, summary: EventSummary, *, id_recurs: bool) -> bool:
        """Whether the event begins another response."""
        if self.done:
            return bool(summary.is_surely_event or summary.opens or summary.is_error)
        if summary.opens == "surely":
            is_paused = self.stop is not None and self.stop.paused
            return bool(self.opened or self.last_with_delta or self.stop) and not is_paused
        if summary.dialect not in (None, self.dialect):
            return bool(self.last_with_delta and (summary.id or summary.has_delta))
        if summary.id and self.id not in (None, summary.id):
            # Some chat servers give each event an id of its own, so a new id alone proves nothing.
            is_new = id_recurs or summary.opens or (self.stop and summary.has_delta)
            return bool(is_new) or log_facts(summary.dialect).id_is_reliable
        if self.stop is None or self.opened:
            return False
        text_after_stop = log_facts(self.dialect).text_after_stop
        if text_after_stop == "until the document ends" and self.stop.ending == "complete":
            called = self.last_with_delta is not None and self.last_with_delta.text is None
            return summary.has_delta and bool(called or self.document.done or self.document.error)
        return bool(summary.opens) or (summary.has_delta and text_after_stop != "always")

    @property
    def may_be_unfinished(self) -> bool:
        """Whether later events with no id could belong to this response."""
        has_ended = self.stop or self.done or self.entries[-1].kind == "broken"
        return not self.id and (not has_ended or self.document.error is not None)

    @property
    def may_be_interleaved(self) -> bool:
        """Whether it may hold another response's events. Sequence numbers in order rule it out."""
        numbers = (each.value.number for each in self.entries if each.value and each.value.dialect)
        return self.may_overlap and any(number != at for at, number in enumerate(numbers))


def split_responses(entries: list[Entry]) -> list[Response]:
    """Return the responses in the order of their first events. Each entry's value is a summary."""
    responses = [current := Response()]
    by_id: dict[str | None, Response] = {}
    last_of = {each.value.id: at for at, each in enumerate(entries) if each.value and each.value.id}
    unended: set[Dialect | None] = set()  # the dialects in which a response may be going on
    unreadable = previous = None
    for at, entry in enumerate(entries):
        summary, id_recurs = entry.value, last_of.get(current.id, 0) > at
        if summary is None:
            unreadable = entry if entry.is_unreadable else unreadable
            # `[DONE]` belongs to another response if the current one has had no delta yet, or if
            # the current one's id appears again further down.
            may_end = current.stop or (
                current.last_with_delta if responses[1:] else current.dialect
            )
            if entry.kind != "done" or (may_end and (current.stop or not id_recurs)):
                current.entries.append(entry)
                current.done |= entry.kind == "done"
            continue
        is_repeat = summary.opens and entry.text == previous  # some proxies open a response twice
        if by_id.get(summary.id, current) is not current:
            current = by_id[summary.id]
            if (
                unreadable and unreadable.line > current.entries[-1].line
            ):  # it may belong to this response
                current.entries.append(unreadable)
        elif not is_repeat and current.ends_before(summary, id_recurs=id_recurs):
            if current.stop and (current.done or summary.id == current.id):
                by_id.pop(current.id, None)  # a mock server gives every response the same id
            if current.may_be_unfinished:
                unended.add(current.dialect)
            # A damaged line just above may be the new response's first event, unless this is.
            between = takewhile(_is_no_event, reversed(current.entries))
            above = [] if summary.opens and not summary.has_delta else list(between)[::-1]
            may_overlap = summary.dialect in unended and not summary.id and summary.opens != "may"
            responses.append(current := Response(above, may_overlap))
        if summary.id:
            by_id[summary.id] = current
        current.add(entry, summary)
        previous = entry.text
    return responses


def _is_no_event(entry: Entry) -> bool:
    return entry.is_unreadable or entry.kind == "stray"
