"""`write_form` with no browser: what it takes, returns, raises and closes."""

import asyncio
import json
import threading
from collections import deque
from copy import deepcopy
from dataclasses import dataclass
from datetime import date

import anthropic
import openai
import pytest
from pydantic import BaseModel, Field
from streamlit.testing.v1 import AppTest

from stream_struct import (
    InvalidJSONError,
    NoDocumentError,
    ProviderError,
    SchemaError,
    TruncatedError,
    aio,
    read_stream,
    replay,
    sse_json,
    stream_deltas,
)
from stream_struct.errors import LimitError, SourceError
from stream_struct.streamlit import write_form
from stream_struct.ui.form import drawing
from tests.forms import catch_patches
from tests.live.servers import replaying, wait_until
from tests.streaming.bodies import chat

*_, LAST = read_stream(replay("growth"))
RECIPE = LAST.channels[0].value
BODY = b"".join(replay("growth"))
ASK = {"model": "m", "messages": [{"role": "user", "content": "Hi"}], "stream": True}


class Dish(BaseModel):
    title: str
    serves: int = Field(serialization_alias="portions")


class Person(BaseModel):
    name: str = Field(validation_alias="fullName")
    age: int = Field(validation_alias="years", serialization_alias="ageInYears")


@dataclass
class Card:
    title: str


@pytest.fixture
def drawn(monkeypatch):
    return catch_patches(monkeypatch)


def text_of(patches):
    return "".join(channel["text"] for patch in patches for channel in patch["channels"])


def deltas():
    yield from stream_deltas(replay("growth"))


@pytest.mark.parametrize(
    "make",
    [
        lambda: replay("growth"),
        lambda: aio.replay("growth"),
        lambda: sse_json(replay("growth")),
        lambda: list(sse_json(replay("growth"))),
        lambda: list(replay("growth")),
        lambda: BODY,
        lambda: iter(BODY.decode()),
        lambda: deltas,
        lambda: [None, "", *deltas()],
        lambda: aio.stream_deltas(aio.replay("growth")),
        lambda: f"Here it is:\n```json\n{json.dumps(RECIPE)}\n```",
        lambda: RECIPE,
    ],
)
def test_every_kind_of_source_gives_the_value(make, drawn):
    assert write_form(make()) == RECIPE
    assert json.dumps(RECIPE) in text_of(drawn())
    assert drawn()[-1]["ending"] == "complete"


def test_the_sdks_streams_are_read_and_closed():
    with replaying("growth") as server:
        stream = openai.OpenAI(base_url=server.url, api_key="k").chat.completions.create(**ASK)
        assert write_form(stream) == RECIPE
        assert stream.response.is_closed
        client = openai.AsyncOpenAI(base_url=server.url, api_key="k")
        assert write_form(client.chat.completions.create(**ASK)) == RECIPE
    with replaying("prose-then-calls") as server:
        client = anthropic.Anthropic(base_url=server.url, api_key="k")
        assert write_form(client.messages.create(**ASK, max_tokens=9))["city"] == "Lisbon"


def test_lines_of_json_as_text_are_events():
    assert write_form(chunk.decode() for chunk in replay("rejected"))["affected_users"] == 37


@pytest.mark.parametrize(
    "value",
    [
        [],
        ["quick", "bright"],
        ["[1] Smith", "[2] Jones"],
        [{"a": 1}],
        [None],
        "hello",
        12,
        None,
        Card("A"),
        [Card("A")],
    ],
)
def test_a_finished_value_comes_back_as_it_is(value, drawn):
    assert write_form(value) is value
    assert [patch["ending"] for patch in drawn()] == ["complete"]


def test_a_class_lays_the_form_out_and_validates_the_value(drawn):
    dish = write_form(replay("growth"), Dish)
    assert dish == Dish(title="Lemon linguine", serves=2)
    first = drawn()[0]
    assert ("Serves" in json.dumps(first["constants"]), first["channels"]) == (True, [])
    assert write_form(dish, Dish) is write_form(dish) is dish
    assert write_form([{"title": "A"}], list[Card]) == [Card("A")]


@pytest.mark.parametrize(
    ("source", "schema", "error", "ending"),
    [
        (replay("token-limit"), None, TruncatedError, "truncated"),
        (replay("rate-limit"), None, ProviderError, "error"),
        (replay("messy"), None, InvalidJSONError, "error"),
        (['{"title": "A"', ', "serves": 1'], Dish, TruncatedError, "truncated"),
        (['{"title": 1}'], Card, SchemaError, "error"),
        ({"title": 1}, Card, SchemaError, "error"),
        (iter(["No ", "JSON here."]), None, NoDocumentError, "error"),
        (iter([]), None, NoDocumentError, "error"),
        (iter([json.dumps([0] * 20_001)]), None, LimitError, "error"),
    ],
)
def test_a_cut_or_an_error_is_drawn_and_then_raised(source, schema, error, ending, drawn):
    with pytest.raises(error) as raised:
        write_form(source, schema)
    assert (drawn()[-1]["ending"], drawn()[-1]["message"]) == (ending, str(raised.value))


@pytest.mark.parametrize("finish", ["length", "tool_calls"])
@pytest.mark.parametrize("through", [iter, stream_deltas])
def test_a_whole_call_is_returned_but_a_stream_cut_in_the_next_is_not_complete(
    finish, through, drawn
):
    chunks = chat(calls=[("a", ['{"n": 1}']), ("b", ['{"n": 1'])], finish=finish)
    assert write_form(through(chunks)) == {"n": 1}
    *_, last = read_stream(chunks)
    assert (drawn()[-1]["ending"], drawn()[-1]["message"]) == ("truncated", last.message)


def problems_in(patches):
    return [one["trace"]["problems"] for patch in patches for one in patch["channels"]]


@pytest.mark.parametrize(
    ("text", "schema"),
    [
        ('["[1] Smith", "[2] Jones"]', None),
        ('["{\\"a\\": ", "1}"]', None),
        ('["data: {}"]', list[str]),
        ('"{\\"a\\": 1}"', None),
        ('[{"choices": [{"index": 0, "delta": {"content": "Hi"}}]}]', None),
        ('{"big": 1e999}', None),
        ('{"2031-05-06": 1}', dict[date, int]),
        ("[1, 2]", deque[int]),
        ('{"fullName": "Ada", "years": 36}', Person),
        ('[{"fullName": "Ada", "years": 36}]', list[Person]),
    ],
)
def test_whatever_it_returns_can_be_drawn_again(text, schema, drawn):
    value = write_form(iter(text), schema)
    for again in (
        lambda: write_form(value),
        lambda: write_form(value, schema),
        lambda: write_form(deepcopy(value), finished=True),
    ):
        assert again() == value
        assert drawn()[-1]["ending"] == "complete"
        assert not any(problems_in(drawn()))


def test_instances_with_aliases_need_no_earlier_form(drawn):
    ada = Person.model_validate({"fullName": "Ada", "years": 36})
    for value, schema in [(ada, None), (ada, Person), ([ada], list[Person])]:
        assert write_form(value, schema) is value
        assert problems_in(drawn()) == [{}]
        assert "fullName" not in json.dumps(drawn()[0]["constants"])


def test_an_error_holds_what_was_shown():
    with pytest.raises(TruncatedError) as raised:
        write_form(replay("token-limit"), policy="eager")
    assert raised.value.partial["amount"] == 12


def test_the_sources_own_error_is_raised_but_its_words_are_not_shown(drawn):
    def failing():
        yield '{"a": "b'
        raise ConnectionError("https://api.example/?key=secret")

    with pytest.raises(ConnectionError):
        write_form(failing())
    assert drawn()[-1]["message"] == "The stream failed with ConnectionError."


def test_leniency_mends_and_a_bad_schema_is_refused():
    assert write_form(replay("messy"), lenient=True)["organic"] is True
    with pytest.raises(SourceError, match="not valid at /type"):
        write_form(RECIPE, {"type": "strng"})


def test_what_came_just_before_a_silence_is_drawn_during_it(drawn):
    def stalling():
        yield from ('{"a": ', '"b', "c")
        wait_until(lambda: text_of(drawn()).endswith("bc"))
        yield '"}'

    assert write_form(stalling()) == {"a": "bc"}


def test_a_silent_async_source_is_closed_when_the_script_is_stopped(drawn, monkeypatch):
    closed = []

    class Stop(BaseException):
        pass

    async def silent():
        try:
            yield '{"a": "b'
            waiting.set()
            await asyncio.Event().wait()
        finally:
            closed.append(True)

    def feed(data, height):
        if waiting.is_set() and not closed:
            raise Stop  # as any element does, once Streamlit has been told to stop
        keep(data, height)

    keep, waiting = vars(drawing)["_feed"], threading.Event()
    monkeypatch.setattr(drawing, "_feed", feed)
    with pytest.raises(Stop):
        write_form(silent())
    assert (closed, drawn()[-1]["ending"]) == ([True], "truncated")


def test_the_elements_on_the_page_hold_every_patch_at_every_moment(monkeypatch):
    monkeypatch.setattr(drawing, "_INTERVAL_SECONDS", 0)
    slots = {}

    def feed(data, height):
        first, count = data[0]["first"], len(data[0]["patches"])
        slots[count.bit_length()] = range(first, first + count)
        assert set().union(*slots.values()) == set(range(first + count))

    monkeypatch.setattr(drawing, "_feed", feed)
    write_form(iter(json.dumps(RECIPE)))
    assert len(slots) == 8


def test_equal_values_on_one_page_are_apart_and_stay_the_same_on_a_rerun():
    def history():
        from stream_struct.streamlit import write_form

        for _ in range(3):
            write_form({"a": 1})

    app = AppTest.from_function(history, default_timeout=60)
    first, second = ([one.proto.id for one in app.run().get("bidi_component")] for _ in range(2))
    assert first == second
    assert len(set(first)) == 3


def test_a_source_is_closed_even_if_the_form_cannot_be_drawn(monkeypatch):
    def refuse(data, key):
        raise KeyboardInterrupt

    monkeypatch.setattr(drawing, "_form", refuse)
    with replaying("growth", stall_after=100) as server:
        stream = openai.OpenAI(base_url=server.url, api_key="k").chat.completions.create(**ASK)
        with pytest.raises(KeyboardInterrupt):
            write_form(stream)
        assert stream.response.is_closed
