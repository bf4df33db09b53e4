"""What our own parser makes of a document, which another parser's frames are held against."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from stream_struct.analysis.check.prefixes import prefix_lengths
from stream_struct.analysis.flicker import Keys
from stream_struct.analysis.frame_way import confirms
from stream_struct.analysis.outcomes import read_frame, write_frame
from stream_struct.analysis.policy_ways import MAX_FIELDS, PolicyRecorder
from stream_struct.analysis.reasons import REASONS
from stream_struct.analysis.trace import Node
from stream_struct.errors import LimitError
from stream_struct.parsing.machine import Machine
from stream_struct.parsing.pointers import member
from stream_struct.parsing.policies import NOTHING


class DueField(NamedTuple):
    """A field that `stable` shows from one length on, and that any parser must show by `due`."""

    node: Node
    shown: int
    due: int


class Reference:
    """A text as strict JSON. Only its first `size` characters count, if the rest is not valid.

    `lengths` are the only prefixes that the parser was given. A `sample` is our own choice of
    prefixes, in place of the usual one, so the parser is not blamed for those that it leaves out.
    """

    def __init__(
        self, text: str, lengths: Sequence[int] | None = None, sample: Sequence[int] | None = None
    ) -> None:
        parser = Machine("eager", strict=True, log_changes=True)
        self._recorder = recorder = PolicyRecorder(parser, ("eager", "stable"))
        recorder.feed(text)
        if recorder.trace.fields > MAX_FIELDS:
            raise LimitError(f"The check takes documents of up to {MAX_FIELDS:,} fields.")
        recorder.finish(whole=True)
        self.text, self.size, self.trace = text, recorder.valid, recorder.trace
        self.is_whole = parser.done and parser.error is None
        self.chose_lengths = lengths is None
        self.is_sample = sample is not None
        lengths = sample if lengths is None else lengths
        self.lengths = (
            prefix_lengths(text[: self.size])
            if lengths is None
            else lengths[: bisect_right(lengths, self.size)]
        )
        self._eager, self._stable = recorder.ways

    @cached_property
    def value(self) -> Any:
        """The document, or as much of it as there is, in the form that a frame has."""
        value = self._eager.frame(self.size)
        return value if value is NOTHING else read_frame(write_frame(value))

    def value_of(self, node: Node) -> Any:
        """Return one value, or as much of it as there is."""
        value = self.trace.own_value(node, self.size)
        return write_frame(value) if value in (math.inf, -math.inf) else value

    def due_fields(self) -> Iterator[DueField]:
        """Yield each field that another value follows, in order, unless its key is repeated."""
        trace = self.trace
        for node, shown in enumerate(self._stable.shown):
            following = bisect_right(trace.begins, shown)
            if node not in trace.members and following < len(trace) and not self._is_replaced(node):
                yield DueField(node, shown, trace.begins[following])

    def values_at(self, keys: Keys) -> list[Node]:
        """Return every value that the document has at a path: several, if a key is repeated."""
        trace = self.trace
        nodes = [0] if trace else []
        for key in keys:
            places = (member(trace.members.get(node), key) for node in nodes)
            nodes = [one for at in places if at is not NOTHING for one in trace.versions(at)]
        return nodes

    def repeats_key(self, keys: Keys, shown: Any, length: int) -> bool:
        """Whether what was shown is a finished value that a repeated key does away with."""
        return any(
            0 < self.trace.ends[node] < length and confirms(self.value_of(node), shown)
            for node in self.values_at(keys)
            if self._is_replaced(node)
        )

    def situation(self, length: int) -> str:
        """Say what a prefix ends in, as one of the keys of `REASONS`."""
        checkpoint = bisect_right(self._recorder.checkpoints, (length, math.inf)) - 1
        return list(REASONS)[self._eager.reasons[checkpoint]] if checkpoint >= 0 else "unstarted"

    def _is_replaced(self, node: Node) -> bool:
        trace = self.trace
        return any(trace.versions(one)[-1] != one for one in (node, *trace.ancestors(node)))
