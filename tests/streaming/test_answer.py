"""Which channel is the answer, and what must never pass for it."""

import json

import pytest

from stream_struct import (
    InvalidJSONError,
    NoDocumentError,
    TruncatedError,
    anthropic_delta,
    anthropic_text_delta,
    anthropic_tool_delta,
    read_stream,
    sse_data,
    stream_deltas,
    stream_partial_json,
    stream_partial_json_from,
)
from tests.streaming.outcomes import chunkings, run
from tests.wire.reading import sse
from tests.wire.synthetic import (
    block_delta,
    block_start,
    chat,
    chat_calls,
    fragment,
    gemini,
    message_delta,
    ollama,
    responses,
)

DRAFT, ANSWER = '{"n": 0}', '{"n": 1}'
START, END = {"type": "message_start", "message": {}}, message_delta("end_turn")


def block(index, kind, text, **stop):
    if kind == "text":
        yield from (block_start(index, kind), block_delta(index, "text_delta", text=text))
    else:
        yield block_start(index, kind, name=kind, id=f"id{index}{text}", input={})
        yield block_delta(index, "input_json_delta", partial_json=text)
    yield {"type": "content_block_stop", "index": index, **stop}


def fallback(index):
    return [block_start(index, "fallback"), {"type": "content_block_stop", "index": index}]


def item(index, kind, **fields):
    return responses("output_item.done", index, item={"type": kind, **fields})


def completed(*output):
    return responses("completed", response={"output": list(output)})


def outcome(events):
    *_, last = read_stream(events)
    return last.ending, [channel.value for channel in last.channels if channel.has_value]


def notes(events):
    return " ".join(list(read_stream(events))[-1].notes)


def answer(events, **choice):
    return list(stream_partial_json(stream_deltas(events, **choice)))[-1]


@pytest.mark.parametrize("hosted", ["server_tool_use", "mcp_tool_use"])
@pytest.mark.parametrize("kind", ["text", "tool_use"])
def test_a_providers_own_tool_is_picked_only_by_channel(hosted, kind):
    events = [*block(0, hosted, DRAFT), *block(1, kind, ANSWER), END]
    assert answer(events) == {"n": 1}
    assert answer(events, channel=0) == answer(events, channel=hosted) == {"n": 0}


def test_a_stream_with_only_a_providers_tool_has_no_answer_and_says_how_to_read_the_call():
    events = [item(0, "mcp_call", name="look", arguments=DRAFT), completed()]
    with pytest.raises(NoDocumentError, match="channel= picks one of its calls: 0 'look'"):
        answer(events)


@pytest.mark.parametrize("extractor", [lambda: anthropic_delta, anthropic_tool_delta])
def test_the_extractors_pass_over_a_providers_own_tool(extractor):
    search = [*block(0, "server_tool_use", DRAFT)]
    events = [*search, *block(1, "tool_use", ANSWER), END]
    assert list(stream_partial_json_from(events, extractor())) == [{"n": 1}]
    with pytest.raises(NoDocumentError, match="anthropic_text_delta"):
        list(stream_partial_json_from([*search, *block(1, "text", ANSWER), END], extractor()))


def test_kind_allows_only_text_or_only_calls():
    text, call = block(0, "text", "[true]"), block(1, "tool_use", ANSWER)
    events = [*text, *call, END]
    assert (answer(events), answer(events, kind="tool")) == ([True], {"n": 1})
    assert answer([*events[3:6], *events[:3], END], kind="text") == [True]
    with pytest.raises(NoDocumentError, match="no JSON in its text"):
        answer(events[3:], kind="text")


@pytest.mark.parametrize("choice", [{"kind": "reasoning"}, {"kind": "text", "channel": 0}])
def test_an_impossible_choice_is_refused_at_the_call(choice):
    with pytest.raises(ValueError, match="kind"):
        stream_deltas([], **choice)


@pytest.mark.parametrize("marked", [True, False])
def test_a_call_replaced_before_its_arguments_is_left_out_with_a_note(marked):
    first = [*block(0, "tool_use", "", incomplete=True)][: None if marked else -1]
    events = [*first, *fallback(0), *block(1, "tool_use", ANSWER), END]
    (call,) = list(read_stream(events))[-1].channels
    assert call.value == answer(events) == answer(events, channel=0) == {"n": 1}
    assert list(stream_partial_json_from(events, anthropic_tool_delta())) == [{"n": 1}]
    assert "left out" in notes(events)


@pytest.mark.parametrize("text", ['{"n": "a', DRAFT])
@pytest.mark.parametrize(
    ("kind", "extractor"), [("text", anthropic_text_delta), ("tool_use", anthropic_delta)]
)
def test_a_document_replaced_after_it_was_shown_is_an_error_to_whoever_saw_it(
    kind, extractor, text
):
    events = [*block(0, kind, text, incomplete=True), *fallback(0), *block(1, kind, ANSWER), END]
    assert outcome(events) == ("complete", [{"n": 1}])
    for view in (stream_deltas(events), stream_partial_json_from(events, extractor)):
        with pytest.raises(TruncatedError, match="fallback model"):
            list(view)


def test_the_text_before_a_replaced_block_stays():
    gone = block(1, "text", "2, 3", incomplete=True)
    events = [*block(0, "text", "[1, "), *gone, *fallback(1), *block(2, "text", "4]"), END]
    assert outcome(events) == ("complete", [[1, 4]])


@pytest.mark.parametrize(
    "events",
    [
        [*block(0, "tool_use", "", incomplete=True), END],
        [item(0, "function_call", name="f", arguments="", status="incomplete"), completed()],
    ],
)
def test_a_call_marked_incomplete_is_given_no_arguments(events):
    assert outcome(events) == ("truncated", [])


def test_a_paused_turn_is_complete_only_once_its_next_message_is():
    paused = [
        START,
        *block(0, "text", "Hm. "),
        message_delta("pause_turn"),
        {"type": "message_stop"},
    ]
    resumed = [*paused, START, *block(0, "text", ANSWER)]
    assert outcome(paused) == ("truncated", [])
    assert outcome(resumed) == ("truncated", [{"n": 1}])
    assert outcome([*resumed, END]) == ("complete", [{"n": 1}])


def message(text, phase):
    return {"type": "message", "phase": phase, "content": [{"text": text}]}


@pytest.mark.parametrize(
    "form",
    [
        "announced",
        "whole items",
        "last event",
        "told late",
        "told last",
        "both told late",
        "both told last",
    ],
)
def test_commentary_is_reasoning_however_it_arrives(form):
    draft, final = message(DRAFT, "commentary"), message(ANSWER, "final_answer")
    added, delta = (
        responses("output_item.added", 0, item=draft),
        responses("output_text.delta", 0, delta=DRAFT),
    )
    both = [delta, responses("output_text.delta", 1, delta=ANSWER)]
    done = [responses("output_item.done", n, item=each) for n, each in enumerate((draft, final))]
    events = {
        "announced": [added, delta],
        "whole items": done,
        "last event": [],
        "told late": [delta, *done],
        "told last": [delta],
        "both told late": [*both, *done],
        "both told last": both,
    }[form]
    assert outcome([*events, completed(draft, final)]) == ("complete", [{"n": 1}])


def test_a_view_raises_if_what_it_showed_turns_out_to_be_commentary():
    events = [
        responses("output_text.delta", 0, delta=DRAFT),
        completed(message(DRAFT, "commentary"), message(ANSWER, "final_answer")),
    ]
    with pytest.raises(TruncatedError, match="turned out to be commentary"):
        answer(events)


CUSTOM = {
    "responses": lambda text: [item(0, "custom_tool_call", name="run", input=text), completed()],
    "chat": lambda text: [
        chat_calls({"index": 0, "custom": {"name": "run", "input": ""}}),
        *(chat_calls({"index": 0, "custom": {"input": char}}) for char in text),
        chat("tool_calls"),
    ],
}


@pytest.mark.parametrize("dialect", CUSTOM)
def test_a_custom_tool_gives_a_document_only_if_its_input_is_meant_as_json(dialect):
    assert answer(CUSTOM[dialect](f" {ANSWER}")) == {"n": 1}
    assert outcome(CUSTOM[dialect]('{"n": }'))[0] == "error"
    for text in ("", "42", "[section]", f"print({ANSWER})"):
        events = CUSTOM[dialect](text)
        assert outcome(events) == ("complete", [])
        assert "free text" in notes(events)
        assert "".join(run(stream_deltas(events, channel="run"))[0]) == text


def test_a_call_of_a_kind_that_is_not_read_gets_a_note():
    assert "shell_call" in notes([item(0, "shell_call"), completed()])


def two_calls(dialect, first, second):
    """Two calls of `f`, with one id."""
    texts = list(enumerate((first, second)))
    if dialect == "openai-chat":
        return [*(chat_calls(fragment(t, "f", index=n, id="c")) for n, t in texts), chat("stop")]
    if dialect == "openai-responses":
        calls = (item(n, "function_call", name="f", call_id="c", arguments=t) for n, t in texts)
        return [*calls, completed()]
    if dialect == "anthropic":
        calls = (
            block_start(n, "tool_use", name="f", id="c", input=json.loads(t)) for n, t in texts
        )
        return [*calls, END]
    if dialect == "gemini":
        parts = (
            {"functionCall": {"name": "f", "id": "c", "args": json.loads(t)}} for _, t in texts
        )
        return [gemini(*parts, finishReason="STOP")]
    return [ollama("stop", tool_calls=[fragment(t, "f", id="c") for _, t in texts])]


DIALECTS = ["openai-chat", "openai-responses", "anthropic", "gemini", "ollama"]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_call_repeated_with_its_id_is_an_error_but_another_call_with_that_id_is_not(dialect):
    assert outcome(two_calls(dialect, DRAFT, ANSWER)) == ("complete", [{"n": 0}, {"n": 1}])
    repeated = two_calls(dialect, ANSWER, '{ "n":1 }')
    assert outcome(repeated)[0] == "error"
    with pytest.raises(InvalidJSONError, match=r"sent twice.*lenient=True"):
        answer(repeated)


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("again", [ANSWER, "{}"])
def test_leniently_a_repeated_call_is_given_once_and_reported(dialect, again):
    events, repairs = two_calls(dialect, ANSWER, again), []
    updates = list(read_stream(events, lenient=True, on_repair=repairs.append))
    assert all(sum(channel.done for channel in update.channels) <= 1 for update in updates)
    (call,) = updates[-1].channels
    assert (updates[-1].ending, call.value) == ("complete", {"n": 1})
    assert answer(events, lenient=True, on_repair=repairs.append) == {"n": 1}
    assert [repair.kind for repair in (*call.repairs, *repairs)] == ["resent"] * 3


@pytest.mark.parametrize("dialect", DIALECTS)
def test_an_empty_call_before_its_full_copy_is_not_the_answer(dialect):
    events = two_calls(dialect, "{}", ANSWER)
    assert outcome(events)[0] == "error"
    with pytest.raises(InvalidJSONError, match="sent twice"):
        answer(events)
    *_, last = read_stream(events, lenient=True)
    assert [call.value for call in last.channels] == [answer(events, lenient=True)] == [{"n": 1}]


@pytest.mark.parametrize(("first", "name"), [("", "f"), (ANSWER, None)])
def test_a_copy_of_a_call_may_lack_its_arguments_or_its_name(first, name):
    copies = fragment(first, "f", index=0, id="c"), fragment(ANSWER, name, index=1, id="c")
    events = [*map(chat_calls, copies), chat("tool_calls")]
    assert outcome(events)[0] == "error"
    *_, last = read_stream(events, lenient=True)
    assert [(call.name, call.value) for call in last.channels] == [("f", {"n": 1})]
    assert answer(events, lenient=True) == {"n": 1}


def test_a_call_after_reasoning_that_quotes_json_is_reached_by_its_kind():
    call = fragment(ANSWER, "f")
    events = [
        ollama(content=f"Try {DRAFT}."),
        ollama("stop", content="</think>", tool_calls=[call]),
    ]
    assert outcome(events) == ("complete", [{"n": 1}])
    assert answer(events, kind="tool") == {"n": 1}
    with pytest.raises(InvalidJSONError, match="no opening tag"):
        answer(events)
    with pytest.raises(NoDocumentError, match=r"no JSON in the text.*reasoning.*0 'f'"):
        list(stream_deltas(events))


@pytest.mark.parametrize("line", ['{"code": 500, "message": "Lost"}', "Lost"])
@pytest.mark.parametrize("end", ["\n\ndata: [DONE]\n\n", "\ndata: [DONE]\n\n", ""])
def test_an_error_line_is_an_error(line, end):
    body = sse(chat(content=ANSWER)) + f"error: {line}{end}".encode()
    for chunks in chunkings(body):
        *_, last = read_stream(chunks)
        assert (last.ending, last.message[:4]) == ("error", "Lost")
    assert len(list(sse_data([body]))) == 1


@pytest.mark.parametrize("prefix", ["", "ata: ", " data: "])
def test_an_event_whose_field_name_is_damaged_is_not_skipped(prefix):
    middle = f"{prefix}{json.dumps(chat(content='2'))}\n\n"
    events = [sse(chat(content='{"n": 1')), middle, sse(chat("stop", content="}"))]
    assert outcome(events) == ("complete", [{"n": 12}])


def test_arguments_that_lost_their_call_do_not_leave_it_an_invented_empty_object():
    named, nameless = fragment("", "pay", index=0, id="c"), fragment(ANSWER, index=1)
    events = [chat_calls(named), chat_calls(nameless), chat("tool_calls")]
    assert outcome(events) == ("truncated", [{"n": 1}])
    assert "the next has no name" in notes(events)


def test_an_approval_request_has_the_id_that_its_reply_needs_and_may_not_come_twice():
    first, again = (
        item(index, "mcp_approval_request", id="mcpr_1", name="f", arguments=ANSWER)
        for index in (0, 1)
    )
    assert list(read_stream([first, completed()]))[-1].channels[0].id == "mcpr_1"
    assert outcome([first, again, completed()])[0] == "error"


@pytest.mark.parametrize("inner", [json.dumps(ANSWER), f"[{ANSWER}]"])
def test_an_object_deeper_inside_a_string_is_also_encoded_twice(inner):
    for pieces in chunkings(json.dumps(inner)):
        calls = (chat_calls(fragment(piece, "f", index=0, id="c")) for piece in pieces)
        with pytest.raises(InvalidJSONError, match="encoded-twice"):
            answer([*calls, chat("tool_calls")])


def test_an_extractor_goes_on_after_a_fallback_that_replaced_only_prose():
    prose = block(0, "text", "Let me", incomplete=True)
    events = [START, *prose, *fallback(1), *block(2, "text", ANSWER), END]
    assert list(stream_partial_json_from(events, anthropic_text_delta)) == [{"n": 1}]


def test_commentary_is_not_the_answer_when_the_ai_sdk_passes_it_on():
    def part(phase, text):
        yield {"type": "text-start", "id": "0", "providerMetadata": {"openai": {"phase": phase}}}
        yield {"type": "text-delta", "id": "0", "delta": text}
        yield {"type": "text-end", "id": "0"}

    events = [
        {"type": "start-step"},
        *part("commentary", DRAFT),
        *part("final_answer", ANSWER),
        {"type": "finish"},
    ]
    assert (outcome(events), answer(events)) == (("complete", [{"n": 1}]), {"n": 1})


def test_a_web_search_is_not_the_answer_when_langchain_passes_its_fragments_on():
    chunks = [
        {"content": [{"type": "server_tool_use", "name": "web_search", "index": 0}]},
        {"tool_call_chunks": [{"index": 0, "args": DRAFT}]},
        {"content": ANSWER, "response_metadata": {"stop_reason": "end_turn"}},
    ]
    events = [{"type": "AIMessageChunk", **chunk} for chunk in chunks]
    assert (outcome(events), answer(events)) == (("complete", [{"n": 1}]), {"n": 1})


def test_a_remark_in_brackets_does_not_spoil_the_call_that_follows_it():
    remark, call = chat(content="[Calling f]"), chat_calls(fragment(ANSWER, "f", index=0))
    assert outcome([remark, call, chat("tool_calls")]) == ("complete", [{"n": 1}])
    assert outcome([remark, chat("stop")])[0] == "error"
    search = block(0, "server_tool_use", DRAFT)
    assert outcome([START, *search, *block(1, "text", "[apple pie]"), END])[0] == "error"


def test_a_fragment_in_the_next_message_does_not_join_a_call_of_the_last():
    stray = block_delta(0, "input_json_delta", partial_json=ANSWER)
    events = [START, *block(0, "tool_use", DRAFT), END, START, stray, END]
    assert outcome(events)[1] == [{"n": 0}, {"n": 1}]
