"""Recognise providers' events among the JSON objects of a log, and summarise each one."""

import json
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Final, Literal

from stream_struct.errors import ProviderError
from stream_struct.wire.fields import Event
from stream_struct.wire.providers import FACTS, PROVIDERS, Provider
from stream_struct.wire.providers.facts import LogFacts
from stream_struct.wire.signals import Delta, Dialect, Resume, Stop

_LOGS: Final = [facts.log for facts in FACTS.values()]
_EVENT_TYPES: Final = "|".join(pattern for log in _LOGS for pattern in log.event_types)
_EVENT_PATTERNS: Final = (
    rf"(?:object|type|event_type)\W{{1,9}}(?:{_EVENT_TYPES})\b",
    r"b'(?:data: |event: |\Z)",  # printed bytes
    *(pattern for log in _LOGS for pattern in log.event_patterns),
)
PROVIDER_EVENT: Final = re.compile(rf"\b(?:{'|'.join(_EVENT_PATTERNS)})")
"""Matches a provider's event, however it was quoted or printed."""

_ERROR_KEYS: Final = frozenset({"error", "type", "request_id"})
_FROM_DUMPS: Final = [log.from_dump for log in _LOGS if log.from_dump]
_NO_FACTS: Final = LogFacts()


def log_facts(dialect: Dialect | None) -> LogFacts:
    """Return what is known about a dialect's events in a log, or the defaults for no dialect."""
    return FACTS[dialect].log if dialect else _NO_FACTS


@dataclass(slots=True)
class EventSummary:
    """What is needed to assign a JSON object to a response. It is far smaller than the object."""

    dialect: Dialect | None = None
    id: str | None = None  # the response's id, if the dialect puts it in every event
    number: Any = None  # the event's number, if the dialect numbers them
    text: str | None = ""  # the event's text, or `None` if it holds a call or reasoning
    opens: Literal["surely", "may"] | None = None  # whether it is a response's first event
    stop: Stop | None = None
    is_error: bool = False
    wire_json: str | None = None  # the event as the wire has it, if an SDK's dump changed its keys

    @property
    def has_delta(self) -> bool:
        """Whether the event holds a delta, or the name of a call."""
        return self.text != ""

    @property
    def is_surely_event(self) -> bool:
        """Whether it is beyond doubt an event: it holds a delta, or opens or stops a response."""
        stops = self.stop is not None and self.stop.ending != "error"
        return self.dialect is not None and (self.has_delta or stops or bool(self.opens))


class Summariser:
    """Summarises the objects of one file in order, from the signals of the providers' modules."""

    def __init__(self) -> None:
        self._provider: Provider | None = None  # kept, since some events do not show their dialect
        self._last_looked_first = False

    def __call__(self, saved: dict[str, Any]) -> EventSummary:
        """Return the summary of the file's next object."""
        event: Event = saved
        for from_dump in _FROM_DUMPS:
            event = from_dump(event)
        dialect = self._recognise(event)
        log = log_facts(dialect)
        summary = EventSummary(
            dialect, is_error=bool(event.get("error")) and event.keys() <= _ERROR_KEYS
        )
        if event is not saved and event != saved:
            summary.wire_json = json.dumps(event, ensure_ascii=False)
        if log.id_key and isinstance(response_id := event.get(log.id_key), str):
            summary.id = sys.intern(response_id) or None
        if log.number_key:
            summary.number = event.get(log.number_key)
        with suppress(ProviderError):  # an event of the wrong shape is for the Reader to report
            self._read(event, summary)
        if dialect:
            # A vendor may make every event look like the first, so only the first of a run counts.
            looks_first = not summary.stop and log.may_open(event)
            if looks_first and not self._last_looked_first:
                summary.opens = "may"
            self._last_looked_first = looks_first
        return summary

    def _read(self, event: Event, summary: EventSummary) -> None:
        for signal in self._provider.read(event) if self._provider else ():
            if type(signal) is Delta and not signal.choice and (signal.text or signal.name):
                is_text = signal.kind == "text"
                summary.text = (
                    (summary.text or "") + signal.text if is_text else summary.text or None
                )
            elif type(signal) is Stop and not signal.choice:
                summary.stop = summary.stop or signal
            elif type(signal) is Resume:
                is_sure = summary.dialect and not log_facts(summary.dialect).resumes_each_step
                summary.opens = "surely" if is_sure else "may"

    def _recognise(self, event: Event) -> Dialect | None:
        for kind in PROVIDERS:
            if kind.recognises(event) and not kind.facts.log.is_lookalike(event):
                if type(self._provider) is not kind:
                    self._provider = kind()
                return kind.dialect
        return None
