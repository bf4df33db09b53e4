"""The verdict of the check, as data and as the text that the command prints."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Final, Literal

Kind = Literal["final", "taken-back", "late", "timeout", "raised"]

PROMISES: Final = ("ends-right", "steady", "keeps-up")

HEADINGS: Final[dict[Kind, str]] = {
    "timeout": "The parser did not return",
    "raised": "The parser failed",
    "final": "ends-right is broken: the last frame is not the document",
    "taken-back": "steady is broken: a value that was shown is taken back",
    "late": "keeps-up is broken: a finished field is late",
}
"""A heading for each kind of finding, the most serious first."""

_PROMISE_OF: Final = {"final": "ends-right", "taken-back": "steady", "late": "keeps-up"}
_JSON_KEYS: Final = ("kind", "document", "at", "path", "before", "after", "message")
_LONGEST_PREFIX: Final = 72
_MOST_NAMED: Final = 4
_UNPRINTABLE: Final = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_SYMBOLS: Final = {"\n": "␊", "\r": "␍", "\t": "␉"}


@dataclass(frozen=True, slots=True)
class Finding:
    """One place where a parser broke a promise: at the prefix of `at` characters of a `document`.

    `document` is a name, and `text` is its JSON. `path` is the JSON Pointer of the value. `before`
    is what was on screen there; `after` is what replaced it, or for `final` and `late` what the
    document has. Either is `None` for nothing. `screen_before` and `screen_after` are the frames
    around the prefix, shortened for reading. `line` is where the parser raised, if it did.

    >>> from stream_struct.testing import check_parser
    >>> finding = check_parser(lambda text: [len(text)], ["[7]"], promises=["steady"]).findings[0]
    >>> finding.kind, finding.prefix, finding.path, finding.before, finding.after
    ('taken-back', '[7', '/0', 1, 2)
    """

    kind: Kind
    document: str
    at: int
    path: str
    before: Any
    after: Any
    message: str
    text: str = field(default="", repr=False)
    screen_before: str = field(default="", repr=False)
    screen_after: str = field(default="", repr=False)
    line: int | None = field(default=None, repr=False)

    @property
    def prefix(self) -> str:
        """The text that the parser was given."""
        return self.text[: self.at]


@dataclass(frozen=True, slots=True, repr=False)
class Report:
    """The `findings`, shortest prefix first, and how many `documents` and `prefixes` were tried.

    `notes` say what was left out. `commands` play the first finding of each kind. The report is
    true if it is `ok`, and its `str` is what `stream-struct check` prints.

    >>> from stream_struct.testing import check_parser
    >>> print(check_parser(lambda text: [], ["[]"]))
    Passed: ends-right, steady and keeps-up hold on 2 prefixes of 1 document.
    """

    findings: tuple[Finding, ...]
    documents: int
    prefixes: int
    promises: tuple[str, ...] = PROMISES
    notes: tuple[str, ...] = ()
    commands: tuple[tuple[Kind, str], ...] = ()

    @property
    def ok(self) -> bool:
        """Whether every promise held."""
        return not self.findings

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return f"<Report: {summary(self)}>"

    def __str__(self) -> str:
        sections = [_section(self, kind, group) for kind, group in by_kind(self).items()]
        ending = [*(f"Note: {note}" for note in self.notes), summary(self)]
        return "\n\n".join("\n".join(map(_printable, lines)) for lines in (*sections, ending))


def by_kind(report: Report) -> dict[Kind, list[Finding]]:
    """Group the findings, the most serious kind first. Each group begins with its shortest."""
    groups = {kind: [one for one in report.findings if one.kind == kind] for kind in HEADINGS}
    return {kind: group for kind, group in groups.items() if group}


def with_commands(report: Report, command_for: Callable[[Finding], str | None]) -> Report:
    """Add the command that plays the first finding of each kind, where there is one."""
    commands = ((kind, command_for(group[0])) for kind, group in by_kind(report).items())
    return replace(report, commands=tuple((kind, text) for kind, text in commands if text))


def summary(report: Report) -> str:
    """Give the verdict in one line."""
    tried = f"{_count(report.prefixes, 'prefix', 'es')} of {_count(report.documents, 'document')}"
    if report.ok:
        return f"Passed: {_hold(report.promises)} on {tried}."
    verdict = f"Failed: {_count(len(report.findings), 'finding')} on {tried}."
    kinds = {finding.kind for finding in report.findings}
    if not kinds <= set(_PROMISE_OF):  # a parser that fails keeps no promise worth naming
        return verdict
    kept = [one for one in report.promises if one not in map(_PROMISE_OF.get, kinds)]
    return f"{verdict} Only {_hold(kept)}." if kept else verdict


def as_json(report: Report) -> dict[str, Any]:
    """Return what `check --json` prints."""
    return {
        "ok": report.ok,
        "documents": report.documents,
        "prefixes": report.prefixes,
        "findings": [{key: getattr(one, key) for key in _JSON_KEYS} for one in report.findings],
    }


def _section(report: Report, kind: Kind, findings: list[Finding]) -> Iterator[str]:
    first, *rest = findings
    clipped = "…" * (first.at > _LONGEST_PREFIX) + first.prefix[-_LONGEST_PREFIX:]
    value = f", at {first.path[:_LONGEST_PREFIX]}" if first.path else ""
    yield f"{HEADINGS[kind]}."
    yield f"  Where   {first.document}, after {_count(first.at, 'character')}{value}"
    yield f"  Prefix  {clipped}"
    if kind in _PROMISE_OF:
        yield f"  Before  {first.screen_before}"
        yield f"  After   {first.screen_after}"
    yield f"  Why     {first.message}"
    if command := dict(report.commands).get(kind):
        yield f"  Play    {command}"
    if rest:
        names = list(dict.fromkeys(finding.document for finding in rest))
        if len(names) > _MOST_NAMED:
            names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1:,} other documents"]
        yield f"  More    {len(rest):,} more, in {_listed(names)}"


def _printable(line: str) -> str:
    """Keep a document's text on one line, and from acting on a terminal."""
    return _UNPRINTABLE.sub(lambda char: _SYMBOLS.get(char[0], f"\\u{ord(char[0]):04x}"), line)


def _count(number: int, noun: str, plural: str = "s") -> str:
    return f"{number:,} {noun}{plural * (number != 1)}"


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _hold(promises: Sequence[str]) -> str:
    return f"{_listed(promises)} hold{'s' * (len(promises) == 1)}"
