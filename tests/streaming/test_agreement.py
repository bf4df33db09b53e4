"""The promise of `complete`, and that no view of a stream disagrees with `read_stream`."""

import asyncio
import json
import random
from typing import Any

import pytest

import stream_struct
from stream_struct import (
    InvalidJSONError,
    NoDocumentError,
    ProviderError,
    RefusalError,
    StreamStructError,
    TruncatedError,
    aio,
    anthropic_text_delta,
    gemini_delta,
    openai_delta,
    read_stream,
    stream_deltas,
    stream_partial_json,
)
from stream_struct.streamlit import write_form
from stream_struct.wire.decoder import Decoder
from stream_struct.wire.providers import FACTS
from tests.forms import catch_patches
from tests.streaming.outcomes import arriving, cut, run, run_async
from tests.streaming.patching import frames_of
from tests.wire import answers, synthetic
from tests.wire.reading import sse

STREAMS_PER_DIALECT = 45
NONE = object()
ANSWERS = [{"n": 12, "s": 'a"é\n'}, [{"k": [True, None]}, -0.5], {"a/b": {"c": "</x> [1] {"}}]
LEADS = [
    *("", "", "Here it is:\n", "```json\n", '"Yes", as you said:\n', "[1] A source\n"),
    *("See [the page](https://example.test).\n", '<think>{"draft": 0}</think>'),
    '<thinking>[{"draft": 0}]</thinking>\n',
]
TAILS = ["", "", "\n```", "\nThat is all.", "\n\n[1] A source"]
TEXT_EXTRACTORS = {
    "openai-chat": openai_delta,
    "anthropic": anthropic_text_delta,
    "gemini": gemini_delta,
}


def openai_chat(deltas, calls, *, reasoning, stop="stop"):
    yield synthetic.chat(reasoning=reasoning)
    yield from (synthetic.chat(content=text) for text in deltas)
    for index, (name, call_id, fragments) in enumerate(calls):
        yield synthetic.chat_calls(synthetic.fragment("", name, index=index, id=call_id))
        yield from (synthetic.chat_calls(synthetic.fragment(f, index=index)) for f in fragments)
    yield synthetic.chat(stop)


def openai_responses(deltas, calls, *, reasoning, stop="completed"):
    event = synthetic.responses
    yield event("output_item.added", 0, item={"type": "message", "phase": "commentary"})
    yield event("output_text.delta", 0, delta=reasoning)
    yield from (event("output_text.delta", 1, delta=text) for text in deltas)
    for index, (name, call_id, fragments) in enumerate(calls, 2):
        item = {"type": "function_call", "name": name, "call_id": call_id}
        yield event("output_item.added", index, item=item)
        yield from (event("function_call_arguments.delta", index, delta=f) for f in fragments)
    yield event("incomplete" if stop == "length" else stop, response={})


def anthropic(deltas, calls, *, reasoning, stop="end_turn"):
    start, delta = synthetic.block_start, synthetic.block_delta
    yield start(0, "thinking", thinking=reasoning)
    yield start(1, "server_tool_use", name="web_search", id="s", input={"query": "q"})
    yield from (delta(2, "text_delta", text=text) for text in deltas)
    for index, (name, call_id, fragments) in enumerate(calls, 3):
        yield start(index, "tool_use", name=name, id=call_id)
        yield from (delta(index, "input_json_delta", partial_json=f) for f in fragments)
    yield synthetic.message_delta(stop)


def gemini(deltas, calls, *, reasoning, stop="STOP"):
    yield synthetic.gemini({"text": reasoning, "thought": True})
    yield from (synthetic.gemini({"text": text}) for text in deltas)
    for name, call_id, fragments in calls:
        call = {"name": name, "id": call_id, "args": "".join(fragments)}
        yield synthetic.gemini({"functionCall": call})
    yield synthetic.gemini(finishReason=stop)


def ollama(deltas, calls, *, reasoning, stop="stop"):
    yield synthetic.ollama(thinking=reasoning)
    yield from (synthetic.ollama(content=text) for text in deltas)
    for name, call_id, fragments in calls:
        call = synthetic.fragment("".join(fragments), name, id=call_id)
        yield synthetic.ollama(tool_calls=[call])
    yield synthetic.ollama(stop)


WRITERS = answers.WRITERS | {
    "openai-chat": openai_chat,
    "openai-responses": openai_responses,
    "anthropic": anthropic,
    "gemini": gemini,
    "ollama": ollama,
}


def pieces(rng, whole):
    return [part for part in cut(whole, rng.choices(range(len(whole) + 1), k=5)) if part]


def invent(rng, dialect, lenient):
    """Return chunks, the only documents that may be called complete, and whether they must be."""
    answer = rng.choice(ANSWERS)
    text, mishap = json.dumps(answer), rng.choice([*range(10), *[None] * 6])
    if mishap == 0:
        text = text[:-1]
    elif mishap == 1:
        text = text.replace(": ", ":: ", 1)
    elif mishap == 7:
        text = f"{text[:-1]},{text[-1]}"
    documents, where = (
        [answer],
        rng.choice(["text"] * 5 + ["call"] * 2 + ["calls"] * 2 + ["string"]),
    )
    if where == "string" and mishap not in (1, 7):
        documents = ['A "lone" string']
        text = json.dumps(documents[0])[: -1 if mishap == 0 else None]
        calls, deltas = [], pieces(rng, text)
        documents = [] if mishap == 0 else documents  # an open quote is prose
    elif where in ("call", "calls"):
        text = json.dumps(text) if mishap == 2 and type(answer) is dict else text
        calls = [("f", "c", pieces(rng, text))] * (2 if mishap == 3 else 1)
        deltas = rng.choice([[], ["On it", "."]])
    else:
        calls, deltas = [], pieces(rng, rng.choice(LEADS) + text + rng.choice(TAILS))
    if where == "calls":
        calls.append(("g", "d", pieces(rng, {8: '{"n": 1', 9: '{"n": x}'}.get(mishap, '{"n": 1}'))))
        documents.append({"n": 1})
    is_spoilt = (mishap in (0, 1, 4, 5, 6) and documents) or (mishap in (8, 9) and where == "calls")
    stop = {"stop": "length"} if mishap == 4 else {}
    events = list(WRITERS[dialect](deltas, calls, reasoning='{"draft": 0}', **stop))
    if mishap == 5:
        events.insert(rng.randrange(1, len(events)), {"error": {"message": "Busy"}})
    body = sse(*events) if rng.random() < 0.7 else "\n".join(map(json.dumps, events)).encode()
    if mishap == 6:
        body = body[: rng.randrange(len(body) - 3)]
    chunks = rng.choice([[body], pieces(rng, body), body.replace(b"\n\n", b"\n\n\0").split(b"\0")])
    is_sound = not is_spoilt and (lenient or mishap not in (2, 3, 7))
    return chunks, NONE if is_spoilt else documents, is_sound


def last(results):
    return results[-1] if results else NONE


# Each view of deltas, and how the answer is read from what it yields.
VIEWS = {
    "frames": (lambda api, deltas, **how: api.stream_partial_json(deltas, **how), last),
    "stable": (
        lambda api, deltas, **how: api.stream_partial_json(deltas, policy="stable", **how),
        last,
    ),
    "typed": (
        lambda api, deltas, **how: api.stream_partial(
            deltas, dict[str, Any] | list[Any] | str, **how
        ),
        last,
    ),
    "changes": (
        lambda api, deltas, **how: api.stream_changes(deltas, **how),
        lambda r: r[-1].value,
    ),
    "items": (lambda api, deltas, **how: api.stream_items(deltas, "", **how), last),
    "snapshots": (
        lambda api, deltas, **how: api.stream_snapshots(deltas, **how),
        lambda r: r[-1].value,
    ),
    "patches": (
        lambda api, deltas, **how: api.stream_patches(deltas, **how),
        lambda r: frames_of(r)[-1],
    ),
}


async def verdicts(chunks, dialect, in_text, names, **how):
    """Yield what each view comes to: the answer, or the type of its error."""
    for name in names:
        view, answer_of = VIEWS[name]
        apart = (delta for delta in stream_deltas(chunks, **how))
        for way, (results, error) in {
            "joined": run(view(stream_struct, stream_deltas(chunks), **how)),
            "apart": run(view(stream_struct, apart, **how)),
            "async": await run_async(view(aio, aio.stream_deltas(arriving(chunks), **how))),
        }.items():
            yield f"{name}, {way}", type(error) if error else answer_of(results)
    if in_text and dialect in TEXT_EXTRACTORS:
        decoder = Decoder()
        events = [event for event, _ in (*decoder.feed(b"".join(chunks)), *decoder.close())]
        frames, error = run(
            stream_struct.stream_partial_json_from(events, TEXT_EXTRACTORS[dialect], **how)
        )
        yield "extracted", type(error) if error else frames[-1]


def returned_by(function, *arguments, **options):
    try:
        return function(*arguments, **options)
    except StreamStructError as error:
        return type(error)


def implied(update, channel):
    """Return what the last update allows a view to come to."""
    if update.ending == "error":
        is_invalid = channel is not None and isinstance(channel.error, InvalidJSONError)
        if is_invalid or not update.message.startswith("In the "):  # and not in another channel
            return [InvalidJSONError, ProviderError] if is_invalid else [ProviderError]
    if update.ending == "refused":
        return [RefusalError]
    if channel is None:
        return [NoDocumentError] + [TruncatedError] * (update.ending == "truncated")
    return [channel.value if channel.done else TruncatedError]


def test_every_dialect_has_a_writer():
    assert set(WRITERS) == set(FACTS)


@pytest.mark.parametrize("lenient", [False, True])
@pytest.mark.parametrize("dialect", WRITERS)
def test_complete_means_the_answer_and_every_view_agrees(dialect, lenient, monkeypatch):
    drawn = catch_patches(monkeypatch)

    async def check(seed):
        rng = random.Random(f"{dialect} {lenient} {seed}")
        chunks, expected, is_sound = invent(rng, dialect, lenient)
        *_, update = read_stream(chunks, lenient=lenient)
        assert update == list(read_stream([b"".join(chunks)], lenient=lenient))[-1], seed
        found = (c for c in update.channels if c.has_value or c.error or c.kind == "tool")
        documents = [channel for channel in found if channel.name != "web_search"]
        if is_sound or update.ending == "complete":
            values = [each.value for each in documents]
            assert (update.ending, values) == ("complete", expected), seed

        channel = next(iter(documents), None)
        in_text, names = channel and channel.kind == "text", rng.sample(list(VIEWS), 2)
        async for name, verdict in verdicts(chunks, dialect, in_text, names, lenient=lenient):
            assert verdict in implied(update, channel), (seed, name)
        for second in (each for each in documents if each.name == "g"):
            frames, error = run(
                stream_partial_json(stream_deltas(chunks, channel="g"), lenient=lenient)
            )
            assert (type(error) if error else frames[-1]) in implied(update, second), seed

        source = rng.choice([iter, stream_deltas])(chunks)
        verdict = returned_by(write_form, source, lenient=lenient)
        assert verdict in implied(update, channel), seed
        assert drawn()[-1]["ending"] == (
            "error" if verdict is NoDocumentError else update.ending
        ), seed
        return update.ending

    async def check_all():
        return {await check(seed) for seed in range(STREAMS_PER_DIALECT)}

    assert asyncio.run(check_all()) == {"complete", "truncated", "error"}
