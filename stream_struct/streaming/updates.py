"""Chunks or events to updates: the state of every channel, and at last the ending."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from stream_struct.errors import StreamStructError
from stream_struct.parsing.machine import Policy
from stream_struct.streaming.reader import Reader
from stream_struct.streaming.stage import Pacer, Stage
from stream_struct.wire.decoder import Step
from stream_struct.wire.signals import ChannelKey, Dialect, Ending, Kind


@dataclass(frozen=True, slots=True)
class Channel:
    """The text, the reasoning or one tool call, at one moment.

    `delta` is the text that is new in this update. `value` is what the policy shows of the
    channel's document, `done` says that the document has ended, and `error` that it is invalid or
    past a limit.
    """

    kind: Kind
    name: str | None
    id: str | None
    delta: str
    has_value: bool
    value: Any
    done: bool
    error: StreamStructError | None = field(compare=False)  # exceptions compare by identity


@dataclass(frozen=True, slots=True)
class Update:
    """Every channel so far, each in its place of first appearance.

    Only the last update has an `ending`; `message` then says why it is not `complete`.
    """

    dialect: Dialect | None
    channels: tuple[Channel, ...]
    ending: Ending | None
    message: str | None


class Updates(Stage[Update]):
    """Hands out an update after each event that brought a delta, and one for the ending."""

    def __init__(self, policy: Policy, min_interval: float) -> None:
        self._reader = Reader(policy)
        self._pacer = Pacer(min_interval)
        self._channels: dict[ChannelKey, Channel] = {}
        self._new_text: dict[ChannelKey, list[str]] = {}

    def feed(self, item: object) -> Iterator[Update]:
        """Consume a chunk or an event."""
        yield from self._updates(self._reader.feed(item))
        self.finished = self._reader.decoder.finished

    def close(self) -> Iterator[Update]:
        """Yield the last update."""
        yield from self._updates(self._reader.close())
        for key in self._reader.tracks:
            self._new_text.setdefault(key, [])
        yield self._update(*self._reader.outcome())

    def abort(self, error: Exception) -> list[Update]:  # noqa: ARG002
        """Return the update that pacing skipped."""
        return [self._update()] if self._new_text else []

    def _updates(self, steps: Iterable[Step]) -> Iterator[Update]:
        for step in steps:
            for delta in step.deltas:
                self._new_text.setdefault(delta.key, []).append(delta.text)
            if self._new_text and self._pacer.is_due():
                self._pacer.restart()
                yield self._update()

    def _update(self, ending: Ending | None = None, message: str | None = None) -> Update:
        fresh = {key: self._channel(key, "".join(parts)) for key, parts in self._new_text.items()}
        channels = tuple((self._channels | fresh).values())
        self._channels |= {key: replace(channel, delta="") for key, channel in fresh.items()}
        self._new_text.clear()
        return Update(self._reader.decoder.transcript.dialect, channels, ending, message)

    def _channel(self, key: ChannelKey, delta: str) -> Channel:
        track = self._reader.tracks[key]
        document = track.document
        return Channel(
            kind=track.kind,
            name=track.name,
            id=track.id,
            delta=delta,
            has_value=document.has_value,
            value=document.frame(),
            done=document.done,
            error=track.fault,
        )
