"""Chunks or events to updates: the state of every channel, and at last the ending."""

from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, InitVar, dataclass, field
from typing import Any

from stream_struct.errors import StreamStructError
from stream_struct.parsing.changes import Repair
from stream_struct.parsing.states import State, States
from stream_struct.streaming.channel import ChannelReader, Rules
from stream_struct.streaming.reader import Reader
from stream_struct.streaming.stage import Pacer, Stage
from stream_struct.wire.decoder import Step
from stream_struct.wire.signals import Delta, Dialect, Ending, Kind


class _RepairsSoFar:
    """The default of `Channel.repairs`. To copy them for every update would take quadratic time."""

    def __get__(self, channel: object, owner: type) -> tuple[Repair, ...]:
        repairs, count = getattr(channel, "_repairs", ((), 0))
        return tuple(repairs[:count])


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
    trailing: str = ""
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


class Updates(Stage[Update]):
    """Hands out an update after each event that brought a delta, and one for the ending."""

    def __init__(self, rules: Rules, min_interval: float) -> None:
        self._reader = Reader()
        self._reader.rules = rules
        self._transcript = self._reader.decoder.transcript
        self._pacer = Pacer(min_interval) if min_interval else None
        self._shown: dict[ChannelReader, Channel] = {}
        self._new_text: dict[ChannelReader, str] = {}
        self._had_text: Iterable[ChannelReader] = ()  # in the last update

    def feed(self, item: object) -> Iterable[Update]:
        """Consume a chunk or an event."""
        deltas = self._reader.decoder.feed_sole(item)
        if deltas is None:
            return self._follow(self._reader.decoder.feed(item))
        return self._show(deltas)

    def close(self) -> Iterator[Update]:
        """Yield the last update."""
        reader = self._reader
        yield from self._follow(reader.decoder.close())
        reader.close_channels()
        self._new_text = dict.fromkeys(reader.channels.values(), "") | self._new_text
        end = reader.outcome
        yield Update(reader.dialect, self._channels(), end.ending, end.message, reader.notes)

    def abort(self, error: Exception) -> Iterable[Update]:  # noqa: ARG002
        """Return the update that pacing skipped."""
        self._pacer = None
        return self._show([])

    def _follow(self, steps: Iterable[Step]) -> Iterator[Update]:
        for step in steps:
            yield from self._show(step.deltas)
        self.finished = self._reader.decoder.finished

    def _show(self, deltas: list[Delta]) -> tuple[Update, ...]:
        new_text = self._new_text
        for delta in deltas:
            channel = self._reader.add(delta)
            new_text[channel] = new_text.get(channel, "") + delta.text
        if not new_text or (self._pacer and not self._pacer.is_due()):
            return ()
        if self._pacer:
            self._pacer.restart()
        update = object.__new__(Update)  # see `_channel`
        fields = update.__dict__
        fields["dialect"], fields["channels"] = self._transcript.dialect, self._channels()
        fields["ending"] = fields["message"] = None
        return (update,)

    def _channels(self) -> tuple[Channel, ...]:
        """Return every channel, made afresh only if it has new text or had some last time."""
        shown, new_text = self._shown, self._new_text
        for channel in self._had_text:
            if channel not in new_text:
                shown[channel] = _channel(channel, "")
        for channel in new_text:
            shown[channel] = _channel(channel, new_text[channel])
        self._had_text, self._new_text = new_text, {}
        if self._transcript.withdrawn:
            return tuple(shown[channel] for channel in shown if not channel.withdrawn)
        return tuple(shown.values())


def _channel(reader: ChannelReader, delta: str) -> Channel:
    document = reader.document
    # Made as `copy` would make it: a frozen class's `__init__` costs as much as parsing the delta.
    channel = object.__new__(Channel)
    fields = channel.__dict__
    fields["kind"], fields["name"], fields["id"] = reader.kind, reader.name, reader.id
    fields["delta"], fields["done"] = delta, document.done
    fields["has_value"], fields["error"] = document.has_value, reader.fault
    fields["value"] = frame = document.frame()
    fields["_states"] = None if document.start is None else document.states(frame)
    if document.done:
        fields["trailing"] = document.trailing
    if repairs := document.repairs:
        reader.report_repairs()
        fields["_repairs"] = repairs, len(repairs)  # the list only grows
    return channel
