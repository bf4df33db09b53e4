"""What the rest of the package knows about a dialect, besides how to read its events.

Each provider's class has one `Facts`. Code outside this folder looks things up there, and never
tests for a dialect by its name.
"""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from stream_struct.wire.fields import Event


def _never(_: Event) -> bool:
    return False


class RequestFacts(NamedTuple):
    """How to read a saved request. Each tuple lists JSON Pointers, one for each spelling."""

    stream_url: str | None = None  # a pattern, if the URL and not the body asks for a stream
    text_schema: tuple[str, ...] = ()  # the JSON Schema that the answer's text must fit
    tools: tuple[str, ...] = ()  # each tool's declaration; `*` stands for every index of a list
    tool_schema: tuple[str, ...] = ()  # the schema of the arguments, inside a declaration
    forced_tool: tuple[str, ...] = ()  # the name of the tool that the model must call


class LogFacts(NamedTuple):
    """How to find the dialect's events in a log, and how to tell one response from the next."""

    # Patterns that reveal an event even when it is quoted, cut or printed as a Python repr.
    event_types: tuple[str, ...] = ()  # for the value of `type`, `event_type` or `object`
    event_patterns: tuple[str, ...] = ()  # for any other part of the event

    # Whether an object that `recognises` accepts is more likely a document that a model wrote.
    is_lookalike: Callable[[Event], bool] = _never
    # Turns an SDK's dump of an event back into the event on the wire, and leaves others alone.
    from_dump: Callable[[Event], Event] | None = None

    id_key: str | None = None  # the field of every event that holds the response's id
    id_is_reliable: bool = False  # whether a new id always means a new response
    number_key: str | None = None  # the field that numbers a response's events from 0

    # A `Resume` signal begins a new response, unless the dialect sends one for every step.
    resumes_each_step: bool = False
    # Whether an event looks like a response's first, in a dialect that has no opening event.
    may_open: Callable[[Event], bool] = _never
    # Whether text that follows a stop reason still belongs to the same response.
    text_after_stop: Literal["never", "until the document ends", "always"] = "never"


def _as_it_is(event: Event) -> Iterable[Event]:
    return [event]


def _error_object(status: int, message: str) -> Event:
    """Write an error as OpenAI does, which most other servers imitate."""
    kind = "server_error" if status >= 500 else "invalid_request_error"
    return {"error": {"message": message, "type": kind, "param": None, "code": None}}


class ReplayFacts(NamedTuple):
    """How `serve` writes the dialect."""

    # The JSON Pointers at which an event may hold a piece of text or of a call's arguments.
    deltas: tuple[str, ...] = ()
    # Splits an event into several, so that a delta's event holds nothing else and can be copied.
    separate: Callable[[Event], Iterable[Event]] = _as_it_is
    error_body: Callable[[int, str], Event] = _error_object  # given a status and a message
    sends_json_lines: bool = False  # in place of server-sent events


class Facts(NamedTuple):
    """One dialect's facts. Only `client_call` is required."""

    client_call: str  # a Python expression that gives such a stream, for example programs
    is_whole_answer: Callable[[Event], bool] = _never  # whether a body is an answer not streamed
    request: RequestFacts = RequestFacts()
    log: LogFacts = LogFacts()
    replay: ReplayFacts = ReplayFacts()
