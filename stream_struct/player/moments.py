"""Moments: places in a stream that are named, not counted, so that they survive a new capture."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from itertools import islice
from typing import Any, Final, NamedTuple

from stream_struct.analysis.channel import ChannelTimeline
from stream_struct.analysis.loads import LOADS
from stream_struct.analysis.scores import score
from stream_struct.analysis.timeline import Timeline
from stream_struct.errors import SourceError
from stream_struct.parsing.pointers import pointer_step
from stream_struct.parsing.policies import POLICIES
from stream_struct.player.scene import InitialState

Moment = int | str

FORMS: Final = (
    "a position, start, end, first-field, flicker, flicker:POINTER, begins:POINTER, final:POINTER "
    "or after:TEXT"
)

_POSITION: Final = re.compile("[0-9]{1,9}")
_NAME: Final = re.compile(
    "start|end|first-field|flicker|(?:flicker|begins|final):(?:/.*)?|after:.+", re.DOTALL
)
_AFTER: Final = "after:"
# No one types a longer one, and a long key above many elements would cost its length for each.
_LONGEST_POINTER: Final = 200
_QUOTED_LENGTHS: Final = (12, 24, 48, 96)
_MOST_SUGGESTIONS: Final = 4


class NamedPosition(NamedTuple):
    """Where a named moment falls. It has a `channel` or a `way` if it holds only for that one."""

    name: str
    position: int
    channel: int | None = None
    way: str | None = None


def parse_moment(text: str) -> Moment:
    """Read a moment, or raise `ValueError` with the forms that one may take."""
    if _POSITION.fullmatch(text):
        return int(text)
    if not _NAME.fullmatch(text):
        raise ValueError(FORMS)
    return text


def initial_state_at(
    timeline: Timeline, moment: Moment | None, settings: Mapping[str, Any]
) -> InitialState:
    """Return the initial state that pauses at a moment, on the channel in which it falls.

    Raise `SourceError` if the stream has no such moment or channel.
    """
    channel, count = settings.get("channel"), len(timeline.channels)
    if channel is not None and channel >= max(count, 1):
        raise SourceError(f"This stream has no channel {channel}. Use 0 to {max(count - 1, 0)}.")
    if isinstance(moment, int) and moment > timeline.size:
        raise SourceError(f"This stream has no position {moment}. Use 0 to {timeline.size}.")
    if not isinstance(moment, str):
        return InitialState(moment, dict(settings))
    known = _positions_by_name(timeline, settings)
    named = _find(timeline, moment, known, channel)
    if named is None:
        where = "this stream" if channel is None else f"channel {channel}"
        raise SourceError(
            f"The moment {moment[:80]} does not occur in {where}. "
            f"Some that do: {', '.join(_suggestions(moment, known))}."
        )
    found = {} if named.channel is None or count == 1 else {"channel": named.channel}
    return InitialState(named.position, {**settings, **found})


def name_moment(timeline: Timeline, position: int, settings: Mapping[str, Any]) -> Moment:
    """Return the most telling name that leads back to a position, or else the position itself."""
    known, channel = _positions_by_name(timeline, settings), settings.get("channel")
    names = [named.name for named in known.values() if named.position == position]
    # "flicker" alone says less than the name with its pointer.
    names = [name for name in names if name != "flicker"]
    for history in _channels(timeline, channel):
        text = history.text[: history.offset_at(position)]
        names += [_AFTER + text[-length:] for length in _QUOTED_LENGTHS if text]
    for name in names:
        named = _find(timeline, name, known, channel)
        is_writable = name == name.encode(errors="replace").decode()  # half a character is not
        if named and named.position == position and is_writable:
            return name
    return position


def named_positions(timeline: Timeline) -> Iterator[NamedPosition]:
    """Yield every moment but those `after:` a text. Of two with one name, the earlier is meant."""
    yield NamedPosition("start", 0)
    yield NamedPosition("end", timeline.size)
    for channel in timeline.channels:
        if channel.length:
            yield from _positions_of_ways(channel)
            yield from _positions_of_values(channel)


def _positions_of_ways(channel: ChannelTimeline) -> Iterator[NamedPosition]:
    for way in (name for name in channel.ways if name != LOADS):
        result = score(channel, way, "character")
        places = {}
        if result.first_position is not None:
            places["first-field"] = result.first_position
        for flicker in result.flickers:
            places.setdefault("flicker", flicker.position)
            if len(flicker.path) <= _LONGEST_POINTER:
                places.setdefault(f"flicker:{flicker.path}", flicker.position)
        yield from (NamedPosition(name, at, channel.number, way) for name, at in places.items())


def _positions_of_values(channel: ChannelTimeline) -> Iterator[NamedPosition]:
    pointers: dict[int, str] = {}
    lengths: dict[str, int] = {}
    trace = channel.trace
    for node, parent in enumerate(trace.parents):
        if node and parent not in pointers:
            continue
        pointer = pointers[parent] + pointer_step(trace.keys[node]) if node else ""
        if len(pointer) <= _LONGEST_POINTER:
            pointers[node] = pointer
            lengths.setdefault(f"begins:{pointer}", trace.begins[node])
            if trace.ends[node]:
                lengths[f"final:{pointer}"] = trace.ends[node]  # of a repeated key, the last value
    for name, length in lengths.items():
        yield NamedPosition(name, channel.position_of(length), channel.number)


def _positions_by_name(timeline: Timeline, settings: Mapping[str, Any]) -> dict[str, NamedPosition]:
    """Give each name one meaning: under the chosen policy if it has one, or else under any way.

    So a lesson can show `growing` at the moment when `eager` flickers. If one other parser is
    compared, a flicker of its own is the one that is meant.
    """
    known: dict[str, NamedPosition] = {}
    policy, channel = settings.get("policy", "eager"), settings.get("channel")
    others = {name for one in timeline.channels for name in one.ways} - {LOADS, *POLICIES}

    def rank(named: NamedPosition) -> tuple[bool, bool]:
        return others == {named.way} and named.name.startswith("flicker"), named.way == policy

    for named in named_positions(timeline):
        if channel is None or named.channel in (None, channel):
            earlier = known.setdefault(named.name, named)
            if rank(named) > rank(earlier):
                known[named.name] = named
    return known


def _find(
    timeline: Timeline, name: str, known: Mapping[str, NamedPosition], channel: int | None
) -> NamedPosition | None:
    if not name.startswith(_AFTER):
        return known.get(name)
    text = name.removeprefix(_AFTER)
    for history in _channels(timeline, channel):
        if (start := history.text.find(text)) >= 0:
            return NamedPosition(name, history.position_after(start + len(text)), history.number)
    return None


def _channels(timeline: Timeline, chosen: int | None) -> list[ChannelTimeline]:
    return [channel for channel in timeline.channels if chosen in (None, channel.number)]


def _suggestions(moment: str, known: Mapping[str, NamedPosition]) -> list[str]:
    """List the nearest names of the same kind, or else a few of any kind."""
    kind = moment.partition(":")[0]
    alike = [name for name in known if name.startswith(f"{kind}:/")]
    nearest = get_close_matches(moment, alike, _MOST_SUGGESTIONS, cutoff=0)
    finals = (name for name in known if name.startswith("final:/"))
    return nearest or [*(name for name in known if ":" not in name), *islice(finals, 2)]
