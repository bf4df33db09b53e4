import pytest

from tests.wire.reading import read
from tests.wire.synthetic import fragment, ollama


@pytest.mark.parametrize(
    "events",
    [
        [ollama(thinking="Hm", content=""), ollama(content="A"), ollama("stop", content="B")],
        [{"thinking": "Hm", "response": "A", "done": False}, {"response": "B", "done": True}],
    ],
    ids=["chat", "generate"],
)
def test_thinking_is_kept_apart_from_the_answer(events):
    reading = read(*events)
    assert reading.channels == [("reasoning", None, "Hm"), ("text", None, "AB")]
    assert reading.ending == "complete"


def test_calls_come_whole_and_are_numbered_by_arrival():
    first = {"function": {"name": "f", "arguments": {"a": 1}}}
    second = {"function": {"name": "f", "index": 1, "arguments": {}}}
    reading = read(ollama(tool_calls=[first, second]), ollama(tool_calls=[fragment(None, "g")]))
    assert reading.channels == [("tool", "f", '{"a": 1}'), ("tool", "f", "{}"), ("tool", "g", "{}")]


def test_the_length_limit_truncates():
    assert read(ollama("length", content="A")).ending == "truncated"


def test_an_error_is_a_line_of_its_own():
    reading = read(ollama(content="A"), {"error": "out of memory"})
    assert (reading.dialect, reading.ending, reading.message) == (
        "ollama",
        "error",
        "out of memory",
    )
