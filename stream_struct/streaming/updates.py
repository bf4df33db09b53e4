"""Chunks or events to updates: the state of every channel, and at last the ending."""

from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, InitVar, dataclass, field
from typing import Any

from stream_struct.errors import StreamStructError
from stream_struct.parsing.changes import Repair
from stream_struct.parsing.states import State, States
from stream_struct.streaming.channel import ChannelReader, Rules
from stream_struct.streaming.reader import Listener, Reader
from stream_struct.streaming.transform import Pacer, Transform
from stream_struct.wire.signals import Dialect, Ending, Kind


class _RepairsSoFar:
    """The default of `Channel.repairs`. To copy them for every update would take quadratic time."""

    def __get__(self, channel: object, owner: type) -> tuple[Repair, ...]:
        repairs, count = getattr(channel, "_repairs", ((), 0))
        return tuple(repairs[:count])


class _TrailingSoFar:
    """The default of `Channel.trailing`, which is likewise copied only if it is read."""

    def __get__(self, channel: object, owner: type) -> str:
        encoded, size = getattr(channel, "_trailing", (b"", 0))
        return encoded[:size].decode(errors="surrogatepass")


@dataclass(frozen=True)
class Channel:
    """The text, the reasoning or one tool call, at one moment.

    `delta` is the text that is new in this update. `value` is what the policy shows of the
    channel's document, `done` says that the document has ended, and `error` that it is invalid or
    past a limit. `trailing` is the text after the document, and `repairs` are what lenient
    reading has mended so far.
    """

    kind: Kind
    name: str | None
    id: str | None
    delta: str
    has_value: bool
    value: Any
    done: bool
    error: StreamStructError | None = field(compare=False)  # exceptions compare by identity
    trailing: str = _TrailingSoFar()  # type: ignore[assignment]
    repairs: tuple[Repair, ...] = _RepairsSoFar()  # type: ignore[assignment]
    _: KW_ONLY
    _states: InitVar[States | None] = None  # no field, so that `asdict` gives plain data

    def __post_init__(self, states: States | None) -> None:
        vars(self)["_states"] = states

    def state(self, pointer: str) -> State:
        """Return `waiting`, `arriving`, `final` or `absent` for the value at a JSON Pointer."""
        return (vars(self)["_states"] or States()).state(pointer)


@dataclass(frozen=True)
class Update:
    """Every channel so far, each in its place of first appearance.

    Only the last update has an `ending`; `message` then says why it is not `complete`, and `notes`
    say what was passed over. A channel that the provider withdraws is left out from then on.
    """

    dialect: Dialect | None
    channels: tuple[Channel, ...]
    ending: Ending | None
    message: str | None
    notes: tuple[str, ...] = ()


class Updates(Transform[Update], Listener):
    """Hands out an update after each event that brought a delta, and one for the ending."""

    def __init__(self, rules: Rules, min_interval: float) -> None:
        self._reader = Reader(rules)
        self._pacer = Pacer(min_interval) if min_interval else None
        self._trackers: dict[ChannelReader, _Tracker] = {}
        self._shown: dict[_Tracker, Channel] = {}
        self._with_text: list[_Tracker] = []  # those that have had a delta since the last update
        self._had_text: list[_Tracker] = []  # those that had one in the last update
        self._dialect: Dialect | None = None
        self._has_withdrawn = False

    def feed(self, item: object) -> Iterable[Update]:
        """Consume a chunk or an event."""
        return self._reader.feed(item, self)

    def close(self) -> Iterator[Update]:
        """Yield the last update."""
        reader = self._reader
        yield from reader.flush(self)
        reader.close()
        for tracker in self._trackers.values():
            tracker.has_changed = True
        kept = (tracker for tracker in self._trackers.values() if not tracker.channel.withdrawn)
        channels, end = tuple(tracker.take() for tracker in kept), reader.outcome
        yield Update(reader.dialect, channels, end.ending, end.message, reader.notes)

    def abort(self, error: Exception) -> Iterable[Update]:  # noqa: ARG002
        """Return the update that pacing skipped."""
        self._pacer = None
        return self.on_event(None)

    def on_delta(
        self, channel: ChannelReader, text: str, _event: Any, is_whole_event: bool, /
    ) -> Iterable[Update]:
        """Note a delta, and return an update if its event brought nothing else."""
        tracker = self._trackers.get(channel)
        if tracker is None:
            tracker = self._trackers[channel] = _Tracker(channel)
            self._dialect = self._reader.dialect  # the first delta has fixed it
        if tracker.delta is None:
            tracker.delta = text
            self._with_text.append(tracker)
        else:
            tracker.delta += text
        if channel.document.changed:
            tracker.has_changed = True
        if not is_whole_event:
            return ()
        # The end of a call may show it to be a copy, which lenient reading withdraws.
        return self.on_event(None) if channel.document.done else self._update()

    def on_event(self, _event: Any, /) -> Iterable[Update]:
        """Return an update if there is new text."""
        self.finished, self._has_withdrawn = self._reader.finished, self._reader.has_withdrawn
        return self._update() if self._with_text else ()

    def _update(self) -> tuple[Update, ...]:
        """Make each channel afresh only if it has new text, or had some last time."""
        if self._pacer is not None:
            if not self._pacer.is_due():
                return ()
            self._pacer.restart()
        shown, with_text = self._shown, self._with_text
        for tracker in self._had_text:
            if tracker.delta is None:
                shown[tracker] = tracker.take()
        for tracker in with_text:
            shown[tracker] = tracker.take()
        self._had_text, self._with_text = with_text, []
        update = object.__new__(Update)  # see `_Tracker.take`
        fields = update.__dict__
        fields["dialect"], fields["ending"], fields["message"] = self._dialect, None, None
        if self._has_withdrawn:
            fields["channels"] = tuple(shown[each] for each in shown if not each.channel.withdrawn)
        else:
            fields["channels"] = tuple(shown.values())
        return (update,)


class _Tracker:
    """What one channel has read since the last update, and what can be reused from that update."""

    __slots__ = ("_frame", "_trailing", "_trails_from", "channel", "delta", "has_changed")

    def __init__(self, channel: ChannelReader) -> None:
        self.channel = channel
        self.delta: str | None = None
        self.has_changed = True  # whether the frame is out of date
        self._frame: Any = None
        self._trailing = bytearray()  # it only grows, so that all updates can share it
        self._trails_from: int | None = None  # the end of the document that it follows

    def take(self) -> Channel:
        """Return the channel as it is now, with the text that is new."""
        reader, delta, self.delta = self.channel, self.delta or "", None
        document = reader.document
        if self.has_changed:
            self._frame, self.has_changed = document.frame(), False
        # Made as `copy` would make it: a frozen class's `__init__` costs as much as the parsing.
        channel = object.__new__(Channel)
        fields = channel.__dict__
        fields["kind"], fields["name"], fields["id"] = reader.kind, reader.name, reader.id
        fields["delta"], fields["done"], fields["value"] = delta, document.done, self._frame
        fields["has_value"] = self._frame is not None or document.has_value
        fields["error"] = reader.fault
        fields["_states"] = None if document.start is None else document.states(self._frame)
        if document.done and reader.kind == "text":
            fields["_trailing"] = self._extend_trailing(delta)
        if repairs := document.repairs:
            reader.report_repairs()
            fields["_repairs"] = repairs, len(repairs)  # the list only grows
        return channel

    def _extend_trailing(self, delta: str) -> tuple[bytearray, int]:
        document = self.channel.document
        if self._trails_from != document.end:
            self._trails_from, self._trailing, delta = document.end, bytearray(), document.trailing
        self._trailing += delta.encode(errors="surrogatepass")
        return self._trailing, len(self._trailing)
