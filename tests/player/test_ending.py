"""What the bar under the form is told to say."""

import json
from dataclasses import replace

import pytest

from stream_struct.files.bundled import load_bundled
from stream_struct.files.loading import import_recordings
from stream_struct.player.scene import InitialState, build_scene, prepare
from tests.analysis.streams import recording_of

JSON_LINES = '{"a": 1}\n{"a": 2}\n{"a": NaN}\n{"a": 4}'


def pasted(text, **reading):
    (recording,) = import_recordings(text.encode(), "Pasted text")
    return json.loads(prepare(recording, **reading).patch)


@pytest.mark.parametrize(
    ("recording", "caveat"),
    [
        (load_bundled("growth"), None),
        (load_bundled("prose-then-calls"), None),
        (load_bundled("token-limit"), None),
        (load_bundled("rejected"), "the answer does not fit its schema"),
        (
            replace(recording_of(["{}"]), schema={"required": ["a"]}),
            "the answer does not fit its schema",
        ),
        (recording_of(["I would rather chat."]), "it holds no JSON"),
        (recording_of([]), "it holds no JSON"),
        (recording_of([JSON_LINES]), "it holds more documents"),
    ],
)
def test_a_complete_stream_that_is_no_success_has_a_caveat(recording, caveat):
    assert json.loads(prepare(recording).patch)["caveat"] == caveat


@pytest.mark.parametrize("text", [JSON_LINES, "{'name': 'Ada', 'score': NaN}"])
def test_a_message_names_the_button_which_then_shows_the_real_obstacle(text):
    before = pasted(text)
    button = before["fullerReading"]
    assert f"press “{button['label']}”" in str([before["message"], before["notes"]])
    after = pasted(text, **dict.fromkeys(button["options"], True))
    assert (after["ending"], after["fullerReading"]) == ("error", None)
    assert after["channels"][0]["fault"]["offset"] - text.index("NaN") in (0, 1)
    for patch in (before, after):
        assert "=True" not in json.dumps(patch)
    assert "press" not in after["message"]


def test_a_paste_that_is_cut_is_not_said_to_have_ended_normally():
    message = pasted('{"a": "cu')["message"]
    assert ("unfinished" in message, "normally" in message) == (True, False)


def test_the_note_on_a_file_names_the_control_of_the_page():
    (recording,) = import_recordings(b'"{\\"a\\""\n": 1}"', "log")
    assert "choose Plain output" in build_scene(prepare(recording), InitialState())["about"]["note"]
