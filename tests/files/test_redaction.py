from hypothesis import given
from hypothesis import strategies as st

from stream_struct.files.redaction import Redactor
from tests.files.samples import KEY


@given(st.lists(st.sampled_from([KEY, KEY[:9], "s", " ", "\n\n"])), st.integers(1, 40))
def test_a_key_is_masked_wherever_the_chunks_are_cut(parts, size):
    body = "".join([*parts, "."]).encode()
    redactor = Redactor([KEY])
    chunks = [redactor.feed(body[at : at + size]) for at in range(0, len(body), size)]
    assert b"".join(chunks) + redactor.close() == body.replace(KEY.encode(), b"[redacted]")


def test_a_key_is_masked_when_escaped_or_cut_by_the_end():
    redactor = Redactor([KEY])
    body = " ".join([KEY.replace("/", "\\/"), KEY.replace("/", "%2F"), KEY[:-1]])
    assert redactor.feed(body.encode()) + redactor.close() == b" ".join([b"[redacted]"] * 3)


def test_a_placeholder_key_is_masked_in_messages_and_does_not_mangle_the_stream():
    redactor = Redactor(["x"])
    assert redactor.feed(b'{"index": "x"}') == b'{"index": "x"}'
    assert redactor.text("Expired key x") == "Expired key [redacted]"
