"""Our policies as ways: one parser reads the document, and what it did is recorded.

No rule of a policy is repeated here. The parser's changes are the values that all of them draw on,
and `holding` says how many of the open ones each shows, and why it holds the rest.
"""

import re
from bisect import bisect_left
from functools import lru_cache
from typing import Final

from stream_struct.analysis.columns import NONE, Rows
from stream_struct.analysis.reasons import REASONS
from stream_struct.analysis.trace import (
    LONGEST_BRIEF,
    TYPES,
    Node,
    NodeType,
    Trace,
    brief_json,
    count_fields,
)
from stream_struct.analysis.way import Way
from stream_struct.errors import StreamStructError
from stream_struct.parsing.changes import Change, last_key
from stream_struct.parsing.grammar import MAX_NUMBER_LENGTH
from stream_struct.parsing.machine import Machine
from stream_struct.parsing.policies import NOTHING, Policy, Standing, holding

# Past this a browser no longer plays smoothly. The library itself has no such limit.
MAX_FIELDS: Final = 20_000

# Runs in which each character has the same effect, so that they can be fed in one piece.
_PLAIN_TEXT: Final = re.compile(r"""[^"'{\\\x00-\x1f]+""")
_WHOLE_KEY: Final = re.compile(r'[ \t\r\n]*+"[^"\\\x00-\x1f]*+": ?')
_DIGITS: Final = re.compile(r"[0-9]+")


class PolicyRecorder:
    """Takes a document's text in any pieces. The parser must show all that the policies do."""

    def __init__(self, parser: Machine, policies: tuple[Policy, ...]) -> None:
        self.trace = Trace()
        self.ways = [Way(policy, self.trace) for policy in policies]
        # From a length on, the parser is at a node, and a repair keeps some characters, or all.
        self.checkpoints = Rows(3)
        self.valid = 0  # how many characters the parser has accepted
        self.lax_at: int | None = None  # the length at which a string has a raw control character
        self._at = 0  # how many characters the parser has been fed
        self._parser = parser
        self._policies = policies
        self._open: list[Node] = []
        self._finished: Node | None = None  # the last value to end, until the next begins
        self._comma_at: int | None = None  # the length at the comma that follows that value
        self._draft: str | None = None  # how the open number or literal reads
        self._visible = [0] * len(policies)  # how many of the values, in order, each policy shows
        self._state: tuple[object, ...] = ()  # at the last checkpoint

    def feed(self, text: str) -> None:
        """Read more of the document, up to a fault or the first field past the limit."""
        parser, pos = self._parser, 0
        while pos < len(text) and parser.error is None and self.trace.fields <= MAX_FIELDS:
            piece = self._next_piece(text, pos)
            pos += len(piece)
            self._at += len(piece)
            try:  # noqa: SIM105  # `suppress` would cost as much as the parser does
                parser.feed(piece)
            except StreamStructError:
                pass
            if parser.error is None:
                self.valid = self._at
                self._record(piece)
            elif parser.changes:  # a faulty character may first settle something, such as a quote
                self._record("")

    def finish(self, *, whole: bool) -> None:
        """End the text. What only its end can confirm, as a bare number, is final if `whole`."""
        if self._parser.error is None and not self._parser.done:
            before = self._visible.copy()
            self._parser.finish(whole)
            self._record("")
            for way, old, new in zip(self.ways, before, self._visible, strict=True):
                way.accepted += bool(new) - bool(old)

    def _next_piece(self, text: str, pos: int) -> str:
        parser, token = self._parser, self._parser.unfinished_token
        if len(token) > LONGEST_BRIEF and token[-1].isdigit():  # its drafts all look the same
            run = _DIGITS.match(text, pos, pos + MAX_NUMBER_LENGTH - len(token))
        elif token:
            run = None
        elif parser.in_string:  # unless lenient reading is still weighing earlier text
            run = _PLAIN_TEXT.match(text, pos) if parser.kept == self._at else None
        else:
            run = _WHOLE_KEY.match(text, pos) if parser.expects_key else None
        return run[0] if run else text[pos]

    def _record(self, piece: str) -> None:
        parser, opened, visibles = self._parser, self._open, self._visible
        for change in parser.take_changes():
            self._apply(change, piece)
        if piece == "," and self._comma_at is None:
            self._comma_at = self._at
        redrawn = False
        if parser.open_type not in (None, "string"):
            if len(opened) == parser.depth:
                self._begin(parser.key, parser.open_type)
            redrawn = self._set(opened[-1], parser.leaf())
        if not (count := len(self.trace.types)):
            return
        node, situation = self._situation()
        depths, reasons = _holdings(self._policies, parser.standing(), situation)
        for number, way in enumerate(self.ways):
            visible = opened[depths[number]] if depths[number] < len(opened) else count
            if visible != visibles[number]:
                self._show(way, visibles[number], visible)
                visibles[number] = visible
            elif redrawn and visible == count:
                way.count(self._at, 0, replaced=True)
            if visible:
                way.accepted += len(piece)
        self._add_checkpoint(self._at - max(len(piece) - 1, 0), node, reasons)

    def _apply(self, change: Change, piece: str) -> None:
        value = change.value
        if change.kind == "appended":
            spelt = value == piece
            at = self._at - len(piece) + 1 if spelt else self._at
            self.trace.edit(self._open[-1], at, "spell" if spelt else "append", value)
            if spelt and piece < " " and self.lax_at is None:
                self.lax_at = at
            return
        kind = TYPES[type(value)]
        if change.kind == "opened" or not self._open or self.trace.types[self._open[-1]] != kind:
            self._begin(last_key(change), kind)
        if change.kind == "completed":
            node = self._finished = self._open.pop()
            self._comma_at = None
            if kind not in ("object", "array", "string"):
                self._set(node, value, final=True)
            self.trace.end(node, self._at, value)

    def _begin(self, key: str | int | None, kind: NodeType) -> None:
        parent = self._open[-1] if self._open else NONE
        self._open.append(self.trace.begin(parent, "" if key is None else key, kind, self._at))
        self._finished = self._draft = None

    def _set(self, node: Node, value: object, *, final: bool = False) -> bool:
        """Record a number's draft or a final value, if it looks different from the last."""
        last, self._draft = self._draft, None if value is NOTHING else brief_json(value)
        differs = self._draft != last or (final and len(last or "") > LONGEST_BRIEF)
        if differs:
            self.trace.edit(node, self._at, "set", value)
        return differs

    def _show(self, way: Way, before: int, after: int) -> None:
        trace, gain, replaced = self.trace, 0, False
        for node in range(before, after) or range(after, before):
            gain += node not in trace.members
            if (versions := trace.versions(node))[0] != node:
                earlier = versions[bisect_left(versions, node) - 1]
                gain -= count_fields(trace.values[earlier])
                replaced |= earlier < before
        way.shown.extend([self._at] * (after - len(way.shown)))
        way.count(self._at, gain if after > before else -gain, replaced=replaced)

    def _add_checkpoint(self, at: int, node: Node, reasons: tuple[int, ...]) -> None:
        kept, trace = self._parser.kept, self.trace
        if self._parser.done or (
            kept == self._at and not (node in trace.members or trace.ends[node])
        ):
            kept = NONE
        if (node, kept, reasons) != self._state:
            self._state = (node, kept, reasons)
            self.checkpoints.add((at, node, kept))
            for way, reason in zip(self.ways, reasons, strict=True):
                way.reasons.append(reason)

    def _situation(self) -> tuple[Node, str]:
        """Return the value at the cursor, and what there is to say if nothing is held."""
        if not self._open:
            return 0, "done"
        node, finished, types = self._open[-1], self._finished, self.trace.types
        is_element = type(self.trace.keys[node]) is int
        if types[node] == "string":
            return node, "growing element" if is_element else "growing"
        if node not in self.trace.members:
            return node, "draft"
        if finished is None:
            return node, "empty element" if is_element else "unstarted"
        if types[node] == "array":
            return finished, "finished element"
        # A member stays the subject until its comma has passed, since only that promises another.
        is_past_comma = self._comma_at is not None and self._at > self._comma_at
        return (node, "unstarted") if is_past_comma else (finished, "finished")


@lru_cache(maxsize=1024)
def _holdings(
    policies: tuple[Policy, ...], standing: Standing, situation: str
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Return how many open values each policy shows, and which of `REASONS` each gives."""
    depths, reasons = zip(*(holding(policy, standing) for policy in policies), strict=True)
    return depths, tuple(list(REASONS).index(reason or situation) for reason in reasons)
