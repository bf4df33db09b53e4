"""Each trap has a parser that is right but for that one fault, and that the trap must catch."""

import json
import re

import pytest

from stream_struct import SourceError, parse_partial_json
from stream_struct.analysis.timeline import build_timeline
from stream_struct.files.hard_documents import HARD_DOCUMENTS
from stream_struct.files.loading import open_recordings
from stream_struct.testing import check_parser


def right(text):
    return parse_partial_json(text, policy="growing")


def shows_numbers(pattern):
    return lambda text: parse_partial_json(text) if re.search(pattern, text) else right(text)


def completes(pattern, ending):
    """Rewrite the end of a prefix before parsing it, as a repairing parser does."""
    return lambda text: right(re.sub(pattern + r"\Z", ending, text, count=1))


def blank_if(condition):
    return lambda text: {} if condition(text) else right(text)


def changed(change):
    """Pass each value of each frame through a function."""

    def walk(value):
        if isinstance(value, dict):
            return change({key: walk(member) for key, member in value.items()})
        return change([walk(one) for one in value] if isinstance(value, list) else value)

    return lambda text: walk(right(text))


def without(unwanted):
    def change(value):
        if not isinstance(value, dict):
            return value
        return {key: member for key, member in value.items() if not unwanted(key, member)}

    return changed(change)


def keeps_the_first_of_a_repeated_key(text):
    return json.loads(text, object_pairs_hook=lambda pairs: dict(reversed(pairs)))


FAULTS = {
    "growing-number": (shows_numbers(r": \d+$"), "still growing"),
    "negative-number": (completes(": -", ": 0,"), "still growing"),
    "decimal-point": (completes(r"(\d)\.", r"\1,"), "still growing"),
    "exponent": (completes(r"(\d)[eE]", r"\1,"), "still growing"),
    "number-elements": (shows_numbers(r"^\[[^{]*\d$"), "still growing"),
    "literals": (completes(": (tr|fa|nu)", r': "\1"'), "Half a literal"),
    "literal-elements": (changed(lambda v: int(v) if type(v) is bool else v), "has 1"),
    "growing-string": (completes('(: "[A-Z][a-z]+)', r"\1…"), "not the beginning"),
    "short-escapes": (completes(r"(?<!\\)\\", r"\\\\"), "Half an escape"),
    "escaped-quote": (blank_if(lambda text: text.endswith('\\"')), "inside a string"),
    "escaped-backslash": (lambda text: right(text.replace('\\\\"', '\\\\\\"')), "raised"),
    "unicode-escape": (blank_if(re.compile(r"\\u.{0,3}$").search), "half an escape"),
    "surrogate-pair": (completes(r"(\\ud8..)", r'\1"'), "Half an emoji"),
    "raw-unicode": (lambda text: right(text.encode().decode("latin-1")), "the screen has"),
    "brackets-in-string": (
        blank_if(lambda text: text.count("]") > text.count("[") or '"{[' in text[-3:]),
        "inside a string",
    ),
    "punctuation-in-string": (
        lambda text: right(text.replace(',"', '"') if ", " in text else text),
        "taken-back",
    ),
    "values-in-string": (completes(r"(v.*) tru", r"\1 true!"), "not the beginning"),
    "empty-object": (lambda text: right(text) or None, "has nothing"),
    "empty-array": (lambda text: right(text) or {}, "has {}"),
    "empty-containers": (without(lambda _, member: member in ([], {})), "has nothing"),
    "nested-containers": (blank_if(lambda text: text.count("[") - text.count("]") > 2), "lost"),
    "nested-objects": (
        lambda text: right(text) if text.count("{") - text.count("}") < 2 else None,
        "late",
    ),
    "array-of-objects": (completes(r"\}, ", "}, null"), "made up"),
    "similar-keys": (completes(r', "(\w+)', r', "\1": null'), "half key"),
    "awkward-keys": (without(lambda key, _: not key), "has nothing"),
    "repeated-key": (keeps_the_first_of_a_repeated_key, 'has "S" where'),
    "whitespace": (blank_if(lambda text: text[-1] in "\r\t"), "between values"),
    "no-whitespace": (
        lambda text: right(text[: text.rfind(" ") + 1] if text[-1] != "}" else text),
        "late",
    ),
}


@pytest.mark.parametrize("name", HARD_DOCUMENTS)
def test_each_document_catches_its_fault_and_says_why(name):
    parse, reason = FAULTS[name]
    findings = check_parser(parse, [HARD_DOCUMENTS[name]]).findings
    assert any(reason in f"{finding.kind} {finding.message}" for finding in findings), findings
    assert check_parser(right, [HARD_DOCUMENTS[name]]).ok


@pytest.mark.parametrize("name", HARD_DOCUMENTS)
def test_each_document_opens_by_name_with_every_character_in_place(name):
    (recording,) = open_recordings(f"hard:{name}")
    timeline = build_timeline(recording)
    assert (timeline.ending, timeline.channel().document) == ("complete", HARD_DOCUMENTS[name])


def test_a_wrong_name_lists_the_documents():
    with pytest.raises(SourceError, match="They are growing-number, "):
        open_recordings("hard:easy")
