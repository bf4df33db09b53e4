"""The WHATWG event-stream rules, and where this decoder differs from them on purpose."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_struct import LimitError
from stream_struct.wire.payloads import BOM, MAX_EVENT_BYTES, Payload
from stream_struct.wire.sse import BARE, EventStream
from tests.parsing.strategies import chunkings, every_chunking
from tests.support import more_examples

PIECES = (
    b"data", b"data: ", b"event:", b"id", b":", b" ", b"\n", b"\n\n", b"\r", b"\r\n", b"x", b"{",
    BOM, b"\xc3", b"\xa9", "\u2028".encode(),
)  # fmt: skip


def payloads(chunks):
    stream = EventStream()
    return [payload for chunk in chunks for payload in stream.feed(chunk)] + list(stream.close())


def by_the_standard(body):
    """The standard's steps, on a whole body that is given its closing blank line."""
    name, data = "", []
    for line in [*re.split(r"\r\n|\r|\n", body.removeprefix(BOM).decode(errors="replace")), ""]:
        field, _, value = line.partition(":")
        if field == "data":
            data.append(value.removeprefix(" "))
        elif field == "event":
            name = value.removeprefix(" ")
        elif not line:
            if data:
                yield name, "\n".join(data)
            name, data = "", []


@pytest.mark.parametrize(
    ("body", "texts"),
    [
        ("data: a\n\ndata: b\r\n\r\ndata: c\r\rdata: d\r\n\n", ["a", "b", "c", "d"]),
        ("data: a\r\ndata: b\r\n\r\n", ["a\nb"]),
        ("data:a\n\ndata:  b \n\ndata:\tc\n\n", ["a", " b ", "\tc"]),
        ("data\n\ndata\ndata\n\n", ["", "\n"]),
        ("data: a: b\n\n", ["a: b"]),
        (": comment\nid: 1\nretry: 5\nData: no\n data: no\ndata : no\n\n\n", []),
        ("data: a\n: comment\nunknown\ndata: b\n\n", ["a\nb"]),
        ("\ufeffdata: a\n\n\ufeffdata: no\n\ndata: \ufeffb\n\n", ["a", "\ufeffb"]),
        ("data: é🚀\u2028\x85\x0b\x0c\x1cz\n\n", ["é🚀\u2028\x85\x0b\x0c\x1cz"]),
    ],
)
def test_the_standard_rules_hold_however_the_bytes_are_cut(body, texts):
    for chunks in every_chunking(body.encode()):
        assert payloads(chunks) == [Payload(text) for text in texts]


@more_examples(3)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map(b"".join), st.data())
def test_any_body_gives_the_events_that_the_standard_does(body, data):
    found = payloads(data.draw(chunkings(body)))
    assert found == payloads([body])
    assert [(p.name, p.text) for p in found if p.name != BARE] == list(by_the_standard(body))


def test_a_name_lasts_for_one_event_even_one_without_data():
    found = payloads([b"event: a\ndata: 1\n\ndata: 2\n\nevent: b\n\ndata: 3\n\n"])
    assert [payload.name for payload in found] == ["a", "", ""]


def test_an_event_ended_by_a_carriage_return_does_not_wait_for_the_next_chunk():
    assert list(EventStream().feed(b"data: a\r\r")) == [Payload("a")]


@pytest.mark.parametrize("end", [b"", b"\n", b"\r\n"])
def test_a_last_event_with_no_blank_line_is_still_delivered(end):
    assert payloads([b"data: a" + end]) == [Payload("a", delimited=False)]


def test_an_object_between_events_is_delivered_as_bare():
    for chunks in every_chunking(b'{\n  "error": 1\n}\ndata: a\n\n'):
        assert payloads(chunks) == [Payload('{\n  "error": 1\n}\n', BARE), Payload("a")]


def test_a_stray_brace_does_not_split_the_event_around_it():
    assert Payload("a\nb") in payloads([b"data: a\n{\ndata: b\n\n"])


def test_an_event_works_at_the_limit_and_is_refused_past_it():
    largest = b"data: " + b"x" * MAX_EVENT_BYTES
    assert [len(p.text) for p in payloads([largest, b"\n\ndata: y\n\n"])] == [MAX_EVENT_BYTES, 1]
    with pytest.raises(LimitError, match="16 MiB"):
        payloads([largest, b"x\n\n"])


@pytest.mark.parametrize(
    ("start", "end"), [(b"", b""), (b":", b""), (b"data: ", b"\n"), (b"{", b"\n")], ids=repr
)
def test_an_endless_line_or_event_is_refused_as_it_passes_the_limit(start, end):
    stream, mebibyte = EventStream(), start + b"x" * 2**20 + end
    with pytest.raises(LimitError):
        for _ in range(17):
            list(stream.feed(mebibyte))
