import pytest

from tests.wire.reading import read, sse
from tests.wire.synthetic import gemini


def call(**fields):
    return {"functionCall": fields}


def test_thoughts_and_code_are_kept_out_of_the_answer():
    reading = read(
        gemini({"text": "Hm", "thought": True}, {"text": "A"}),
        gemini({"executableCode": {"code": "1"}}, {"codeExecutionResult": {"output": "1"}}),
        gemini({"text": "B", "thoughtSignature": "opaque"}),
    )
    assert reading.channels == [("reasoning", None, "Hm"), ("text", None, "AB")]


def test_text_after_a_stop_is_still_read():
    reading = read(*(gemini({"text": text}, finishReason="STOP") for text in "AB"))
    assert (reading.channels, reading.ending) == ([("text", None, "AB")], "complete")


def test_candidates_are_separate_channels_and_the_first_needs_no_index():
    reading = read(gemini({"text": "A"}), gemini({"text": "x"}, index=1), gemini({"text": "B"}))
    assert reading.channels == [("text", None, "AB"), ("text", None, "x")]


def test_whole_calls_are_numbered_by_arrival():
    reading = read(
        gemini(call(name="f", args={"é": 1}), call(name="f")), gemini(call(args={"b": 2}))
    )
    assert reading.channels == [
        ("tool", "f", '{"é": 1}'),
        ("tool", "f", "{}"),
        ("tool", None, '{"b": 2}'),
    ]


ENTRY = {"jsonPath": "$.a", "numberValue": 1}
OPEN = call(name="f", willContinue=True)


@pytest.mark.parametrize(
    "parts",
    [
        [OPEN, call(partialArgs=[ENTRY], willContinue=True), call(willContinue=True), call()],
        [OPEN, call(partialArgs=[ENTRY])],
        [call(name="f", partialArgs=[ENTRY]), call()],
        [OPEN, call(args={"a": 1})],
        [call(name="f", args={"a": 1}, willContinue=True), call()],
    ],
)
def test_a_streamed_call_ends_at_the_first_part_that_does_not_continue(parts):
    assert read(*map(gemini, parts * 2)).channels == [("tool", "f", '{"a": 1}')] * 2


def test_a_streamed_call_that_is_never_closed_stays_unfinished():
    reading = read(gemini(OPEN, call(partialArgs=[ENTRY], willContinue=True), finishReason="STOP"))
    assert reading.channels == [("tool", "f", '{"a": 1')]


@pytest.mark.parametrize(
    ("reasons", "ending"),
    [
        (["STOP", 1], "complete"),
        (["MAX_TOKENS", "CONTINUATION", 2, "FINISH_REASON_UNSPECIFIED", 0], "truncated"),
        (["SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII"], "refused"),
        (["MODEL_ARMOR", 3, 4, 6, 7, 8, 10, 11], "refused"),
        (["MALFORMED_FUNCTION_CALL", "OTHER", "A_NEW_REASON", 5, 9, 15, 99, True], "error"),
    ],
)
def test_the_finish_reason_gives_the_ending_by_name_or_number(reasons, ending):
    assert {read({"candidates": [{"finishReason": r}]}).ending for r in reasons} == {ending}


def test_the_finish_message_is_passed_on():
    reading = read(gemini(finishReason=9, finishMessage="Bad call"))
    assert reading.message == "finishReason is MALFORMED_FUNCTION_CALL: Bad call"


def test_a_blocked_prompt_has_no_candidates():
    reading = read({"promptFeedback": {"blockReason": "SAFETY"}})
    assert (reading.ending, reading.message) == ("refused", "the prompt was blocked: SAFETY")


@pytest.mark.parametrize("earlier", [b"", sse(gemini({"text": "A"}, finishReason="STOP"))])
def test_an_error_may_come_with_no_data_prefix(earlier):
    error = b'{\r\n "error": {\r\n  "code": 503, "message": "Busy", "status": "UNAVAILABLE"}\r\n}'
    reading = read(earlier, error)
    assert (reading.dialect, reading.message) == ("gemini", "Busy (UNAVAILABLE)")
