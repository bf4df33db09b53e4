import base64
import gzip
import json
import struct
import zlib

import pytest
import yaml

from stream_struct import SourceError
from stream_struct.cli.inspection import inspect_recording
from stream_struct.files.recording import dump_recording
from tests.files.samples import (
    DELTAS,
    EVENTS,
    JSON_LINES,
    KEY,
    REQUEST,
    SCHEMA,
    SSE,
    TEXT,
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
from tests.scripts import synthetic_wire as wire

PAGE = entry("<html></html>", request=None, mime="text/html")


def test_curl_output_skips_interim_responses():
    heads = "HTTP/1.1 200 Connection established\r\n\r\nHTTP/1.1 100 Continue\r\n\r\n"
    assert read(f"{heads}HTTP/2 200\r\nx-id: 1\r\n\r\n{SSE}") == WHOLE


def test_an_error_status_is_a_failure_in_the_providers_words():
    (recording,) = load('HTTP/2 429\nretry-after: 2\n\n{"error": {"message": "Slow down"}}')
    assert recording.failure.message == "The server answered 429 Too Many Requests: Slow down."
    assert result(recording) == ("error", [])


@pytest.mark.parametrize(("sent", "kept"), [(429, 429), (999, 502)])
def test_a_failure_stays_one_when_it_is_saved_even_if_its_body_is_a_whole_stream(sent, kept):
    (recording,) = load(har(entry(SSE, sent)))
    (saved,) = load(dump_recording(recording).decode())
    assert (saved.status, result(saved)) == (kept, ("error", []))
    assert f"answered {sent}" in saved.failure.message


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
        ({"response_format": {"type": "json_object", "json_schema": SCHEMA}}, SCHEMA),  # Cohere
        ({"response_format": {"type": "text", "schema": SCHEMA}}, SCHEMA),  # Gemini Interactions
        ({"response_format": [{"type": "image"}, {"type": "text", "schema": SCHEMA}]}, SCHEMA),
        ({"response_format": {"json_schema": {"name": "a", "strict": True}}}, None),
    ],
)
def test_the_schema_comes_from_the_request_when_there_is_just_one(body, schema):
    assert load(cassette(interaction(request=body)))[0].schema == schema


def test_two_runs_of_curl_are_two_streams_and_lines_keep_their_numbers():
    head = "HTTP/2 200\nx-id: 1\n\n"
    first, second = load(f"$ curl -i\n{head}{SSE}{head}{EVENTS[1]}...\n{SSE}")[:2]
    assert result(first) == WHOLE
    assert f"Line {SSE.count(chr(10)) + 10} " in second.failure.message


def test_verbose_curl_gives_its_status_and_not_its_key():
    sent = f"* Connected\n> POST /v1 HTTP/2\n> Host: api.test\n> Authorization: Bearer {KEY}\n>\n"
    (recording,) = load(
        f'{sent}< HTTP/2 401\n< a: b\n<\n{{"error": "Bad {KEY}"}}* Connection #0 ok'
    )
    assert "401 Unauthorized: Bad [redacted]." in recording.failure.message
    assert recording.server == "api.test"


def with_query(query):
    item = entry()
    item["request"]["url"] = f"https://example.test/chat?{query}"
    return har(item)


@pytest.mark.parametrize(
    "name", ["type", "keyword", "sort_key", "author", "token_type", "pageToken"]
)
def test_an_ordinary_query_value_is_left_in_the_stream(name):
    (recording,) = load(with_query(f"{name}=finish_reason"))
    assert (result(recording), recording.note) == (WHOLE, None)


@pytest.mark.parametrize("name", ["key", "apiKey", "hf_token", "app_secret", "X-Amz-Signature"])
def test_a_credential_is_masked_and_the_note_says_so(name):
    (recording,) = load(with_query(f"{name}=completion"))
    assert b"completion" not in dump_recording(recording)
    assert "credential" in recording.note


@pytest.mark.parametrize(
    ("url", "name", "value"),
    [
        ("//s3cret%40value@a.test", "Accept", "*/*"),
        ("//a.test/#access_token=s3cret@value", "Accept", "*/*"),
        ("//a.test", "X-Auth-Token", "s3cret@value"),
        ("//a.test", "Ocp-Apim-Subscription-Key", "s3cret@value"),
        ("//a.test", "X-Portkey-Virtual-Key", "s3cret@value"),
        ("//a.test", "Cookie", "dish=linguine; auth_token=s3cret@value"),
    ],
)
def test_a_credential_is_known_by_its_name_in_any_part_of_the_request(url, name, value):
    item = entry('{"error": "No linguine for s3cret@value"}', 401)
    item["request"] |= {"url": url, "headers": [{"name": name, "value": value}]}
    assert "No linguine for [redacted]" in load(har(item))[0].failure.message


def test_a_text_answer_is_offered_after_the_streams():
    text = entry(TEXT, request=None, mime="text/plain; charset=utf-8")
    assert read(har(PAGE, text)) == WHOLE
    assert [each.provider for each in load(har(text, entry()))] == ["openai-chat", None]


def test_a_body_saved_as_windows_1252_is_mended_only_if_nothing_speaks_against_it():
    body = "".join(wire.openai_chat(['["Á€', 'é"]'])).replace("\\u00c1\\u20ac", "Á€")
    misread = body.replace("Á€", "Ã\x81â‚¬").replace("é", "Ã©")
    assert read(har(entry(misread))) == ("complete", [["Á€é"]])
    for certain in (
        entry(misread, mime="text/event-stream; charset=utf-8"),
        entry(misread, size=len(misread.encode())),
    ):
        assert read(har(certain))[1][0][0].startswith("Ã")


RUBY = f"""http_interactions:
- request: {{uri: 'https://a.test', body: {{string: '{json.dumps(REQUEST)}'}}}}
  response:
    status: {{code: 200}}
    body:
      string: !binary {base64.b64encode(SSE.encode()).decode()}
"""
ASKED = {"url": "https://a.test", "body": json.dumps(REQUEST)}
ENCODED = {"base64_string": base64.b64encode(SSE.encode()).decode()}
CASSETTES = {
    "Ruby": RUBY,
    "Ruby, as JSON": json.dumps(
        {"http_interactions": [{"request": ASKED, "response": {"body": ENCODED}}]}
    ),
    "Go": cassette({"request": ASKED, "response": {"body": SSE, "code": 200, "status": "200 OK"}}),
    "ExVCR": json.dumps(
        [
            {
                "request": {"url": ASKED["url"], "request_body": ASKED["body"]},
                "response": {"body": SSE, "status_code": 200},
            }
        ]
    ),
    "two lists": yaml.safe_dump({"requests": [ASKED], "responses": [interaction()["response"]]}),
}


@pytest.mark.parametrize("kind", CASSETTES)
def test_other_cassettes_give_the_response_and_the_requests_schema(kind):
    (recording,) = load(CASSETTES[kind])
    assert (result(recording), recording.schema, recording.server) == (WHOLE, SCHEMA, "a.test")


def test_a_short_key_is_masked_in_the_body_of_an_error_status_and_not_in_an_answer():
    refused, answered = entry("Unknown key: Crème.", 401, mime="text/plain"), entry()
    for each in (refused, answered):
        each["request"]["headers"] = [{"name": "Authorization", "value": "Bearer Crème"}]
    failed, whole = load(har(refused, answered))
    assert "Unknown key: [redacted]." in failed.failure.message
    assert b"".join(chunk.data for chunk in failed.saved_chunks) == b"Unknown key: [redacted]."
    assert result(whole) == WHOLE


def frame(name, payload, header="event-type", message=None):
    named = {f":{header}": name} | ({":error-message": message} if message else {})
    headers = b"".join(
        f"{chr(len(key))}{key}\7".encode() + len(value).to_bytes(2) + value.encode()
        for key, value in named.items()
    )
    body = headers + (json.dumps(payload).encode() if payload else b"")
    start = struct.pack(">II", len(body) + 16, len(headers))
    start += zlib.crc32(start).to_bytes(4) + body
    return start + zlib.crc32(start).to_bytes(4)


FRAMES = [
    frame("chunk", {"bytes": base64.b64encode(line.encode()).decode()})
    for line in JSON_LINES.splitlines()
]


def test_an_aws_event_stream_is_read_whole_cut_or_failed():
    assert read(cassette(interaction(b"".join(FRAMES)))) == WHOLE
    assert read(b"".join(FRAMES[:4])[:-9]) == ("truncated", ["".join(DELTAS[:2])])
    failed = frame("throttlingException", {"message": "Slow down"}, "exception-type")
    (recording,) = load(b"".join([*FRAMES[:3], failed]))
    assert "Slow down (throttlingException)" in inspect_recording(recording).message


def test_an_aws_error_frame_keeps_the_words_in_its_header():
    words = "It went wrong. " * 20
    (recording,) = load(b"".join([*FRAMES[:3], frame("Internal", None, "error-code", words)]))
    assert inspect_recording(recording).message == f"{words} (Internal)"


def test_aws_frames_that_a_har_file_holds_as_text_are_read():
    assert read(har(entry(b"".join(FRAMES).decode("latin-1")))) == WHOLE


def test_a_sanitized_har_file_says_so_and_its_saved_bodies_are_still_read():
    events = {"_eventSourceMessages": [{"eventName": "message", "eventId": ""}]}
    lost, kept = load(har(entry("") | events, entry() | events))
    assert "sanitized" in lost.note
    assert "Export HAR (with sensitive data)" in inspect_recording(lost).message
    assert (result(lost), result(kept)) == (("error", []), WHOLE)


def test_a_damaged_aws_frame_is_refused():
    with pytest.raises(SourceError, match="AWS event stream is damaged"):
        load(FRAMES[0] + FRAMES[1].replace(b"eyJ", b"eyK", 1))


def test_a_body_in_another_compression_is_refused_by_name():
    item = interaction(b"\x1b\xff\x00")
    item["response"]["headers"] = {"Content-Encoding": ["br"]}
    with pytest.raises(SourceError, match="Brotli"):
        load(cassette(item))


@pytest.mark.parametrize("key", ["_error", "_failureText"])
@pytest.mark.parametrize(
    ("body", "error", "is_complete"),
    [
        ('{"id": 1}\n', "net::ERR_INCOMPLETE_CHUNKED_ENCODING", False),
        ('{"id": 1}\n', "net::ERR_ABORTED", True),
        (SSE, "net::ERR_INCOMPLETE_CHUNKED_ENCODING", True),
    ],
    ids=["text", "text that the page closed", "events with a stop reason"],
)
def test_plain_text_whose_connection_broke_off_is_not_complete(key, body, error, is_complete):
    broken = entry(body, mime="text/plain")
    broken["response"][key] = error
    (recording,) = load(har(broken))
    assert (inspect_recording(recording).ending == "complete") == is_complete
