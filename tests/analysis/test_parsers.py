import dataclasses
import sys
import time
from decimal import Decimal

import pytest
from pydantic import BaseModel

from stream_struct import SourceError
from stream_struct.analysis.foreign import Reparser
from stream_struct.analysis.parsers import LIBRARIES, installed, load_parsers, named_parser

DOCUMENT = '{"n": 42, "s": "ab"}'


def frames(parser, *lengths):
    return [outcome[:2] for outcome in parser.frames(DOCUMENT, lengths)]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("name", LIBRARIES)
def test_each_library_shows_a_growing_string(name):
    parser = named_parser(name)
    assert frames(parser, 17) == [(17, {"n": 42, "s": "a"})]
    assert name in installed()
    assert parser.release[-1].isdigit()


def test_a_missing_library_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "json_repair", None)
    with pytest.raises(SourceError, match=r"pip install json-repair.*\[compare\]"):
        named_parser("json-repair")


@pytest.mark.parametrize("name", ["json:loads", "mine.py:parse", "frames.jsonl"])
def test_a_name_from_a_visitor_is_never_code_or_a_file(name):
    with pytest.raises(SourceError, match="no parser called"):
        named_parser(name)


def test_a_function_comes_from_a_module_or_a_file_with_its_neighbours(folder):
    (folder / "here_module.py").write_text("parse = len")
    (folder / "lab").mkdir()
    (folder / "lab" / "lab_neighbour.py").write_text("WORD = 'seen'")
    (folder / "lab" / "json.py").write_text(
        "from lab_neighbour import WORD\ndef parse(text): return WORD"
    )
    loaded = load_parsers(["here_module:parse", "lab/json.py:parse", "here_module:parse"])
    assert {parser.name: frames(parser, 3) for parser in loaded} == {
        "here_module:parse": [(3, 3)],
        "json.py:parse": [(3, "seen")],
    }


@pytest.mark.parametrize(
    ("way", "content", "cause"),
    [
        ("nowhere_at_all:parse", "", "No module named 'nowhere_at_all'"),
        ("json:nothing", "", "no attribute 'nothing'"),
        ("json:__name__", "", "must be a function, not str"),
        ("a.py:parse", "def parse(:", "SyntaxError"),
        ("a.py:parse", "raise SystemExit(3)", "SystemExit"),
        ("gone/a.py:parse", "", "There is no file gone/a.py"),
        ("a.py", "", "Name the function after the file, as in a.py:parse"),
        ("gone/a.jsonl", "", "cannot be read"),
        ("a.jsonl", "\n", "holds no frames"),
        ("a.jsonl", '{"at": 1, "value": {}}\n{"at": 2', "Line 2 of a.jsonl is not a frame"),
        ("a.jsonl", '{"at": "1", "value": {}}', "Line 1 of a.jsonl is not a frame"),
        ("a.jsonl", '{"at": 1}', "Line 1 of a.jsonl is not a frame"),
        ("a.jsonl", '{"at": 5, "value": 1}\n{"at": 2, "value": 1}', "Line 2 .* goes back"),
        ("a.jsonl", '{"at": 21, "value": 1}', "a frame at 21, but the document has 20"),
    ],
)
def test_a_way_that_cannot_be_used_says_why(folder, way, content, cause):
    for name in ("a.py", "a.jsonl"):
        (folder / name).write_text(content)
    with pytest.raises(SourceError, match=cause):
        frames(*load_parsers([way]))


def test_a_frames_file_may_have_a_bom_blank_lines_and_windows_line_ends(folder):
    lines = ['\ufeff{"at": 1, "value": {}}', "", '{"at": 7, "value": {"n": NaN}}', ""]
    (folder / "a.jsonl").write_bytes("\r\n".join(lines).encode())
    assert frames(*load_parsers(["a.jsonl"])) == [(1, {}), (7, {"n": "NaN"})]


def test_two_files_of_one_name_are_refused(folder):
    (folder / "a.jsonl").write_text('{"at": 1, "value": {}}')
    with pytest.raises(SourceError, match=r"both be called a\.jsonl"):
        load_parsers(["a.jsonl", "./a.jsonl"])


class Model(BaseModel):
    n: int | None = None


@dataclasses.dataclass
class Record:
    model: Model


def cycle(_):
    value = []
    value.append(value)
    return value


@pytest.mark.parametrize(
    ("function", "value"),
    [
        (lambda _: 1 / 0, None),
        (sys.exit, None),
        (lambda _: Record(Model(n=4)), {"model": {"n": 4}}),
        (lambda _: [float("nan"), {1}, b"a"], ["NaN", "<{1}>", "<b'a'>"]),
        (lambda _: [object(), Decimal("2.5"), Decimal(7)], ["<object object>", 2.5, 7]),
        (lambda _: {(1, 2): 3}, "{(1, 2): 3}"),
        (lambda _: 10**5000, "<int that cannot be written>"),
        (cycle, "[[[[[[[...]]]]]]]"),
    ],
)
def test_whatever_a_parser_does_its_frame_is_plain_json(function, value):
    assert frames(Reparser("mine", function), 1) == [(1, value)]


def test_a_frame_that_its_parser_changes_later_is_kept_as_it_was():
    seen = []
    parser = Reparser("mine", lambda prefix: seen.append(prefix) or seen)
    assert frames(parser, 1, 2) == [(1, ["{"]), (2, ["{", '{"'])]


def test_a_parser_that_only_waits_is_sampled_too(monkeypatch):
    monkeypatch.setattr("stream_struct.analysis.foreign.BUDGET_SECONDS", 0.05)
    waiting = Reparser("waiting", lambda _: time.sleep(0.06))
    assert [outcome.length for outcome in waiting.frames("[1, 2, 3]", range(1, 10))] == [1, 9]
