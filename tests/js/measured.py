"""Measure the stream that `measured.js` describes on standard input, and print its patches."""

import json
import sys
from contextlib import suppress

from stream_struct import Parser, StreamStructError, repair_json
from stream_struct.analysis.foreign import FramesFile
from stream_struct.analysis.timeline import Timeline, build_timeline
from stream_struct.files.bundled import load_bundled
from stream_struct.player.payload import PatchWriter
from tests.analysis.streams import fields_of, recording_of


def patches(recording, frames, whole, **reading):
    """A patch for each chunk, as in a live stream, or one for the `whole`."""
    timeline = Timeline(recording.schema, **reading)
    writer = PatchWriter(timeline)
    for chunk in recording.chunks:
        timeline.feed([chunk])
        if not whole:
            yield writer.take()
    timeline.close(recording.failure)
    timeline.compare([FramesFile("theirs", dict(frames))] if frames else [])
    yield writer.take()


def library(text):
    """What the public functions give at each prefix, with fields as a form shows them."""
    parsers = {policy: Parser(policy=policy) for policy in ("eager", "growing", "stable")}
    for length, char in enumerate(text, 1):
        moment = {"json.loads": {}, "repaired": repair_json(text[:length])}
        with suppress(ValueError):
            moment["json.loads"] = as_shown(json.loads(text[:length]))
        for policy, parser in parsers.items():
            parser.feed(char)
            moment[policy] = as_shown(parser.value) if parser.has_value else {}
        yield moment


def repairs_of(channel):
    """What `repair_json` gives at each valid length. It is quadratic, so a long text is sampled."""
    valid = channel.recorder.valid
    lengths = range(valid, 0, -1 if valid < 2000 else -101)
    return [(length, repair_json(channel.document[:length])) for length in lengths]


def as_shown(value):
    fields = fields_of(value)
    return {path: one if isinstance(one, str) else json.dumps(one) for path, one in fields.items()}


def measure(stream, *, frames=(), reading=(), whole=False, repaired=False, **options):
    is_bundled = isinstance(stream, str)
    recording = load_bundled(stream) if is_bundled else recording_of(stream, **options)
    expected = None
    with suppress(StreamStructError):
        expected = None if is_bundled else list(library("".join(stream)))
    measured = patches(recording, frames, whole, **dict.fromkeys(reading, True))
    channels = build_timeline(recording).channels if repaired else []
    return {
        "patches": list(measured),
        "library": expected,
        "repaired": [*map(repairs_of, channels)],
    }


if __name__ == "__main__":
    json.dump(measure(**json.load(sys.stdin.buffer)), sys.stdout)
