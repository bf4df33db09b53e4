import xml.etree.ElementTree as ET

import plotly.graph_objects as go
import pytest

from stream_struct.analysis.figure import growth_figure, samples
from stream_struct.analysis.figure_files import check_figure, render_figure
from stream_struct.analysis.growth import measure_growth
from stream_struct.analysis.timeline import build_timeline
from stream_struct.files.bundled import bundled_names, load_bundled
from tests.analysis.streams import channel_of
from tests.support import chromium


def growth_of(name):
    return measure_growth(build_timeline(load_bundled(name)).channel())


def words(figure):
    return " ".join(note["text"] for note in figure["layout"]["annotations"])


@pytest.mark.parametrize("name", bundled_names())
def test_plotly_accepts_the_figure_of_every_recording(name):
    figure = go.Figure(growth_figure(growth_of(name), "stable"))
    assert [line.name for line in figure.data if line.opacity == 1] == ["json.loads", "stable"]


def test_the_figure_states_the_counts_and_explains_the_notch():
    text = words(growth_figure(growth_of("growth"), "eager"))
    assert "json.loads accepts 1 of 150 prefixes. A partial parser accepts 150." in text
    assert "at 68</b><br>“4.” is not a number yet" in text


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
    assert statement in words(growth_figure(measure_growth(channel_of([text])), "eager"))
    assert "The answer" not in words(growth_figure(growth_of("growth"), "eager"))


def test_a_number_past_the_limit_is_measured_up_to_it():
    growth = measure_growth(channel_of([f"[{'1' * 4301}]"]))
    assert growth.summary("eager")["partial_accepted"] == 4301


def test_the_samples_pair_a_prefix_with_what_the_policy_gives():
    early, notch, _ = samples(growth_of("growth"), "eager")
    assert (early.prefix, early.value) == ('{"title": "Lemon lin', '{"title": "Lemon lin"}')
    assert notch.prefix.endswith('"rating": 4.')
    assert notch.value.endswith('"minutes": 15}')


def test_html_is_reproducible_and_keeps_a_models_text_inert():
    growth = measure_growth(channel_of(['{"a": "</script><b>x</b> and more text"}']))
    page = render_figure(growth, "eager", "html")
    assert page == render_figure(growth, "eager", "html")
    assert b"</script><b>" not in page
    assert b'"showSendToCloud": false' in page


def test_svg_is_reproducible_and_shows_markup_literally(tmp_path):
    chromium()
    growth = measure_growth(channel_of(['{"a": "<b>x</b> & $y$ and some more text"}']))
    svg = render_figure(growth, "eager", "svg")
    assert svg == render_figure(growth, "eager", "svg")
    assert '"<b>x</b> & $y$' in "".join(ET.fromstring(svg).itertext())
    (tmp_path / "a.svg").write_bytes(svg)
    assert check_figure(tmp_path / "a.svg", growth, "eager") == []
