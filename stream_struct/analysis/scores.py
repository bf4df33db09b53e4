"""How well a way does on one document: how early it is, and how often wrong."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import groupby
from typing import Any, Literal

from stream_struct.analysis.channel import ChannelTimeline
from stream_struct.analysis.flicker import Keys, taken_back
from stream_struct.analysis.frame_way import confirms
from stream_struct.analysis.loads import LOADS
from stream_struct.analysis.trace import Node, Way, brief_json, brief_pointer
from stream_struct.parsing.policies import NOTHING

Unit = Literal["delta", "character"]
"""When the UI looks: after each delta, as a real one does, or after each character."""


@dataclass(frozen=True, slots=True)
class ListedFlicker:
    """A shown value that vanished (`after` is `None`) or was replaced.

    It happened at a `position` of the stream, which is a `length` of the document.
    """

    path: str
    position: int
    before: str
    after: str | None
    avoided_by: str
    length: int


@dataclass(frozen=True, slots=True)
class Score:
    """`wrong` counts the values shown that the finished document does not confirm.

    A string's own beginning is not wrong. `taken_back` counts the flickers, listed or not: they
    are those that `flickers` finds in the way's frames.
    """

    first_position: int | None
    first_time: float | None
    wrong: int
    taken_back: int
    flickers: list[ListedFlicker]
    first_length: int | None


def score(channel: ChannelTimeline, name: str, unit: Unit, most_listed: int | None = None) -> Score:
    """Score one of the ways of a channel that has a document."""
    way, truth = channel.ways[name], channel.truth.frame(channel.length)
    looks = [0, *channel.looks] if unit == "delta" else range(channel.length + 1)
    found = {place: values for place, *values in _retractions(way, looks)}
    wrong = _unconfirmed(way.frame(channel.length), truth) + sum(
        _unconfirmed(before, reduce(_member, keys, truth))
        for (_, keys), (before, _) in found.items()
    )
    listed = [
        _listed(channel, *place, *found[place])
        for place in sorted(found, key=lambda place: place[0])[:most_listed]
    ]
    seen = groupby(way.steps, key=lambda step: looks[bisect_left(looks, step[0])])
    first = next((look for look, steps in seen if list(steps)[-1][1]), None)
    if first is None:
        return Score(None, None, wrong, len(found), listed, None)
    time = channel.arrival_of(first).time
    return Score(channel.position_of(first), time, wrong, len(found), listed, first)


def _retractions(way: Way, looks: Sequence[int]) -> Iterator[tuple[tuple[int, Keys], Any, Any]]:
    """Compare each frame with the one before, but only where and when a value was set."""
    trace = way.trace
    for first in trace.restless:
        if len(first.versions) == 1 and way.shown[first.id : first.id + 1] == [first.end]:
            continue  # it was not shown until it was final
        versions = [node for node in first.versions if node.id < len(way.shown)]
        since = way.shown[first.id] if versions else looks[-1]
        times = [way.shown[node.id] for node in versions]
        times += [edit.at for node in versions for edit in node.edits if edit.kind == "set"]
        indexes = {bisect_left(looks, at) for at in times if at > since}
        indexes.discard(bisect_left(looks, since))
        if not indexes:
            continue
        keys = first.keys
        unsteady = [node for node in _ancestors(first) if node.versions[0] in trace.restless]
        for index in sorted(indexes):
            both = looks[index - 1], looks[index]
            if all(way.on_show(node.versions, at) is node for node in unsteady for at in both):
                old, new = (way.value_at(versions, at) for at in both)
                for inner, before, after in taken_back(old, new):
                    yield (both[1], (*keys, *map(str, inner))), before, after


def _ancestors(node: Node) -> Iterator[Node]:
    while node.parent is not None:
        node = node.parent
        yield node


def _member(value: Any, key: str | int) -> Any:
    if isinstance(value, list) and str(key).isdecimal() and int(key) < len(value):
        return value[int(key)]
    return value.get(key, NOTHING) if isinstance(value, dict) else NOTHING


def _unconfirmed(shown: Any, truth: Any) -> int:
    """Count the fields and the empty containers that the finished document does not bear out."""
    if shown is truth or shown is NOTHING:
        return 0
    if not (shown and isinstance(shown, dict | list)):
        return not confirms(truth, shown)
    members = shown.items() if isinstance(shown, dict) else enumerate(shown)
    truth = truth if type(truth) is type(shown) else NOTHING
    return sum(_unconfirmed(member, _member(truth, key)) for key, member in members)


def _listed(
    channel: ChannelTimeline, length: int, keys: Keys, before: Any, after: Any
) -> ListedFlicker:
    repeated = any(len(node.versions) > 1 for node in channel.trace.find(keys))
    return ListedFlicker(
        brief_pointer(keys),
        channel.position_of(length),
        brief_json(before),
        None if after is NOTHING else brief_json(after),
        LOADS if repeated else channel.truth.name,
        length,
    )
