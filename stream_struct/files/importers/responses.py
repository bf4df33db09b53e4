"""Tell apart the responses in a log, which may follow one another or be interleaved."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Final

from stream_struct.files.importers.lines import Entry
from stream_struct.files.importers.pointer import resolve
from stream_struct.files.importers.shapes import provider_of, says_something, signals, speaker_of
from stream_struct.wire.providers import Provider
from stream_struct.wire.signals import Stop

_OPENERS: Final = (
    *("message_start", "response.created", "messageStart", "message-start", "start"),
    *("interaction.created", "interaction.start"),
)
_CLOSERS: Final = (
    *("message_stop", "response.completed", "messageStop", "message-end", "finish"),
    *("interaction.completed", "interaction.complete"),
)


@dataclass(slots=True)
class Response:
    """The entries of one response, and how far it has got.

    It is `tangled` if it holds the events of two that overlap, with no ids to tell them apart.
    """

    provider: Provider | None
    entries: list[Entry] = field(default_factory=list)
    id: str | None = None
    spoke: bool = False
    stopped: bool = False
    paused: bool = False
    tangled: bool = False
    last: dict[str, Any] = field(default_factory=dict)

    def add(self, entry: Entry, event: dict[str, Any] | None) -> None:
        """Take in an entry, and its value if it has one."""
        self.entries.append(entry)
        if event and self.provider:
            self.id, self.last = _id(event) or self.id, event
            self.paused &= _name(event) not in _OPENERS
            for signal in signals(self.provider, event):
                self.spoke |= says_something(signal)
                if isinstance(signal, Stop):
                    self.stopped, self.paused = True, self.paused or signal.paused


def split_responses(entries: list[Entry], kind: type[Provider]) -> list[Response]:
    """Return the responses in the order of their first events, given the first one's provider."""
    responses = [current := Response(kind())]
    by_id: dict[str, Response] = {}
    to_come = Counter(_id(entry.value or {}) for entry in entries)
    done = False
    unclosed = closers = 0
    for entry in entries:
        if event := entry.value:
            own_id, name, provider = _id(event), _name(event), provider_of(event)
            to_come[own_id] -= 1
            overlaps = to_come[current.id] > 0
            if own_id in by_id and not (done and by_id[own_id] is current and current.stopped):
                current = by_id[own_id]
            elif provider and (done or _begins_another(event, current, overlaps)):
                responses.append(current := Response(provider()))
                closers = 0
            if own_id:
                by_id[own_id] = current
            if name in _CLOSERS:
                current.tangled |= closers > 0 and unclosed > 0
                closers, unclosed = closers + (not current.paused), unclosed - 1
            unclosed += name in _OPENERS
            done = done and provider is None
        elif entry.kind == "done":
            if current.id and to_come[current.id] and not current.stopped:
                continue  # it ends another response, which its stop reason has ended too
            done = True
        current.add(entry, event)
    return responses


def _begins_another(event: dict[str, Any], current: Response, overlaps: bool) -> bool:
    if _name(event) in _OPENERS:
        return (current.spoke or current.stopped) and not current.paused
    if not current.provider or not current.provider.recognises(event):
        return current.spoke and bool(_id(event) or speaker_of([event]))
    if current.provider.dialect == "ollama":
        return current.stopped
    own_id = _id(event)
    if not own_id or current.id in (None, own_id):
        return current.stopped and _has_role(event)
    # Some servers give each event an id of its own, so a new id takes more proof.
    if current.stopped:
        return _has_role(event) or speaker_of([event]) is not None
    return overlaps or "responseId" in event or (_has_role(event) and not _has_role(current.last))


def _id(event: dict[str, Any]) -> str | None:
    """Return the response's id, in the dialects that put it in every event."""
    found = event.get("id") if "choices" in event else event.get("responseId")
    return found if isinstance(found, str) and found else None


def _name(event: dict[str, Any]) -> Any:
    return event.get("type") or event.get("event_type") or next(iter(event))


def _has_role(event: dict[str, Any]) -> bool:
    """Whether it is like the first chunk of an OpenAI chat response, which has no other mark."""
    return bool(resolve(event, "/choices/0/delta/role")) and not (
        resolve(event, "/choices/0/finish_reason") or event.get("usage")
    )
