import pytest
from google import genai

from stream_struct import read_stream, stream_deltas
from tests.live.servers import replaying
from tests.wire.answers import gemini_interactions, interaction, step
from tests.wire.reading import read

END = interaction("completed", "completed")
QUERIES = {"queries": ["q"]}


def text(words):
    return {"type": "text", "text": words}


@pytest.mark.parametrize(
    ("in_start", "in_delta"), [({}, QUERIES), (QUERIES, {}), (QUERIES, QUERIES)]
)
def test_googles_own_tool_is_a_call_but_not_the_answer(in_start, in_delta):
    search = {"type": "google_search_call"}
    events = [
        *step(0, search | {"id": "s", "arguments": in_start}, search | {"arguments": in_delta}),
        *step(1, {"type": "model_output"}, text("[2]")),
        END,
    ]
    assert read(*events).channels[0] == ("tool", "google_search", '{"queries": ["q"]}')
    assert list(stream_deltas(events)) == ["[2]"]


def test_only_the_models_output_is_text():
    reading = read(
        *step(0, {"type": "user_input", "content": [text("[0]")]}, text("[0]")),
        *step(1, {"type": "thought", "summary": [text("H")]}, text("m")),
        *step(2, {"type": "file_search_call", "id": "s"}),
        *step(3, {"type": "model_output", "content": [text("[1")]}, text("]")),
        END,
    )
    assert reading.channels == [("reasoning", None, "Hm"), ("text", None, "[1]")]


def test_the_last_events_steps_count_only_if_none_was_streamed():
    end = interaction(
        "completed", "completed", steps=[{"type": "model_output", "content": [text("[1]")]}]
    )
    assert read(end).channels == [("text", None, "[1]")]
    assert read(*gemini_interactions(["[1]"], stop=None), end).channels == [("text", None, "[1]")]


def test_a_continued_interaction_is_one_answer():
    first = gemini_interactions(["[1, "], stop="requires_continuation")
    reading = read(*first, *gemini_interactions(["2]"]))
    assert (reading.channels, reading.ending) == ([("text", None, "[1, 2]")], "complete")


@pytest.mark.parametrize(
    ("event", "words"),
    [
        ({"event_type": "error", "error": {"message": "Busy"}}, "Busy"),
        (next(step(2, {"type": "model_output", "error": {"message": "Bad"}})), "Bad"),
        ({"event_type": "content.delta", "delta": text("[1]")}, "before the API had steps"),
    ],
)
def test_an_error_outranks_the_status(event, words):
    reading = read(*gemini_interactions(stop=None), event, END)
    assert reading.ending == "error" and words in reading.message


@pytest.mark.parametrize("name", ["tool.jsonl", "incomplete.sse"])
def test_the_sdks_events_read_as_their_bytes_do(shared, name):
    path = shared / f"more-streams/gemini-interactions-{name}"
    with (
        replaying(path) as server,
        genai.Client(
            api_key="none", vertexai=False, http_options={"base_url": server.url}
        ) as client,
    ):
        *_, last = read_stream(client.interactions.create(model="m", input="Hi", stream=True))
    assert last.channels and last == list(read_stream([path.read_bytes()]))[-1]
