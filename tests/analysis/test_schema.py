import pytest

from stream_struct.analysis.schema import FormSchema
from stream_struct.analysis.timeline import Timeline
from tests.analysis.streams import channel_of, recording_of
from tests.live.servers import replaying

PERSON = {
    "properties": {
        "name": {"title": "Full name", "type": "string", "minLength": 3},
        "role": {"$ref": "#/$defs/Role"},
        "boss": {"anyOf": [{"$ref": "#"}, {"type": "null"}]},
        "age": {"type": ["integer", "null"]},
    },
    "required": ["name"],
    "$defs": {"Role": {"title": "RoleEnum", "enum": ["cook", 2]}},
}


def problems_in(trace):
    paths = {node: "".join(f"/{key}" for key in trace.keys_to(node)) for node in trace.problems}
    return {paths[node]: trace.problems[node] for node in sorted(paths)}


def problems(deltas, schema=PERSON, **options):
    return problems_in(channel_of(deltas, schema=schema, **options).trace)


def test_shapes_follow_references_nullables_and_recursion():
    shapes = FormSchema(PERSON).shapes
    shape = {key: shapes[number] for key, number in shapes[0].properties}
    assert list(shape) == ["name", "role", "boss", "age"]
    assert (shape["name"].title, shape["role"].title) == ("Full name", None)
    assert shape["role"].options == ["cook", "2"]
    assert (shape["boss"].type, shape["boss"].properties) == ("object", shapes[0].properties)
    assert shape["age"].type == "number"


def test_a_failure_inside_a_nullable_group_marks_the_field_itself():
    assert problems(['{"name": "Ann", "boss": {"name": "Bo"}}']) == {
        "/boss/name": "'Bo' is too short"
    }


def test_a_missing_field_marks_its_group():
    assert problems(['{"age": 3}']) == {"": "'name' is a required property"}


def test_a_field_is_marked_once_final_and_never_before():
    recording = recording_of(['{"role": "coo', 'ks"', ', "name": "A'], schema=PERSON)
    timeline, marked = Timeline(PERSON), []
    for chunk in recording.chunks[1:4]:
        timeline.feed([chunk])
        marked.append(list(problems_in(timeline.channel().trace)))
    assert marked == [[], ["/role"], ["/role"]]


def test_a_remote_reference_is_not_fetched_and_the_rest_is_still_checked():
    with replaying("growth") as server:
        schema = {"properties": {"a": {"$ref": f"{server.url}/a.json"}, "b": {"type": "string"}}}
        assert list(problems(['{"a": 1, "b": 2}'], schema)) == ["/b"]
        assert "is not fetched" in FormSchema(schema).notes[0]
    assert server.requests == []


@pytest.mark.parametrize(
    "schema",
    [
        {"type": "strng"},
        {"properties": []},
        {"$ref": "#"},
        {"$ref": "#/$defs/missing"},
        {"$schema": [], "type": "object"},
        {"$ref": "#/required/x", "required": ["a"]},
        {"$ref": "#/default", "default": {"properties": 3, "type": 7}},
        {"$ref": "#/title", "title": "t"},
        {"properties": {"a": {"$ref": "http://["}}},
    ],
)
def test_a_broken_schema_is_noted_and_the_stream_still_plays(schema):
    timeline = Timeline(schema)
    timeline.feed(recording_of(['{"a": 1}']).chunks)
    timeline.close()
    assert timeline.schema.notes
    assert timeline.ending == "complete"
