"""Telling the framings apart, and decoding their events as JSON."""

import json

import pytest

from stream_struct import InvalidJSONError, LimitError, TruncatedError, sse_json
from stream_struct.wire.framing import EventDecoder
from stream_struct.wire.payloads import BOM, MAX_EVENT_BYTES
from tests.parsing.strategies import every_chunking
from tests.wire.reading import sse

EVENTS = [{"text": 'a } " \\ ] é\u2028'}, {"nested": {"list": [{}, "\\"]}}]
LINES = [json.dumps(event, ensure_ascii=False).encode() for event in EVENTS]


def decode(chunks, decoder=None):
    decoder = decoder or EventDecoder()
    for chunk in chunks:
        yield from (event for _, event in decoder.feed(chunk))
    yield from (event for _, event in decoder.close())


@pytest.mark.parametrize("lead", [b"", BOM, BOM + b" \r\n"], ids=repr)
@pytest.mark.parametrize(
    ("framing", "body"),
    [
        ("sse", sse(*EVENTS)),
        ("sse", b": hello\n\n" + sse(*EVENTS).rstrip()),
        ("json-lines", b"\n".join(LINES)),
        ("json-lines", b"\r\n\r\n".join(LINES) + b"\r\n"),
        ("json-lines", b"".join(LINES)),
        ("json-array", json.dumps(EVENTS, indent=1).encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_framing_is_recognised_and_read_however_it_is_cut(lead, framing, body):
    for chunks in every_chunking(lead + body):
        decoder = EventDecoder()
        assert list(decode(chunks, decoder)) == EVENTS
        assert decoder.framing == framing


def test_an_array_gives_each_event_before_it_closes():
    assert list(EventDecoder().feed(b'[{"n": 1}')) == [("", {"n": 1})]


def test_only_a_leading_byte_order_mark_is_skipped():
    for chunks in every_chunking(b"\n" + BOM + b'{"n": 1}'):
        assert list(decode(chunks)) == []


def test_nothing_after_done_is_read():
    assert list(decode([sse({"n": 1}, "[DONE]", "junk"), b"data: more junk"])) == [{"n": 1}]


def test_empty_payloads_and_keep_alives_are_skipped():
    body = b"data:\n\ndata:  \n\nevent: ping\ndata: 12:00\n\nevent: heartbeat\ndata: ok\n\n"
    assert list(decode([body])) == []


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (b'data: {"n": 1}\n\ndata: {"n": "\xc3', TruncatedError),
        (b'data: {"n": 1}\n\ndata: [DO', TruncatedError),
        (b'data: {"n": 1}\n\n{\n "error": {', TruncatedError),
        (b'{"n": 1}\n{"n": ', TruncatedError),
        (b'[{"n": 1}, {"n', TruncatedError),
        (b'[{"n": 1},', TruncatedError),
        (b'data: {"n": 1}\n\ndata: {"n": \n\n', InvalidJSONError),
        (b'data: {"n": 1}\n\ndata: oops', InvalidJSONError),
        (b'{"n": 1}\n{"n": "cut\n{"n": 3}\n', InvalidJSONError),
        (b'{"n": 1}\nBad gateway', InvalidJSONError),
        (b'[{"n": 1}, 2]', InvalidJSONError),
    ],
)
def test_a_cut_event_is_told_from_a_wrong_one_after_the_events_before_it(body, kind):
    for chunks in every_chunking(body):
        events = decode(chunks)
        assert next(events) == {"n": 1}
        with pytest.raises(kind):
            next(events)


@pytest.mark.parametrize(
    ("bare", "events"),
    [
        ('{\n  "error": {\n    "code": 499\n  }\n}\n', [{"error": {"code": 499}}]),
        ('{"error": broken}', [{"error": '{"error": broken}'}]),
        ('{"error": null}', []),
        ('{"other": 1}', []),
        ("{stray}", []),
    ],
)
def test_of_the_objects_between_events_only_an_error_is_kept(bare, events):
    assert list(sse_json([sse({"n": 1}), bare])) == [{"n": 1}, *events]


@pytest.mark.parametrize(
    ("data", "event"),
    [
        ('{"error": {"message": "Busy"}}', {"error": {"message": "Busy"}}),
        ('{"type": "error", "message": "Busy"}', {"type": "error", "message": "Busy"}),
        ('{"detail": "Busy"}', {"error": {"detail": "Busy"}}),
        ('"Busy"', {"error": "Busy"}),
        ('["Busy"]', {"error": ["Busy"]}),
        ("Busy", {"error": "Busy"}),
        ('{"message": "Bu', {"error": '{"message": "Bu'}),
        ("{}", {"error": "{}"}),
        ("", {"error": "an error event with no details"}),
    ],
)
@pytest.mark.parametrize("end", ["\n\n", ""], ids=repr)
def test_an_error_event_of_any_shape_is_still_an_error_without_its_name(data, event, end):
    assert list(sse_json([f"event: error\ndata: {data}{end}"])) == [event]


def test_a_json_line_works_at_the_limit_and_is_refused_past_it():
    text = "x" * (MAX_EVENT_BYTES - len('{"s":""}'))
    assert list(decode([f'{{"s":"{text}"}}\n{{}}'.encode()])) == [{"s": text}, {}]
    with pytest.raises(LimitError, match="16 MiB"):
        list(decode([f'{{"s":"{text}x"}}'.encode()]))


@pytest.mark.parametrize("data", ["[" * 100_000, "9" * 5000], ids=["nesting", "number"])
def test_an_event_that_python_cannot_decode_is_past_a_limit(data):
    with pytest.raises(LimitError):
        list(decode([sse(data)]))
