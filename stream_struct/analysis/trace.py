"""When each value of one document begins, ends and is shown under each policy.

One eager machine reads the document a character at a time, and its changes are turned into spans.
That is linear, where a frame per character and policy would be quadratic. Positions here count the
characters of the document's own text.
"""

import math
import re
from dataclasses import dataclass, field
from typing import Any, Final, Literal

from stream_struct.errors import StreamStructError
from stream_struct.parsing.changes import Change, pointer_step
from stream_struct.parsing.grammar import MAX_NUMBER_LENGTH
from stream_struct.parsing.machine import NOTHING, POLICIES, Machine, Policy
from stream_struct.wire.fields import json_text

NodeType = Literal["object", "array", "string", "number", "boolean", "null"]

# Past this a browser no longer plays smoothly. The library itself has no such limit.
MAX_FIELDS: Final = 20_000

_TYPES: Final[dict[str, NodeType]] = {
    "{": "object",
    "[": "array",
    '"': "string",
    "t": "boolean",
    "f": "boolean",
    "n": "null",
}
# Past this length a growing number is clipped, or its drafts would take quadratic space and time.
_LONGEST_DRAFT: Final = 40
_LITERAL_TAILS: Final = {"t": "rue", "f": "alse", "n": "ull"}
_PLAIN_RUN: Final = re.compile(r'[^"\\]+')
_WHOLE_KEY: Final = re.compile(r'[ \t\r\n]*+"[^"\\]*+": ?')
_DIGIT_RUN: Final = re.compile(r"[0-9]+")


@dataclass(slots=True, eq=False)
class Node:
    """One value. `begin` is just after its first character, and `end` is where it is final."""

    id: int
    parent: "Node | None"
    key: str
    type: NodeType
    begin: int
    end: int | None = None
    value: Any = None
    shown: dict[Policy, int] = field(default_factory=dict)
    drafts: list[tuple[int, str | None]] = field(default_factory=list)
    """What `eager` shows of a number from each position on; `None` is a notch."""
    members: dict[str, "Node"] | None = None
    replaces: "Node | None" = None
    """The earlier value of a repeated key."""
    problem: str | None = None

    @property
    def path(self) -> str:
        """The JSON Pointer of the value."""
        return self.parent.path + pointer_step(self.key) if self.parent else ""

    @property
    def is_field(self) -> bool:
        """Whether the value is a scalar."""
        return self.members is None


class _KeyMachine(Machine):
    """Labels each change with its last key alone, since the trace knows the rest of the path."""

    __slots__ = ()

    def path(self) -> str:
        if not self._depth:
            return ""
        return str(len(self._container)) if self._key is None else self._key


class Trace:
    """Takes a document's text in any pieces. All of its lists only ever grow."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.touched: list[Node] = []  # a node is listed again each time it changes
        self.runs: list[tuple[int, int, str]] = []
        """A string node's id, a position, and text that shows a character a position from there."""
        self.steps: dict[Policy, list[tuple[int, int]]] = {policy: [] for policy in POLICIES}
        """Each position where the number of fields on screen changes, with the new number."""
        self.fields = 0
        self.valid = 0  # how many characters the parser has accepted
        self._machine = _KeyMachine("eager", strict=False, log_changes=True)
        self._open: list[Node] = []
        self._array: Node | None = None  # the outermost open array
        self._held: list[Node] = []  # its unfinished element, which `stable` waits for

    def feed(self, text: str) -> None:
        """Read more of the document, up to a fault or the first field past the limit."""
        machine = self._machine
        pos = 0
        while pos < len(text) and machine.error is None and self.fields <= MAX_FIELDS:
            piece = self._next_piece(text, pos)
            pos += len(piece)
            try:
                machine.feed(piece)
            except StreamStructError:
                return
            self.valid += len(piece)
            if machine.changes:
                self._apply(machine.take_changes(), piece)
            if (token := machine.unfinished_token) and token[0] != "\\":
                self._draft(token)

    def finish_number(self) -> None:
        """End a document that is a bare number."""
        if len(self._open) == 1 and self._open[0].type == "number":
            self._machine.close()
            self._apply(self._machine.take_changes(), "")

    def value(self) -> Any:
        """Return the eager value so far."""
        return self._machine.frame()

    def _next_piece(self, text: str, pos: int) -> str:
        """Return one character, or a run of them in which each has the same effect."""
        token = self._machine.unfinished_token
        if token in _LITERAL_TAILS and text.startswith(_LITERAL_TAILS[token], pos):
            return _LITERAL_TAILS[token]
        if token:
            limit = pos + MAX_NUMBER_LENGTH - len(token)
            run = _DIGIT_RUN.match(text, pos, limit) if len(token) > _LONGEST_DRAFT else None
            return run[0] if run and token[-1].isdigit() else text[pos]
        if self._machine.in_string:
            run = _PLAIN_RUN.match(text, pos)
        else:
            run = _WHOLE_KEY.match(text, pos) if self._machine.expects_key else None
        return run[0] if run else text[pos]

    def _apply(self, changes: list[Change], piece: str) -> None:
        for change in changes:
            if change.kind == "opened":
                node = self._begin(change.path, piece)
                self._show(node, "eager")
                self._show(node, "growing")
                self._hold_or_show(node)
            elif change.kind == "completed":
                self._finish(change.value)
            elif change.value == piece:
                self.runs.append((self._open[-1].id, self.valid - len(piece) + 1, piece))
            else:  # an escape, which shows all at once
                self.runs.extend((self._open[-1].id, self.valid, char) for char in change.value)

    def _begin(self, key: str, first: str) -> Node:
        parent = self._open[-1] if self._open else None
        node = Node(len(self.nodes), parent, key, _TYPES.get(first, "number"), self.valid)
        if first in "{[":
            node.members = {}
        else:
            self.fields += 1
        if parent is not None and parent.members is not None:
            node.replaces = parent.members.get(key)
            parent.members[key] = node
        self.nodes.append(node)
        self._open.append(node)
        self.touched.append(node)
        return node

    def _draft(self, token: str) -> None:
        if len(token) == 1:
            self._hold_or_show(self._begin(self._machine.path(), token))
        node, value = self._open[-1], self._machine.leaf()
        text = None if value is NOTHING else brief_json(value)
        before = node.drafts[-1][1] if node.drafts else None
        if text != before:
            node.drafts.append((self.valid, text))
            self.touched.append(node)
            if "eager" not in node.shown:
                self._show(node, "eager")
            elif text is None or before is None:
                self._count(node, "eager", -1 if text is None else 1)

    def _hold_or_show(self, node: Node) -> None:
        if self._array is not None:
            self._held.append(node)
        elif not node.is_field:
            self._show(node, "stable")
            if node.type == "array":
                self._array = node

    def _finish(self, value: Any) -> None:
        node = self._open.pop()
        node.end, node.value = self.valid, value
        self.touched.append(node)
        if "growing" not in node.shown:
            self._show(node, "eager")
            self._show(node, "growing")
        if self._array is None or self._array is node:
            self._array = None
            self._show(node, "stable")
        elif node.parent is self._array:
            for held in self._held:
                self._show(held, "stable")
            self._held.clear()

    def _show(self, node: Node, policy: Policy) -> None:
        if policy not in node.shown:
            node.shown[policy] = self.valid
            self.touched.append(node)
            self._count(node, policy, 1)

    def _count(self, node: Node, policy: Policy, sign: int) -> None:
        gain = node.is_field - (count_fields(node.replaces.value) if node.replaces else 0)
        if gain:
            steps = self.steps[policy]
            count = steps[-1][1] if steps else 0
            if steps and steps[-1][0] == self.valid:
                steps.pop()
            steps.append((self.valid, count + sign * gain))


def count_fields(value: Any) -> int:
    """Count the scalars in a value."""
    if isinstance(value, dict | list):
        return sum(map(count_fields, value.values() if isinstance(value, dict) else value))
    return 1


def scalar_text(value: Any) -> str:
    """Write a value as JSON; a number ten times as fast as `json.dumps` does."""
    is_plain = type(value) is int or (type(value) is float and math.isfinite(value))
    return repr(value) if is_plain else json_text(value)


def brief_json(value: Any) -> str:
    """Write a value as JSON, clipped to the length of a draft."""
    text = scalar_text(value)
    return text if len(text) <= _LONGEST_DRAFT else text[:_LONGEST_DRAFT] + "…"
