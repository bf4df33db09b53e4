import json

import pytest

from stream_struct import SourceError, read_stream
from stream_struct.files.cutting import cut_deltas
from stream_struct.files.loading import open_recordings
from stream_struct.files.recording import TimedChunk
from stream_struct.wire.decoder import Decoder
from tests.files.samples import FILES, load
from tests.support import SHARED

PUBLIC = [
    file
    for folder in ("streams", "more-streams")
    for file in sorted((SHARED / folder).glob("*"))
    if file.name not in ("README.md", "manifest.json")
]


def deltas(chunks):
    decoder = Decoder()
    events = [event for chunk in chunks for event in decoder.feed(chunk.data)]
    return [d.text for event in events for d in event.deltas if d.text and d.kind != "reasoning"]


def outcome(chunks):
    *_, last = read_stream(chunk.data for chunk in chunks)
    return last.ending, [(one.kind, one.name, one.id, one.value) for one in last.channels]


def chat(*choices):
    lines = (f"data: {json.dumps({'choices': [choice]})}\n\n" for choice in choices)
    return [TimedChunk(time, line.encode()) for time, line in enumerate(lines)]


@pytest.mark.parametrize("size", [1, 7, 1000])
@pytest.mark.parametrize("kind", ["sse", "named-sse", "json-lines", "array", "ollama"])
def test_the_deltas_have_the_size_and_say_the_same(kind, size):
    (recording,) = load(FILES[kind])
    text, cut = "".join(deltas(recording.chunks)), cut_deltas(recording.chunks, size)
    assert deltas(cut) == [text[at : at + size] for at in range(0, len(text), size)]
    assert outcome(cut) == outcome(recording.chunks)


def test_a_piece_is_due_when_its_last_character_arrived():
    chunks = chat(*({"delta": {"content": text}} for text in ("[1", "23", "4]")))
    assert [chunk.time for chunk in cut_deltas(chunks, 3)] == [1, 2]


def test_what_comes_beside_a_delta_is_sent_once():
    call = {"index": 0, "id": "call_1", "function": {"name": "add", "arguments": '{"a": 1}'}}
    delta = {"role": "assistant", "content": "Sure", "tool_calls": [call]}
    cut = cut_deltas(chat({"delta": delta, "finish_reason": "tool_calls"}), 1)
    body = b"".join(chunk.data for chunk in cut)
    assert deltas(cut) == list('Sure{"a": 1}')
    assert [body.count(word) for word in (b"assistant", b"call_1", b'"add"')] == [1, 1, 1]
    assert b'"finish_reason": "tool_calls"' in cut[-1].data


def test_a_stream_that_cutting_would_change_is_refused():
    call = {"function": {"name": "add", "arguments": "{}"}}  # only the brace says that it is new
    with pytest.raises(SourceError, match="without changing what it says"):
        cut_deltas(chat(*[{"delta": {"tool_calls": [call]}}] * 2), 1)


@pytest.mark.slow
@pytest.mark.parametrize("file", PUBLIC, ids=lambda file: file.name)
def test_every_public_stream_says_the_same_when_it_is_cut(file):
    for recording in open_recordings(file):
        if cut := cut_deltas(recording.chunks, 3):
            assert outcome(cut) == outcome(recording.chunks)
        elif recording.provider not in ("gemini", "ollama"):  # whose calls are values, not text
            assert all(text.startswith("{") for text in deltas(recording.chunks))
