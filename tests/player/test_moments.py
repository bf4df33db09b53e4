import json
import subprocess
import tracemalloc

import pytest

from stream_struct.analysis.foreign import Reparser
from stream_struct.analysis.timeline import build_timeline
from stream_struct.errors import SourceError
from stream_struct.files.bundled import load_bundled
from stream_struct.files.importers.untimed import from_deltas
from stream_struct.player.moments import (
    FORMS,
    initial_state_at,
    name_moment,
    named_positions,
    parse_moment,
)
from stream_struct.player.payload import PatchWriter
from tests.support import ROOT, node

TEXT = 'Here 🚀: {"name": "Zoë", "a/b": [1.5],\n"total": 420, "name": "Al"} Bye'


def timeline_of(text, size=3):
    deltas = [text[at : at + size] for at in range(0, len(text), size)]
    return build_timeline(from_deltas(deltas, "test"))


@pytest.mark.parametrize("size", [1, 3, 100])
@pytest.mark.parametrize(
    ("moment", "policy", "ending"),
    [
        ("end", "eager", "} Bye"),
        ("first-field", "eager", '{"name": "'),
        ("first-field", "stable", '"Zoë"'),
        ("flicker", "eager", "[1."),
        ("flicker:/total", "eager", '"total": 42'),
        ("flicker:/total", "growing", '"total": 42'),
        ("begins:", "eager", ": {"),
        ("begins:/total", "eager", '"total": 4'),
        ("final:/total", "eager", "420,"),
        ("final:/a~1b", "eager", "[1.5]"),
        ("begins:/name", "eager", '{"name": "'),
        ("final:/name", "eager", '"Al"'),
        ("final:", "eager", '"Al"}'),
        ("after:🚀", "eager", "Here 🚀"),
        ('after:": "', "eager", '{"name": "'),
    ],
)
def test_a_moment_is_found_whatever_the_cuts(moment, policy, ending, size):
    initial = initial_state_at(timeline_of(TEXT, size), parse_moment(moment), {"policy": policy})
    assert initial.at == TEXT.index(ending) + len(ending)


def test_a_moment_brings_its_channel_unless_one_is_chosen():
    timeline = build_timeline(load_bundled("prose-then-calls"))
    found = [
        initial_state_at(timeline, "final:/city", settings) for settings in ({}, {"channel": 2})
    ]
    assert [initial.settings["channel"] for initial in found] == [1, 2]
    assert found[0].at < found[1].at == timeline.size - len("}")


@pytest.mark.parametrize(
    "text", ["", "middle", "-1", "４", "final", "final:total", "after:", "End"]
)
def test_what_is_no_moment_gets_the_forms_that_are(text):
    with pytest.raises(ValueError, match="flicker:POINTER"):
        parse_moment(text)


@pytest.mark.parametrize(
    ("moment", "settings", "advice"),
    [
        ("final:/totl", {}, "Some that do: final:/total"),
        ("flicker:/a~1b", {}, "flicker:/a~1b/0"),
        ("after:Goodbye", {}, "start, end, "),
        (999, {}, f"Use 0 to {len(TEXT)}"),
        ("end", {"channel": 1}, "no channel 1"),
    ],
)
def test_a_moment_that_does_not_occur_lists_some_that_do(moment, settings, advice):
    with pytest.raises(SourceError, match=advice):
        initial_state_at(timeline_of(TEXT), moment, settings)


def test_a_cut_value_is_never_final():
    with pytest.raises(SourceError, match="does not occur"):
        initial_state_at(timeline_of('{"a": 1, "b": "cu'), "final:/b", {})


def test_every_position_has_a_name_that_leads_back_to_it():
    timeline = timeline_of(TEXT)
    names = [name_moment(timeline, at, {}) for at in range(len(TEXT) + 1)]
    assert [initial_state_at(timeline, name, {}).at for name in names] == list(range(len(TEXT) + 1))
    assert all(isinstance(name, str) for name in names)
    assert names[TEXT.index("420") + 2] == "flicker:/total"


def test_a_long_key_above_many_elements_takes_little_memory():
    timeline = timeline_of(json.dumps({"k" * 50_000: [True] * 2000}), 1000)
    tracemalloc.start()
    try:
        assert initial_state_at(timeline, "final:", {}).at == timeline.size
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


LOOK_UP = """
import { readFileSync } from "node:fs";
const { findMoment } = await import(`${process.argv[1]}/data/moments.js`);
const { Timeline } = await import(`${process.argv[1]}/data/timeline.js`);
const { cases, namedPositions: named, patch, forms } = JSON.parse(readFileSync(0, "utf8"));
const timeline = new Timeline();
timeline.apply(patch);
const { channels } = timeline;
const found = cases.map(([at, settings]) => findMoment(at, named, channels, settings, forms));
console.log(JSON.stringify(found.map((one) => one.position ?? null)));
"""


@pytest.mark.parametrize("source", ["invoice", "parallel-calls", "prose-then-calls", None])
def test_an_exported_page_finds_the_same_moments(source):
    timeline = build_timeline(load_bundled(source)) if source else timeline_of(TEXT)
    named = list(named_positions(timeline))
    others = ["7", "9999", "middle", "final:/no", "after:", 'after:": ', "after:o", "after:ë"]
    cases = [
        (moment, {"policy": policy} | channel)
        for moment in [*dict.fromkeys(mark.name for mark in named), *others]
        for policy in ("eager", "stable")
        for channel in ({}, {"channel": len(timeline.channels) - 1})
    ]

    def in_python(moment, settings):
        try:
            return initial_state_at(timeline, parse_moment(moment), settings).at
        except (SourceError, ValueError):
            return None

    patch, folder = PatchWriter(timeline).take(), (ROOT / "stream_struct/player/web").as_uri()
    printed = subprocess.check_output(
        [node(), "--input-type=module", "-e", LOOK_UP, folder],
        input=json.dumps({"cases": cases, "namedPositions": named, "patch": patch, "forms": FORMS}),
        text=True,
    )
    assert json.loads(printed) == [in_python(*case) for case in cases]


def test_with_one_other_parser_a_flicker_is_that_parsers_own():
    timeline = timeline_of('{"n": 42, "s": "abc"}')
    assert initial_state_at(timeline, "flicker", {}).at == 8
    timeline.compare([Reparser("mine", lambda text: {"s": "?"} if len(text) < 19 else {})])
    assert initial_state_at(timeline, "flicker", {}).at == 19
    assert initial_state_at(timeline, "flicker:/n", {}).at == 8
