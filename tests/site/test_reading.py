import json
import subprocess
import sys

import pytest

from stream_struct.files.bundled import load_bundled
from stream_struct.files.recording import dump_recording
from stream_struct.site.reading import read_paste, read_recording
from tests.files import samples


def patch_of(stream):
    return json.loads(stream["scene"]["patch"])


@pytest.mark.parametrize("kind", samples.FILES)
def test_every_kind_of_file_plays_to_its_end_and_no_key_is_given_back(kind):
    outcome = read_paste(samples.FILES[kind])
    assert (patch_of(outcome["stream"])["ending"], outcome["problems"]) == ("complete", [])
    assert ("recordings" in outcome) == (kind in ("curl", "cassette", "json-cassette", "har"))
    assert samples.KEY not in json.dumps(outcome)


def test_the_command_above_a_response_is_left_out_of_what_is_stored_and_shared():
    command = f'$ curl -N -H "Authorization: Bearer {samples.KEY}" https://example.org\n'
    (recording,) = read_paste(command + samples.SSE, may_hold_keys=True)["recordings"]
    assert samples.KEY not in recording
    assert samples.read(recording) == samples.WHOLE
    assert "recordings" not in read_paste('{"api_key": "the model\'s"}', may_hold_keys=True)


def test_the_recordings_of_a_file_with_requests_open_as_the_file_did():
    har = samples.har(samples.entry(), samples.entry(samples.NAMED_SSE))
    first = read_paste(har, "a.har", stream=2)
    again = read_paste(first["recordings"], "a.har", stream=2)
    assert len(first["streams"]) == 2
    assert again["streams"] == first["streams"]
    assert patch_of(again["stream"]) == patch_of(first["stream"])


def test_a_stream_that_is_not_there_or_a_bad_schema_is_reported_and_the_paste_plays():
    outcome = read_paste('{"a": 1}', schema="[]", stream=3)
    assert patch_of(outcome["stream"])["ending"] == "complete"
    stream, schema = outcome["problems"]
    assert ("use 1 to 1" in stream, "must be an object" in schema) == (True, True)


def test_a_message_names_the_controls_of_the_page_and_they_mend_it():
    (problem,) = read_paste(samples.UNKNOWN_SSE)["problems"]
    assert "“JSON Pointer to the delta”" in problem
    assert read_paste(samples.UNKNOWN_SSE, pointer=samples.POINTER)["problems"] == []


def test_a_recording_is_measured_in_the_way_that_is_asked_for():
    messy = dump_recording(load_bundled("messy")).decode()
    assert patch_of(read_recording(messy, {}))["ending"] == "error"
    patch = patch_of(read_recording(messy, {"lenient": True, "compare": ["jiter"]}))
    assert (patch["ending"], patch["channels"][0]["ways"][-1]["name"]) == ("complete", "jiter")


def test_a_paste_with_no_schema_needs_only_the_standard_library():
    program = (
        "import sys; before = set(sys.modules); "
        "from stream_struct.site.reading import read_paste; read_paste('[1]'); "
        "print(*set(sys.modules) - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    packages = {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names
    assert {name for name in packages if not name.startswith("_")} == {"stream_struct"}
