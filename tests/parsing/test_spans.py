"""Splitting text into prose, code, reasoning and call markup."""

import pytest

from stream_struct import InvalidJSONError, parse_partial_json
from stream_struct.parsing.document import Document
from stream_struct.parsing.spans import MARKERS, Splitter
from tests.parsing.outcome import outcome
from tests.parsing.strategies import every_chunking

DRAFT, ANSWER = '{"n": 0}', '{"n": 1}'
REASONING = [
    *((row.opening, row.closing) for row in MARKERS if row.span == "reasoning"),
    ("<mm:think>", "</mm:think>"),
    ("<|start|>assistant<|channel|>analysis<|message|>", "<|end|><|channel|>final<|message|>"),
]
CALLS = [
    *((row.opening, row.closing) for row in MARKERS if row.span == "call" and not row.before_tag),
    ("<tool_call><name>fire</name><parameters><ramp>", "</ramp></parameters></tool_call>"),
    ("<tool_use>\n  <arguments>\n    <ramp>", "</ramp>\n  </arguments>\n</tool_use>"),
    ("<tool_call>\n<function=fire>\n<parameter=ramp>\n", "\n</parameter>\n</function>"),
    ('I will fire it. <invoke name="fire"><ramp>', "</ramp></invoke>"),
    ('<\uff5cDSML\uff5cparameter name="ramp" string="false">', "</\uff5cDSML\uff5cparameter>"),
    ("<invoke>\n<parameters><ramp>", "</ramp></parameters></invoke>"),
    ("Firing. <parameter=kiln> north </parameter> <parameter=ramp> ", " </parameter>"),
    ('<parameter type="object" name="ramp">', "</parameter>"),
    ("```xml\n<parameter=ramp>", "</parameter>\n```"),
]


def outcomes(text, **options):
    return {outcome(Document("growing", **options), deltas) for deltas in every_chunking(text)}


def is_in_code(text):
    splitter, pos = Splitter(), 0
    while pos < len(text):
        _, pos = splitter.read(text, pos, at_end=True)
    return splitter.in_code


@pytest.mark.parametrize(("opening", "closing"), REASONING)
def test_a_draft_in_reasoning_is_never_the_answer(opening, closing):
    assert outcomes(f"{opening}Maybe {DRAFT}.{closing}{ANSWER}") == {"{'n': 1}"}
    assert outcomes(f"Maybe {DRAFT}.{closing}{ANSWER}", forgiving=True) == {"{'n': 1}"}
    ((_, message, _),) = outcomes(f"{opening}Maybe {DRAFT}.{closing}")
    assert "only JSON is in the reasoning" in message


@pytest.mark.parametrize(("opening", "closing"), CALLS)
@pytest.mark.parametrize("parameter", [DRAFT, "north"])
def test_call_markup_is_an_error_that_says_so(opening, closing, parameter):
    text = opening + parameter + closing
    ((kind, message, _),) = outcomes(text)
    assert kind is InvalidJSONError
    assert "tool call that the server left in the text" in message
    with pytest.raises(InvalidJSONError, match="tool call"):
        parse_partial_json(text)


@pytest.mark.parametrize("tag", ["parameters", "arguments"])
@pytest.mark.parametrize("body", [ANSWER, f"\n{ANSWER}\n"])
def test_a_tag_around_all_of_the_arguments_is_no_call_markup(tag, body):
    assert outcomes(f"<{tag}>{body}</{tag}>") == {"{'n': 1}"}


@pytest.mark.parametrize("marker", [row.opening for row in MARKERS])
@pytest.mark.parametrize("sentence", ["Use {} for that.", "It begins with {}.", "Try `{}`"])
def test_a_marker_that_a_sentence_only_names_opens_nothing(marker, sentence):
    assert outcomes(f"{sentence.format(marker)}\n{ANSWER}") == {"{'n': 1}"}


@pytest.mark.parametrize(
    "before",
    [
        f"analysisWe need {DRAFT}...assistantfinal",
        f"analysisOkay, {DRAFT}.assistantcommentary to=functions.fire json",
        f"analysisI'll look.assistantanalysis to=browser code{DRAFT}assistantfinal",
        "analysis: ",
        "analysis",
        "analysisResult = ",
        "Analysis\nanalysisWe did gave ",
        "The analysis by an assistant is final: ",
    ],
)
def test_harmony_without_its_special_tokens_is_told_from_the_ordinary_word(before):
    assert outcomes(before + ANSWER) == {"{'n': 1}"}


@pytest.mark.parametrize(
    "before",
    [
        f"````markdown\n```json\n{DRAFT}\n```\n````",
        f'```python\ntext.strip("```json")\nsend({DRAFT})\n```',
        "Strip the '```json' first.",
        f"```{{python}}\nsend({DRAFT})\n```",
        f"```jsonnet\nlocal x = {DRAFT};\n```",
        f"```json-schema\n{DRAFT}\n```",
    ],
)
def test_what_only_resembles_a_json_fence_gives_way_to_a_real_one(before):
    assert outcomes(f"{before}\n```json\n{ANSWER}\n```") == {"{'n': 1}"}


@pytest.mark.parametrize(
    "form", ["````markdown\n```json\nDOC\n```\n````", "> ```json\n> DOC\n> ```", "```{json}\nDOC"]
)
def test_a_json_fence_inside_something_else_holds_the_document_if_it_is_alone(form):
    assert outcomes(form.replace("DOC", ANSWER)) == {"{'n': 1}"}


def test_an_array_between_a_colon_and_a_full_stop_gets_a_note():
    ((_, message, _),) = outcomes('Answer: ["x"].')
    assert "JSON in the sentence at offset 8" in message


@pytest.mark.parametrize(
    "text", ["a `b", "``a ` b", "`a\nb", "```py\n", "So: ```py\n", "````py\n```\n", "```py\n'```'"]
)
def test_code_stays_open(text):
    assert is_in_code(text)


@pytest.mark.parametrize(
    "text", ["`a`", "`a\n\n", "a ` b", "```\n", "~~~py\na\n~~~", "```py\na```\n", "a ```py block"]
)
def test_code_has_closed_or_never_opened(text):
    assert not is_in_code(text)
