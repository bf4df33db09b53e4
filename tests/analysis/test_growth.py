import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from stream_struct import Parser
from stream_struct.analysis import loads
from stream_struct.analysis.growth import PUBLISHED, Growth
from stream_struct.analysis.timeline import build_timeline
from stream_struct.files.bundled import load_bundled
from tests.analysis.streams import channel_of, cut, fields_of

scalars = st.none() | st.booleans() | st.integers() | st.text(max_size=5)
scalars |= st.floats(allow_nan=False, allow_infinity=False)
texts = st.recursive(
    scalars.map(json.dumps),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        # So few keys that they often repeat.
        | st.lists(st.tuples(st.sampled_from("ab"), inner), max_size=3).map(
            lambda members: "{" + ",".join(f'"{key}": {text}' for key, text in members) + "}"
        )
    ),
    max_leaves=8,
).filter(lambda text: not text.startswith('"'))


def height(steps, length):
    return next((count for at, count in reversed(steps) if at <= length), 0)


@given(texts, st.sampled_from(["eager", "growing", "stable"]))
@example('{"a": [1, 2], "a": 4.5, "b": [{"a": 1, "a": [true]}]}', "eager")
@example('{"a": [1, 2], "a": 4.5, "b": [{"a": 1, "a": [true]}]}', "stable")
@example("-12.5e3", "eager")
def test_each_line_is_what_the_parser_shows_at_every_prefix(text, policy):
    growth = Growth(channel_of(cut(text, 3)))
    parser, accepted = Parser(policy=policy), 0
    for length, char in enumerate(text, 1):
        parser.feed(char)
        if length == len(text):
            parser.close()
        accepted += parser.has_value
        shown = len(fields_of(parser.value)) if parser.has_value else 0
        assert height(growth.ways[policy].steps, length) == shown
    assert growth.ways[policy].accepted == accepted


def test_the_growth_recording_gives_the_published_numbers():
    growth = Growth(build_timeline(load_bundled("growth")).channel())
    assert growth.summary("eager") == PUBLISHED
    assert growth.document[:68].endswith('"rating": 4.')
    assert [*growth.ways["growing"].notches, *growth.ways["stable"].notches] == []


def test_growth_is_measured_on_the_document_without_its_prose():
    growth = Growth(channel_of(["Sure:\n```json\n{", '"a": 1.5}', "\n```\nDone."]))
    assert growth.document == '{"a": 1.5}'
    assert list(growth.ways["json.loads"].steps) == [(10, 1)]
    assert growth.summary("eager")["notches"] == [8]


def test_json_loads_is_run_and_not_assumed():
    # Models send raw newlines in strings, which the partial parser takes and json.loads does not.
    growth = Growth(channel_of(['{"poem": "one\ntwo"}']))
    assert growth.ways["json.loads"].accepted == 0
    assert Growth(channel_of(["123"])).ways["json.loads"].accepted == 3


def test_the_partial_parser_accepts_no_prefix_past_a_fault():
    growth = Growth(channel_of(['{"a": 1, "b": oops}']))
    assert (len(growth.document), growth.ways["eager"].accepted) == (19, 14)


@pytest.mark.parametrize(("size", "runs"), [(5000, 5000), (5001, 5001), (9000, 5101)])
def test_a_long_document_is_sampled_but_its_end_is_always_measured(size, runs):
    channel = channel_of(cut(json.dumps(["x" * (size - 4)]), 500))
    assert len(channel.loads.verdicts) == runs
    assert [verdict.length for verdict in channel.loads.verdicts if not verdict.error] == [size]
    assert channel.ways["json.loads"].sampled == (size > loads.EVERY_PREFIX_UP_TO)
