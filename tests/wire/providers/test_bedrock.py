import json

import botocore.session
import pytest
from botocore.validate import validate_parameters
from starlette.responses import Response
from yaml import safe_load

from stream_struct import anthropic_text_delta, read_stream, stream_deltas
from tests.live.servers import serving
from tests.wire.answers import bedrock
from tests.wire.reading import read
from tests.wire.synthetic import STREAMS


@pytest.fixture(scope="module")
def service():
    return botocore.session.get_session().get_service_model("bedrock-runtime")


def test_the_synthetic_events_have_the_sdks_shapes(service):
    for event in bedrock(["A"], [("f", "c1", ["{}"])], reasoning="Hm"):
        validate_parameters(event, service.shape_for("ConverseStreamOutput"))


def test_every_stop_reason_of_the_sdk_is_known(service):
    for reason in service.shape_for("StopReason").enum:
        assert list(read_stream(bedrock(stop=reason)))[-1].notes == ()


def test_every_exception_of_the_sdk_is_an_error_even_as_the_first_event(service):
    members = service.shape_for("ConverseStreamOutput").members
    names = [name for name, shape in members.items() if shape.metadata.get("exception")]
    assert names
    for name in names:
        reading = read({name: {"message": "Too many"}})
        assert (reading.ending, reading.message) == ("error", f"Too many ({name})")


def test_bedrocks_own_tool_and_its_result_are_not_the_answer():
    start, *rest = bedrock(["[2]"])
    search = {"toolUse": {"toolUseId": "s", "name": "search", "type": "server_tool_use"}}
    pieces = [{"toolUse": {"input": '{"q": 1}'}}, {"toolResult": [{"text": "[3]"}]}]
    pieces.append({"reasoningContent": {"redactedContent": b"\xff"}})  # boto3 gives bytes
    blocks = [{"contentBlockDelta": {"delta": piece, "contentBlockIndex": 0}} for piece in pieces]
    events = [
        start,
        {"contentBlockStart": {"start": search, "contentBlockIndex": 0}},
        *blocks,
        *rest,
    ]
    assert list(stream_deltas(events)) == ["[2]"]


def test_what_boto3_yields_is_read(shared):
    cassette = safe_load((shared / "more-streams/cassette-vcrpy-bedrock-json.yaml").read_bytes())
    with serving(Response(cassette["interactions"][0]["response"]["body"]["string"])) as server:
        client = botocore.session.get_session().create_client(
            "bedrock-runtime",
            region_name="us-east-1",
            endpoint_url=server.url,
            aws_access_key_id="none",
            aws_secret_access_key="none",
        )
        *_, last = read_stream(client.converse_stream(modelId="m")["stream"])
    assert (last.dialect, last.ending) == ("bedrock", "complete")
    assert last.channels[0].value == {"city": "Paris", "country": "France", "population": 2161000}


def invoked(event):
    return {"chunk": {"bytes": json.dumps(event).encode()}}


def test_the_body_of_invoke_model_is_read_in_the_models_own_dialect():
    events = [invoked(event) for event in STREAMS["anthropic"]]
    assert read(*events) == read(*STREAMS["anthropic"])
    assert list(stream_deltas(events)) == ["{}"]
    assert list(filter(None, map(anthropic_text_delta, events))) == ["A", "B"]


@pytest.mark.parametrize("payload", [b"{", b"[]", b"\xff"])
def test_an_unreadable_chunk_of_invoke_model_is_an_error(payload):
    first, *rest = map(invoked, STREAMS["anthropic"])
    assert read(first, {"chunk": {"bytes": payload}}, *rest).ending == "error"
