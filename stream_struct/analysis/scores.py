"""How well each way of rendering does on one document: how early, and how often wrong."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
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

    A string's own beginning is not wrong, and its growth is no flicker.
    """

    first_position: int | None
    first_time: float | None
    wrong: int
    flickers: list[Flicker]


def score(channel: ChannelHistory, way: Way, unit: Unit) -> Score:
    """Score a policy, or waiting for `json.loads`, on a channel that has a document."""
    start = channel.start or 0

    def next_look(length: int) -> int:
        if unit == "character":
            return length
        return min(channel.arrival_of(length).offset - start, channel.length)

    wrong, flickers = 0, []
    if way != "json.loads":
        replaced = {node.replaces for node in channel.trace.nodes}
        for node in channel.trace.nodes:
            if node not in replaced and (node.replaces or (way == "eager" and node.drafts)):
                seen = list(_seen(_states(node, way), next_look))
                wrong += sum(text is not None and not _is_final(node, text) for _, text in seen)
                flickers += _flickers(channel, node, seen)
    flickers.sort(key=lambda flicker: flicker.position)

    steps = loads_steps(channel) if way == "json.loads" else channel.trace.steps[way]
    first = _first_field(steps, next_look)
    if first is None:
        return Score(None, None, wrong, flickers)
    return Score(channel.position_of(first), channel.arrival_of(first).time, wrong, flickers)


def _first_field(steps: Steps, next_look: Callable[[int], int]) -> int | None:
    states = [(length, "fields" if count else None) for length, count in steps]
    return next((length for length, text in _seen(states, next_look) if text), None)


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
        earlier = _text(node)
    return states


def _seen(states: list[_State], next_look: Callable[[int], int]) -> Iterator[_State]:
    """Keep the states that last until the UI looks, and differ from what it saw before."""
    looks = {next_look(length): text for length, text in states}
    previous = None
    for length, text in looks.items():
        if text != previous:
            yield length, text
        previous = text


def _flickers(channel: ChannelHistory, node: Node, seen: list[_State]) -> list[Flicker]:
    remedy = "json.loads" if node.replaces else "growing"
    return [
        Flicker(node.path, channel.position_of(length), before, after, remedy)
        for (_, before), (length, after) in pairwise(seen)
        if before is not None
    ]


def _text(node: Node) -> str:
    return "…" if node.end is None else brief_json(node.value)


def _is_final(node: Node, text: str) -> bool:
    if node.end is None:
        return node.type != "number" and text == _text(node)
    return _text(node) in (text, f"{text}.0")  # 4 is a right value for 4.0
