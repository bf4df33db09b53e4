"""`stream_deltas`, handed to another function."""

import asyncio

import pytest

from stream_struct import TruncatedError, aio, stream_changes, stream_deltas, stream_partial_json
from stream_struct.parsing.machine import Machine
from tests.streaming.bodies import body, chat, events_of
from tests.streaming.outcomes import arriving, run


def test_each_delta_is_parsed_once_on_the_way_from_chunks_to_frames(monkeypatch):
    fed, feed = [], Machine.feed
    monkeypatch.setattr(Machine, "feed", lambda self, text: fed.append(text) or feed(self, text))
    deltas = ['{"a": "b', 'c"}']
    assert list(stream_partial_json(stream_deltas(chat(*deltas)))) == [{"a": "b"}, {"a": "bc"}]
    assert "".join(fed) == "".join(deltas)


def test_deltas_that_were_partly_read_go_on_from_there():
    deltas = stream_deltas(chat("[true]", " and ", '{"n": 1}'))
    frames = stream_partial_json(deltas)
    assert next(deltas) == "[true]"
    assert list(frames) == [{"n": 1}]


def test_closing_the_deltas_closes_the_source_and_does_not_pass_for_an_ending():
    source = (event for event in events_of(chat('["a', "b", '"]')))
    deltas = stream_deltas(source)
    frames = stream_partial_json(deltas)
    assert next(frames) == ["a"]
    deltas.close()
    assert list(source) == []
    with pytest.raises(TruncatedError):
        next(frames)


@pytest.mark.parametrize("view", [stream_partial_json, stream_changes])
@pytest.mark.parametrize("send", [iter, lambda parts: [body(parts)]])
def test_deltas_that_were_handed_on_still_yield_text(view, send):
    deltas = stream_deltas(send(chat('["a', "b", '"]', " Done.")))
    results = view(deltas)
    next(results)
    assert next(deltas) == "b"
    assert list(deltas) == ['"]', " Done."]
    late, error = run(results)
    assert (late, type(error)) == ([], TruncatedError)


def test_async_deltas_that_were_handed_on_still_yield_text():
    async def read():
        deltas = aio.stream_deltas(arriving(chat('["a', "b", '"]')))
        frames = aio.stream_partial_json(deltas)
        assert await anext(frames) == ["a"]
        assert await anext(deltas) == "b"
        with pytest.raises(TruncatedError, match="Other code has read"):
            await anext(frames)

    asyncio.run(read())
