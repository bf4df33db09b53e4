"""Frames as JSON Patch operations, made without building or comparing the frames.

The parser's open containers say what the policy shows, and its changes say where to look. So a
patch costs in proportion to what is new.
"""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any, NamedTuple

from stream_struct.parsing.changes import Change, keys_of
from stream_struct.parsing.machine import Machine
from stream_struct.parsing.pointers import pointer_step
from stream_struct.parsing.policies import NOTHING
from stream_struct.parsing.tree import Level
from stream_struct.streaming.channel import Rules
from stream_struct.streaming.views import Frames

Operation = dict[str, Any]
_Slot = str | int


class _OpenContainer(NamedTuple):
    """An open container as of the last patch, and the slot in it that was being filled."""

    container: Any
    slot: _Slot
    path: str | None  # `None` for the list that stands in for the root's parent

    def path_of(self, slot: _Slot) -> str:
        return "" if self.path is None else self.path + pointer_step(slot)


class Patches(Frames):
    """Hands out, for each frame, the operations that make it from the one before."""

    log_changes = True

    def __init__(self, rules: Rules, min_interval: float, *, append: bool) -> None:
        super().__init__(rules, min_interval, self._patch)
        self._append = append
        self._root: list[Any] = []
        self._parents = [_OpenContainer(self._root, 0, None)]
        self._leaf: Any = NOTHING  # the unfinished scalar that was shown in the innermost parent

    def _patch(self, document: Machine) -> list[Operation]:
        changes = document.take_changes()
        runs = [change.value for change in takewhile(lambda c: c.kind == "appended", changes)]
        if isinstance(self._leaf, str) and len(runs) == len(changes):  # most deltas
            parent, text = self._parents[-1], "".join(runs)
            return self._grow(
                parent.path_of(parent.slot), text, None if self._append else document.leaf()
            )
        if document.done:
            self._root[:] = [document.leaf()]
        finished, still_open = self._finished_slots(changes)
        operations = list(self._finish(finished, "".join(runs)))
        was_shown = self._leaf is not NOTHING and not finished[still_open - 1]
        del self._parents[still_open:]
        return operations + self._open(document, was_shown=was_shown)

    def _finished_slots(self, changes: list[Change]) -> tuple[list[list[_Slot]], int]:
        """Return the slots filled in each parent, in order, and how many parents are still open."""
        finished: list[list[_Slot]] = [[] for _ in self._parents]
        still_open = len(finished)
        for change in changes:
            if change.kind == "completed" and len(keys := keys_of(change)) < still_open:
                finished[len(keys)].append(keys[-1] if keys else 0)
                still_open = len(keys) + 1
        return finished, still_open

    def _finish(self, finished: list[list[_Slot]], text: str) -> Iterator[Operation]:
        """Bring the parents up to date from the inside out. The first slot may have been shown."""
        for parent, slots in zip(reversed(self._parents), reversed(finished), strict=True):
            if not slots:
                continue
            is_innermost = parent is self._parents[-1]
            if is_innermost and self._leaf is not NOTHING and slots[0] not in slots[1:]:
                path, value = parent.path_of(slots[0]), parent.container[slots[0]]
                if isinstance(self._leaf, str):
                    yield from self._grow(path, text, value)
                elif repr(value) != repr(self._leaf):  # `==` takes 1, 1.0 and true for the same
                    yield {"op": "replace", "path": path, "value": value}
            was_shown = not is_innermost or self._leaf is not NOTHING
            # `add` also overwrites the value of a repeated key.
            for slot in dict.fromkeys(slots[1:] if was_shown else slots):
                yield {"op": "add", "path": parent.path_of(slot), "value": parent.container[slot]}

    def _open(self, document: Machine, *, was_shown: bool) -> list[Operation]:
        """Show what is unfinished inside the innermost open parent, and note the parents."""
        parents, depth = self._parents, len(self._parents) - 1
        levels: list[Level] = [(self._root, None), *document.levels()][depth:]
        path = parents.pop().path
        for container, key in levels:
            parents.append(
                parent := _OpenContainer(container, len(container) if key is None else key, path)
            )
            path = parent.path_of(parent.slot)
        value = self._leaf = NOTHING if document.done else document.leaf()
        for container, key in reversed(levels[1:]):
            value = _with(container, key, value)
        container, slot, _ = outer = parents[depth]
        if value is NOTHING:
            if not was_shown:
                return []
            if isinstance(slot, int) or slot not in container:  # `eager` has lost a number
                return [{"op": "remove", "path": outer.path_of(slot)}]
            value = container[slot]  # of a repeated key
        return [
            {"op": "replace" if was_shown else "add", "path": outer.path_of(slot), "value": value}
        ]

    def _grow(self, path: str, text: str, whole: Any) -> list[Operation]:
        if not text:
            return []
        kind, value = ("append", text) if self._append else ("replace", whole)
        return [{"op": kind, "path": path, "value": value}]


def _with(container: Any, key: str | None, value: Any) -> Any:
    if value is NOTHING:
        return container.copy()
    return [*container, value] if key is None else container | {key: value}
