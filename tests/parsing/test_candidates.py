"""Choosing the document among the brackets in a text."""

from contextlib import suppress
from itertools import product

import pytest

from stream_struct import StreamStructError
from stream_struct.parsing import candidates
from stream_struct.parsing.document import Document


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
