"""The check: three promises that a partial parser should keep, tried on every prefix.

Nothing here runs a parser or does any I/O. The caller supplies what each prefix came to, so the
command, `testing.check_parser` and the editor all get the same verdict.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Final

from stream_struct.analysis.check.judge import Judge
from stream_struct.analysis.check.prefixes import HOW_PREFIXES_ARE_CHOSEN, second_try
from stream_struct.analysis.check.reference import Reference
from stream_struct.analysis.check.report import PROMISES, Finding, Report, with_commands
from stream_struct.analysis.loads import EVERY_PREFIX_UP_TO
from stream_struct.analysis.outcomes import Outcome
from stream_struct.errors import LimitError, SourceError

Run = Callable[[str, Sequence[int]], Iterable[Outcome]]
"""Gives a parser the prefixes of a text that have these lengths, in order."""

TIME_LIMIT_SECONDS: Final = 5.0
"""How long one call may take, where the parser runs in a process or a worker that can be ended."""


def check(
    documents: Mapping[str, str],
    run: Run,
    promises: Iterable[str] = PROMISES,
    command_for: Callable[[Finding], str | None] = lambda _: None,
    lengths: Sequence[int] | None = None,
    samples: Mapping[str, Sequence[int]] | None = None,
) -> Report:
    """Judge a parser on JSON texts, given by name. A call that never came back ends the check.

    A parser that passes gets the last document once more, in two deltas, because one that keeps
    state between calls may be right only when the text grows by one character at a time.

    `command_for` returns the shell command that plays the moment of a finding. `lengths` are
    for a parser that was run elsewhere, and was given only those prefixes. `samples` name the
    documents that are to be tried on fewer prefixes than usual, with the lengths of those.

    >>> import json
    >>> from functools import partial
    >>> from stream_struct.analysis.outcomes import outcomes_of
    >>> report = check({"pair": '["a", "b"]'}, partial(outcomes_of, json.loads))
    >>> [(finding.kind, finding.path, finding.prefix) for finding in report.findings]
    [('late', '/0', '["a", "')]
    """
    chosen = _require_promises(promises)
    findings, notes, tried, prefixes = list[Finding](), list[str](), 0, 0
    has_whole = False
    for name, text in documents.items():
        reference = Reference(text, lengths, samples.get(name) if samples else None)
        judge = Judge(name, reference, chosen)
        try:
            findings += judge.findings(run(text, reference.lengths))
        except RecursionError:
            raise LimitError(f"The parser's frames of {name} nest too deeply to compare.") from None
        tried, prefixes = tried + 1, prefixes + judge.prefixes
        notes += _notes_on(name, reference)
        has_whole |= reference.is_whole
        if judge.stopped:
            notes.append(f"The check stopped in {name}, so later prefixes were not tried.")
            break
        is_last = tried == len(documents)
        if is_last and not findings and reference.is_whole and "ends-right" in chosen:
            findings += judge.findings_of_second_try(run(text, second_try(reference.lengths)))
    if not has_whole:
        chosen = tuple(promise for promise in chosen if promise != "ends-right")
    if not (chosen or findings):
        raise SourceError("No document is whole, so ends-right cannot be tried.")
    findings.sort(key=lambda finding: finding.at)
    report = Report(tuple(findings), tried, prefixes, chosen, tuple(notes))
    return with_commands(report, command_for)


def _require_promises(promises: Iterable[str]) -> tuple[str, ...]:
    given = {promises} if isinstance(promises, str) else set(promises)
    if not given or not given <= set(PROMISES):
        raise ValueError(f"promises must be some of {', '.join(PROMISES)}, not {sorted(given)}")
    return tuple(promise for promise in PROMISES if promise in given)


def _notes_on(name: str, reference: Reference) -> Iterable[str]:
    if not reference.is_whole:
        yield (
            f"{name} is valid JSON for {reference.size:,} characters but does not finish, so "
            "ends-right was not tried on it."
        )
    if len(reference.lengths) < reference.size or reference.size > EVERY_PREFIX_UP_TO:
        how = "evenly spaced ones" if reference.is_sample else HOW_PREFIXES_ARE_CHOSEN
        how = how if reference.chose_lengths else "those that its parser was given"
        yield (
            f"{name} has {reference.size:,} characters, and {len(reference.lengths):,} of its "
            f"prefixes were tried: {how}."
        )
