"""A timeline as JSON for the player, in patches that hold only what is new.

`player/types.js` describes the same shapes. Values are sent as display text, because JavaScript
would round big integers and reorder keys.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Final, TypeVar, get_args

from stream_struct.analysis.growth import accepted_prefixes
from stream_struct.analysis.loads import EVERY_PREFIX_UP_TO
from stream_struct.analysis.scores import WAYS, Score, Unit, score
from stream_struct.analysis.timeline import ChannelHistory, Timeline
from stream_struct.analysis.trace import Node, scalar_text
from stream_struct.errors import InvalidJSONError
from stream_struct.parsing.machine import POLICIES

Patch = dict[str, Any]

_T = TypeVar("_T")
_MOST_FLICKERS: Final = 500
_SURROGATE: Final = re.compile("[\ud800-\udfff]")


class PatchWriter:
    """Remembers how much of a timeline has been sent."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._sent: dict[object, int] = defaultdict(int)

    def take(self) -> Patch:
        """Return all that is new since the last call."""
        timeline, wire, schema = self._timeline, self._timeline.wire, self._timeline.schema
        shapes = self._new("shapes", schema.shapes if schema else [])
        return {
            "dialect": timeline.dialect,
            "deltas": [
                [arrival.channel, _whole(arrival.text), round(arrival.time, 3), arrival.event]
                for arrival in self._new("arrivals", timeline.arrivals)
            ],
            "channels": [self._channel(channel) for channel in timeline.channels],
            "chunks": self._new("chunks", wire.chunks),
            "events": [[e.chunk, e.text, e.picks] for e in self._new("events", wire.events)],
            "wireIsWhole": wire.is_whole,
            "extractors": list(wire.extractors),
            "shapes": [asdict(shape) for shape in shapes] or None,
            "notes": list(schema.notes) if schema else [],
            "ending": timeline.ending,
            "message": timeline.message,
        }

    def _new(self, key: object, items: Sequence[_T]) -> Sequence[_T]:
        sent, self._sent[key] = self._sent[key], len(items)
        return items[sent:]

    def _channel(self, channel: ChannelHistory) -> dict[str, Any]:
        trace, track = channel.trace, channel.track
        touched = sorted(set(self._new((trace, "nodes"), trace.touched)), key=lambda node: node.id)
        return {
            "kind": track.kind,
            "name": track.name,
            "choice": track.choice,
            "start": channel.start,
            "length": channel.length,
            "nodes": [_node(node) for node in touched],
            "runs": [
                [n, at, _whole(text)] for n, at, text in self._new((trace, "runs"), trace.runs)
            ],
            "steps": {
                policy: self._new((trace, policy), trace.steps[policy]) for policy in POLICIES
            },
            "verdicts": self._verdicts(channel),
            "accepted": accepted_prefixes(channel),
            "fault": _fault(channel),
            "scores": _scores(channel) if self._timeline.ending and trace.nodes else None,
        }

    def _verdicts(self, channel: ChannelHistory) -> list[list[Any]]:
        """Leave out a verdict that repeats the one before it, unless prefixes were skipped."""
        rows: list[list[Any]] = []
        for verdict in self._new(channel.loads, channel.loads.verdicts):
            row = [verdict.length, verdict.error, verdict.fields]
            if not rows or row[1:] != rows[-1][1:] or verdict.length >= EVERY_PREFIX_UP_TO:
                rows.append(row)
        return rows


def _node(node: Node) -> list[Any]:
    has_text = node.end is not None and node.is_field and node.type != "string"
    return [
        node.id,
        node.parent and node.parent.id,
        node.key,
        node.type,
        node.begin,
        node.end,
        [node.shown.get(policy) for policy in POLICIES],
        scalar_text(node.value) if has_text else None,
        list(node.drafts),
        node.replaces and node.replaces.id,
        node.problem,
    ]


def _fault(channel: ChannelHistory) -> dict[str, Any] | None:
    fault = channel.track.fault
    if fault is None:
        return None
    stopped_at = (channel.start or 0) + channel.trace.valid
    offset = fault.offset if isinstance(fault, InvalidJSONError) else stopped_at
    return {"offset": offset, "message": str(fault)}


def _scores(channel: ChannelHistory) -> dict[str, Any]:
    return {
        unit: {way: _score(score(channel, way, unit, _MOST_FLICKERS)) for way in WAYS}
        for unit in get_args(Unit)
    }


def _score(result: Score) -> dict[str, Any]:
    return {
        "firstPosition": result.first_position,
        "firstTime": result.first_time,
        "wrong": result.wrong,
        "takenBack": result.taken_back,
        "flickers": [
            [flicker.path, flicker.position, flicker.before, flicker.after, flicker.avoided_by]
            for flicker in result.flickers
        ],
    }


def _whole(text: str) -> str:
    """Replace lone surrogates, two of which JavaScript could count as one character."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
