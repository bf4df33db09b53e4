import json
from dataclasses import replace

import pytest

from stream_struct import LimitError, SourceError
from stream_struct.analysis.policy_ways import MAX_FIELDS
from stream_struct.analysis.timeline import MAX_CHARACTERS, Timeline, build_timeline
from stream_struct.files.bundled import bundled_names, load_bundled
from stream_struct.files.loading import open_recordings
from stream_struct.wire.ending import Failure
from tests.analysis.streams import channel_of, cut, recording_of


def spans(timeline):
    return [
        [one.trace.parents, one.trace.keys, one.trace.begins, one.trace.ends, one.trace.problems]
        + [(way.shown, list(way.steps), way.accepted) for way in one.ways.values()]
        for one in timeline.channels
    ]


@pytest.mark.parametrize("name", bundled_names())
def test_a_timeline_built_chunk_by_chunk_equals_one_built_at_once(name):
    recording = load_bundled(name)
    timeline = Timeline(recording.schema)
    for chunk in recording.chunks:
        timeline.feed([chunk])
    timeline.close()
    assert spans(timeline) == spans(build_timeline(recording))


def test_every_real_stream_gives_the_manifests_values_and_ending(shared):
    for entry in json.loads((shared / "streams" / "manifest.json").read_text("utf-8")):
        timeline = build_timeline(open_recordings(shared / "streams" / entry["file"])[0])
        traces = [one.trace for one in timeline.channels if one.trace]
        expected = entry["expected"]
        assert timeline.ending == expected["ending"], entry["file"]
        assert [trace.values[0] for trace in traces if trace.ends[0]] == [
            document["value"] for document in expected["documents"] if "value" in document
        ], entry["file"]


def test_a_position_counts_prose_and_other_channels():
    timeline = build_timeline(recording_of(["Hi 🙂"], calls=[("f", ['{"a"', ": 1}"])]))
    call = timeline.channel()
    assert (timeline.size, call.number, call.position_of(1), call.position_of(8)) == (12, 1, 5, 12)


def test_json_quoted_before_an_unopened_think_tag_is_discarded():
    recording = recording_of(['Maybe {"a": 0}', "?</think>", '{"b": 1}'])
    timeline = Timeline()
    for chunk in recording.chunks:
        timeline.feed([chunk])
    timeline.close()
    assert timeline.channel().trace.keys == ["", "b"]


def test_a_request_that_broke_off_is_not_complete():
    recording = recording_of(['{"a": 1'])
    broken = replace(recording, chunks=recording.chunks[:2], failure=Failure("The socket closed."))
    timeline = build_timeline(broken)
    assert timeline.ending != "complete"
    assert "The socket closed." in timeline.message


def test_asking_for_a_channel_without_a_document_names_those_with_one():
    timeline = build_timeline(load_bundled("prose-then-calls"))
    with pytest.raises(SourceError, match="Choose from: 1, 2"):
        timeline.channel(0)
    with pytest.raises(SourceError, match="no JSON document"):
        channel_of(["Only prose."])


def test_the_limit_on_characters_is_exact():
    text = json.dumps(["x" * (MAX_CHARACTERS - 4)])
    assert channel_of(cut(text, 50_000)).length == MAX_CHARACTERS
    with pytest.raises(LimitError, match="500,000 characters"):
        channel_of([*cut(text, 50_000), " "])


@pytest.mark.slow
def test_the_limit_on_fields_is_exact_and_counts_every_channel():
    text = json.dumps([0] * MAX_FIELDS)
    assert channel_of([text]).trace.fields == MAX_FIELDS
    with pytest.raises(LimitError, match="20,000 fields"):
        channel_of([text], calls=[("f", ["[0]"])])


def test_a_very_long_number_has_few_drafts():
    trace = channel_of([f"[{'7' * 4300}]"]).trace
    assert len(trace.edits) < 50
    assert trace.values[1] == int("7" * 4300)
