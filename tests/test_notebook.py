from html.parser import HTMLParser

import pytest

from stream_struct import SourceError
from stream_struct.notebook import play


def elements_of(player):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(player._repr_html_())
    return found


def test_a_player_is_one_sandboxed_frame_whatever_its_text():
    title = '"></iframe><b>'
    ((tag, attributes),) = elements_of(play(['["</iframe>', '"]'], title=title, height=300))
    assert (tag, attributes["title"], attributes["sandbox"]) == ("iframe", title, "allow-scripts")
    assert "height: 300px" in attributes["style"]


def test_a_path_and_a_schema_file_are_read(tmp_path):
    (tmp_path / "answer.txt").write_text('{"n": 1}')
    (tmp_path / "schema.json").write_text('{"properties": {"n": {"title": "Head count"}}}')
    player = play(tmp_path / "answer.txt", schema=tmp_path / "schema.json", plotly="cdn")
    assert "Head count" in elements_of(player)[0][1]["srcdoc"]


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"polcy": "eager"}, "Did you mean policy"),
        ({"view": "table"}, "one of form, compare"),
        ({"at": "final:/nope"}, "Some that do"),
        ({"plotly": True}, "inline or cdn"),
        ({"schema": {"type": "strng"}}, "string"),
    ],
)
def test_a_wrong_setting_says_what_would_be_valid(settings, advice):
    with pytest.raises(SourceError, match=advice):
        play("growth", **settings)


def test_chunks_are_not_taken_for_deltas():
    with pytest.raises(TypeError, match="stream_deltas"):
        play([b"data: {}"])


def test_functions_are_compared_beside_a_library_each_under_its_own_name():
    seen = []

    def stable(text):
        seen.append(text)

    play(["[4", "2]"], compare=[stable, "jiter"], columns=["stable 2", "stable"])
    assert seen == ["[", "[4", "[42", "[42]"]
    play(["[1]"], compare=lambda text: [len(text)], at="flicker:/0")  # only it has this moment
