import asyncio
import inspect
from contextlib import aclosing
from typing import Any

import pytest

import stream_struct
from stream_struct import aio, openai_delta
from tests.streaming.bodies import FAILURE, body, chat, events_of
from tests.streaming.outcomes import arriving, chunkings, run, run_async

WHOLE = ['So: {"rows": [1', '2, "a', 'b"]}']
CUT = WHOLE[:2]
INVALID = [*CUT, '" ?']
DELTAS = [WHOLE, CUT, INVALID, ["No."]]
STREAMS = [*(chat(*deltas) for deltas in DELTAS), chat(*CUT, then=[FAILURE])]
EVENTS = [events_of(stream) for stream in STREAMS]
CHUNKS = [chunkings(body(stream))[-1] for stream in STREAMS] + [[b'data: 1\n\ndata: {"c']]
CALLS = {
    "read_stream": (CHUNKS + EVENTS, [], {"policy": "eager"}),
    "sse_data": (CHUNKS, [], {}),
    "sse_data_from_lines": ([body(stream).splitlines() for stream in STREAMS], [], {}),
    "sse_json": (CHUNKS, [], {}),
    "stream_changes": (DELTAS, [], {}),
    "stream_deltas": ([*CHUNKS, chat("[]", calls=[("f", WHOLE[1:])])], [], {}),
    "stream_items": (DELTAS, ["/rows/*"], {}),
    "stream_partial": (DELTAS, [dict[str, list[int]]], {"policy": "eager"}),
    "stream_partial_from": (EVENTS, [openai_delta, dict[str, Any]], {"min_interval": 3600}),
    "stream_partial_json": (DELTAS, [], {"min_interval": 3600}),
    "stream_partial_json_from": (EVENTS, [openai_delta], {"policy": "stable"}),
    "stream_patches": (DELTAS, [], {"append": False}),
    "stream_snapshots": (DELTAS, [dict[str, Any]], {"policy": "eager"}),
}


def comparable(results, error):
    return results, repr(error), error and error.partial


def test_every_streaming_function_has_a_twin_with_the_same_parameters():
    prefixes = ("stream_", "sse_", "read_", "replay")
    assert aio.__all__ == [name for name in stream_struct.__all__ if name.startswith(prefixes)]
    for name in aio.__all__:
        twins = (inspect.signature(getattr(module, name)) for module in (aio, stream_struct))
        ours, theirs = ([(p.name, p.kind, p.default) for p in t.parameters.values()] for t in twins)
        assert ours == theirs


@pytest.mark.parametrize("name", sorted(set(aio.__all__) - {"replay"}))
def test_results_and_errors_equal_the_sync_ones(name):
    inputs, arguments, options = CALLS[name]
    for items in inputs:
        expected = run(getattr(stream_struct, name)(items, *arguments, **options))
        stream = getattr(aio, name)(arriving(items), *arguments, **options)
        assert comparable(*asyncio.run(run_async(stream))) == comparable(*expected)


def test_a_call_is_picked_by_name():
    stream = aio.stream_deltas(arriving(chat("[]", calls=[("f", ["{}"])])), channel="f")
    assert asyncio.run(run_async(stream)) == (["{}"], None)


class Upstream:
    """Sends the start of a document, then stalls or fails."""

    def __init__(self, failure=None):
        self.failure = failure
        self.stalled = asyncio.Event()
        self.closed = False

    async def chunks(self):
        try:
            for chunk in chat('["a', "b", finish=None):
                yield chunk
            if self.failure:
                raise self.failure
            self.stalled.set()
            await asyncio.Event().wait()
        finally:
            await asyncio.sleep(0)
            self.closed = True

    def frames(self, **options):
        return aio.stream_partial_json(aio.stream_deltas(self.chunks()), **options)


def test_cancellation_closes_the_source_and_is_not_taken_for_truncation():
    async def main():
        upstream = Upstream()
        task = asyncio.create_task(run_async(upstream.frames()))
        await upstream.stalled.wait()
        task.cancel()
        await asyncio.wait([task])
        return task.cancelled(), upstream.closed

    assert asyncio.run(main()) == (True, True)


def test_closing_early_closes_the_source():
    async def main():
        upstream = Upstream()
        async with aclosing(upstream.frames()) as frames:
            assert await anext(frames) == ["a"]
            assert not upstream.closed
        return upstream.closed

    assert asyncio.run(main())


def test_an_exception_from_the_source_passes_through_after_the_frame_that_is_owed():
    failure, frames = ConnectionResetError(), []

    async def main():
        async for frame in Upstream(failure).frames(min_interval=3600):
            frames.append(frame)

    with pytest.raises(ConnectionResetError) as caught:
        asyncio.run(main())
    assert caught.value is failure
    assert frames == [["a"], ["ab"]]
