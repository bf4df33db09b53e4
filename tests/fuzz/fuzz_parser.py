"""Fuzz the parser against `json.loads`, the policy oracle and itself under another chunking.

Strict and lenient reading, runs of documents, tool arguments and the quick path all take part.

python -m tests.fuzz.fuzz_parser -max_total_time=180
"""

import json
import sys
from functools import partial

import atheris

with atheris.instrument_imports(include=["stream_struct"]):
    from stream_struct import LimitError, Parser, repair_json
    from stream_struct.parsing.arguments import arguments
    from stream_struct.parsing.document import Document
    from stream_struct.parsing.policies import POLICIES
    from stream_struct.parsing.skim import Skimmer

from tests.parsing.oracle import ABSENT, loads_strictly, same, shown
from tests.parsing.outcome import mended, outcome, prefix_outcome

# The fuzzer cannot see inside a regular expression, so a byte past ASCII stands for a token.
TOKENS = (
    "true", "false", "null", "NaN", "-0.5e+3", '{"a":', ',"b":', '"x"', "[]", "{}", "\\u00e9",
    "\\ud83d", "\\ude80", "\\n", "é", "🚀", "\ufeff", "<think>", "</think>", "```json\n",
    " " * 250, "[" * 64, "9" * 2150, "x" * 600, "True", "None", "//", "/*", "*/", "{a:",
    "'x'", "\\xa0", "[1]", "](u)", '"{\\"a\\":',
)  # fmt: skip


def check(data):
    if len(data) < 2:
        return
    policy, flag, step = POLICIES[data[0] % 3], data[0] >= 128, data[1] % 16 + 1
    text = "".join(chr(byte) if byte < 128 else TOKENS[byte % len(TOKENS)] for byte in data[2:])
    step *= 1 + len(text) // 500
    deltas = [text[start : start + step] for start in range(0, len(text), step)]

    options = {"lenient": bool(data[1] & 16), "multiple": data[1] & 96 == 96}
    for new in (partial(Document, forgiving=flag), arguments):
        assert mended(new(policy, **options), deltas) == mended(new(policy, **options), [text])
    check_quick_path(text, policy, options)
    lenient = mended(Parser(policy=policy, strict=flag, lenient=True), [text])
    assert mended(Parser(policy=policy, strict=flag, lenient=True), deltas) == lenient
    parsed = outcome(Parser(policy=policy, strict=flag), [text])
    assert outcome(Parser(policy=policy, strict=flag), deltas) == parsed

    if parsed[0] is LimitError:
        return
    try:
        expected = loads_strictly(text, strict=flag)
    except ValueError:
        assert not isinstance(parsed, str)
        return
    assert parsed == repr(expected)
    assert lenient == (parsed, [])
    if not isinstance(expected, str):  # which may be arguments encoded twice
        assert mended(arguments(policy, lenient=True), deltas) == lenient
    if flag:
        check_prefix(text, data[1] * len(text) // 255, policy)


def check_quick_path(text, policy, options):
    quick, slow = Skimmer(policy, **options), Document(policy, **options)
    expected = prefix_outcome(lambda: (slow.feed(text), slow.settle_prefix()), slow)
    assert prefix_outcome(lambda: quick.skim(text), quick) == expected


def check_prefix(text, cut, policy):
    parser, repaired = Parser(policy=policy), repair_json(text[:cut])
    parser.feed(text[:cut])
    assert same(parser.value if parser.has_value else ABSENT, shown(text, cut, policy))
    assert same(ABSENT if repaired is None else json.loads(repaired), shown(text, cut, "eager"))


if __name__ == "__main__":
    atheris.Setup([sys.argv[0], "-max_len=64", "-len_control=10", *sys.argv[1:]], check)
    atheris.Fuzz()
