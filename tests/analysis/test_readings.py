"""The timeline of a stream that is read leniently, or as a run of documents."""

import json

import pytest

from stream_struct import read_stream
from stream_struct.analysis.timeline import Timeline, build_timeline
from stream_struct.files.loading import open_recordings
from stream_struct.parsing.policies import NOTHING, POLICIES
from stream_struct.player.payload import PatchWriter
from tests.analysis.streams import cut, recording_of
from tests.support import ROOT

MESSY = """{name: 'Ada', "ok": True, // sure
  "quote": "a "big" dog", "path": "C:\\Users" /* x */
  "list": [1.5, None, 'it\\'s',],
}"""


def as_call(text):
    return recording_of([], calls=[("f", list(text))])


@pytest.mark.parametrize(
    ("recording", "reading"),
    [
        (recording_of(list(MESSY)), {"lenient": True}),
        (recording_of(list('{"a": "cut "')), {"lenient": True}),
        (recording_of(list('{"a": "b":')), {"lenient": True}),
        (recording_of(list('{"a": 1} "b" {"a": [')), {"multiple": True}),
        (as_call(json.dumps('{"city": "Porto", "days": 12}')), {"lenient": True}),
        (as_call('{}{"city": "Porto"}'), {"lenient": True}),
        (as_call('{"city": "Po{"city": "Porto a{"city": "Porto alegre"}'), {"lenient": True}),
        (recording_of(list('{"a": 1}\n{"a": "two"}\n{"a": 3')), {"multiple": True}),
        (recording_of(list("{a: 1}\n{a: 'two'}\n")), {"lenient": True, "multiple": True}),
    ],
)
@pytest.mark.parametrize("policy", POLICIES)
def test_each_policy_shows_what_read_stream_gives_at_every_character(recording, reading, policy):
    channel = build_timeline(recording, **reading).channel()
    frames, offset = {}, 0
    for update in read_stream([one.data for one in recording.chunks], policy=policy, **reading):
        last = update.channels[-1]
        offset += len(last.delta)
        frames[offset - channel.start] = last.value if last.has_value else NOTHING
    assert {length: channel.ways[policy].frame(length) for length in frames} == frames


def test_fenced_blocks_make_one_array_however_they_arrive():
    text = 'One:\n```json\n{"a": 1}\n```\nAs in [1], two:\n```json\n[2]\n```\nDone.'
    recording = recording_of(cut(text, 3))
    live = Timeline(multiple=True)
    for chunk in recording.chunks:
        live.feed([chunk])
    live.close()
    for timeline in (live, build_timeline(recording, multiple=True)):
        channel = timeline.channel()
        assert channel.document == text[text.index("{") :]
        assert channel.trace.values[0] == [{"a": 1}, [2]]


@pytest.mark.parametrize("reading", [{}, {"lenient": True}, {"multiple": True}], ids=str)
def test_every_odd_stream_ends_with_the_readers_own_value(reading):
    folder = ROOT / "tests" / "fixtures" / "odd-streams"
    entries = json.loads((folder / "manifest.json").read_text("utf-8"))
    for name in (entry["file"] for entry in entries if entry["group"] == "reader"):
        timeline = build_timeline(open_recordings(folder / name)[0], **reading)
        PatchWriter(timeline).take()
        for channel in (one for one in timeline.channels if one.length):
            document, shown = channel.reader.document, channel.ways["stable"].frame(channel.length)
            assert shown == (document.frame() if document.has_value else NOTHING), name


@pytest.mark.parametrize("multiple", [False, True])
@pytest.mark.parametrize(
    "text", ["<parameter=a>[1]</parameter>", 'So "n": 1, "to": {"a": 1}', '"id":0}\n{"id":1}']
)
def test_a_fault_with_no_document_shows_what_the_reader_shows(text, multiple):
    timeline = build_timeline(recording_of(cut(text, 3)), multiple=multiple)
    PatchWriter(timeline).take()
    channel = timeline.channel()
    document, shown = channel.reader.document, channel.ways["stable"].frame(channel.length)
    assert shown == (document.frame() if document.has_value else NOTHING)


@pytest.mark.parametrize(
    ("text", "reading", "suggested"),
    [
        ('{"a": 1}', {}, []),
        ("Only prose.", {}, []),
        ('{"a": oops}', {}, []),
        ('{"a": 1,, "b": True}', {}, []),
        ('{"a": [1,], "b": oops}', {}, ["lenient"]),
        ("{name: 'Ada', score: NaN}", {}, ["lenient"]),
        ("{name: 'Ada', score: NaN}", {"lenient": True}, []),
        ('{"a": NaN}', {}, []),
        ('{"a": 1}\n{"a": 2}\n{"a": NaN}\n{"a": 4}', {}, ["multiple"]),
        ('{"a": 1}\n{"a": True}\n{"a": NaN}', {}, ["lenient", "multiple"]),
        ('{"a": [1,]}', {}, ["lenient"]),
        ('{"a": [1,], "b": "cut', {}, ["lenient"]),
        ('{"a": [1,]}', {"lenient": True}, []),
        ('{"a": 1}\n{"a": 2}', {}, ["multiple"]),
        ('{"a": 1}\n{"a": 2}', {"multiple": True}, []),
        ('{"a": 1}\n{"a": True}', {}, ["lenient", "multiple"]),
        ('{"a": True}\n{"a": 2}', {"lenient": True}, ["multiple"]),
    ],
)
def test_an_option_is_offered_only_if_it_reads_more(text, reading, suggested):
    assert build_timeline(recording_of([text]), **reading).suggested_options == suggested


def test_the_patch_puts_each_repair_on_its_value():
    timeline = build_timeline(recording_of(["Here: ", '{"a": [True,], b: 1}']), lenient=True)
    patch = json.loads(PatchWriter(timeline).take())
    (channel,) = patch["channels"]
    keys = channel["trace"]["nodes"]["keys"]
    assert patch["repairs"] == 3
    assert [(one["kind"], one["offset"], keys[one["node"]]) for one in channel["repairs"]] == [
        ("python-literal", 13, 0),
        ("trailing-comma", 17, "a"),
        ("bare-key", 21, "b"),
    ]
