"""Generated JSON text, valid and damaged, and ways to cut it into deltas."""

import json
from itertools import pairwise

from hypothesis import strategies as st

from stream_struct.parsing.policies import POLICIES

policies = st.sampled_from(POLICIES)

_blanks = st.sampled_from(["", "", " ", "\n", " \t\r\n "])
_STRING_PIECES = (
    "a", "word ", "é", "🚀", "\u2028", "/", "~", "{", "]", ",", "\\n", '\\"', "\\\\", "\\/",
    "\\u00e9", "\\u0000", "\\ud83d\\ude80", "\\uD83D", "\\ude80",
)  # fmt: skip
_strings = st.lists(st.sampled_from(_STRING_PIECES), max_size=5).map(lambda s: f'"{"".join(s)}"')
_numbers = st.tuples(
    st.sampled_from(["", "-"]),
    st.sampled_from(["0", "4", "120", "9007199254740993"]),
    st.sampled_from(["", "", ".0", ".50"]),
    st.sampled_from(["", "", "e0", "E+2", "e-07", "e999"]),
).map("".join)


def _padded(texts):
    return st.tuples(_blanks, texts, _blanks).map("".join)


def _containers(values):
    members = st.lists(
        st.tuples(_padded(_strings), values), max_size=4, unique_by=lambda pair: json.loads(pair[0])
    )
    arrays = st.builds(_enclose, st.just("[]"), st.lists(values, max_size=4), _blanks)
    objects = st.builds(_enclose, st.just("{}"), members.map(lambda m: map(":".join, m)), _blanks)
    return _padded(arrays | objects)


def _enclose(brackets, members, blank):
    return brackets[0] + (",".join(members) or blank) + brackets[1]


_scalars = _padded(_strings | _numbers | st.sampled_from(["true", "false", "null"]))
_values = st.recursive(_scalars, _containers, max_leaves=8)

containers = _containers(_values)
"""Valid text of an object or array, with no key repeated."""
documents = containers | _values


@st.composite
def damaged(draw):
    """A document with a few characters replaced, which is usually no longer valid."""
    text = draw(documents)
    start = draw(st.integers(0, len(text)))
    patch = draw(st.text('{}[]",:\\ \n\x01-+.0eut<x', max_size=2))
    return text[:start] + patch + text[start + draw(st.integers(0, 2)) :]


def chunkings(text):
    """The text, or bytes, in pieces cut anywhere; some pieces may be empty."""
    cuts = st.lists(st.integers(0, len(text)), max_size=12)
    return cuts.map(lambda cuts: [text[a:b] for a, b in pairwise([0, *sorted(cuts), len(text)])])


def every_chunking(text):
    """Whole, a character or byte at a time, and in two at every place."""
    yield [text]
    yield [text[n : n + 1] for n in range(len(text))]
    for cut in range(1, len(text)):
        yield [text[:cut], text[cut:]]


_words = st.lists(
    st.sampled_from(
        [
            "a",
            "D",
            "key_1",
            " ",
            '"',
            "'",
            "\\",
            ",",
            ":",
            "}",
            "]",
            "{",
            "#",
            "//",
            "\n",
            "é",
            "🚀",
        ]
    ),
    max_size=5,
).map("".join)


def _values_with(texts):
    numbers = st.integers() | st.floats(allow_nan=False, allow_infinity=False)
    return st.recursive(
        texts | numbers | st.booleans() | st.none(),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
        max_leaves=8,
    )


values = _values_with(_words)
"""Values whose text is full of what lenient reading looks out for."""
unprintable_values = _values_with(st.text('a"\\\x00\x7f\xa0\u2028\U000e0001\n', max_size=4))
objects = st.dictionaries(_words, values, min_size=1, max_size=3)
