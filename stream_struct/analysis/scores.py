"""How well each way of rendering does on one document: how early, and how often wrong."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Final, Literal

from stream_struct.analysis.growth import Steps, loads_steps
from stream_struct.analysis.timeline import ChannelHistory
from stream_struct.analysis.trace import Node, brief_json
from stream_struct.parsing.machine import POLICIES, Policy

Way = Policy | Literal["json.loads"]
WAYS: Final[tuple[Way, ...]] = ("json.loads", *POLICIES)

Unit = Literal["delta", "character"]
"""When the UI looks: after each delta, as a real one does, or after each character."""

# A length of the document, with what one path shows from then on.
_State = tuple[int, str | None]


@dataclass(frozen=True, slots=True)
class Flicker:
    """A shown value that vanished (`after` is `None`) or was replaced, at a stream position."""

    path: str
    position: int
    before: str
    after: str | None
    avoided_by: str


@dataclass(frozen=True, slots=True)
class Score:
    """`wrong` counts the values shown that the finished document does not confirm.

    A string's own beginning is not wrong, and its growth is no flicker. `taken_back` counts the
    flickers, listed or not.
    """

    first_position: int | None
    first_time: float | None
    wrong: int
    taken_back: int
    flickers: list[Flicker]


def score(channel: ChannelHistory, way: Way, unit: Unit, most_listed: int | None = None) -> Score:
    """Score a policy, or waiting for `json.loads`, on a channel that has a document."""
    start = channel.start or 0

    def next_look(length: int) -> int:
        if unit == "character":
            return length
        return min(channel.arrival_of(length).offset - start, channel.length)

    wrong, retractions = 0, []
    if way != "json.loads":
        replaced = {node.replaces for node in channel.trace.nodes}
        for node in channel.trace.nodes:
            if (node.replaces or (way == "eager" and node.drafts)) and node not in replaced:
                seen, right = list(_seen(_states(node, way), next_look)), _right_texts(node)
                wrong += sum(text not in right for _, text in seen)
                retractions += [
                    (length, node, before, after)
                    for (_, before), (length, after) in pairwise(seen)
                    if before is not None
                ]
    retractions.sort(key=itemgetter(0))
    flickers = [
        Flicker(node.path, channel.position_of(length), before, after, _remedy(node))
        for length, node, before, after in retractions[:most_listed]
    ]

    steps = loads_steps(channel) if way == "json.loads" else channel.trace.steps[way]
    first = _first_field(steps, next_look)
    if first is None:
        return Score(None, None, wrong, len(retractions), flickers)
    time = channel.arrival_of(first).time
    return Score(channel.position_of(first), time, wrong, len(retractions), flickers)


def _first_field(steps: Steps, next_look: Callable[[int], int]) -> int | None:
    looks = groupby(steps, key=lambda step: next_look(step[0]))
    return next((length for length, seen in looks if list(seen)[-1][1]), None)


def _states(last: Node, policy: Policy) -> list[_State]:
    """List what a path shows over time, through all the values of a repeated key."""
    chain = [last]
    while chain[-1].replaces is not None:
        chain.append(chain[-1].replaces)
    states: list[_State] = []
    earlier = None
    for node in reversed(chain):
        if policy == "eager" and node.drafts:
            states += [(length, text or earlier) for length, text in node.drafts]
        elif policy in node.shown:
            states.append((node.shown[policy], _text(node)))
        earlier = None if node is last else _text(node)
    return states


def _seen(states: list[_State], next_look: Callable[[int], int]) -> Iterator[_State]:
    """Keep the states that last until the UI looks, and differ from what it saw before."""
    looks = {next_look(length): text for length, text in states}
    previous = None
    for length, text in looks.items():
        if text != previous:
            yield length, text
        previous = text


def _remedy(node: Node) -> str:
    return "json.loads" if node.replaces else "growing"


def _text(node: Node) -> str:
    return "…" if node.end is None else brief_json(node.value)


def _right_texts(node: Node) -> tuple[str | None, ...]:
    """Return what may be shown for a value without being wrong; `None` is nothing."""
    text = _text(node)
    if node.end is None:
        return (None,) if node.type == "number" else (None, text)
    return None, text, text.removesuffix(".0")  # 4 is a right value for 4.0
