from itertools import compress, product

import pytest

from tests.wire.reading import read
from tests.wire.synthetic import responses

CALL = {"type": "function_call", "name": "f", "call_id": "c1", "arguments": '{"a": 1}'}
MESSAGE = {"type": "message", "content": [{"type": "output_text", "text": "AB"}]}
REFUSAL = {"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}
ADDED = responses("output_item.added", 1, item={**CALL, "arguments": ""})


def completed(*output):
    return responses("completed", response={"status": "completed", "output": list(output)})


def streams(deltas, done, item):
    """Every stream that sends an item's content in at least one of its four forms."""
    forms = [deltas, [done], [responses("output_item.done", 1, item=item)], [completed(item)]]
    for used in product([True, False], repeat=len(forms)):
        if any(used):
            events = [event for form in compress(forms, used) for event in form]
            yield events if used[-1] else [*events, completed()]


def test_text_is_read_once_in_whichever_forms_it_comes():
    deltas = [responses("output_text.delta", 1, item_id=text, delta=text) for text in "AB"]
    for events in streams(deltas, responses("output_text.done", 1, text="AB"), MESSAGE):
        reading = read(*events)
        assert (reading.channels, reading.ending) == ([("text", None, "AB")], "complete")


def test_arguments_are_read_once_in_whichever_forms_they_come():
    kind = "function_call_arguments"
    deltas = [responses(f"{kind}.delta", 1, item_id=text, delta=text) for text in ('{"a"', ": 1}")]
    for events in streams(deltas, responses(f"{kind}.done", 1, arguments='{"a": 1}'), CALL):
        assert read(ADDED, *events).channels == [("tool", "f", '{"a": 1}')]


def test_a_refusal_is_read_once_in_whichever_forms_it_comes():
    deltas = [responses("refusal.delta", 1, delta=text) for text in ("No", ".")]
    for events in streams(deltas, responses("refusal.done", 1, refusal="No."), REFUSAL):
        reading = read(*events)
        assert (reading.channels, reading.ending, reading.message) == ([], "refused", "No.")


@pytest.mark.parametrize("earlier", [[], [ADDED]])
def test_the_last_event_alone_may_hold_several_items(earlier):
    second = {**CALL, "name": "g", "arguments": ""}
    reading = read(*earlier, completed({"type": "reasoning"}, CALL, second, MESSAGE))
    assert reading.channels == [
        ("tool", "f", '{"a": 1}'),
        ("tool", "g", "{}"),
        ("text", None, "AB"),
    ]


@pytest.mark.parametrize(("sent", "text"), [('{"a"', '{"a": 1}'), ('{"a":1}', '{"a":1}')])
def test_whole_arguments_add_only_what_continues_the_deltas(sent, text):
    delta = responses("function_call_arguments.delta", 1, delta=sent)
    assert read(ADDED, delta, completed(CALL)).channels == [("tool", "f", text)]


def test_all_parts_and_messages_form_one_text():
    reading = read(
        responses("output_text.done", 0, content_index=0, text="A"),
        responses("output_text.done", 0, content_index=1, text="B"),
        responses("output_item.done", 1, item=MESSAGE),
    )
    assert reading.channels == [("text", None, "ABAB")]


@pytest.mark.parametrize("indexes", [(0, 1), (None, None)])
def test_calls_are_told_apart_by_index_or_else_by_turn(indexes):
    events = []
    for index, name in zip(indexes, "fg", strict=True):
        events.append(responses("output_item.added", index, item={**CALL, "name": name}))
        events.append(responses("function_call_arguments.delta", index, delta="[]"))
    assert read(*events).channels == [("tool", "f", "[]"), ("tool", "g", "[]")]


@pytest.mark.parametrize("kind", ["reasoning_text.delta", "reasoning_summary_text.delta"])
def test_reasoning_is_kept_apart(kind):
    assert read(responses(kind, 0, delta="Hm")).channels == [("reasoning", None, "Hm")]


@pytest.mark.parametrize(
    ("kind", "response", "ending", "words"),
    [
        ("incomplete", {"incomplete_details": {"reason": "max_output_tokens"}}, "truncated", "max"),
        ("incomplete", {"incomplete_details": {"reason": "steered"}}, "truncated", "steered"),
        ("incomplete", {"incomplete_details": {"reason": "content_filter"}}, "refused", "filter"),
        ("completed", {"status": "incomplete"}, "truncated", "no reason given"),
        ("completed", {"status": "failed"}, "error", "failed"),
        ("failed", {"error": {"code": "server_error", "message": "Busy"}}, "error", "Busy"),
    ],
)
def test_the_last_event_gives_the_ending(kind, response, ending, words):
    reading = read(responses(kind, response=response))
    assert reading.ending == ending
    assert words in reading.message


@pytest.mark.parametrize(
    "error",
    [
        {"code": "quota", "message": "Spent"},
        {"sequence_number": 2, "error": {"code": "quota", "message": "Spent"}},
    ],
)
def test_an_error_event_may_be_flat_or_nested(error):
    reading = read({"type": "error", **error})
    assert (reading.dialect, reading.message) == ("openai-responses", "Spent (quota)")
