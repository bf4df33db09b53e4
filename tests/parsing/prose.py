"""Synthetic model output with a known right answer: a document among distractions."""

import json

from stream_struct.parsing.spans import MARKERS

DRAFT = '{"draft": [0, {"of": "it"}]}'
ANSWERS = [
    {"kiln": "north", "cone": 6},
    {"note": "use `x`, ```json or </think>", "ramp": {"rate": [60, 1.5]}},
    [{"id": 1}, {"id": 2}],
    {"text": "long " * 70, "in": {"a": None}},
]
ARRAYS = [["x", "y"], [1.5, 2], [[1, 2], [3]], [True], []]

REASONING = [
    f"{marker.opening}Maybe {DRAFT}, or `[1, 2.\n{marker.closing}"
    for marker in MARKERS
    if marker.span == "reasoning"
]
SENTENCES = [
    "Here is what I found.",
    "See [1] and [the guide](https://example.com), or {name}.",
    "It holds on [0, 1) if a < b, and it's <b>rare</b>.",
    'Use row["a"] or `rows[0]`, not ~5 or a lone ` mark.',
    "## Result",
    "- [x] checked\n- [ ] sent",
    "[1] Smith, 2020",
    "```bash\npip install kiln\n```",
]
EXAMPLES = [
    f"The timer posts `{DRAFT}` to it.",
    f"Like ``{DRAFT}``:",
    f"```python\nsend({DRAFT})\n```",
    f"~~~js title=a.js\n{DRAFT}\n~~~",
    'Options: ["a", "b"]',
]
# Each of these holds the answer in place of DOC.
FOR_ANY = ["DOC", "```json\nDOC\n```", "```\nDOC\n```", "Here:\n````JSON\nDOC\n````"]
FOR_OBJECTS = ["It comes to DOC, as you asked.", "<answer>DOC</answer>", "Result: DOC."]
IF_ALONE = ["Send `DOC` to it.", "```javascript\nDOC\n```", "Answer: DOC"]


def generate(rng):
    """Return a text and the value that is its answer."""
    is_array, is_alone = rng.random() < 0.3, rng.random() < 0.25
    value = rng.choice(ARRAYS if is_array else ANSWERS)
    forms = IF_ALONE if is_alone else FOR_ANY + ([] if is_array else FOR_OBJECTS)
    indent = None if is_alone else rng.choice([None, 2])
    answer = rng.choice(forms).replace("DOC", json.dumps(value, indent=indent))
    distractions = SENTENCES + ([] if is_alone else EXAMPLES)
    blocks = [
        *rng.sample(REASONING, rng.randint(0, 1)),
        *rng.sample(distractions, rng.randint(0, 3)),
        answer,
        *rng.sample(distractions, rng.randint(0, 2)),
    ]
    text = rng.choice(["\n", "\n\n"]).join(blocks)
    return text.replace("\n", rng.choice(["\n", "\r\n"])), value


def cut(text, rng):
    """Return the text in deltas of random lengths."""
    longest, deltas = rng.choice([1, 4, 20, 1000]), []
    while text:
        length = rng.randint(1, longest)
        deltas.append(text[:length])
        text = text[length:]
    return deltas
