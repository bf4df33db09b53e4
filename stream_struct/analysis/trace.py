"""The values of one document over time, and a way: when each of them is on screen.

A frame for each character would be quadratic, so a value is kept once, with the edits that it went
through. Time is a *length*: how many characters of the document's own text have arrived. Every
list here only grows, so that a live stream can be sent in patches.
"""

import math
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, Final, Literal, NamedTuple

from stream_struct.parsing.pointers import pointer_step
from stream_struct.parsing.policies import NOTHING
from stream_struct.wire.fields import json_text

NodeType = Literal["object", "array", "string", "number", "boolean", "null"]
Steps = list[tuple[int, int]]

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
_AT: Final = attrgetter("at")


class Edit(NamedTuple):
    """A change to one value. `set` replaces it, or hides it if `value` is `NOTHING`.

    `append` adds text at once, and `spell` adds a character at each length from `at` on. A string
    that is set begins with the first `kept` characters of the last one.
    """

    node: int
    at: int
    kind: Literal["set", "append", "spell"]
    value: Any
    kept: int = 0


@dataclass(slots=True, eq=False)
class Node:
    """One value, which is blank at `begin` and has its final `value` from `end` on."""

    id: int
    parent: "Node | None"
    key: str
    type: NodeType
    begin: int
    versions: list["Node"]
    """All the values that have had this place, as with a repeated key."""
    members: dict[str, list["Node"]] | None
    edits: list[Edit] = field(default_factory=list)
    end: int | None = None
    value: Any = NOTHING
    problem: str | None = None
    doubts: tuple[int, ...] = ()
    """Where the finished document stops confirming the value, starts to again, and so on."""

    @property
    def keys(self) -> tuple[str, ...]:
        """The steps from the root to the value."""
        return (*self.parent.keys, self.key) if self.parent else ()

    def own_value(self, length: int) -> Any:
        """Return the value at a length. An unfinished container is given without its members."""
        if self.end is not None and self.end <= length:
            return self.value
        added = []
        for index in reversed(range(bisect_right(self.edits, length, key=_AT))):
            _, at, kind, value, _ = self.edits[index]
            if kind == "set":
                break
            added.append(value[: length - at + 1] if kind == "spell" else value)
        else:
            value = blank(self.type)
        return value + "".join(reversed(added)) if added else value


class Trace:
    """A tree of values, numbered in order of arrival."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.roots: list[Node] = []
        self.edits: list[Edit] = []
        self.touched: list[Node] = []  # a node is listed again whenever more is known of it
        self.restless: dict[Node, None] = {}  # the first version of each place that may flicker
        self.fields = 0

    def begin(self, parent: Node | None, key: str, kind: NodeType, at: int) -> Node:
        """Add a value."""
        siblings = parent.members if parent else None
        versions = self.roots if siblings is None else siblings.setdefault(key, [])
        members: dict[str, list[Node]] | None = {} if kind in ("object", "array") else None
        node = Node(len(self.nodes), parent, key, kind, at, versions, members)
        if versions:
            self.restless[versions[0]] = None
        self.fields += members is None
        for collection in (versions, self.nodes, self.touched):
            collection.append(node)
        return node

    def edit(self, edit: Edit) -> None:
        """Change a value."""
        node = self.nodes[edit.node]
        if edit.kind == "set" and (node.edits or node.type in _BLANKS):
            self.restless[node.versions[0]] = None
        node.edits.append(edit)
        self.edits.append(edit)

    def find(self, keys: Iterable[str | int]) -> list[Node]:
        """Return the last value at each place from the root along some keys, while there is one."""
        found = self.roots[-1:]
        for key in keys if found else ():
            if not (versions := (found[-1].members or {}).get(str(key))):
                break
            found.append(versions[-1])
        return found


@dataclass(slots=True, eq=False)
class Way:
    """What is on screen at each length: `json.loads`, a policy, or someone else's parser.

    Values come on screen in order of arrival, so `shown` is the length at which each one does.
    `steps` are the lengths at which the number of fields changes, with the new number.
    """

    name: str
    trace: Trace
    shown: list[int] = field(default_factory=list)
    steps: Steps = field(default_factory=list)
    notches: Steps = field(default_factory=list)
    """The steps at which a field leaves the screen."""
    replaced: Steps = field(default_factory=list)
    """The lengths at which a value gives way to another, with the number of fields."""
    accepted: int = 0
    """How many prefixes gave a value."""
    tried: int | None = None
    """How many prefixes it was given, if not all."""
    sampled: bool = False
    """Whether prefixes were left out to save time."""
    release: str = ""
    reasons: list[str] = field(default_factory=list)
    """For a policy, why it shows or holds what it does at each of the document's marks."""

    @property
    def fields(self) -> int:
        """How many fields are on screen by now."""
        return self.steps[-1][1] if self.steps else 0

    def fields_at(self, length: float) -> int:
        """Return how many fields are on screen after some characters."""
        count = bisect_right(self.steps, (length, math.inf))
        return self.steps[count - 1][1] if count else 0

    def count(self, at: int, gain: int, *, replaced: bool = False) -> None:
        """Record what one frame did to the fields on screen."""
        if gain:
            self.steps.append((at, self.fields + gain))
        if gain < 0:
            self.notches.append(self.steps[-1])
        elif replaced:
            self.replaced.append((at, self.fields))

    def on_show(self, versions: list[Node], length: int) -> Node | None:
        """Return which of the values of one place is on screen, if its parent is."""
        count = bisect_right(versions, bisect_right(self.shown, length) - 1, key=attrgetter("id"))
        latest = reversed(versions[max(count - 2, 0) : count])  # behind a notch is the one before
        return next((node for node in latest if node.own_value(length) is not NOTHING), None)

    def value_at(self, versions: list[Node], length: int) -> Any:
        """Return what one place shows, or `NOTHING`."""
        node = self.on_show(versions, length)
        if node is None:
            return NOTHING
        if node.members is None or (node.end is not None and node.end <= length):
            return node.own_value(length)
        members = {key: self.value_at(inner, length) for key, inner in node.members.items()}
        members = {key: value for key, value in members.items() if value is not NOTHING}
        return members if node.type == "object" else list(members.values())

    def frame(self, length: int) -> Any:
        """Return all that is shown, or `NOTHING`."""
        return self.value_at(self.trace.roots, length)


def blank(kind: NodeType) -> Any:
    """Return what a value is as it begins: empty, or `NOTHING`. It is shared, so read only."""
    return _BLANKS.get(kind, NOTHING)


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


def brief_pointer(keys: Iterable[str | int]) -> str:
    """Write a JSON Pointer with a huge key clipped, since a list would repeat it many times."""
    clipped = (k if len(k) <= _LONGEST_KEY else f"{k[:_LONGEST_KEY]}…" for k in map(str, keys))
    return "".join(map(pointer_step, clipped))
