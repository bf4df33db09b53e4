"""The table of errors, through every function that raises them."""

from dataclasses import dataclass

import pytest

from stream_struct import (
    InvalidJSONError,
    LimitError,
    NoDocumentError,
    ProviderError,
    RefusalError,
    SchemaError,
    TruncatedError,
    anthropic_delta,
    anthropic_text_delta,
    gemini_delta,
    openai_delta,
    openai_tool_delta,
    read_stream,
    sse_json,
    stream_changes,
    stream_deltas,
    stream_items,
    stream_partial,
    stream_partial_from,
    stream_partial_json,
    stream_partial_json_from,
)
from tests.scripts import synthetic_wire
from tests.streaming.bodies import FAILURE, REFUSAL, body, chat, chat_event, events_of
from tests.streaming.outcomes import chunkings, run


@dataclass
class Order:
    n: int


OVER_DELTAS = {
    "frames": stream_partial_json,
    "typed": lambda deltas: stream_partial(deltas, Order),
    "built": lambda deltas: stream_partial(deltas, repr),
    "changes": stream_changes,
    "items": lambda deltas: stream_items(deltas, "/*"),
}
OVER_CHUNKS = {
    "frames_from": lambda chunks: stream_partial_json_from(sse_json(chunks), openai_delta),
    "typed_from": lambda chunks: stream_partial_from(sse_json(chunks), openai_delta, Order),
    **{
        name: lambda chunks, function=function: function(stream_deltas(chunks))
        for name, function in OVER_DELTAS.items()
    },
}

LONG_NUMBER = '{"n": 1, "m": ' + "9" * 4301
FAULTS_IN_TEXT = {
    "a long number": (LONG_NUMBER, LimitError, {"n": 1}),
    "the wrong closer": ('{"n": [1, 2}', InvalidJSONError, {"n": [1]}),
    "a bare word": ('{"n": 1, "m": maybe}', InvalidJSONError, {"n": 1}),
    "a bad escape": ('{"n": "D:\\Music"}', InvalidJSONError, {"n": "D:"}),
    "a fault after prose": ('Look: {"n": 1, m', InvalidJSONError, {"n": 1}),
    "a stray closer": ('{"n": 1}}', InvalidJSONError, {"n": 1}),
    "a second document": ('{"n": 1}\n{"n": 2}', InvalidJSONError, {"n": 1}),
    "a cut number": ('{"n": 1, "m": 25', TruncatedError, {"n": 1}),
    "only prose": ("That is beyond me.", NoDocumentError, None),
    "nothing": ("", NoDocumentError, None),
}
OPEN = '{"n": 1, '
LATE = chat_event(content='"late": 2}')
FAULTS_IN_STREAMS = {
    "limit before failure": (chat(LONG_NUMBER, then=[FAILURE]), LimitError, {"n": 1}),
    "invalid before failure": (chat(OPEN, "x", then=[FAILURE]), InvalidJSONError, {"n": 1}),
    "invalid after prose": (chat("So ", OPEN, "x", then=[FAILURE]), InvalidJSONError, {"n": 1}),
    "invalid before token limit": (chat(OPEN, "x", finish="length"), InvalidJSONError, {"n": 1}),
    "failure inside": (chat(OPEN, then=[FAILURE, LATE]), ProviderError, {"n": 1}),
    "failure first": ([FAILURE], ProviderError, None),
    "failure after a misfit": (chat('{"n": "x"}', then=[FAILURE]), ProviderError, {"n": "x"}),
    "failure after refusal": (chat(then=[REFUSAL, FAILURE]), ProviderError, None),
    "wrong shape": (chat(OPEN, then=[chat_event(content=7)]), ProviderError, {"n": 1}),
    "refusal": (chat(then=[REFUSAL]), RefusalError, None),
    "refusal, cut event": (
        chat(OPEN, finish=None, then=[REFUSAL, 'data: {"c']),
        RefusalError,
        {"n": 1},
    ),
    "filter inside": (chat(OPEN, finish="content_filter"), RefusalError, {"n": 1}),
    "token limit inside": (chat(OPEN, finish="length"), TruncatedError, {"n": 1}),
    "token limit before": (chat("Let me see", finish="length"), TruncatedError, None),
    "token limit in a bare number": (chat("12", finish="length"), TruncatedError, None),
    "dropped in a bare number": (chat("12", finish=None), TruncatedError, None),
    "dropped": (chat(OPEN, finish=None), TruncatedError, {"n": 1}),
    "dropped inside an event": (
        chat(OPEN, finish=None, then=['data: {"c']),
        TruncatedError,
        {"n": 1},
    ),
    "normal stop inside": (chat(OPEN), TruncatedError, {"n": 1}),
}


def cases(table):
    return pytest.mark.parametrize(("given", "kind", "partial"), table.values(), ids=table)


def functions(table):
    return pytest.mark.parametrize("function", table.values(), ids=table)


@functions(OVER_DELTAS)
@cases(FAULTS_IN_TEXT)
def test_a_fault_in_the_text_is_raised_however_the_text_is_cut(function, given, kind, partial):
    for deltas in chunkings(given):
        _, error = run(function(deltas))
        assert (type(error), error.partial) == (kind, partial)


@functions(OVER_CHUNKS)
@cases(
    {name: (chat(text), *rest) for name, (text, *rest) in FAULTS_IN_TEXT.items()}
    | FAULTS_IN_STREAMS
)
def test_the_gravest_fault_in_a_stream_is_raised_however_it_is_cut(function, given, kind, partial):
    for chunks in chunkings(body(given)):
        _, error = run(function(chunks))
        assert (type(error), error.partial) == (kind, partial)


@functions(OVER_CHUNKS)
@pytest.mark.parametrize("finish", ["length", None])
def test_a_whole_document_stands_whatever_cut_the_prose_after_it(function, finish):
    assert run(function(chat('{"n": 1}', " Also, ", finish=finish)))[1] is None


@functions(OVER_CHUNKS)
@pytest.mark.parametrize(
    ("stream", "words"),
    [
        (chat(OPEN, then=[FAILURE]), "The kitchen is closed"),
        (chat(then=[REFUSAL]), "I would rather not"),
        (chat(OPEN, finish="length"), "finish_reason is length"),
        (chat(OPEN, finish=None), "connection may have dropped"),
    ],
)
def test_the_message_gives_the_reason(function, stream, words):
    assert words in str(run(function(stream))[1])


@pytest.mark.parametrize("name", ["typed", "typed_from"])
def test_a_misfit_is_raised_when_nothing_else_is_wrong(name):
    _, error = run(OVER_CHUNKS[name](chat('{"n": "x"}')))
    assert (type(error), error.path, error.partial) == (SchemaError, "/n", {"n": "x"})


@pytest.mark.parametrize(
    ("policy", "partial"),
    [
        ("eager", {"a": "b", "n": [12]}),
        ("growing", {"a": "b", "n": []}),
        ("stable", {"a": "b", "n": []}),
    ],
)
@pytest.mark.parametrize("rest", ["", "x"])
def test_the_last_frame_before_an_error_is_its_partial(policy, partial, rest):
    for deltas in chunkings('{"a": "b", "n": [12' + rest):
        for source in (deltas, stream_deltas(chat(calls=[("f", deltas)]))):
            frames, error = run(stream_partial_json(source, policy=policy))
            assert frames[-1] == error.partial == partial


def test_nesting_is_limited():
    assert run(stream_partial_json(["[" * 128, "]" * 128]))[1] is None
    assert isinstance(run(stream_partial_json(["[" * 129]))[1], LimitError)


def test_invalid_json_is_located_in_the_whole_text():
    _, error = run(stream_partial_json('Here:\n{"a": [1,\n ?]}'))
    assert (error.offset, error.line, error.column, error.path) == (17, 3, 2, "/a/1")
    assert error.expected == "a value"


@functions(OVER_CHUNKS | {"read_stream": read_stream})
def test_an_exception_from_the_source_passes_through_after_the_frames(function):
    reset = ConnectionResetError()

    def chunks():
        yield from chat(OPEN, finish=None)
        raise reset

    seen = []
    with pytest.raises(ConnectionResetError) as caught:
        seen.extend(function(chunks()))
    assert caught.value is reset
    assert seen


def test_an_exception_from_a_builder_or_an_extractor_passes_through():
    def broken(_):
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        list(stream_partial(["[]"], broken))
    with pytest.raises(KeyError, match="mine"):
        list(stream_partial_json_from([{}], broken))


@pytest.mark.parametrize(
    ("stream", "extractor", "advice"),
    [
        (chat(calls=[("f", ["{}"])]), openai_delta, "use openai_tool_delta() or stream_deltas()"),
        (chat("Hm.", calls=[("f", ["{}"])]), openai_delta, "use openai_tool_delta() or"),
        (chat(calls=[("f", ["[]"])]), anthropic_delta, "use openai_tool_delta() or"),
        (chat("{}"), gemini_delta, "use openai_delta or"),
        (list(synthetic_wire.anthropic(["{}"])), anthropic_delta, "use anthropic_text_delta or"),
        (
            list(synthetic_wire.openai_responses(["{}"])),
            anthropic_text_delta,
            "use stream_deltas()",
        ),
    ],
)
def test_the_wrong_extractor_names_the_right_one(stream, extractor, advice):
    _, error = run(stream_partial_json_from(events_of(stream), extractor))
    assert isinstance(error, NoDocumentError)
    assert advice in str(error)


def test_the_right_extractor_is_not_blamed_for_prose():
    parts = [{"text": "Two "}, {"text": "parts."}]
    event = {"candidates": [{"content": {"parts": parts}, "finishReason": "STOP"}]}
    _, error = run(stream_partial_json_from([event], gemini_delta))
    assert str(error) == "The stream ended with no JSON in it."


def test_bytes_in_place_of_events_name_the_decoder():
    with pytest.raises(NoDocumentError, match="sse_json"):
        list(stream_partial_json_from([body(chat("{}"))], openai_delta))


def test_a_factory_in_place_of_its_extractor_is_refused_at_the_call():
    with pytest.raises(TypeError, match=r"pass openai_tool_delta\(\)"):
        stream_partial_json_from([], openai_tool_delta)
