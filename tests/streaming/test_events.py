import pytest

from stream_struct import (
    InvalidJSONError,
    LimitError,
    TruncatedError,
    sse_data,
    sse_data_from_lines,
    sse_json,
)
from tests.streaming.outcomes import chunkings, run


@pytest.mark.parametrize(
    ("text", "payloads"),
    [
        ("data: a\n\ndata: b\r\n\r\ndata: c\r\r", ["a", "b", "c"]),
        ("\ufeffdata: é🌊\n\n", ["é🌊"]),
        ("data: a\u2028b\n\n", ["a\u2028b"]),
        ("data:a\ndata:  b\ndata\n\n", ["a\n b\n"]),
        (": beat\nevent: x\nid: 1\nretry: 5\nother: y\n\ndata: a\n\n", ["a"]),
        ("data: a\n\ndata: [DONE]\n\ndata: b\n\n", ["a"]),
        ("data: a\n\ndata: b", ["a", "b"]),
        ('{"error": "bare"}\n\n', []),
    ],
)
def test_payloads_do_not_depend_on_the_cuts(text, payloads):
    for chunks in chunkings(text.encode()):
        assert list(sse_data(chunks)) == payloads
    for keep_ends in (False, True):
        lines = text.encode().splitlines(keep_ends)
        assert list(sse_data_from_lines(lines)) == payloads
        assert list(sse_data_from_lines(line.decode() for line in lines)) == payloads


@pytest.mark.parametrize(
    ("text", "events", "error"),
    [
        ("data: 1\n\ndata:\n\ndata: [2,\ndata: 3]", [1, [2, 3]], type(None)),
        ('data: 1\n\n{\n "error": {"code": 5}\n}\n', [1, {"error": {"code": 5}}], type(None)),
        ("data: 1\n\ndata: [DONE]\n\ndata: ?\n\n", [1], type(None)),
        ('data: 1\n\ndata: {"cut', [1], TruncatedError),
        ("data: 1\n\ndata: <html>\n\n", [1], InvalidJSONError),
    ],
)
def test_events_are_decoded_up_to_the_first_fault(text, events, error):
    for chunks in chunkings(text.encode()):
        decoded, raised = run(sse_json(chunks))
        assert (decoded, type(raised)) == (events, error)


@pytest.mark.parametrize("function", [sse_data, sse_json])
def test_nothing_is_read_after_done(function):
    chunks = iter([b"data: [DONE]\n\n", b"more"])
    assert list(function(chunks)) == []
    assert list(chunks) == [b"more"]


@pytest.mark.parametrize("function", [sse_data, sse_json])
def test_an_endless_line_is_refused(function):
    with pytest.raises(LimitError, match="16 MiB"):
        list(function([b"data: ", *[b"x" * 2**20] * 17]))


def test_a_body_that_is_not_in_a_list_is_refused():
    with pytest.raises(TypeError, match="in a list"):
        list(sse_data(b"data: a\n\n"))
