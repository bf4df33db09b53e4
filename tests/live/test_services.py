"""Real requests, which may cost money: `pytest -m live`. See docs/reference/live.md."""

import os
from dataclasses import replace

import jsonschema
import pytest

from stream_struct import read_stream
from stream_struct.files.recording import dump_recording
from stream_struct.live import PRESETS, SERVICES, Capture, LiveRequest, Patience
from stream_struct.wire.decoder import Decoder

pytestmark = pytest.mark.live

BAD_KEY = "sk-not-a-key-0123456789"


@pytest.fixture(params=SERVICES)
def ask(request):
    """A request to one provider, with a `base_url` unless it goes to the hosted service."""
    service = SERVICES[request.param]
    keys = service.key_variables or ("LIVE_API_KEY",)
    url_variable = service.url_variable or "LIVE_BASE_URL"
    key, url = next(filter(None, map(os.environ.get, keys)), None), os.environ.get(url_variable)
    if not (url or (key and service.default_url)):
        pytest.skip(f"set {' or '.join([*service.key_variables, url_variable])}")
    ask = LiveRequest(request.param, service.default_model, "Hi", base_url=url, api_key=key)
    # A small model can loop until the limit.
    return (
        replace(ask, model=os.environ.get("LIVE_MODEL", ask.model), max_tokens=500) if url else ask
    )


def send(request):
    capture = Capture(request, public=False, patience=Patience(unwatched=Patience().total))
    capture.start()
    capture.wait()
    return capture.recording()


@pytest.mark.parametrize("kind", ["text", "tool"])
@pytest.mark.parametrize("preset", PRESETS.values(), ids=PRESETS)
def test_a_preset_is_answered(ask, preset, kind):
    recording = send(replace(ask, prompt=preset.prompt, schema=preset.schema, tool=kind == "tool"))
    assert recording.failure is None
    body = b"".join(chunk.data for chunk in recording.chunks)
    decoder = Decoder()
    steps = [*decoder.feed(body), *decoder.close()]
    assert decoder.transcript.dialect == SERVICES[ask.provider].dialect
    assert any(delta.text for step in steps for delta in step.deltas)
    assert {reason.cause for reason in decoder.transcript.reasons()} <= {"cut short"}

    *_, last = read_stream([body])
    validator = jsonschema.Draft202012Validator(preset.schema)
    fits = any(each.kind == kind and validator.is_valid(each.value) for each in last.channels)
    if ask.base_url and not (fits and last.ending == "complete"):
        cause = last.message or f"no {kind} fits the schema"
        pytest.xfail(f"The stream was read, but this server or its model fell short: {cause}")
    assert (last.ending, fits) == ("complete", True)


def test_a_bad_key_is_refused_in_the_servers_words_and_is_not_kept(ask):
    if not ask.api_key:
        pytest.skip("this server is used without a key")
    recording = send(replace(ask, api_key=BAD_KEY))
    assert not recording.chunks
    assert recording.failure.message.startswith("The server answered 40")
    assert "key" in recording.failure.message.lower()
    assert BAD_KEY not in dump_recording(recording).decode()
