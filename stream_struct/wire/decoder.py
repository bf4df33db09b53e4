"""The whole wire layer as one push object: chunks or events in, deltas and an ending out."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Final, NamedTuple

from stream_struct.errors import InvalidJSONError, ProviderError, TruncatedError
from stream_struct.wire import fields
from stream_struct.wire.framing import EventDecoder, Framing
from stream_struct.wire.payloads import Chunk, as_bytes
from stream_struct.wire.signals import Delta, Stop
from stream_struct.wire.transcript import Transcript

_UNNAMED: Final = ("", "message")  # an event with a name of its own may be anything, and is skipped
_UNKNOWN_SHAPE: Final = (
    "No event has the shape of a known provider's. "
    "For another shape, pass your own extractor to stream_partial_json_from."
)


class DecodedEvent(NamedTuple):
    """One event and its deltas. The event is `None` for deltas that the stream's end implies."""

    event: Any
    deltas: list[Delta]


class Decoder:
    """Reads any provider's stream. A fault on the wire becomes its ending; only limits raise."""

    def __init__(self) -> None:
        self.transcript = Transcript()
        self._events = EventDecoder()
        self._broken = False
        self._saw_event = False

    @property
    def framing(self) -> Framing | None:
        """How the bytes are framed, once any have arrived."""
        return self._events.framing

    @property
    def finished(self) -> bool:
        """Whether further input is pointless: after `[DONE]` or an event that cannot be read."""
        return self._events.done or self._broken

    def feed(self, item: object) -> Iterator[DecodedEvent]:
        """Yield the events in a chunk, or the one event that `item` is, each read in its turn."""
        self.transcript.may_be_deltas = isinstance(item, str)
        event = None if isinstance(item, Chunk) else fields.as_event(item)
        return self._read(self._events.feed(as_bytes(item)) if event is None else [("", event)])

    def feed_sole(self, item: object) -> tuple[Any, list[Delta]] | None:
        """Read a chunk that is one whole event, as `feed` would. Return `None` for any other."""
        event = self._events.sole_event(item) if type(item) is bytes else None
        if event is None or self._broken:
            return None
        self._saw_event = True
        try:
            return event, self.transcript.read(event)
        except ProviderError as error:
            self._break(error)
            return event, []

    def close(self) -> Iterator[DecodedEvent]:
        """Yield a last event that had no closing mark, and the arguments of calls that had none."""
        yield from self._read(self._events.close())
        if self._saw_event and self.transcript.dialect is None:
            self.transcript.follow(Stop("error", _UNKNOWN_SHAPE))
        if self._events.done:
            self.transcript.follow(Stop("complete"))
        if deltas := self.transcript.close():
            yield DecodedEvent(None, deltas)

    def _read(self, events: Iterable[tuple[str, Any]]) -> Iterator[DecodedEvent]:
        if self._broken:
            return
        try:
            for name, event in events:
                self._saw_event = True
                if type(event) is dict or isinstance(event, Mapping):
                    yield DecodedEvent(event, self.transcript.read(event))
                elif event is not None and name in _UNNAMED:
                    raise fields.wrong_shape("data", "an object", event)
        except TruncatedError:
            self.transcript.follow(Stop("truncated", "the stream ended in the middle of an event"))
        except (InvalidJSONError, ProviderError) as error:
            self._break(error)

    def _break(self, error: Exception) -> None:
        """Read nothing more, since a lost delta would make every later value wrong."""
        self._broken = True
        self.transcript.follow(Stop("error", str(error)))
