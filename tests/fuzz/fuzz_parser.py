"""Fuzz the parser against `json.loads`, the policy oracle and itself under another chunking.

python -m tests.fuzz.fuzz_parser -max_total_time=180
"""

import json
import sys

import atheris

with atheris.instrument_imports(include=["stream_struct"]):
    from stream_struct import LimitError, Parser, repair_json
    from stream_struct.parsing.document import Document
    from stream_struct.parsing.machine import POLICIES

from tests.parsing.oracle import ABSENT, loads_strictly, same, shown
from tests.parsing.outcome import outcome

# The fuzzer cannot see inside a regular expression, so a byte past ASCII stands for a token.
TOKENS = (
    "true", "false", "null", "NaN", "-0.5e+3", '{"a":', ',"b":', '"x"', "[]", "{}", "\\u00e9",
    "\\ud83d", "\\ude80", "\\n", "é", "🚀", "\ufeff", "<think>", "</think>", "```json\n",
    " " * 250, "[" * 64, "9" * 2150, "x" * 600,
)  # fmt: skip


def check(data):
    if len(data) < 2:
        return
    policy, flag, step = POLICIES[data[0] % 3], data[0] >= 128, data[1] % 16 + 1
    text = "".join(chr(byte) if byte < 128 else TOKENS[byte % len(TOKENS)] for byte in data[2:])
    step *= 1 + len(text) // 500
    deltas = [text[start : start + step] for start in range(0, len(text), step)]

    found = outcome(Document(policy, forgiving=flag), [text])
    assert outcome(Document(policy, forgiving=flag), deltas) == found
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
    if flag:
        check_prefix(text, data[1] * len(text) // 255, policy)


def check_prefix(text, cut, policy):
    parser, repaired = Parser(policy=policy), repair_json(text[:cut])
    parser.feed(text[:cut])
    assert same(parser.value if parser.has_value else ABSENT, shown(text, cut, policy))
    assert same(ABSENT if repaired is None else json.loads(repaired), shown(text, cut, "eager"))


if __name__ == "__main__":
    atheris.Setup([sys.argv[0], "-max_len=64", "-len_control=10", *sys.argv[1:]], check)
    atheris.Fuzz()
