"""Tell apart the responses in a log, which may follow one another or be interleaved."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Final

from stream_struct.files.importers.lines import Entry
from stream_struct.files.importers.pointer import resolve
from stream_struct.files.importers.shapes import (
    OPENERS,
    name_of,
    provider_of,
    says_something,
    signals,
)
from stream_struct.wire.providers import Provider
from stream_struct.wire.signals import Stop

_CLOSERS: Final = (
    *("message_stop", "response.completed", "messageStop", "message-end", "finish"),
    "interaction.completed",
)


@dataclass(slots=True)
class Response:
    """The entries of one response, and how far it has got.

    It is `closed` by its dialect's last event. It is `tangled` if it holds the
    events of two that overlap, with no ids to tell them apart.
    """

    provider: Provider | None
    entries: list[Entry] = field(default_factory=list)
    id: str | None = None
    last: dict[str, Any] = field(default_factory=dict)
    spoke: bool = False
    stopped: bool = False
    paused: bool = False
    closed: bool = False
    tangled: bool = False

    def add(self, entry: Entry, event: dict[str, Any] | None) -> None:
        """Take in an entry, and its value if it has one."""
        self.entries.append(entry)
        if event and self.provider:
            self.id, self.last = _id(event) or self.id, event
            self.paused &= name_of(event) not in OPENERS
            for signal in signals(self.provider, event):
                self.spoke |= says_something(signal)
                if isinstance(signal, Stop):
                    self.stopped |= not signal.choice
                    self.paused |= signal.paused
            self.closed |= name_of(event) in _CLOSERS and not self.paused

    def ends_before(self, event: dict[str, Any], *, id_recurs: bool, others_open: bool) -> bool:
        """Whether a provider's event begins another response."""
        own_id = _id(event)
        if name_of(event) in OPENERS:
            return (self.spoke or self.stopped) and not self.paused
        if self.closed:
            return not others_open and _speaks(event)
        if not self.provider or not self.provider.recognises(event):
            return self.spoke and bool(own_id or _speaks(event))
        if self.provider.dialect == "ollama":
            return self.stopped
        opens = _has_role(event) and not _has_role(self.last)
        if not own_id or self.id in (None, own_id):
            return self.stopped and opens
        # Some servers give each event an id of its own, so a new id takes more proof.
        return opens or id_recurs or "responseId" in event or (self.stopped and _speaks(event))


def split_responses(entries: list[Entry], kind: type[Provider]) -> list[Response]:
    """Return the responses in the order of their first events, given the first one's provider."""
    responses = [current := Response(kind())]
    by_id: dict[str | None, Response] = {}
    to_come = Counter(_id(entry.value or {}) for entry in entries)
    done = False  # whether the last event was followed by `[DONE]`
    unclosed = 0
    for entry in entries:
        event = entry.value
        if event and (provider := provider_of(event)):
            own_id, name = _id(event), name_of(event)
            to_come[own_id] -= 1
            id_recurs = bool(current.id and to_come[current.id])
            if by_id.get(own_id, current) is not current:
                current = by_id[own_id]
            elif done or current.ends_before(event, id_recurs=id_recurs, others_open=unclosed > 0):
                if current.stopped and (done or own_id == current.id):
                    by_id.pop(current.id, None)  # a mock server gives every response the same id
                responses.append(current := Response(provider()))
            if own_id:
                by_id[own_id] = current
            current.tangled |= name in _CLOSERS and current.closed and unclosed > 0
            unclosed = max(0, unclosed + (name in OPENERS) - (name in _CLOSERS))
            done = False
        elif entry.kind == "done":
            if current.id and to_come[current.id] and not current.stopped:
                continue  # it ends another response, which its stop reason has ended too
            done = True
        current.add(entry, event)
    return responses


def _speaks(event: dict[str, Any]) -> bool:
    kind = provider_of(event)
    return kind is not None and any(map(says_something, signals(kind(), event)))


def _id(event: dict[str, Any]) -> str | None:
    """Return the response's id, in the dialects that put it in every event."""
    found = event.get("id") if "choices" in event else event.get("responseId")
    return found if isinstance(found, str) and found else None


def _has_role(event: dict[str, Any]) -> bool:
    """Whether it is like the first chunk of an OpenAI chat response, which has no other mark."""
    choice = resolve(event, "/choices/0")
    return bool(resolve(choice, "/delta/role")) and not (
        resolve(choice, "/finish_reason") or resolve(choice, "/index") or event.get("usage")
    )
