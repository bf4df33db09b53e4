"""A way made from any parser's frames, by keeping only what differs from one to the next."""

from bisect import bisect_left
from typing import Any, Final

from stream_struct.analysis.columns import NONE
from stream_struct.analysis.flicker import differences, grows, same
from stream_struct.analysis.trace import TYPES, Key, Node, Trace, blank, count_fields, members_of
from stream_struct.analysis.way import Way
from stream_struct.errors import LimitError
from stream_struct.parsing.grammar import MAX_DEPTH
from stream_struct.parsing.pointers import member
from stream_struct.parsing.policies import NOTHING

# More than `json.loads` can make of the longest text that the player takes.
MAX_EDITS: Final = 600_000


class FrameRecorder:
    """Takes frames of plain JSON in order. They must not be changed afterwards."""

    def __init__(self, name: str) -> None:
        self.way = Way(name, Trace())
        self._trace = self.way.trace
        self._frame: Any = NOTHING
        self._at = 0

    def add(self, length: int, frame: Any) -> None:
        """Record the frame made of a prefix, unless it nests deeper than a document may."""
        changes = list(differences(self._frame, frame))
        if any(len(keys) + _depth(after) > MAX_DEPTH for keys, _, after in changes):
            return
        self._at, gain, replaced = length, 0, False
        for keys, before, after in changes:
            parent = self._trace.find(keys[:-1])[-1] if keys else NONE
            self._change(parent, keys[-1] if keys else "", before, after)
            gain += count_fields(after) - count_fields(before)
            replaced |= before is not NOTHING and not grows(before, after)
        self._frame = frame
        self.way.accepted += 1
        self.way.count(length, gain, replaced=replaced)
        if len(self._trace) + len(self._trace.edits) > MAX_EDITS:
            raise LimitError(
                f"The frames of {self.way.name} change more than {MAX_EDITS:,} values, "
                "which is past the player's limit."
            )

    def confirm(self, document: Way, length: int) -> None:
        """Mark what the whole document, as a policy has it, confirms and makes final."""
        if self._trace:
            twin = document.trace.latest(NONE, "")
            self._confirm(0, self._frame, document.trace, twin, document.frame(length))

    def _change(self, parent: Node, key: Key, before: Any, after: Any) -> None:
        trace, kind = self._trace, TYPES.get(type(after))
        node = trace.latest(parent, key)
        if node is not None and trace.types[node] != kind:
            if before is not NOTHING:
                trace.values[node] = before  # if it comes back, only the difference is recorded
                trace.edit(node, self._at, "set", NOTHING)
            node = None
        if kind is None:
            return
        if node is None:
            node = trace.begin(parent, key, kind, self._at)
            self.way.shown.append(self._at)
            self._update(node, blank(kind), after, hidden=False)
        elif before is NOTHING:
            self._update(node, trace.values[node], after, hidden=True)
        else:
            self._update(node, before, after, hidden=False)

    def _update(self, node: Node, before: Any, after: Any, *, hidden: bool) -> None:
        trace = self._trace
        if node in trace.members:
            if hidden:
                trace.edit(node, self._at, "set", blank(trace.types[node]))
            old = dict(members_of(before))
            for key, value in members_of(after):
                earlier = old.pop(key, NOTHING)
                if earlier is NOTHING or any(differences(earlier, value)):
                    self._change(node, key, earlier, value)
            for key, earlier in old.items():
                self._change(node, key, earlier, NOTHING)
        elif hidden or not grows(before, after):
            kept = _common_length(before, after) if isinstance(after, str) else 0
            trace.edit(node, self._at, "set", after, kept)
        elif after != before:
            trace.edit(node, self._at, "append", after[len(before) :])

    def _confirm(
        self, place: Node, last: Any, document: Trace, twin: Node | None, truth: Any
    ) -> int:
        """Mark the values of one place, and return the length at which it last changed."""
        trace, settled = self._trace, 0
        versions = trace.versions(place)
        for node in versions:
            shown, edits = last if node == versions[-1] else NOTHING, trace.edits_of(node)
            settled = max(settled, trace.edits.lengths[edits[-1]] if edits else trace.begins[node])
            is_alike = TYPES.get(type(truth)) == trace.types[node]
            for key, inner in members_of(trace.members.get(node)):
                inner_twin = document.latest(twin, key) if is_alike and twin is not None else None
                inner_truth = member(truth, key) if is_alike else NOTHING
                changed = self._confirm(
                    inner, member(shown, key), document, inner_twin, inner_truth
                )
                settled = max(settled, changed)
            trace.doubts.pop(node, None)
            if doubts := _doubts(trace, node, truth):
                trace.doubts[node] = doubts
            if twin is None or not (
                document.ends[twin] and shown == truth and confirms(truth, shown)
            ):
                trace.touched.append(node)
                continue
            trace.end(node, max(settled, document.ends[twin]), shown)
            if twin in document.problems:
                trace.problems[node] = document.problems[twin]
        return settled


def confirms(truth: Any, shown: Any) -> bool:
    """Whether a value bears out what was shown for it, members aside. 4 is right for 4.0."""
    if truth is NOTHING or TYPES.get(type(shown)) != TYPES[type(truth)]:
        return False
    return isinstance(shown, dict | list) or shown == truth or grows(shown, truth)


def count_unconfirmed(shown: Any, truth: Any) -> int:
    """Count the fields and the empty containers that the finished document does not bear out."""
    if shown is truth or shown is NOTHING or same(shown, truth):
        return 0
    if not (shown and isinstance(shown, dict | list)):
        return int(not confirms(truth, shown))
    truth = truth if type(truth) is type(shown) else NOTHING
    return sum(count_unconfirmed(inner, member(truth, key)) for key, inner in members_of(shown))


def _doubts(trace: Trace, node: Node, truth: Any) -> tuple[int, ...]:
    first, edits = blank(trace.types[node]), trace.edits
    size, is_right = 0, first is NOTHING or confirms(truth, first)
    right = {trace.begins[node]: is_right}
    for number in trace.edits_of(node):
        value = edits.values[number]
        if edits.kinds[number] == "append":
            is_right, size = is_right and truth.startswith(value, size), size + len(value)
        elif value is not NOTHING:
            is_right, size = confirms(truth, value), len(value) if isinstance(value, str) else 0
        right[edits.lengths[number]] = is_right
    flips: list[int] = []
    for at, is_right in right.items():
        if is_right == len(flips) % 2:
            flips.append(at)
    return tuple(flips)


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while containers := [one for one in level if isinstance(one, dict | list)]:
        depth += 1
        level = [m for one in containers for m in (one.values() if type(one) is dict else one)]
    return depth


def _common_length(one: str, other: str) -> int:
    sizes = range(1, min(len(one), len(other)) + 1)
    return bisect_left(sizes, True, key=lambda size: one[:size] != other[:size])
