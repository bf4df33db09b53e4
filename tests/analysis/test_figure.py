import xml.etree.ElementTree as ET

import plotly.graph_objects as go
import pytest

from stream_struct.analysis.figure import growth_figure
from stream_struct.analysis.figure.formats import check_figure, render_figure
from stream_struct.analysis.figure.one_chart import samples
from stream_struct.analysis.figure.sheet import Look
from stream_struct.analysis.growth import Growth
from stream_struct.analysis.outcomes import Outcome
from stream_struct.analysis.timeline import build_timeline
from stream_struct.files.bundled import bundled_names, load_bundled
from tests.analysis.streams import channel_of
from tests.support import chromium


def growth_of(name):
    return Growth(build_timeline(load_bundled(name)).channel())


def words(figure):
    return " ".join(note["text"] for note in figure["layout"]["annotations"])


@pytest.mark.parametrize("name", bundled_names())
def test_plotly_accepts_the_figure_of_every_recording(name):
    figure = go.Figure(growth_figure(growth_of(name), "stable"))
    lines = [trace for trace in figure.data if trace.mode == "lines"]
    assert [line.name for line in lines if line.fill] == ["stable"]
    assert len({line.line.dash for line in lines}) == len(lines) == 4


def test_the_figure_states_the_counts_and_explains_the_notch():
    text = words(growth_figure(growth_of("growth"), "eager"))
    assert "json.loads accepts 1 of 150 prefixes. A partial parser accepts 150." in text
    assert "at 68</b><br>“4.” is not a number yet" in text


def test_the_figure_says_that_it_counts_per_character():
    assert "counted per character" in words(growth_figure(growth_of("growth"), "eager"))


def test_a_label_points_at_a_step_of_its_own_line_or_says_that_there_is_none():
    growth = growth_of("growth")
    notes = growth_figure(growth, "eager")["layout"]["annotations"]
    (label,) = (note for note in notes if note["text"] == "growing")
    x, y = label["x"], label["y"]
    assert growth.ways["growing"].fields_at(x - 1) < y < growth.ways["growing"].fields_at(x)
    assert growth.ways["eager"].fields_at(x - 2) > y
    only_strings = Growth(channel_of(['{"a": "one", "b": "two"}']))
    assert "growing, along eager" in words(growth_figure(only_strings, "eager"))


def test_the_figure_of_a_long_document_says_that_it_is_sampled():
    assert "100 seeded prefixes" in words(growth_figure(growth_of("report"), "eager"))


@pytest.mark.parametrize(
    ("text", "statement"),
    [
        ('{"a": 1, "b": "x', "The answer was cut short."),
        ('{"a": 1, oops}', "The answer is invalid after character 9."),
        ('{"a": 1}}', "The answer is invalid after character 8."),
        ("1234", "json.loads</b>: each prefix that is a number"),
    ],
)
def test_the_figure_says_what_is_odd_about_a_document(text, statement):
    assert statement in words(growth_figure(Growth(channel_of([text])), "eager"))
    assert "The answer" not in words(growth_figure(growth_of("growth"), "eager"))


def test_a_number_past_the_limit_is_measured_up_to_it():
    growth = Growth(channel_of([f"[{'1' * 4301}]"]))
    assert growth.summary("eager")["partial_accepted"] == 4301


def test_the_samples_pair_a_prefix_with_what_the_policy_gives():
    early, notch, _ = samples(growth_of("growth"), "eager")
    assert (early.prefix, early.value) == ('{"title": "Lemon lin', '{"title": "Lemon lin"}')
    assert notch.prefix.endswith('"rating": 4.')
    assert notch.value.endswith('"minutes": 15}')


def test_html_is_reproducible_and_keeps_a_models_text_inert():
    growth = Growth(channel_of(['{"a": "</script><b>x</b> and more text"}']))
    page = render_figure(growth, "eager", "html")
    assert page == render_figure(growth, "eager", "html")
    assert b"</script><b>" not in page
    assert b'"showSendToCloud": false' in page


@pytest.mark.slow
def test_svg_is_reproducible_and_shows_markup_literally(tmp_path):
    chromium()
    growth = Growth(channel_of(['{"a": "<b>x</b> & $y$ and some more text"}']))
    svg = render_figure(growth, "eager", "svg")
    assert svg == render_figure(growth, "eager", "svg")
    assert '"<b>x</b> & $y$' in "".join(ET.fromstring(svg).itertext())
    (tmp_path / "a.svg").write_bytes(svg)
    assert check_figure(tmp_path / "a.svg", growth, "eager") == []


def test_a_title_is_wrapped_and_stays_text():
    title = "Why <b>our</b> invoice flickered " * 4
    notes = growth_figure(growth_of("growth"), "eager", Look(title=title))["layout"]["annotations"]
    lines = [note["text"][3:-4] for note in notes if note["font"].get("size") == 24]
    assert len(lines) > 1
    assert " ".join(lines) == title.strip().replace("<", "&lt;").replace(">", "&gt;")


def test_a_larger_figure_has_larger_text():
    layout = growth_figure(growth_of("growth"), "eager", Look((1920, 1300)))["layout"]
    assert (layout["width"], layout["height"], layout["font"]["size"]) == (1920, 1300, 30)


def test_a_bare_figure_keeps_its_labels_and_still_says_that_the_answer_was_cut():
    text = words(growth_figure(growth_of("token-limit"), "eager", Look(bare=True)))
    assert all(word in text for word in ("eager", "growing", "stable", "json.loads", "cut short"))
    assert not any(word in text for word in ("prefixes", "the buffer"))


def test_each_compared_parser_has_a_strip_with_its_release_and_says_if_it_was_sampled():
    channel = channel_of(['{"n": 42}'])
    channel.add_way(
        "<i>mine", [Outcome(7, {"n": 4}), Outcome(9, {"n": 42})], asked=range(9)
    ).release = "1.2"
    figure = growth_figure(Growth(channel), "eager")
    assert "<b>&lt;i&gt;mine</b> 1.2, sampled 1 1 7" in words(figure)
    crosses = [trace for trace in go.Figure(figure).data if trace.name == "a value is replaced"]
    assert (crosses[-1].yaxis, crosses[-1].x) == ("y5", (9,))


def test_the_csv_has_a_column_for_each_way_and_no_formula():
    channel = channel_of(["[4.5]"])
    channel.add_way("=mine.jsonl", [Outcome(3, [4])])
    assert render_figure(Growth(channel), "eager", "csv").decode().split() == [
        "characters,json.loads,eager,growing,stable,'=mine.jsonl",
        *("0,0,0,0,0,0", "1,0,0,0,0,0", "2,0,1,0,0,0", "3,0,0,0,0,1", "4,0,1,0,0,1", "5,1,1,1,1,1"),
    ]
