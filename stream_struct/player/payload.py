"""A timeline as JSON for the player, in patches that hold only what is new.

`web/types.js` describes the same shapes. Values are sent as display text, because JavaScript would
round big integers and reorder keys.
"""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from itertools import chain
from operator import attrgetter, sub
from typing import Any, Final, get_args

from stream_struct.analysis.channel import ChannelTimeline
from stream_struct.analysis.columns import Integers, Rows, integers
from stream_struct.analysis.loads import LoadsProbe
from stream_struct.analysis.reasons import REASONS
from stream_struct.analysis.scores import Score, Unit, score
from stream_struct.analysis.timeline import Timeline
from stream_struct.analysis.trace import (
    Trace,
    brief_json,
    brief_pointer,
    scalar_text,
)
from stream_struct.analysis.way import Way
from stream_struct.controls import reword
from stream_struct.parsing.changes import keys_of
from stream_struct.parsing.habits import HABITS
from stream_struct.parsing.policies import NOTHING
from stream_struct.player.ending import describe_ending, wording_for

_compact_json: Final = partial(json.dumps, separators=(",", ":"))
_MOST_FLICKERS: Final = 500
_MOST_REPAIRS: Final = 5000
_SURROGATE: Final = re.compile("[\ud800-\udfff]")


class PatchWriter:
    """Remembers how much of a timeline has been sent."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._sent: dict[tuple[object, str], int] = defaultdict(int)
        self._is_first = True

    def take(self, status: str | None = None) -> str:
        """Return all that is new since the last call. A `status` is the message until the end."""
        timeline, wire, schema = self._timeline, self._timeline.wire, self._timeline.schema
        constants = {
            "shapes": [asdict(shape) for shape in schema.shapes] if schema else [],
            "reasons": list(REASONS.values()),
            "extractors": list(wire.extractors),
        } if self._is_first else None  # fmt: skip
        self._is_first = False
        patch = {
            "constants": constants,
            "dialect": timeline.dialect,
            "channels": [self._channel(channel) for channel in timeline.channels],
            "chunks": self._new(wire, "chunks"),
            "events": [[e.chunk, e.text, e.picks] for e in self._new(wire, "events")],
            "wireIsWhole": wire.is_whole,
            "schemaNotes": list(schema.notes) if schema else [],
            **describe_ending(timeline),
        }
        patch["message"] = patch["message"] or status
        return _compact_json(patch, default=_packed)

    def _new(self, owner: object, name: str) -> Any:
        """Return what one of an object's sequences has gained."""
        items = getattr(owner, name)
        sent, self._sent[owner, name] = self._sent[owner, name], len(items)
        return items.columns(sent) if isinstance(items, Rows) else items[sent:]

    def _columns(self, owner: object, *names: str) -> dict[str, Sequence[Any]]:
        return {name: self._new(owner, name) for name in names}

    def _channel(self, channel: ChannelTimeline) -> dict[str, Any]:
        reader = channel.reader
        fault = reader.fault and reword(str(reader.fault), wording_for(self._timeline))
        return {
            "kind": reader.kind,
            "name": reader.name,
            "choice": reader.choice,
            "aside": "withdrawn" if reader.withdrawn else "hosted" if reader.hosted else None,
            "hasDocument": reader.holds_document or channel.start is not None,
            "text": _whole(self._new(channel, "text")),
            "deltas": self._columns(channel, "offsets", "positions", "events")
            | {"times": [round(time, 3) for time in self._new(channel, "times")]},
            "start": channel.start,
            "length": channel.length,
            "trace": self._trace(channel.trace),
            "checkpoints": self._new(channel.recorder, "checkpoints"),
            "ways": [self._way(channel, way) for way in channel.ways.values()],
            "verdicts": self._verdicts(channel.loads),
            "parsesAt": channel.length if channel.parses_alone else None,
            "repairs": _repairs(channel) if self._timeline.ending else [],
            "laxAt": channel.recorder.lax_at,
            "fault": fault and {"offset": channel.fault_offset, "message": fault},
        }

    def _trace(self, trace: Trace) -> dict[str, Any]:
        touched, edits = self._new(trace, "touched"), self._columns(trace.edits, "nodes", "kept")
        texts = zip(self._new(trace.edits, "values"), edits["nodes"], edits["kept"], strict=True)
        return {
            "nodes": self._columns(trace, "parents", "keys", "types", "begins"),
            "edits": edits
            | self._columns(trace.edits, "lengths", "kinds")
            | {"texts": [_text(value, trace.values[node], kept) for value, node, kept in texts]},
            "touched": touched,
            "ends": integers(trace.ends[node] for node in touched),
            "problems": {node: trace.problems[node] for node in touched if node in trace.problems},
            "doubts": {node: trace.doubts[node] for node in touched if node in trace.doubts},
        }

    def _way(self, channel: ChannelTimeline, way: Way) -> dict[str, Any]:
        is_scored = self._timeline.ending and channel.trace and not self._timeline.only
        units = get_args(Unit) if is_scored else ()
        return {
            "name": way.name,
            "trace": None if way.trace is channel.trace else self._trace(way.trace),
            **self._columns(way, "shown", "reasons", "steps", "notches", "replaced"),
            "accepted": way.accepted,
            "tried": way.tried,
            "sampled": way.sampled,
            "warning": _whole(way.warning),
            "release": way.release,
            "scores": {u: _score(score(channel, way.name, u, _MOST_FLICKERS)) for u in units}
            or None,
        }

    def _verdicts(self, probe: LoadsProbe) -> list[list[Any]]:
        """Give a run of prefixes with one verdict as its first length, its last and the error."""
        rows: list[list[Any]] = []
        for length, error in self._new(probe, "verdicts"):
            if rows and rows[-1][1:] == [length - 1, error]:
                rows[-1][1] = length
            else:
                rows.append([length, length, error])
        return rows


def _packed(column: Integers) -> str:
    """Write each integer as its difference from the last, which takes a third of the digits."""
    return _compact_json([*map(sub, column, chain([0], column))])


def _text(value: Any, final: Any, kept: int) -> str | None:
    """Write what an edit shows. Only a number's final value is given whole, however long."""
    if isinstance(value, str):
        return _whole(value[kept:])
    if value is NOTHING or isinstance(value, dict | list):
        return None if value is NOTHING else ""
    return scalar_text(value) if value == final else brief_json(value)


def _repairs(channel: ChannelTimeline) -> list[dict[str, Any]]:
    return [
        {
            "kind": repair.kind,
            "habit": HABITS[repair.kind],
            "offset": min(repair.offset, channel.size - 1),  # a repeated call's is at the very end
            "path": brief_pointer(keys_of(repair)),
            "node": next(reversed(channel.trace.find(keys_of(repair))), None),
        }
        for repair in sorted(channel.reader.repairs, key=attrgetter("offset"))[:_MOST_REPAIRS]
    ]


def _score(result: Score) -> dict[str, Any]:
    return {
        "firstLength": result.first_length,
        "firstPosition": result.first_position,
        "firstTime": result.first_time,
        "wrong": result.wrong,
        "takenBack": result.taken_back,
        "flickers": [
            [one.path, one.position, one.length, one.before, one.after, one.avoided_by]
            for one in result.flickers
        ],
    }


def _whole(text: str) -> str:
    """Replace lone surrogates, two of which JavaScript could count as one character."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
