"""The values of one document over time.

A frame for each character would be quadratic, so a value is kept once, with the edits that it went
through. Time is a *length*: how many characters of the document's own text have arrived. Every
column here only grows, so that a live stream can be sent in patches.
"""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any, Final, Literal

from stream_struct.analysis.columns import NONE, integers
from stream_struct.parsing.pointers import member, pointer_step
from stream_struct.parsing.policies import NOTHING
from stream_struct.wire.fields import json_text

Node = int
"""The number of a value, in order of arrival. The root is 0."""
Key = str | int
NodeType = Literal["object", "array", "string", "number", "boolean", "null"]
EditKind = Literal["set", "append", "spell"]

LONGEST_BRIEF: Final = 40
_LONGEST_KEY: Final = 200
TYPES: Final[dict[type, NodeType]] = {
    dict: "object",
    list: "array",
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    type(None): "null",
}
_BLANKS: Final[dict[NodeType, Any]] = {"object": {}, "array": [], "string": ""}


class Edits:
    """The changes to all values, in order. `set` replaces a value, or hides it with `NOTHING`.

    `append` adds text at once, and `spell` adds a character at each length from its own on. A
    string that is set begins with the first `kept` characters of the last one.
    """

    def __init__(self) -> None:
        self.nodes, self.lengths, self.kept = integers(), integers(), integers()
        self.kinds: list[EditKind] = []
        self.values: list[Any] = []

    def __len__(self) -> int:
        return len(self.nodes)


class Trace:
    """A tree of values, as columns with an entry for each node.

    A value is blank from its `begin`, and has its final `value` from its `end`, which is 0 until
    then. A repeated key gives one place several versions, and the first stands for the place.
    """

    def __init__(self) -> None:
        self.parents, self.begins, self.ends = integers(), integers(), integers()
        self.keys: list[Key] = []
        self.types: list[NodeType] = []
        self.values: list[Any] = []
        self.members: dict[Node, Any] = {}  # of each container, a dict or a list of places
        self.problems: dict[Node, str] = {}
        # Where the finished document stops confirming a value, starts to again, and so on.
        self.doubts: dict[Node, tuple[int, ...]] = {}
        self.touched = integers()  # a node is listed whenever its end, problem or doubts change
        self.edits = Edits()
        self.restless: dict[Node, None] = {}  # the places that may flicker
        self.fields = 0
        self._versions: dict[Node, list[Node]] = {}  # if there are several
        self._edit_counts = integers()
        self._edits_by_node: tuple[Sequence[int], Sequence[int]] | None = None

    def __len__(self) -> int:
        return len(self.types)

    def begin(self, parent: Node, key: Key, kind: NodeType, at: int) -> Node:
        """Add a value. The `parent` of the root is `NONE`."""
        node, siblings = len(self.types), self.members.get(parent)
        if type(siblings) is dict:
            place = siblings.setdefault(key, node)
        elif siblings is None:
            place = 0
        else:
            if key == len(siblings):
                siblings.append(node)
            place = siblings[key]
        if place != node:
            self._versions[node] = self._versions.setdefault(place, [place])
            self._versions[node].append(node)
            self.restless[place] = None
        if kind in ("object", "array"):
            self.members[node] = _BLANKS[kind].copy()
        else:
            self.fields += 1
        self.parents.append(parent)
        self.begins.append(at)
        self.ends.append(0)
        self.keys.append(key)
        self.types.append(kind)
        self.values.append(NOTHING)
        self._edit_counts.append(0)
        self._edits_by_node = None
        return node

    def edit(self, node: Node, at: int, kind: EditKind, value: Any, kept: int = 0) -> None:
        """Change a value."""
        if kind == "set" and (self._edit_counts[node] or self.types[node] in _BLANKS):
            self.restless[self.versions(node)[0]] = None
        edits = self.edits
        edits.nodes.append(node)
        edits.lengths.append(at)
        edits.kinds.append(kind)
        edits.values.append(value)
        edits.kept.append(kept)
        self._edit_counts[node] += 1
        self._edits_by_node = None

    def end(self, node: Node, at: int, value: Any) -> None:
        """Make a value final."""
        self.ends[node], self.values[node] = at, value
        self.touched.append(node)

    def versions(self, node: Node) -> Sequence[Node]:
        """Return all the values that have had a node's place."""
        return self._versions.get(node) or (node,)

    def latest(self, parent: Node, key: Key) -> Node | None:
        """Return the last value to have had a place, if any has."""
        if parent == NONE:
            return self.versions(0)[-1] if self.types else None
        place = member(self.members.get(parent), key)
        return None if place is NOTHING else self.versions(place)[-1]

    def find(self, keys: Iterable[Key]) -> list[Node]:
        """Return the last value at each place from the root along some keys, while there is one."""
        found = [NONE]
        for key in ("", *keys):
            if (node := self.latest(found[-1], key)) is None:
                break
            found.append(node)
        return found[1:]

    def ancestors(self, node: Node) -> Iterator[Node]:
        """Yield the containers around a value, innermost first."""
        while (node := self.parents[node]) != NONE:
            yield node

    def keys_to(self, node: Node) -> tuple[Key, ...]:
        """Return the steps from the root to a value."""
        return tuple(self.keys[one] for one in [node, *self.ancestors(node)][-2::-1])

    def edits_of(self, node: Node) -> Sequence[int]:
        """Return the numbers of one value's edits."""
        if self._edits_by_node is None:
            order = sorted(range(len(self.edits)), key=self.edits.nodes.__getitem__)
            starts = accumulate(self._edit_counts, initial=0)
            self._edits_by_node = integers(order), integers(starts)
        numbers, firsts = self._edits_by_node
        return numbers[firsts[node] : firsts[node + 1]]

    def own_value(self, node: Node, length: int) -> Any:
        """Return a value at a length. An unfinished container is given without its members."""
        if 0 < self.ends[node] <= length:
            return self.values[node]
        edits, numbers, added = self.edits, self.edits_of(node), []
        count = bisect_right(numbers, length, key=edits.lengths.__getitem__)
        for number in reversed(numbers[:count]):
            kind, value = edits.kinds[number], edits.values[number]
            if kind == "set":
                break
            added.append(value[: length - edits.lengths[number] + 1] if kind == "spell" else value)
        else:
            value = blank(self.types[node])
        return value + "".join(reversed(added)) if added else value


def blank(kind: NodeType) -> Any:
    """Return what a value is as it begins: empty, or `NOTHING`. It is shared, so read only."""
    return _BLANKS.get(kind, NOTHING)


def members_of(value: Any) -> Iterable[tuple[Key, Any]]:
    """Return the members of an object or an array, with their keys. A scalar has none."""
    if isinstance(value, list):
        return enumerate(value)
    return value.items() if isinstance(value, dict) else ()


def count_fields(value: Any) -> int:
    """Count the scalars in a value."""
    if isinstance(value, dict | list):
        return sum(map(count_fields, value.values() if isinstance(value, dict) else value))
    return value is not NOTHING


def scalar_text(value: Any) -> str:
    """Write a value as JSON; a number ten times as fast as `json.dumps` does."""
    is_plain = type(value) is int or (type(value) is float and math.isfinite(value))
    return repr(value) if is_plain else json_text(value)


def brief_json(value: Any) -> str:
    """Write a value as JSON, clipped."""
    text = scalar_text(value)
    return text if len(text) <= LONGEST_BRIEF else text[:LONGEST_BRIEF] + "…"


def brief_pointer(keys: Iterable[Key]) -> str:
    """Write a JSON Pointer with a huge key clipped, since a list would repeat it many times."""
    clipped = (k if len(k) <= _LONGEST_KEY else f"{k[:_LONGEST_KEY]}…" for k in map(str, keys))
    return "".join(map(pointer_step, clipped))
