from stream_struct.files.labels import stream_labels
from tests.files.samples import cassette, interaction, load
from tests.wire.reading import sse


def response(delta, finish="stop", model="small"):
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    return sse({"model": model, "choices": [choice]}).decode()


def calls(*names):
    functions = [{"name": name, "arguments": "{}"} for name in names]
    return {"tool_calls": [{"index": n, "function": each} for n, each in enumerate(functions)]}


def labels(*interactions):
    return stream_labels(load(cassette(*interactions)))


def test_a_label_has_the_calls_the_ending_and_the_model():
    assert labels(
        interaction(response(calls("get", "get", "put")), request={"model": "large"}),
        interaction(response({"content": '{"total":\n 4'}, "length"), request={}),
        interaction('{"error": "Busy"}', 429, {"model": "small", "stream": True}),
    ) == [
        "get ×2, put · complete · large",
        '{"total": 4 · truncated · small',
        "status 429 · error · small",
    ]


def test_what_all_streams_share_is_left_out_and_the_rest_is_short():
    bodies = [response(calls(*"abcde")), response({"content": "word " * 99}), response({})]
    assert labels(*map(interaction, bodies)) == [
        "a, b, c, 2 more",
        "word word word word…",
        "no text",
    ]
