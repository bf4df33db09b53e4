import bz2
import gzip
import json
import lzma

import pytest

from stream_struct import LimitError, SourceError
from stream_struct.cli.inspection import inspect_recording
from tests.files import samples
from tests.files.samples import FILES, POINTER, SSE, TEXT, UNKNOWN_SSE, VALUE, WHOLE, load, read

RESAVED = {
    "as it is": str.encode,
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "no last newline": lambda text: text.rstrip("\n"),
    "blank lines around": lambda text: f"\n\n{text}\n\n",
    "in a fence": lambda text: f"```{'' if '```' in text else 'json'}\n{text.rstrip()}\n```\n",
    "under a comment": lambda text: f"# Saved on Monday\n$ cat saved\n{text}",
    "gzip": lambda text: gzip.compress(text.encode()),
}
PASTED = {
    "lost blank lines": lambda text: text.replace("\n\n", "\n"),
    "doubled lines": lambda text: text.replace("\n", "\n\n"),
    "indented": lambda text: "  " + text.replace("\n", " \n  "),
}


@pytest.mark.parametrize("resave", RESAVED)
@pytest.mark.parametrize("kind", FILES)
def test_every_kind_of_file_gives_the_document_however_it_was_saved(kind, resave):
    assert read(RESAVED[resave](FILES[kind])) == WHOLE


@pytest.mark.parametrize("paste", PASTED)
@pytest.mark.parametrize("kind", ["sse", "named-sse", "curl", "json-lines", "array", "delta-lines"])
def test_a_pasted_stream_reads_as_the_clean_one(kind, paste):
    assert read(PASTED[paste](FILES[kind])) == WHOLE


@pytest.mark.parametrize("paste", PASTED)
def test_an_event_of_several_data_lines_stays_one_event(paste):
    events = [json.dumps(event, indent=1) for event in json.loads(samples.ARRAY)]
    text = "".join("data: " + event.replace("\n", "\ndata: ") + "\n\n" for event in events)
    assert read(PASTED[paste](text)) == WHOLE


@pytest.mark.parametrize("kind", ["sse", "json-lines", "array"])
def test_a_shell_prompt_above_the_events_is_skipped_and_noted(kind):
    (recording,) = load("ada@home:~> curl -N localhost\n" + FILES[kind])
    assert samples.result(recording) == WHOLE
    assert "no part of an event: 1" in recording.note


def test_an_untimed_stream_gets_one_event_in_each_chunk_at_an_even_pace():
    (recording,) = load(SSE)
    assert [chunk.data.decode() for chunk in recording.chunks] == samples.EVENTS
    assert [chunk.time for chunk in recording.chunks[:3]] == [0.03, 0.06, 0.09]
    assert (recording.timed, recording.provider) == (False, "openai-chat")


@pytest.mark.parametrize("kind", ["sse", "named-sse", "json-lines", "array", "delta-lines"])
def test_a_file_cut_anywhere_in_its_document_is_truncated(kind):
    data = FILES[kind].encode()
    for end in range(data.index(b"serves"), data.index(b"baked"), 3):
        ending, (text,) = read(data[:end])
        assert ending == "truncated"
        assert TEXT.startswith(text) and "title" in text


def test_a_file_cut_inside_a_character_keeps_what_came_before():
    assert read('{"a": "bé'.encode()[:-1]) == ("truncated", ['{"a": "b'])


def test_a_cut_gzip_file_keeps_what_came_before():
    data = gzip.compress(SSE.encode(), compresslevel=0)
    ending, (text,) = read(data[: data.index(b"serves")])
    assert ending == "truncated" and "title" in text


def test_a_damaged_event_is_an_error_and_not_skipped():
    events = [*samples.EVENTS[:3], 'data: {"choices": [\n\n', *samples.EVENTS[4:]]
    assert read("".join(events)) == ("error", ["".join(samples.DELTAS[:2])])


@pytest.mark.parametrize(
    ("kind", "reading"),
    [
        ("delta-lines", "logged"),
        ("delta-array", "logged"),
        ("plain", "plain"),
        ("bare-sse", "data"),
    ],
)
def test_text_with_no_provider_says_which_reading_was_taken(kind, reading):
    (recording,) = load(FILES[kind])
    assert reading in recording.note
    assert recording.provider is inspect_recording(recording).dialect is None


@pytest.mark.parametrize(
    "value",
    [
        ["red", "green"],
        ["[1] Smith", "[2] Jones"],
        ["[x] done", "[ ] to do"],
        ['{"a": 1}', '{"b": 2}'],
        [{"a": 1}, {"a": 2}],
        {"question": "Capital?", "choices": [{"text": "Paris"}]},
        {"candidates": [{"name": "Ada"}]},
        {"done": True, "message": "Saved"},
        {"log": {"entries": [1]}},
        {"model": "T", "created_at": "1908", "price": 850},
        [{"type": "ping"}, {"type": "pong"}],
        [{"error": "x"}, {"error": "y"}],
        {"about": {"format": "stream_struct recording"}},
        [],
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_a_document_that_resembles_a_stream_is_plain_output(value, indent):
    assert read(json.dumps(value, indent=indent)) == ("complete", [value])


@pytest.mark.parametrize("prose", ["It returns ", "Result\nerror: ", "With curl:\nHTTP/2 404\n\n"])
def test_prose_that_quotes_an_error_is_plain_output(prose):
    assert read(prose + '{"error": "x"}') == ("complete", [{"error": "x"}])


def test_invalid_json_is_read_up_to_the_fault():
    inspection = inspect_recording(load('{"a": 1,, "b": 2}')[0])
    assert inspection.ending == "error"
    assert "column 9" in inspection.message


def test_a_huge_text_gets_larger_deltas():
    (recording,) = load(json.dumps("x" * 400_000).join("[]"))
    assert 19_000 < len(recording.chunks) <= 20_002


@pytest.mark.parametrize("text", [UNKNOWN_SSE, "\n".join(samples.UNKNOWN)], ids=["sse", "lines"])
def test_events_of_an_unknown_shape_need_a_pointer(text):
    with pytest.raises(SourceError, match=f"JSON Pointer .* looks like {POINTER}"):
        load(text)
    with pytest.raises(SourceError, match=f"No event has a string at /text.* {POINTER}"):
        load(text, "/text")
    with pytest.raises(SourceError, match="not a JSON Pointer"):
        load(text, "out.text")
    assert read(text, POINTER) == WHOLE


@pytest.mark.parametrize(
    ("last", "ending", "words"),
    [
        ("event: error\ndata: out of memory\n\n", "error", "out of memory"),
        ('data: {"error": {"message": "Quota"}}\n\n', "error", "Quota"),
        ("data: {oops}\n\n", "error", "not JSON"),
        ('data: {"id": "e', "truncated", "middle of an event"),
    ],
)
def test_a_fault_among_unknown_events_is_reported(last, ending, words):
    inspection = inspect_recording(load(UNKNOWN_SSE + last, POINTER)[0])
    assert (inspection.ending, inspection.documents[0].value) == (ending, VALUE)
    assert words in inspection.message


def test_a_bad_line_among_logged_deltas_is_named():
    inspection = inspect_recording(load('\n"[1"\n", 2"\noops\n"]"\n')[0])
    assert inspection.ending == "error"
    assert "Line 4" in inspection.message


def test_a_saved_error_body_is_the_providers_error():
    inspection = inspect_recording(load('{"error": {"message": "Bad key"}}')[0])
    assert (inspection.ending, inspection.documents) == ("error", ())
    assert "Bad key" in inspection.message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (" \n", "empty"),
        ("Just words.", "no JSON"),
        ("<!DOCTYPE html><p>{}", "HTML page"),
        (b"\x89PNG\r\n", "not UTF-8"),
        (SSE.encode("utf-16"), "not UTF-8 but UTF-16"),
        (TEXT.encode("latin-1"), "not UTF-8"),
        (b"\x1f\x8bnot gzip at all", "damaged"),
        ('{"object": "chat.completion", "choices": []}', "whole answer"),
        (bz2.compress(SSE.encode()), "bzip2"),
        (lzma.compress(SSE.encode()), "xz"),
        (b"PK\x03\x04\x14\x00", "zip archive"),
        (b"\x28\xb5\x2f\xfd\x00", "zstd"),
        ('[{"scope": "https://a.test:443", "body": {"a": 1}}]', "nock"),
        ("data: hello\n\ndata: there\n\n", "does not join"),
        ('"hello"\n"there"', "do not join"),
        (FILES["har"][:-40], "HAR file is not valid"),
        ("interactions:\n- [", "not valid YAML"),
        ("interactions: !!python/object/apply:print [1]", "not valid YAML"),
        ("interactions: !!bool maybe", "YAML forbids"),
        pytest.param("interactions: " + "[" * 100_000, "nest", id="deep YAML"),
        ("interactions: &a [*a]", "alias of itself"),
    ],
)
def test_anything_else_is_refused_with_its_cause(content, cause):
    with pytest.raises((SourceError, LimitError), match=cause):
        load(content)


@pytest.mark.parametrize("text", ['"hello"', ' "hello"\r\n', '""', '"a \\"b\\""', "42", "null"])
def test_a_single_value_of_any_type_plays(text):
    assert read(text) == ("complete", [json.loads(text)])


@pytest.mark.parametrize("value", [[1, -2.5, None], ["data: x", "event: y"], [True]])
@pytest.mark.parametrize("indent", [None, 2])
def test_a_flat_array_is_the_models_own_text_and_is_not_searched(value, indent, monkeypatch):
    monkeypatch.setattr("stream_struct.files.importers.body.scan", None)
    (recording,) = load(json.dumps(value, indent=indent))
    assert recording.reading == "plain"
