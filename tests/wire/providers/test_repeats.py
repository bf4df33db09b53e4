"""Each dialect that repeats a channel at its end, with deltas that agree and that do not."""

import json

import pytest

from stream_struct import ProviderError, read_stream, stream_deltas
from tests.wire.answers import ai_sdk_ui, gemini_interactions, interaction
from tests.wire.reading import texts
from tests.wire.synthetic import chat, chat_calls, fragment, responses

WHOLE = '{"degrees": 1060}'
MESSAGE = {"type": "message", "content": [{"type": "output_text", "text": WHOLE}]}
CALL = {"type": "function_call", "name": "f", "call_id": "c", "arguments": WHOLE}
COMPLETED = responses("completed", response={})


def text_then(*last):
    return lambda deltas: [*(responses("output_text.delta", 0, delta=d) for d in deltas), *last]


def call_then(*last):
    added = responses("output_item.added", 0, item={**CALL, "arguments": ""})
    kind = "function_call_arguments.delta"
    return lambda deltas: [added, *(responses(kind, 0, delta=d) for d in deltas), *last]


def with_message(**message):
    return {"choices": [{**chat("stop")["choices"][0], "message": message}]}


def with_steps(step):
    return interaction("completed", "completed", steps=[step])


def sdk_call(deltas, validated):
    closing = {"type": "tool-input-available", "toolCallId": "c", "input": validated}
    return [*ai_sdk_ui([], [("f", "c", deltas)], stop=None), closing, {"type": "finish"}]


STREAMS = {
    "text done": text_then(responses("output_text.done", 0, text=WHOLE), COMPLETED),
    "part done": text_then(
        responses("content_part.done", 0, part=MESSAGE["content"][0]), COMPLETED
    ),
    "message done": text_then(responses("output_item.done", 0, item=MESSAGE), COMPLETED),
    "message at last": text_then(responses("completed", response={"output": [MESSAGE]})),
    "arguments done": call_then(
        responses("function_call_arguments.done", 0, arguments=WHOLE), COMPLETED
    ),
    "call done": call_then(responses("output_item.done", 0, item=CALL), COMPLETED),
    "call at last": call_then(responses("completed", response={"output": [CALL]})),
    "chat text": lambda deltas: [*(chat(content=d) for d in deltas), with_message(content=WHOLE)],
    "chat call": lambda deltas: [
        *(chat_calls(fragment(d, "f", index=0)) for d in deltas),
        with_message(tool_calls=[fragment(WHOLE, "f")]),
    ],
    "interaction text": lambda deltas: [
        *gemini_interactions(deltas, stop=None),
        with_steps({"type": "model_output", "content": [{"type": "text", "text": WHOLE}]}),
    ],
    "interaction call": lambda deltas: [
        *gemini_interactions([], [("f", "c", deltas)], stop=None),
        with_steps({"type": "function_call", "id": "c", "arguments": json.loads(WHOLE)}),
    ],
    "ai sdk call": lambda deltas: sdk_call(deltas, json.loads(WHOLE)),
}


def last(events):
    return list(read_stream(events))[-1]


@pytest.mark.parametrize("kind", STREAMS)
def test_a_lost_delta_that_leaves_valid_json_is_an_error(kind):
    events = STREAMS[kind](['{"degrees": 1', "60}"])
    assert last(events).ending == "error"
    with pytest.raises(ProviderError, match="differ from the whole copy"):
        list(stream_deltas(events))


@pytest.mark.parametrize("deltas", [[WHOLE], ['{"degrees":', "1060}"], ["\n\n", WHOLE, "\n"]])
@pytest.mark.parametrize("kind", STREAMS)
def test_other_spacing_is_no_difference(kind, deltas):
    updates = list(read_stream(STREAMS[kind](deltas)))
    assert (updates[-1].ending, updates[-1].notes) == ("complete", ())
    assert texts(updates) == ["".join(deltas)]


@pytest.mark.parametrize("kind", sorted(STREAMS.keys() - {"ai sdk call"}))
def test_the_copy_supplies_a_lost_last_delta(kind):
    update = last(STREAMS[kind](['{"degrees": 10']))
    assert (update.ending, update.channels[0].value) == ("complete", {"degrees": 1060})


def test_what_the_apps_schema_added_to_a_call_gets_only_a_note():
    update = last(sdk_call(['{"degrees": "5"}'], {"degrees": 5, "unit": "C"}))
    assert (update.ending, update.channels[0].value) == ("complete", {"degrees": "5"})
    assert "defaults" in update.notes[0]


def test_a_message_that_copies_only_its_own_delta_is_no_repeat():
    (choice,) = chat("stop", content="]")["choices"]
    events = [chat(content="[1"), {"choices": [{**choice, "message": choice["delta"]}]}]
    assert last(events).ending == "complete"


def test_two_responses_in_one_stream_are_each_checked_by_themselves():
    created, other = responses("created", response={}), {**CALL, "call_id": "d", "arguments": "[2]"}
    second = [created, responses("output_item.done", 0, item=other), COMPLETED]
    update = last([created, *STREAMS["call done"]([WHOLE]), *second])
    assert update.ending == "complete"
    assert [each.value for each in update.channels] == [{"degrees": 1060}, [2]]


def test_the_note_on_an_item_that_is_left_out_is_true_of_one_with_arguments():
    item = {"type": "tool_search_call", "arguments": {"query": "kilns"}}
    update = last([responses("output_item.done", 0, item=item), COMPLETED])
    assert update.notes == (
        "An item of type tool_search_call is not a function call, and is left out.",
    )
