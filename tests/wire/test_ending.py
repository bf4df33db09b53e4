"""The one function that decides an ending, and the stop reasons that feed it."""

from itertools import combinations

import pytest

from stream_struct import read_stream
from stream_struct.wire.ending import EndReason, Failure, broke_off, decide
from tests.wire.synthetic import chat, gemini, message_delta, ollama

GRAVEST_FIRST = ["error", "invalid", "refused", "cut short", "dropped", "unfinished"]
STOPS = {
    "openai-chat": chat,
    "anthropic": message_delta,
    "ollama": ollama,
    "gemini": lambda reason: gemini(finishReason=reason.upper()),
}


def test_only_a_stream_with_no_reason_against_it_is_complete():
    assert decide([]).ending == "complete"
    assert "complete" not in {decide([EndReason(cause, "")]).ending for cause in GRAVEST_FIRST}


def test_the_graver_reason_wins_in_either_order():
    for pair in combinations([EndReason(cause, cause) for cause in GRAVEST_FIRST], 2):
        assert decide(pair) == decide(reversed(pair)) == pair[0]


@pytest.mark.parametrize(
    ("causes", "cut", "failed"),
    [
        ([], "error", "error"),
        (["dropped"], "truncated", "error"),
        (["refused"], "refused", "error"),
        (["invalid"], "error", "error"),
    ],
)
def test_a_failure_counts_by_its_type_and_not_by_its_words(causes, cut, failed):
    reasons, words = [EndReason(cause, "Why") for cause in causes], broke_off("it stalled").message
    assert decide(reasons, Failure("Gone.", cut=True)).ending == cut
    assert decide(reasons, Failure(words)).ending == failed
    assert words in decide(reasons, Failure(words)).message


@pytest.mark.parametrize("dialect", STOPS)
@pytest.mark.parametrize("reason", ["pause_turn", "repetition"])
def test_a_pause_or_a_repetition_is_truncated_in_any_dialect(dialect, reason):
    *_, last = read_stream([STOPS[dialect](reason)])
    assert last.ending == "truncated"
    assert reason in last.message.lower()


@pytest.mark.parametrize("dialect", STOPS)
def test_an_unknown_stop_reason_is_never_passed_over_in_silence(dialect):
    *_, last = read_stream([STOPS[dialect]("teatime")])
    assert last.ending == ("error" if dialect == "gemini" else "complete")
    assert "teatime" in (last.message or last.notes[0]).lower()
    *_, usual = read_stream([STOPS[dialect]("stop")])
    assert (usual.ending, usual.notes) == ("complete", ())
