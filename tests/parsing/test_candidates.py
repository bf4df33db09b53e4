"""Choosing the document among the brackets in a text."""

import json
import re
from contextlib import suppress
from itertools import product

import pytest

from stream_struct import StreamStructError
from stream_struct.parsing import candidates
from stream_struct.parsing.document import Document
from tests.support import ROOT

# A row of a table in the docs that has a text, and then its value or its error.
DOCUMENTED = re.compile(r"\| (`+)([^|]+)\1 \| `([\[{0-9][^`]*|\w+Error)` \|")


@pytest.mark.parametrize("rule", candidates.RULES, ids=lambda rule: rule.example[:20])
def test_each_rule_decides_its_own_example(rule, monkeypatch):
    used, rule_for = [], candidates.rule_for
    monkeypatch.setattr(candidates, "rule_for", lambda c: used.append(rule_for(c)) or used[-1])
    for channel, multiple in product([False, True], repeat=2):
        document = Document("stable", channel=channel, multiple=multiple)
        with suppress(StreamStructError):
            document.feed(rule.example.removesuffix("…"))
            if not rule.example.endswith("…"):
                document.close()
    assert rule in used


@pytest.mark.parametrize(
    ("page", "heading", "multiple"),
    [("parser.md", "### Step two", False), ("lenient.md", "## Several documents", True)],
)
def test_the_examples_in_the_docs_tables_are_true(page, heading, multiple):
    section = (ROOT / "docs/reference" / page).read_text(encoding="utf-8").partition(heading)[2]
    rows = DOCUMENTED.findall(section)
    assert len(rows) > 5
    for _, text, expected in rows:
        document = Document("stable", multiple=multiple)
        try:
            document.feed(text.replace("⏎", "\n"))
            result = json.dumps(document.close())
        except StreamStructError as error:
            result = type(error).__name__
        assert result == expected, text
