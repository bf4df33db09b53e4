"""A way made from any parser's frames, by keeping only what differs from one to the next."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import Any, Final

from stream_struct.analysis.flicker import differences, grows
from stream_struct.analysis.trace import TYPES, Edit, Node, Trace, Way, blank, count_fields
from stream_struct.errors import LimitError
from stream_struct.parsing.grammar import MAX_DEPTH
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
            parent = self._trace.find(keys[:-1])[-1] if keys else None
            self._change(parent, str(keys[-1]) if keys else "", before, after)
            gain += count_fields(after) - count_fields(before)
            replaced |= before is not NOTHING and not grows(before, after)
        self._frame = frame
        self.way.accepted += 1
        self.way.count(length, gain, replaced=replaced)
        if len(self._trace.nodes) + len(self._trace.edits) > MAX_EDITS:
            raise LimitError(
                f"The frames of {self.way.name} change more than {MAX_EDITS:,} values, "
                "which is past the player's limit."
            )

    def confirm(self, document: Way, length: int) -> None:
        """Mark what the whole document, as a policy has it, confirms and makes final."""
        if self._trace.roots:
            truth = (next(reversed(document.trace.roots), None), document.frame(length))
            self._confirm(self._trace.roots, self._frame, *truth)

    def _change(self, parent: Node | None, key: str, before: Any, after: Any) -> None:
        versions = (parent.members or {}).get(key) if parent else self._trace.roots
        node = versions[-1] if versions else None
        if node is not None and node.type != TYPES.get(type(after)):
            if before is not NOTHING:
                node.value = before  # if it comes back, only the difference is recorded
                self._trace.edit(Edit(node.id, self._at, "set", NOTHING))
            node = None
        if after is NOTHING:
            return
        if node is None:
            node = self._trace.begin(parent, key, TYPES[type(after)], self._at)
            self.way.shown.append(self._at)
            self._update(node, blank(node.type), after, hidden=False)
        elif before is NOTHING:
            self._update(node, node.value, after, hidden=True)
        else:
            self._update(node, before, after, hidden=False)

    def _update(self, node: Node, before: Any, after: Any, *, hidden: bool) -> None:
        if node.members is not None:
            if hidden:
                self._trace.edit(Edit(node.id, self._at, "set", blank(node.type)))
            old = dict(_members(before))
            for key, member in _members(after):
                if (earlier := old.pop(key, NOTHING)) is NOTHING:
                    self._change(node, key, NOTHING, member)
                elif any(differences(earlier, member)):
                    self._change(node, key, earlier, member)
            for key, earlier in old.items():
                self._change(node, key, earlier, NOTHING)
        elif hidden or not grows(before, after):
            kept = _common_length(before, after) if node.type == "string" else 0
            self._trace.edit(Edit(node.id, self._at, "set", after, kept))
        elif after != before:
            self._trace.edit(Edit(node.id, self._at, "append", after[len(before) :]))

    def _confirm(self, versions: list[Node], last: Any, twin: Node | None, truth: Any) -> int:
        """Mark the values of one place, and return the length at which it last changed."""
        settled = 0
        for node in versions:
            shown = last if node is versions[-1] else NOTHING
            settled = max(settled, node.edits[-1].at if node.edits else node.begin)
            if node.members:
                shown_members = dict(_members(shown))
                truths = dict(_members(truth)) if TYPES.get(type(truth)) == node.type else {}
                twins = (twin and twin.members) or {}
                for key, inner in node.members.items():
                    inner_twin = twins[key][-1] if key in twins else None
                    values = (shown_members.get(key, NOTHING), inner_twin, truths.get(key, NOTHING))
                    settled = max(settled, self._confirm(inner, *values))
            node.doubts = _doubts(node, truth)
            if twin and twin.end and shown == truth and confirms(truth, shown):
                node.end, node.value, node.problem = max(settled, twin.end), shown, twin.problem
            self._trace.touched.append(node)
        return settled


def confirms(truth: Any, shown: Any) -> bool:
    """Whether a value bears out what was shown for it, members aside. 4 is right for 4.0."""
    if truth is NOTHING or TYPES.get(type(shown)) != TYPES[type(truth)]:
        return False
    return isinstance(shown, dict | list) or shown == truth or grows(shown, truth)


def _doubts(node: Node, truth: Any) -> tuple[int, ...]:
    first = blank(node.type)
    right = {node.begin: first is NOTHING or confirms(truth, first)}
    size, is_right = 0, right[node.begin]
    for _, at, kind, value, _ in node.edits:
        if kind == "append":
            is_right, size = is_right and truth.startswith(value, size), size + len(value)
        elif value is not NOTHING:
            is_right, size = confirms(truth, value), len(value) if node.type == "string" else 0
        right[at] = is_right
    flips: list[int] = []
    for at, is_right in right.items():
        if is_right == len(flips) % 2:
            flips.append(at)
    return tuple(flips)


def _members(value: Any) -> Iterable[tuple[str, Any]]:
    if isinstance(value, list):
        return zip(map(str, range(len(value))), value, strict=True)
    return value.items() if isinstance(value, dict) else ()


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while containers := [one for one in level if isinstance(one, dict | list)]:
        depth += 1
        level = [m for one in containers for m in (one.values() if type(one) is dict else one)]
    return depth


def _common_length(one: str, other: str) -> int:
    sizes = range(1, min(len(one), len(other)) + 1)
    return bisect_left(sizes, True, key=lambda size: one[:size] != other[:size])
