import base64
import gzip
import json

import pytest

from stream_struct import SourceError
from stream_struct.files.recording import dump_recording
from tests.files.samples import (
    KEY,
    SCHEMA,
    SSE,
    UNKNOWN_SSE,
    WHOLE,
    cassette,
    entry,
    har,
    interaction,
    load,
    read,
    result,
)

PAGE = entry("<html></html>", request=None, mime="text/html")


def test_curl_output_skips_interim_responses():
    heads = "HTTP/1.1 200 Connection established\r\n\r\nHTTP/1.1 100 Continue\r\n\r\n"
    assert read(f"{heads}HTTP/2 200\r\nx-id: 1\r\n\r\n{SSE}") == WHOLE


def test_an_error_status_is_a_failure_in_the_providers_words():
    (recording,) = load('HTTP/2 429\nretry-after: 2\n\n{"error": {"message": "Slow down"}}')
    assert recording.failure.message == "The server answered 429 Too Many Requests: Slow down."
    assert result(recording) == ("error", [])


def test_compressed_and_base64_bodies_are_read():
    assert read(cassette(interaction(gzip.compress(SSE.encode())))) == WHOLE
    assert read(har(entry(base64.b64encode(SSE.encode()).decode(), encoding="base64"))) == WHOLE


def test_only_the_streams_among_the_responses_are_offered():
    other = entry('{"user": 1}', request=None, mime="application/json")
    recordings = load(har(PAGE, entry(), other, entry(request=None, mime="text/plain")))
    assert [each.title for each in recordings] == ["sample, response 2", "sample, response 4"]


def test_a_stream_that_cannot_be_read_is_noted_on_the_others():
    (recording,) = load(har(entry(UNKNOWN_SSE), entry()))
    assert "Response 1 cannot be read" in recording.note


@pytest.mark.parametrize(("only", "cause"), [(PAGE, "None of"), (entry(""), "not saved")])
def test_a_file_with_no_stream_says_why(only, cause):
    with pytest.raises(SourceError, match=cause):
        load(har(only))


@pytest.mark.parametrize("status", [200, 401])
@pytest.mark.parametrize(("container", "item"), [(cassette, interaction), (har, entry)])
def test_no_secret_of_the_request_is_kept_even_if_echoed(container, item, status):
    echo = json.dumps({"error": {"message": f"Bad {KEY} url-password query-secret"}})
    (recording,) = load(container(item(echo, status)))
    saved = dump_recording(recording).decode()
    assert "Bad [redacted] [redacted] [redacted]" in saved
    assert not any(secret in saved for secret in (KEY, "url-password", "query-secret", "ada"))
    assert (recording.server, recording.model) == ("api.example.test", "m")


TOOLS = [{"name": "a", "input_schema": {}}, {"name": "b", "input_schema": SCHEMA}]


@pytest.mark.parametrize(
    ("body", "schema"),
    [
        ({"response_format": {"json_schema": {"schema": SCHEMA}}}, SCHEMA),
        ({"text": {"format": {"schema": SCHEMA}}}, SCHEMA),
        ({"output_config": {"format": {"schema": SCHEMA}}}, SCHEMA),
        ({"generationConfig": {"responseJsonSchema": SCHEMA}}, SCHEMA),
        ({"tools": [{"function": {"name": "a", "parameters": SCHEMA}}]}, SCHEMA),
        ({"tools": [{"functionDeclarations": [{"parameters_json_schema": SCHEMA}]}]}, SCHEMA),
        ({"tools": TOOLS, "tool_choice": {"name": "b"}}, SCHEMA),
        ({"tools": TOOLS}, None),
        ({"generationConfig": {"responseSchema": {"type": "OBJECT"}}}, None),
        ({"format": "json"}, None),
    ],
)
def test_the_schema_comes_from_the_request_when_there_is_just_one(body, schema):
    assert load(cassette(interaction(request=body)))[0].schema == schema
