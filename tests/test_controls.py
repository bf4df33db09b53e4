"""A message names the control of the place where it is read."""

import ast
import re

import pytest

from stream_struct import controls
from stream_struct.controls import IN_LESSON, IN_TERMINAL, ON_PAGE, reword
from stream_struct.errors import SourceError
from stream_struct.files.loading import open_recordings
from stream_struct.player.tour_file import TourFile
from tests.cli.running import refusal, run
from tests.support import ROOT

UNKNOWN_EVENTS = 'data: {"x": "{\\"a\\""}\n\ndata: {"x": ": 1}"}\n\n'


def test_every_place_has_a_wording_for_every_phrase():
    phrases = {value for name, value in vars(controls).items() if name.startswith("USE_")}
    assert set(IN_TERMINAL) == set(IN_LESSON) == set(ON_PAGE) == phrases


def test_one_error_names_an_argument_a_flag_a_key_or_a_field(tmp_path):
    (tmp_path / "a.sse").write_text(UNKNOWN_EVENTS)
    (tmp_path / "a.toml").write_text('[[lesson]]\ntitle = "A"\ntext = "B"\nrecording = "a.sse"')
    with pytest.raises(SourceError, match="as the argument pointer; it looks like /x") as caught:
        open_recordings(tmp_path / "a.sse")
    assert re.search("with --pointer;.* pass --plain", refusal("inspect", tmp_path / "a.sse"))
    with pytest.raises(SourceError, match=r"the lesson's pointer;.* add plain = true"):
        TourFile(str(tmp_path / "a.toml")).read()
    on_page = reword(str(caught.value), ON_PAGE)
    assert re.search("“JSON Pointer to the delta”;.* choose Plain output", on_page)


def test_the_terminal_rewords_its_messages_and_never_a_document():
    report = run("inspect", "-", input=f'{{"a": "{controls.USE_MULTIPLE}"}}\n{{"a": 2}}').stdout
    assert "as one array, pass --multiple." in report
    assert f'"a": "{controls.USE_MULTIPLE}"' in report


@pytest.mark.parametrize("layer", ["wire", "streaming", "typed", "files", "analysis", "ui"])
def test_no_message_spells_out_a_flag_for_reading_a_stream(layer):
    for path in (ROOT / "stream_struct" / layer).rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = [n.value for n in nodes if isinstance(n, ast.Constant) and n not in docstrings]
        prose = str([text for text in texts if " " in str(text)])  # a flag alone builds a command
        assert not re.findall(r"--(?:lenient|multiple|plain|pointer|stream)\b", prose), path
