from dataclasses import replace

import pytest

from stream_struct import SourceError
from stream_struct.files.loading import open_recordings
from stream_struct.files.recording import Recording, dump_recording, parse_recording
from stream_struct.wire.ending import Failure, broke_off
from tests.files.samples import load, result
from tests.support import ROOT

FIXTURE = ROOT / "tests" / "fixtures" / "recording-v1.jsonl"
TEXT = FIXTURE.read_text(encoding="utf-8")


def test_a_version_1_recording_still_opens():
    (recording,) = open_recordings(FIXTURE)
    assert recording == Recording(
        "Version 1",
        "openai-chat",
        "synthetic",
        recording.chunks,
        schema={"type": "object"},
        model="synthetic",
        server="example.test",
        note="Never regenerate this file.",
        failure=broke_off("it was stopped"),
    )
    assert [chunk.time for chunk in recording.chunks] == [0.25, 0.5, 0.5, 0.75]
    assert result(recording) == ("truncated", ['{"dish": "crème'])


def test_a_recording_survives_being_saved():
    recording = parse_recording(TEXT)
    assert load(dump_recording(recording)) == [recording]


@pytest.mark.parametrize("failure", [Failure("Gone.", cut=True), Failure("The stream broke off: ")])
def test_a_saved_failure_does_not_depend_on_its_wording(failure):
    recording = replace(parse_recording(TEXT), failure=failure)
    assert load(dump_recording(recording)) == [recording]


def test_a_cut_last_line_loses_only_itself():
    (recording,) = load(TEXT[:-8])
    assert recording.chunks == parse_recording(TEXT).chunks[:-1]
    assert "Line 5 was cut short" in recording.note


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "format version 2"),
        ('"version": 1', '"version": "1"', "a number for 'version'"),
        ('"timed": true', '"timed": 1', "wrong type of value for 'timed'"),
        ('"ww=="}', '"ww==', "Line 3 .* not JSON"),
        ('"ww=="', '"!"', "Line 3 .* needs"),
        ("0.25", "-1", "Line 2 .* needs"),
        ("0.75", "0.1", "Line 5 .* timed before"),
        (TEXT.partition("\n")[0], "", "first line lacks"),
        (TEXT[60:], "", "Line 1 .* not JSON"),
    ],
)
def test_a_damaged_recording_names_its_fault(old, new, cause):
    with pytest.raises(SourceError, match=cause):
        load(TEXT.replace(old, new))


def test_the_example_in_the_docs_is_a_recording():
    page = (ROOT / "docs/reference/recording-format.md").read_text(encoding="utf-8")
    (recording,) = load(page.partition("```jsonl")[2].partition("```")[0])
    assert result(recording) == ("complete", [{"serves": 4}])
