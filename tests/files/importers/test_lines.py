"""The two rules: every line is accounted for, and events are never played as the model's text."""

import json
import re

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from stream_struct import SourceError
from stream_struct.cli.inspection import inspect_recording
from stream_struct.controls import USE_PLAIN
from stream_struct.files.loading import import_recordings
from tests.files import samples
from tests.files.samples import DELTAS, FILES, POINTER, SSE, TEXT, VALUE, WHOLE, load, read, result
from tests.scripts import synthetic_wire as wire

BODIES = {
    "chat": SSE,
    "responses": "".join(wire.openai_responses(DELTAS)),
    "anthropic": samples.NAMED_SSE,
    "gemini": "".join(samples.GEMINI_SSE),
    "ollama": FILES["ollama"].replace('"message"', '"created_at":"2026-06-09","message"'),
}
METER = "\r100   603    0   588  100    15    500     12  0:00:01  0:00:01 --:--:--   514"


def events_of(body):
    lines = [line.removeprefix("data: ") for line in body.splitlines()]
    return [json.loads(line) for line in lines if line.startswith("{")]


def behind(prefix):
    return lambda body: "".join(prefix + line for line in body.splitlines(keepends=True))


def each(write):
    return lambda body: "".join(write(event) + "\n" for event in events_of(body))


SAVED = {
    "timestamp": behind("2026-06-09T10:15:02.100Z "),
    "logger": behind("[10:15:02] DEBUG app{id=3}:llm.client: "),
    "compose": behind("\x1b[36mweb-1  |\x1b[0m "),
    "quoted in a mail": behind("> "),
    "numbered": behind("12:"),
    "labelled": each(lambda event: f"got chunk {json.dumps(event)} in 3 ms"),
    "DevTools": each(lambda event: f"\tmessage\t{json.dumps(event)}\t14:02:31.100"),
    "jq": each(lambda event: json.dumps(event, indent=2)),
    "one line": lambda body: "".join(map(json.dumps, events_of(body))),
    "array": lambda body: json.dumps(events_of(body)),
    "then DONE": lambda body: each(json.dumps)(body) + "[DONE]\n",
    "then a prompt": lambda body: each(json.dumps)(body) + "ada@home:~$ ",
    "after the request": lambda body: f"INFO sent {json.dumps(samples.REQUEST)}\n{body}",
    "after a command": lambda body: f'~> curl -d \'{{\n> "model": "m",\n> "n": 1}}\'\n{body}',
    "in a debug log": lambda body: f"DEBUG Request: {samples.REQUEST}\n{body}\nINFO Got {VALUE}",
    "structured log": each(lambda event: json.dumps({"level": "debug", "extra": {"it": event}})),
    "Docker's log": lambda body: "\n".join(
        json.dumps({"log": line, "stream": "stdout"}) for line in body.splitlines(keepends=True)
    ),
    "jq behind a prefix": lambda body: behind("10:15 ")(SAVED["jq"](body)),
    "a dict in the prefix": behind("INFO {'request': 7} "),
    "JSON in the prefix": behind('10:15 {"type": "message_log", "span": {"n": 7}} '),
    "commented out": behind("# "),
    "grep's colours": lambda body: body.replace("data", "\x1b[01;31m\x1b[Kdata\x1b[m\x1b[K"),
    "one keep-alive": lambda body: body.replace("\n\n", "\n\ndata:\n\n", 1),
    "keep-alives": lambda body: body.replace("\n\n", "\n\ndata:\n\n"),
    "CloudWatch": lambda body: json.dumps({"events": [{"message": x} for x in body.split("\n")]}),
    "deep in a structured log": lambda body: (
        '{"msg": "hi"}\n' * 300 + SAVED["structured log"](body)
    ),
    "a list in an object": lambda body: json.dumps({"chunks": events_of(body)}, indent=1),
}
PRINTED = {
    "dicts": each(repr),
    "bytes": lambda body: "\n".join(repr(line.encode()) for line in body.splitlines()),
    "CSV": each(lambda event: '1,"' + json.dumps(event).replace('"', '""') + '"'),
    "logfmt": each(lambda event: f"level=debug msg={json.dumps(json.dumps(event))}"),
    "strings": each(lambda event: json.dumps(json.dumps(event))),
    "wrapped": lambda body: "\n".join(body[at : at + 50] for at in range(0, len(body), 50)),
}


@pytest.mark.parametrize("way", SAVED)
def test_events_are_read_however_they_were_logged(way):
    for name, body in BODIES.items():
        assert read(SAVED[way](body)) == WHOLE, name


@pytest.mark.parametrize("way", ["after the request", "structured log", "Docker's log"])
def test_a_refusal_with_no_delta_is_not_played_as_text(way):
    start = {"type": "message_start", "message": {"content": []}}
    stop = {"type": "message_delta", "delta": {"stop_reason": "refusal"}}
    assert read(SAVED[way](f"{json.dumps(start)}\n{json.dumps(stop)}\n")) == ("refused", [])


@pytest.mark.parametrize("way", PRINTED)
@pytest.mark.parametrize("name", BODIES)
def test_events_that_are_not_json_fail_with_how_to_save_them(name, way):
    try:
        message = load(PRINTED[way](BODIES[name]))[0].failure.message
    except SourceError as error:
        message = str(error)
    assert re.search(r"Line \d+ .*model_dump_json", message)


@pytest.mark.parametrize("noise", [METER, "{ [5 bytes data]\n"], ids=["meter", "byte count"])
@pytest.mark.parametrize("kind", ["sse", "array", "bare-sse"])
def test_curls_progress_may_fall_anywhere(kind, noise):
    body = FILES[kind]
    for at in range(0, len(body), 37):
        assert read(body[:at] + noise + body[at:]) == WHOLE, at


@given(
    st.sampled_from(sorted(BODIES)),
    st.sampled_from(["timestamp", "DevTools", "jq", "labelled", "structured log", None]),
    st.sampled_from(["start", "end", "break"]),
    st.data(),
)
def test_a_damaged_line_never_changes_a_complete_answer(name, way, damage, data):
    lines = (SAVED[way](BODIES[name]) if way else BODIES[name]).split("\n")
    number = data.draw(st.sampled_from([n for n, line in enumerate(lines) if len(line) > 12]))
    line = lines[number]
    at = data.draw(st.integers(1, len(line) - 1))
    lines[number] = {"start": line[at:], "end": line[:at], "break": f"{line[:at]}\n{line[at:]}"}[
        damage
    ]
    is_field = damage == "end" and re.search(r"\bd(?:a|at|ata|ata:.*)?$", lines[number])
    assume(damage == "break" or is_field or lines[number].count("{") != lines[number].count("}"))
    try:
        ending, documents = result(load("\n".join(lines))[0])
    except SourceError:
        return
    assert ending != "complete" or documents == [VALUE]


@pytest.mark.parametrize("gap", ["...", "[12 lines omitted]", 'tent":"47"}}]}', '{"choices":[{"de'])
def test_a_line_that_may_have_held_text_is_named_and_what_came_before_is_kept(gap):
    lines = FILES["json-lines"].splitlines()
    inspection = inspect_recording(load("\n".join(["", *lines[:3], gap, *lines[4:]]))[0])
    assert (inspection.ending, inspection.documents[0].text) == ("error", "".join(DELTAS[:2]))
    assert "Line 5 " in inspection.message


def test_a_line_of_the_log_that_holds_no_text_is_counted():
    noise = 'INFO httpx: HTTP Request: POST https://example.test "HTTP/1.1 200 OK"\n'
    (recording,) = load(noise.join(samples.EVENTS[:3]) + "".join(samples.EVENTS[3:]))
    assert result(recording) == WHOLE
    assert "no part of an event: 2" in recording.note


@pytest.mark.parametrize(
    "line", ['error: {"message": "Full"}', "10:15 event: error\n10:15 data: Full"]
)
def test_an_error_is_one_behind_a_prefix_too(line):
    inspection = inspect_recording(load("".join(samples.EVENTS[:-1]) + line)[0])
    assert inspection.ending == "error" and "Full" in inspection.message


def test_a_delta_that_spills_out_of_its_field_is_not_dropped():
    text = 'data: {"a": "x\n\ndata: y\nlost\n\ndata: "}\n\n'
    inspection = inspect_recording(load(text)[0])
    assert inspection.ending == "error" and "Line 4 " in inspection.message


def test_blanks_that_a_terminal_may_have_added_to_bare_deltas_are_noted():
    assert "blank" in load('data: {"a": "x \n\ndata: y"} \n\n')[0].note
    assert "blank" not in load(FILES["bare-sse"])[0].note


def test_a_number_at_the_pointer_is_not_dropped():
    events = [{"t": '{"pay": 4'}, {"t": 75}, {"t": "00}"}]
    assert read("\n".join(map(json.dumps, events)), "/t") == ("error", ['{"pay": 4'])


def test_unknown_events_are_read_behind_a_prefix_and_split_at_done():
    text = behind("10:15 ")(samples.UNKNOWN_SSE + "data: [DONE]\n\n")
    assert list(map(result, load(text * 2, POINTER))) == [WHOLE, WHOLE]


def test_a_dump_in_snake_case_keeps_the_models_own_keys():
    args = {"first_name": None, "args": {"a_b": 1}}
    part = {"text": None, "function_call": {"name": "f", "args": args, "will_continue": None}}
    event = {"candidates": [{"content": {"parts": [part]}, "finish_reason": "STOP"}]}
    assert read(json.dumps(event)) == ("complete", [args])


@pytest.mark.parametrize(
    "value",
    [{"error": "City not found"}, {"type": "ping"}, {"model": "T", "response": "ok", "done": True}],
)
@pytest.mark.parametrize("save", [str, lambda body: samples.cassette(samples.interaction(body))])
def test_what_may_be_an_event_or_an_answer_says_which_reading_was_taken(value, save):
    data = save(json.dumps(value)).encode()
    (events,), (plain,) = (import_recordings(data, "x", plain=plain) for plain in (False, True))
    assert (events.reading, result(events)[1]) == ("events", [])
    assert "provider's event" in events.note and USE_PLAIN in events.note
    assert (plain.reading, result(plain)) == ("plain", ("complete", [value]))
    assert "plain model output" in plain.note and "taken for the model's own text" in plain.note


def test_an_error_above_a_prompt_is_no_answer():
    assert read('{"error": {"message": "Bad key"}}\nada@home:~$ ') == ("error", [])


@pytest.mark.parametrize(
    "rows",
    [
        [{"city": "Oslo", "tags": "[cold]"}, {"city": "Rome", "tags": "[warm]"}],
        [{"type": "start"}, {"type": "task"}, {"type": "finish"}],
    ],
)
def test_json_lines_that_a_model_wrote_are_plain_output(rows):
    (recording,) = load("\n".join(map(json.dumps, rows)))
    assert recording.reading == "plain"
    assert result(recording) == ("complete", rows[:1])


def test_unknown_events_whose_document_needs_repairs_are_still_events():
    with pytest.raises(SourceError, match="looks like /t"):
        load("\n".join(json.dumps({"t": delta}) for delta in ["{'a", "': Tr", "ue}"]))


def test_no_pointer_is_suggested_whose_text_holds_no_document():
    with pytest.raises(SourceError, match="none seems to hold a JSON document"):
        load("".join(f'data: {{"token": "{word}"}}\n\n' for word in ["Good", " morning"]))


def test_a_fault_in_a_paste_is_placed_by_the_lines_as_pasted():
    assert "line 4" in inspect_recording(load('\n\n{"a": 1,\n,}')[0]).message
    assert read(f"\n\n{TEXT}") == WHOLE


@pytest.mark.parametrize("prefix", ["", "10:15:02 app | "])
@pytest.mark.parametrize("left", ["d", "data", "data: 47"])
@pytest.mark.parametrize("name", ["chat", "anthropic", "gemini"])
def test_a_data_line_cut_down_to_no_punctuation_is_a_loss(name, left, prefix):
    lines = [left if "Crè" in line else line for line in BODIES[name].splitlines()]
    assert read(behind(prefix)("\n".join(lines))) == ("error", [DELTAS[0]])


def test_the_name_of_a_delta_whose_data_is_gone_is_a_loss():
    lines = [line for line in BODIES["anthropic"].splitlines() if "Crè" not in line]
    assert read("\n".join(lines)) == ("error", [DELTAS[0]])


def test_an_event_in_an_envelope_among_bare_ones_is_not_passed_over():
    events = events_of(SSE)
    events[2] = {"retried": events[2]}
    assert read("\n".join(map(json.dumps, events))) == ("error", [DELTAS[0]])


@pytest.mark.parametrize("name", BODIES)
def test_a_log_that_is_newest_first_is_refused(name):
    with pytest.raises(SourceError, match="newest first"):
        load("\n".join(reversed(BODIES[name].splitlines())))


def test_a_stop_in_the_middle_of_a_cut_response_is_no_sign_of_that():
    code = {"executableCode": {"code": "1"}}
    events = [*wire.gemini([code] * 3), *samples.GEMINI_SSE[:2]]
    assert read("".join(events))[0] == "truncated"


@pytest.mark.parametrize("prefix", ["2026-06-09T10:15:02Z ", "[app] s{n=3}: ", '{"request": 7} '])
@pytest.mark.parametrize("kind", ["bare-sse", "delta-lines"])
def test_deltas_with_no_events_are_read_behind_a_prefix(kind, prefix):
    assert read(behind(prefix)(FILES[kind])) == WHOLE


def test_raw_deltas_behind_a_prefix_do_not_take_it_into_the_answer():
    with pytest.raises(SourceError, match=r"lines of a log.*json\.dumps"):
        load('INFO {"title": "Lem\nINFO on"}')


@pytest.mark.parametrize(
    "prose", ['Name: "Ada"\nName: "Bo"\n%s', "1. %s\n2. {\n}", "Old data: none\nNew data: %s"]
)
def test_prose_whose_lines_begin_alike_is_no_log(prose):
    assert read(prose % json.dumps(VALUE, indent=2)) == WHOLE
