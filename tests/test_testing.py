import asyncio
import json
from importlib import import_module

import pytest

from stream_struct import parse_partial_json
from stream_struct.testing import check_parser
from tests.cli.running import run


async def growing(text):
    await asyncio.sleep(0)
    return parse_partial_json(text, policy="growing")


def test_the_report_reads_as_the_command_does_and_is_false_if_it_fails():
    report = check_parser(json.loads)
    assert f"{report}\n" == run("check", "json.loads").stdout
    assert not report
    assert len(str(report).splitlines()) < 12 < len(report.findings)


def test_a_function_in_a_file_gets_the_command_that_plays_it(tmp_path, monkeypatch):
    (tmp_path / "counting_parser.py").write_text("def parse(text): return [len(text)]")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    parse = import_module("counting_parser").parse
    printed = str(check_parser(parse, ["[3]"], promises=["steady"]))
    assert "'[3]' | stream-struct app - --plain --compare counting_parser.py:parse" in printed
    assert "Play" not in str(check_parser(lambda text: parse(text), ["[3]"]))


def test_an_async_parser_is_awaited_even_inside_a_running_loop():
    async def in_a_notebook():
        return check_parser(growing, ["[1, 2]"])

    assert check_parser(growing, ["[1, 2]"]).ok
    assert asyncio.run(in_a_notebook()).ok


def test_a_documents_text_cannot_act_on_the_terminal():
    printed = str(check_parser(lambda _: {}, {"\x1b[2J": '{\n"\\u001b\u009b": "\\ud800"}'}))
    assert printed.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"parse": "jiter"}, TypeError, "must be a function"),
        ({"documents": []}, ValueError, "documents is empty"),
        ({"documents": [{"a": 1}]}, TypeError, "document 1 must be JSON text"),
        ({"documents": ["[]", "[1"]}, ValueError, "document 2 is not a whole JSON text"),
        ({"promises": ["fast"]}, ValueError, "promises must be some of"),
        ({"promises": []}, ValueError, "promises must be some of"),
    ],
)
def test_a_mistaken_call_is_refused_and_never_passes(arguments, error, cause):
    with pytest.raises(error, match=cause):
        check_parser(**{"parse": json.loads, **arguments})
