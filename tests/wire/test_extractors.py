import pytest
from anthropic.types import RawContentBlockDeltaEvent

from stream_struct import (
    ProviderError,
    anthropic_delta,
    anthropic_text_delta,
    anthropic_tool_delta,
    gemini_delta,
    openai_delta,
    openai_tool_delta,
)
from tests.wire.synthetic import block_delta, block_start, chat, chat_calls, fragment, gemini

ARGUMENTS = block_delta(1, "input_json_delta", partial_json="{")
CHAT_CALLS = [
    chat(content="Calling."),
    chat_calls(fragment("", "f", index=1), fragment("[", "g", index=2)),
    chat_calls(fragment("{", index=1)),
    chat(choice=1, tool_calls=[fragment("other choice", index=1)]),
    chat_calls(fragment("]", index=2), fragment("}", index=1)),
]
ANTHROPIC_CALLS = [
    block_delta(0, "text_delta", text="Calling."),
    block_start(1, "tool_use", name="f", input={}),
    block_delta(1, "input_json_delta", partial_json="{}"),
    block_start(2, "tool_use", name="g", input={}),
    block_delta(2, "input_json_delta", partial_json="[]"),
]


@pytest.mark.parametrize(
    ("extractor", "event", "delta"),
    [
        (openai_delta, chat(content="A", reasoning="Hm"), "A"),
        (openai_delta, chat(content=[{"type": "text", "text": "A"}]), "A"),
        (openai_delta, chat(content=""), None),
        (openai_delta, chat(choice=1, content="A"), None),
        (openai_delta, chat(refusal="No."), None),
        (openai_delta, CHAT_CALLS[1], None),
        (
            openai_delta,
            {"object": "chat.completion.chunk", "choices": [{"message": {"a": 1}}]},
            None,
        ),
        (anthropic_delta, ARGUMENTS, "{"),
        (anthropic_delta, RawContentBlockDeltaEvent(**ARGUMENTS), "{"),
        (anthropic_delta, block_delta(1, "input_json_delta", partial_json=""), ""),
        (anthropic_delta, ANTHROPIC_CALLS[0], None),
        (anthropic_delta, ANTHROPIC_CALLS[1], None),
        (anthropic_text_delta, ANTHROPIC_CALLS[0], "Calling."),
        (anthropic_text_delta, block_delta(0, "thinking_delta", thinking="Hm"), None),
        (anthropic_text_delta, ARGUMENTS, None),
        (gemini_delta, gemini({"text": "Hm", "thought": True}, {"text": "A"}, {"text": "B"}), "AB"),
        (gemini_delta, gemini({"text": "A"}, index=1), None),
        (gemini_delta, gemini({"functionCall": {"name": "f"}}), None),
    ],
)
def test_an_extractor_picks_only_its_own_text(extractor, event, delta):
    assert extractor(event) == delta


@pytest.mark.parametrize("event", [{}, {"error": "Busy"}, {"type": "ping"}, "text", None])
def test_an_event_of_another_kind_gives_none(event):
    plain = [openai_delta, anthropic_delta, anthropic_text_delta, gemini_delta]
    assert {pick(event) for pick in (*plain, openai_tool_delta(), anthropic_tool_delta())} == {None}


@pytest.mark.parametrize(("index", "text"), [(None, "{}"), (1, "{}"), (2, "[]"), (0, "")])
@pytest.mark.parametrize(
    ("factory", "events"),
    [(openai_tool_delta, CHAT_CALLS), (anthropic_tool_delta, ANTHROPIC_CALLS)],
)
def test_a_tool_extractor_stays_on_one_call(factory, events, index, text):
    assert "".join(filter(None, map(factory(index=index), events))) == text


def test_a_tool_extractor_stays_on_the_first_of_two_calls_with_no_index():
    event = chat_calls(fragment("{}", "f", id="c1"), fragment("[]", "g", id="c2"))
    assert openai_tool_delta()(event) == "{}"


def test_an_event_of_the_wrong_shape_is_a_provider_error():
    with pytest.raises(ProviderError, match="'content' should be a string"):
        openai_delta(chat(content=5))
