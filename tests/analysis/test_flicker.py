import math

from pydantic import BaseModel

from stream_struct import Flicker, flickers, stream_partial_json


def test_growth_and_new_members_are_no_flicker():
    assert not flickers([{}, {"a": ""}, {"a": "x"}, {"a": "xy", "b": []}, {"a": "xy", "b": [1]}])
    assert not flickers(stream_partial_json('{"a": [4.5, "x", {"b": null}]}'))


def test_each_value_taken_back_is_reported_with_the_frame_that_did_it():
    frames = [{"a/b": [1, "xy"]}, {"a/b": [1, "x"], "n": None}, {"a/b": [1], "n": 2}, {"n": 2}]
    assert flickers(frames) == [
        Flicker(1, "/a~1b/1", "replaced", "xy", "x"),
        Flicker(2, "/a~1b/1", "vanished", "x", None),
        Flicker(2, "/n", "replaced", None, 2),
        Flicker(3, "/a~1b", "vanished", [1], None),
    ]


def test_equal_values_that_look_different_are_replaced_at_any_depth():
    found = flickers([[[{"a": 1}], [4], 0], [[{"a": True}], [4.0], 0]])
    assert [one.path for one in found] == ["/0/0/a", "/1/0"]
    assert not flickers([[float("nan")], [math.nan]])


def test_a_refused_prefix_leaves_the_last_frame_on_screen():
    assert flickers([None, [4], None, [42]]) == [Flicker(3, "/0", "replaced", 4, 42)]


def test_a_frame_that_is_changed_in_place_is_still_compared():
    def frames():
        frame = {"a": [4]}
        yield frame
        frame["a"][0] = 42
        yield frame

    assert flickers(frames()) == [Flicker(1, "/a/0", "replaced", 4, 42)]


def test_a_model_is_compared_field_by_field():
    class Line(BaseModel):
        name: str
        price: int

    frames = [Line(name="T", price=4), Line(name="Tea", price=42)]
    assert flickers(frames) == [Flicker(1, "/price", "replaced", 4, 42)]
