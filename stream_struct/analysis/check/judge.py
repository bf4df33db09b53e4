"""Hold one parser's outcomes on one document to the promises."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import reduce
from typing import Any, Final

from stream_struct.analysis.check.causes import why_taken_back
from stream_struct.analysis.check.reference import Reference
from stream_struct.analysis.check.report import Finding, Kind
from stream_struct.analysis.flicker import Difference, Keys, differences, taken_back
from stream_struct.analysis.outcomes import Outcome
from stream_struct.analysis.trace import Node, brief_json
from stream_struct.parsing.pointers import member, pointer_step
from stream_struct.parsing.policies import NOTHING

_KEEPS_STATE: Final = (
    "The parser gave another answer when the same document came in two deltas; its answer must "
    "depend only on the text that it is given, and not on earlier calls."
)


class Judge:
    """Follows what is on screen. Each prefix gets at most one finding of each kind."""

    def __init__(self, name: str, reference: Reference, promises: Collection[str]) -> None:
        self.prefixes = 0
        self.stopped = False
        self._name, self._reference, self._promises = name, reference, promises
        self._due = _deadlines(reference) if "keeps-up" in promises else {}
        self._outcome = Outcome(0)  # the latest
        self._screen: Any = NOTHING
        self._earlier_screen: Any = NOTHING  # before the latest outcome
        self._since = 0  # the length of the last prefix that gave a frame

    def findings(self, outcomes: Iterable[Outcome]) -> list[Finding]:
        """Take the outcomes of the reference's prefixes, in order."""
        found: list[Finding] = []
        is_steady = "steady" in self._promises
        for outcome in outcomes:
            self.prefixes += 1
            self._outcome, self._earlier_screen = outcome, self._screen
            if outcome.stopped:
                return [*found, self._stop()]
            if outcome.frame is not None:
                self._screen = outcome.frame
                if is_steady and self._screen is not self._earlier_screen:
                    found += self._taken_back()
                self._since = outcome.length
            if outcome.length in self._due:
                found += self._late(self._due[outcome.length])
        if not self._reference.is_whole:
            return found
        if error := self._outcome.error:
            message = f"On the whole document, the parser raised {error}."
            # If it never gave a frame, the exception is also the reason that every field was late.
            return [*(found if self._since else ()), self._finding("raised", message)]
        return found + (self._final() if "ends-right" in self._promises else [])

    def findings_of_second_try(self, outcomes: Iterable[Outcome]) -> list[Finding]:
        """Take other outcomes of the same document, whose last must be the same as before."""
        expected = self._outcome.frame
        *_, self._outcome = outcomes
        if self._outcome.stopped:
            return [self._stop()]
        frame = self._outcome.frame
        self._earlier_screen, self._screen = self._screen, NOTHING if frame is None else frame
        for keys, shown, value in _unequal(differences(frame, expected)):
            return [self._finding("final", _KEEPS_STATE, keys, shown, value)]
        return []

    def _stop(self) -> Finding:
        self.stopped = True
        kind: Kind = "timeout" if self._outcome.stopped == "timeout" else "raised"
        return self._finding(kind, _stop_message(self._outcome))

    def _taken_back(self) -> list[Finding]:
        reference, length = self._reference, self._outcome.length
        for keys, before, after in _unequal(taken_back(self._earlier_screen, self._screen)):
            if not reference.repeats_key(keys, before, length):
                why = why_taken_back(reference, keys, before, self._since, length)
                return [self._finding("taken-back", why, keys, before, after)]
        return []

    def _late(self, fields: Iterable[Node]) -> list[Finding]:
        for node in fields:
            keys, value = self._reference.trace.keys_to(node), self._reference.value_of(node)
            shown = reduce(member, keys, self._screen)
            if not _equal(shown, value):
                message = (
                    f"The next value has begun, but the finished {brief_json(value)} is not on "
                    f"screen, because {self._why_missing(shown)}."
                )
                return [self._finding("late", message, keys, shown, value)]
        return []

    def _final(self) -> list[Finding]:
        # A parser has no way to tell the document `null` from nothing, so either is right for it.
        screen = None if self._screen is NOTHING else self._screen
        for keys, shown, value in _unequal(differences(screen, self._reference.value)):
            shown = NOTHING if self._screen is NOTHING else shown
            message = (
                f"When the document is over, the screen has {_brief(shown)} where the document "
                f"has {_brief(value)}."
            )
            return [self._finding("final", message, keys, shown, value)]
        return []

    def _why_missing(self, shown: Any) -> str:
        if self._outcome.error:
            return f"the parser raised {self._outcome.error}"
        if self._outcome.frame is None:
            return "the parser returned nothing"
        return f"the parser's frame has {_brief(shown)} there"

    def _finding(
        self, kind: Kind, message: str, keys: Keys = (), before: Any = None, after: Any = None
    ) -> Finding:
        outcome, reference = self._outcome, self._reference
        return Finding(
            kind=kind,
            document=self._name,
            at=outcome.length,
            path="".join(map(pointer_step, keys)),
            before=None if before is NOTHING else before,
            after=None if after is NOTHING else after,
            message=message,
            text=reference.text,
            screen_before=_outline(self._earlier_screen, keys),
            screen_after=_outline(self._screen, keys),
            line=outcome.error.line if outcome.error else None,
        )


def _deadlines(reference: Reference) -> dict[int, list[Node]]:
    """Return the fields that are due at each length that is tried.

    A field is left out if we skipped a prefix on which the parser might have shown it.
    """
    lengths, due = reference.lengths, defaultdict(list)
    for field in reference.due_fields():
        first, last = bisect_left(lengths, field.shown), bisect_left(lengths, field.due)
        has_gap = bisect_right(lengths, field.due) - first <= field.due - field.shown
        if last < len(lengths) and not (has_gap and reference.chose_lengths):
            due[lengths[last]].append(field.node)
    return dict(due)


def _equal(one: Any, other: Any) -> bool:
    """Compare two scalars as JSON does: 1 is 1.0, but `true` is not 1."""
    if {type(one), type(other)} == {int, float}:
        # JavaScript writes 1.1e20 as digits, which are not exactly the float that they stand for.
        return one == other or Decimal(repr(one)) == Decimal(repr(other))
    return type(one) is type(other) and bool(one == other)


def _unequal(found: Iterable[Difference]) -> Iterator[Difference]:
    return (difference for difference in found if not _equal(*difference[1:]))


def _stop_message(outcome: Outcome) -> str:
    if outcome.stopped == "timeout":
        return (
            "The parser did not return within the time limit; look for a loop that does not "
            "advance when the text ends here."
        )
    return f"The parser did not survive this prefix: {outcome.error}."


def _brief(value: Any) -> str:
    return "nothing" if value is NOTHING else brief_json(value)


def _outline(screen: Any, keys: Keys) -> str:
    """Write a frame in one short line. Of a long one, keep the members that lead to a path."""
    if not (isinstance(screen, dict | list) and screen):
        return _brief(screen)
    names: Sequence[Any] = list(screen) if isinstance(screen, dict) else range(len(screen))
    index = names.index(keys[0]) if keys and keys[0] in names else len(names) - 1
    first = max(index - 2, 0)
    parts = ["…"] * (first > 0)
    for name in names[first : index + 1]:
        label = f"{brief_json(name)}: " if isinstance(screen, dict) else ""
        inner = member(screen, name)
        parts.append(label + (_outline(inner, keys[1:]) if name == names[index] else _brief(inner)))
    parts += ["…"] * (index < len(names) - 1)
    return ("{%s}" if isinstance(screen, dict) else "[%s]") % ", ".join(parts)
