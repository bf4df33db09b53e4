import pytest

from stream_struct import InvalidJSONError, NoDocumentError, stream_deltas, stream_partial_json
from tests.scripts import synthetic_wire
from tests.streaming.bodies import body, chat, chat_event, events_of
from tests.streaming.outcomes import chunkings, run

DELTAS = ['{"to": "O', 'slo"}']
TWO_CALLS = chat("On it.", calls=[("pack", ['{"bags": 1}']), ("travel", DELTAS)])


@pytest.mark.parametrize(
    "stream",
    [
        chat(*DELTAS),
        [chat_event(reasoning="[0]"), *chat("On it.", calls=[("travel", DELTAS)])],
        synthetic_wire.openai_responses(DELTAS, tool="travel"),
        synthetic_wire.anthropic(["On it."], [("travel", DELTAS), ("pack", ["{}"])]),
        synthetic_wire.gemini([{"text": delta} for delta in DELTAS]),
        synthetic_wire.ollama(DELTAS),
    ],
)
def test_the_first_channel_with_a_document_is_followed_for_any_provider(stream):
    for chunks in chunkings(body(stream)):
        assert list(stream_deltas(chunks)) == DELTAS


@pytest.mark.parametrize("channel", ["travel", 1])
def test_a_call_is_picked_by_name_or_number(channel):
    assert list(stream_deltas(events_of(TWO_CALLS), channel=channel)) == DELTAS


@pytest.mark.parametrize("channel", ["sleep", 2])
def test_a_missing_call_lists_those_there_are(channel):
    with pytest.raises(NoDocumentError, match="It has: 0 'pack', 1 'travel'"):
        list(stream_deltas(TWO_CALLS, channel=channel))


def test_a_fault_in_another_call_does_not_matter():
    stream = chat(
        calls=[("pack", ["{oops"]), ("travel", DELTAS), ("sleep", ["{"])], finish="length"
    )
    assert list(stream_deltas(stream, channel="travel")) == DELTAS


def test_prose_is_passed_on_once_its_channel_turns_out_to_hold_a_document():
    deltas = ["Here", ":\n", *DELTAS, " Enjoy."]
    assert list(stream_deltas(chat(*deltas))) == deltas


@pytest.mark.parametrize("lead", ["", "\ufeff ", "<think>Hm.</think>\n"])
def test_prose_that_opens_with_a_quotation_is_not_taken_for_the_document(lead):
    frames = stream_partial_json(stream_deltas(chat(lead, '"Go north", you said: ', *DELTAS)))
    assert list(frames) == [{"to": "O"}, {"to": "Oslo"}]


@pytest.mark.parametrize(
    ("stream", "value"), [(chat("4", "2"), 42), (chat(calls=[("now", [])]), {})]
)
def test_a_document_that_only_the_end_confirms_is_passed_on(stream, value):
    assert list(stream_partial_json(stream_deltas(stream))) == [value]


@pytest.mark.parametrize(
    ("arguments", "partial"), [('Use {"n": 1}', None), ('{"n": 1} or so', {"n": 1})]
)
def test_arguments_are_never_searched(arguments, partial):
    for deltas in chunkings(arguments):
        frames, error = run(stream_partial_json(stream_deltas(chat(calls=[("f", deltas)]))))
        assert (type(error), error.partial) == (InvalidJSONError, partial)
        assert frames[-1:] == ([partial] if partial else [])
