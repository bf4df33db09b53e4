import json

import pytest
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
    assert redactor.feed(b'{"index": "x"}') + redactor.close() == b'{"index": "x"}'
    assert redactor.text("Expired key x") == "Expired key [redacted]"


def data(event):
    return f"data: {json.dumps(event)}\n\n"


def masked(body, key, size, **options):
    redactor, body = Redactor([key], **options), body.encode()
    chunks = [redactor.feed(body[at : at + size]) for at in range(0, len(body), size)]
    return (b"".join(chunks) + redactor.close()).decode()


WORDS = "Bad key\nKEY"
ERRORS = {
    "chat": data({"error": {"message": WORDS, "code": 400}}),
    "in a choice": data({"choices": [{"index": 0, "error": {"message": WORDS}}]}),
    "groq": data({"choices": [], "x_groq": {"error": WORDS}}),
    "message first": data({"message": WORDS, "type": "error"}),
    "responses": data({"type": "response.failed", "response": {"error": {"message": WORDS}}}),
    "gemini's stop": data({"candidates": [{"finishReason": "OTHER", "finishMessage": WORDS}]}),
    "gemini's lines": json.dumps({"error": {"code": 400, "message": WORDS}}, indent=2) + "\n\n",
    "ollama": json.dumps({"error": WORDS}) + "\n",
    "bedrock": json.dumps({"throttlingException": {"message": WORDS}}) + "\n",
    "cohere": data({"type": "message-end", "delta": {"error": WORDS}}),
    "ai sdk": data({"type": "error", "errorText": WORDS}),
    "named": "event: error\r\ndata: Bad key KEY\r\n\r\n",
    "llama.cpp": 'error: {"code": 400, "message": "Bad key KEY"}\n\n',
}


@pytest.mark.parametrize("key", ["abc123", "400", "data"])
@pytest.mark.parametrize("kind", ERRORS)
def test_a_short_key_is_masked_in_every_kind_of_error_and_nowhere_else(kind, key):
    text = data({"choices": [{"index": 0, "delta": {"content": f'{{"error": "{key}"}}'}}]})
    call = data(
        {"candidates": [{"content": {"parts": [{"functionCall": {"args": {"error": key}}}]}}]}
    )
    for size in (1, 7, 1000):
        sent = text + ERRORS[kind].replace("KEY", key) + call
        assert masked(sent, key, size) == text + ERRORS[kind].replace("KEY", "[redacted]") + call


@pytest.mark.parametrize("body", ['{"detail": "Bad key KEY"}', "<h1>Bad key KEY</h1>"])
def test_all_of_a_failed_requests_body_is_an_error(body):
    assert masked(body.replace("KEY", "abc"), "abc", 3, failed=True) == body.replace(
        "KEY", "[redacted]"
    )
