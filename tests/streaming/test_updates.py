import json

import pytest

from stream_struct import (
    Channel,
    InvalidJSONError,
    LimitError,
    Update,
    read_stream,
    sse_json,
    stream_deltas,
    stream_partial_json,
)
from tests.scripts import synthetic_wire
from tests.streaming.bodies import FAILURE, REFUSAL, body, chat, chat_event, data, events_of
from tests.streaming.outcomes import chunkings, run


def last_update(chunks, **options):
    *earlier, last = read_stream(chunks, **options)
    assert all(update.ending is None for update in earlier)
    return last


def test_an_update_holds_every_channel_in_its_place_and_only_the_new_text():
    def text(delta):
        return Channel("text", None, None, delta, False, None, False, None)

    def call(delta, value, done=False):
        return Channel("tool", "go", "call_0", delta, value is not None, value, done, None)

    stream = chat("Hm", calls=[("go", ['["a', '"]'])], then=[chat_event(content=".")])
    assert list(read_stream(stream)) == [
        Update("openai-chat", (text("Hm"),), None, None),
        Update("openai-chat", (text(""), call("", None)), None, None),
        Update("openai-chat", (text(""), call('["a', ["a"])), None, None),
        Update("openai-chat", (text(""), call('"]', ["a"], done=True)), None, None),
        Update("openai-chat", (text("."), call("", ["a"], done=True)), None, None),
        Update("openai-chat", (text(""), call("", ["a"], done=True)), "complete", None),
    ]


@pytest.mark.parametrize(
    ("dialect", "stream"),
    [
        ("openai-chat", chat('{"to": ', '"Ås"}')),
        ("openai-responses", synthetic_wire.openai_responses(['{"to": ', '"Ås"}'])),
        ("anthropic", synthetic_wire.anthropic(calls=[("go", ['{"to": ', '"Ås"}'])])),
        ("gemini", synthetic_wire.gemini_streamed_call("go", {"$.to": "Ås"})),
        ("ollama", synthetic_wire.ollama(['{"to": ', '"Ås"}'])),
    ],
)
def test_updates_do_not_depend_on_the_cuts(dialect, stream):
    first, *others = [list(read_stream(chunks)) for chunks in chunkings(body(stream))]
    assert all(updates == first for updates in others)
    last = first[-1]
    assert (last.dialect, last.ending, last.channels[0].value) == (
        dialect,
        "complete",
        {"to": "Ås"},
    )


@pytest.mark.parametrize(
    ("stream", "ending", "words"),
    [
        (chat("[", then=[REFUSAL, FAILURE], finish="length"), "error", "kitchen is closed"),
        (chat("[?", then=[REFUSAL], finish="length"), "error", "Invalid JSON"),
        (chat("[" * 129), "error", "nests deeper"),
        (chat("[]", then=["data: <html>\n\n"]), "error", "not JSON"),
        ([data({"piece": "[]"})], "error", "your own extractor"),
        (chat("[", then=[REFUSAL], finish="length"), "refused", "rather not"),
        (chat("[]", finish="length"), "truncated", "length"),
        (chat("[]", finish=None), "truncated", "no stop reason"),
        (chat(calls=[("go", ["["])], finish="tool_calls"), "truncated", "call of go is unfinished"),
        ([], "truncated", "no stop reason"),
    ],
)
def test_the_gravest_ending_is_reported_with_its_reason(stream, ending, words):
    for chunks in chunkings(body(stream)):
        last = last_update(chunks)
        assert last.ending == ending
        assert words in last.message


def test_one_channels_fault_does_not_stop_the_others():
    last = last_update(chat(calls=[("bad", ['{"a": 1, ?', "more"]), ("good", ["[2]"])]))
    bad, good = last.channels
    assert (type(bad.error), bad.value, bad.done) == (InvalidJSONError, {"a": 1}, False)
    assert (good.error, good.value, good.done) == (None, [2], True)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Only prose.", None),
        ('"Quoted" prose, then {"n": 1}', {"n": 1}),
        ('{"n": 1}\n{"n": 2}', {"n": 1}),
        ('Say {"n": 0}.</think>{"n": 1}', {"n": 1}),
        ('Say {"n": oops.</think>{"n": 1}', {"n": 1}),
        ("42", 42),
    ],
)
def test_a_text_channel_is_read_forgivingly(text, value):
    for deltas in chunkings(text):
        last = last_update(chat(*deltas))
        assert (last.ending, last.channels[0].value) == ("complete", value)


def test_a_channel_and_an_update_can_be_made_from_their_first_fields():
    made = Update(
        "openai-chat", (Channel("text", None, None, "", True, 4, True, None),), "complete", None
    )
    read = last_update(chat("4"))
    assert (made, hash(made), repr(made)) == (read, hash(read), repr(read))
    assert Channel.__match_args__[-3:] == ("error", "trailing", "repairs")


def test_reasoning_is_never_parsed():
    reasoning, text = last_update([chat_event(reasoning="[?"), *chat("[]")]).channels
    assert (reasoning.kind, reasoning.has_value, reasoning.error) == ("reasoning", False, None)
    assert text.done


@pytest.mark.parametrize(("policy", "value"), [("eager", [12]), ("growing", [])])
def test_the_policy_decides_what_a_channel_shows(policy, value):
    last = last_update(events_of(chat("[12", finish="length")), policy=policy)
    assert last.channels[0].value == value


def test_an_event_past_the_size_limit_raises():
    with pytest.raises(LimitError):
        list(read_stream([b"data: ", *[b"x" * 2**20] * 17]))


@pytest.fixture(scope="module")
def real_streams(shared):
    folder = shared / "streams"
    manifest = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))
    return [
        (entry["file"], (folder / entry["file"]).read_bytes(), entry["expected"])
        for entry in manifest
        if not entry["file"].endswith((".yaml", ".yml"))
    ]


def summary(chunks):
    texts = {}
    for update in read_stream(chunks):
        for place, channel in enumerate(update.channels):
            texts[place] = texts.get(place, "") + channel.delta
    documents = [
        {"kind": channel.kind, "name": channel.name}
        | ({"value": channel.value} if channel.done else {"text": texts[place]})
        for place, channel in enumerate(update.channels)
        if channel.has_value or channel.kind == "tool"
    ]
    return {"dialect": update.dialect, "documents": documents, "ending": update.ending}


@pytest.mark.slow
def test_real_streams_give_the_manifests_answer_however_they_are_cut(real_streams):
    for name, content, expected in real_streams:
        for chunks in chunkings(content):
            assert summary(chunks) == expected, name


def test_real_streams_give_the_manifests_answer_as_events(real_streams):
    for name, content, expected in real_streams:
        if name.endswith(".sse"):
            events, _ = run(sse_json([content]))
        elif name.endswith(".jsonl"):
            events = [json.loads(line) for line in content.splitlines() if line.strip()]
        else:
            events = json.loads(content)
        assert summary(events) == expected, name


def test_each_real_call_can_be_followed_by_its_number(real_streams):
    for name, content, expected in real_streams:
        calls = [document for document in expected["documents"] if document["kind"] == "tool"]
        for number, call in enumerate(calls):
            frames, error = run(stream_partial_json(stream_deltas([content], channel=number)))
            if "value" in call and expected["ending"] in ("complete", "truncated"):
                assert (frames[-1], error) == (call["value"], None), name
            else:
                assert error is not None, name


@pytest.mark.parametrize("min_interval", [0, 3600])
def test_each_update_keeps_the_trailing_text_of_its_own_moment(min_interval):
    deltas = ['{"a": 1} T', "hat\ud83d", " is é", "</think>", '{"b": 2}', " Bye"]
    updates = list(
        read_stream(chat(then=[chat_event(content=d) for d in deltas]), min_interval=min_interval)
    )
    each = [" T", " That\ud83d", " That\ud83d is é", "", "", " Bye", " Bye"]
    expected = [each[0], each[-1]] if min_interval else each
    assert [update.channels[0].trailing for update in updates] == expected


def test_a_frame_that_has_not_changed_is_not_built_again():
    _, before, during, *_ = read_stream(chat("{", '"a": 1, "lo', "ng", 'key": 2}'))
    assert before.channels[0].value is during.channels[0].value
