import json

import pytest

from tests.cli.running import refusal, run
from tests.files import samples

TWO = samples.har(samples.entry(), samples.entry("", 500))


def test_stream_chooses_among_the_streams_of_a_file():
    assert "--stream N" in run("inspect", "-", input=TWO).stdout
    assert "500" in run("inspect", "-", "--stream", 2, input=TWO).stdout
    assert "holds only 2" in refusal("inspect", "-", "--stream", 3, input=TWO)


@pytest.mark.parametrize("value", [{"error": "City not found"}, {"type": "ping"}])
def test_plain_reads_what_looks_like_an_event_as_the_models_text(value):
    report = json.loads(run("inspect", "-", "--json", "--plain", input=json.dumps(value)).stdout)
    assert (report["ending"], report["documents"][0]["value"]) == ("complete", value)


def test_plain_and_a_pointer_exclude_each_other():
    assert "one or the other" in refusal("inspect", "-", "--plain", "--pointer", "/a", input="{}")


def test_a_schema_and_a_title_apply_to_any_stream(tmp_path):
    schema, page = tmp_path / "schema.json", tmp_path / "page.html"
    schema.write_text('{"properties": {"a": {"title": "Amount due"}}}', encoding="utf-8-sig")
    run("export", "-", "-o", page, "--schema", schema, "--title", "Our invoice", input='{"a": 1}')
    html = page.read_text(encoding="utf-8")
    assert "Amount due" in html and "<title>Our invoice" in html


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n"type": }', "not JSON: Expecting value: line 2"),
        ("[]", "must be an object"),
        ('{"properties": {"a": {"type": "strng"}}}', "/properties/a/type: 'strng' is not one of ["),
        ('{"items": {"$ref": "#/$defs/Line"}}', "'#/$defs/Line', which points at nothing"),
        ('{"maximum": NaN}', "cannot be used"),
        (None, "cannot be read"),
    ],
)
def test_a_bad_schema_file_is_named_with_its_fault(tmp_path, text, cause):
    schema = tmp_path / "schema.json"
    if text is not None:
        schema.write_text(text)
    line = refusal("figure", "invoice", "--json", "--schema", schema)
    assert cause in line and "schema.json" in line
