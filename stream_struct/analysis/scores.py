"""How well a way does on one document: how early it is, and how often wrong."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Any, Literal

from stream_struct.analysis.channel import ChannelTimeline
from stream_struct.analysis.flicker import Difference, Keys, same, taken_back
from stream_struct.analysis.frame_way import count_unconfirmed
from stream_struct.analysis.loads import LOADS
from stream_struct.analysis.trace import Node, brief_json, brief_pointer
from stream_struct.analysis.way import Way
from stream_struct.parsing.pointers import member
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
    found: dict[tuple[int, Keys], tuple[Any, Any]] = {}
    wrong = count_unconfirmed(way.frame(channel.length), truth)
    for node in way.trace.restless:
        retractions = list(_retractions(way, node, looks))
        if not retractions:
            continue
        keys = way.trace.keys_to(node)
        own_truth = reduce(member, keys, truth)
        for length, (inner, before, after) in retractions:
            if (place := (length, keys + inner)) not in found:
                found[place] = before, after
                wrong += count_unconfirmed(before, reduce(member, inner, own_truth))
    places = sorted(found, key=itemgetter(0))[:most_listed]
    listed = [_listed(channel, *place, *found[place]) for place in places]
    seen = groupby(way.steps, key=lambda step: looks[bisect_left(looks, step[0])])
    first = next((look for look, steps in seen if list(steps)[-1][1]), None)
    if first is None:
        return Score(None, None, wrong, len(found), listed, None)
    time = channel.time_of(first)
    return Score(channel.position_of(first), time, wrong, len(found), listed, first)


def _retractions(way: Way, place: Node, looks: Sequence[int]) -> Iterator[tuple[int, Difference]]:
    """Compare what one place shows with what it showed, but only where a value was set."""
    trace, edits = way.trace, way.trace.edits
    versions = trace.versions(place)
    if place >= len(way.shown) or (
        len(versions) == 1 and way.shown[place] >= trace.ends[place] > 0
    ):
        return  # it was not shown until it was final
    since = way.shown[place]
    unsteady = [one for one in trace.ancestors(place) if trace.versions(one)[0] in trace.restless]
    if trace.types[place] == "number" and not (versions[1:] or unsteady):  # most need no lookups
        drafts = {
            bisect_left(looks, max(edits.lengths[number], since)): edits.values[number]
            for number in trace.edits_of(place)
        }
        for (_, old), (index, new) in pairwise(drafts.items()):
            if old is not NOTHING and not same(old, new):
                yield looks[index], ((), old, new)
        return
    shown = [node for node in versions if node < len(way.shown)]
    times = [way.shown[node] for node in shown]
    times += [
        edits.lengths[n] for one in shown for n in trace.edits_of(one) if edits.kinds[n] == "set"
    ]
    indexes = {bisect_left(looks, at) for at in times if at > since} - {bisect_left(looks, since)}
    for index in sorted(indexes):
        both = looks[index - 1], looks[index]
        if all(way.visible_version(node, at) == node for node in unsteady for at in both):
            old, new = (way.frame(at, place) for at in both)
            yield from ((both[1], difference) for difference in taken_back(old, new))


def _listed(
    channel: ChannelTimeline, length: int, keys: Keys, before: Any, after: Any
) -> ListedFlicker:
    repeated = any(len(channel.trace.versions(node)) > 1 for node in channel.trace.find(keys))
    return ListedFlicker(
        brief_pointer(keys),
        channel.position_of(length),
        brief_json(before),
        None if after is NOTHING else brief_json(after),
        LOADS if repeated else channel.truth.name,
        length,
    )
