import gc
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext

import pytest

from stream_struct import SourceError
from stream_struct.analysis import child, cost
from stream_struct.analysis.child import ChildParser
from tests.analysis.streams import channel_of
from tests.support import node

pytestmark = pytest.mark.slow

PYTHON = """\
import asyncio, os, sys, time
async def echo(text):
    await asyncio.sleep(0)
    print("seen", text)
    os.write(1, b"raw\\n")
    return [text, sys.stdin.read()]
def odd(text):
    if text == "h":
        while True: pass
    if text == "[":
        os._exit(3)
    if text == "r":
        return undefined
    return [float("nan"), 10**20]
def flood(text):
    for _ in range(50_000): print("more")
    return []
def nap(text):
    time.sleep(0.3)
    return []
"""
JAVASCRIPT = """\
export async function echo(text) {
  await new Promise((done) => setTimeout(done));
  console.log("seen", text);
  process.stdout.write("raw\\n");
  return [text, ""];
}
export function odd(text) {
  while (text === "h");
  if (text === "[") process.exit(3);


  if (text === "r") {
    return undefined.length; // on line 13, as in Python
  }
  return [Number.NaN, 1e20];
}
"""


@pytest.fixture(params=["py", "mjs"])
def file(request, tmp_path):
    if request.param == "mjs":
        node()
    path = tmp_path / f"my parser #1.{request.param}"
    path.write_text(PYTHON if request.param == "py" else JAVASCRIPT)
    return str(path)


@pytest.fixture
def python_file(tmp_path):
    (tmp_path / "mine.py").write_text(PYTHON)
    return str(tmp_path / "mine.py")


def test_an_async_parser_gets_code_points_and_its_printing_stays_out_of_its_frames(file):
    printed = []
    with closing(ChildParser(file, "echo", printed.append)) as parser:
        frames = [outcome.frame for outcome in parser.run("😀é\u2028", [1, 3])]
    assert frames == [["😀", ""], ["😀é\u2028", ""]]
    assert printed[:2] == ["seen 😀", "raw"]


def test_a_parser_works_again_after_it_raises_exits_or_hangs(file, monkeypatch):
    with closing(ChildParser(file, "odd")) as parser:
        (raised,) = parser.run("r", [1])
        assert (raised.error.line, raised.stopped) == (13, None)
        (crash,) = parser.run("[[", [1, 2])
        assert (crash.stopped, "exit code 3" in str(crash.error)) == ("crash", True)
        with monkeypatch.context() as patch:
            patch.setattr(child, "TIME_LIMIT_SECONDS", 0.2)
            assert [outcome.stopped for outcome in parser.run("hh", [1, 2])] == ["timeout"]
        assert [outcome.frame for outcome in parser.run("hh", [2])] == [["NaN", 10**20]]


def test_threads_and_abandoned_runs_never_get_each_others_replies(python_file):
    with closing(ChildParser(python_file, "echo")) as parser:
        next(parser.run("left", [1, 2, 3]))
        gc.collect()
        texts = [letter * 5 for letter in "abcdef"]
        with ThreadPoolExecutor(3) as threads:
            runs = list(threads.map(lambda text: list(parser.run(text, [4, 5])), texts))
    assert [run[-1].frame[0] for run in runs] == texts


def test_a_flood_of_printing_is_cut_short(python_file):
    printed = []
    with closing(ChildParser(python_file, "flood", printed.append)) as parser:
        assert [outcome.frame for outcome in parser.run("[", [1])] == [[]]
    assert (len(printed), printed[-1]) == (41, "The parser printed more, which is not shown.")


@pytest.mark.skipif(sys.platform == "win32", reason="its clock is the wall's")
def test_cost_counts_the_parser_and_not_the_wait_and_names_one_that_crashed(python_file):
    with (
        closing(ChildParser(python_file, "nap")) as napping,
        closing(ChildParser(python_file, "odd")) as crashing,
    ):
        assert 0 < napping.time("[", 1, clock=None).seconds < 0.3
        result = cost.measure_cost(channel_of(["[", "1]"]), parsers=[crashing])
    assert "`mine.py:odd` hung or crashed" in cost.conclusion(result)


def test_javascript_finds_its_own_packages_and_may_be_commonjs(tmp_path):
    node()
    (tmp_path / "node_modules" / "dep").mkdir(parents=True)
    (tmp_path / "node_modules" / "dep" / "index.js").write_text("exports.size = (t) => [t.length];")
    (tmp_path / "old.js").write_text("Object.assign(exports, {parse: require('dep').size});")
    with closing(ChildParser(str(tmp_path / "old.js"), "parse")) as parser:
        assert next(parser.run("abc", [2])).frame == [2]
    with pytest.raises(SourceError, match="exports no function other"):
        ChildParser(str(tmp_path / "old.js"), "other")


def test_a_bigint_is_a_number_unless_it_is_too_long_to_read(tmp_path):
    node()
    (tmp_path / "big.mjs").write_text("export const parse = () => [-(2n ** 64n), 10n ** 5000n];")
    with closing(ChildParser(str(tmp_path / "big.mjs"), "parse")) as parser:
        assert next(parser.run("[", [1])).frame == [-(2**64), "1" + "0" * 5000]


def test_a_syntax_error_in_javascript_has_its_line(tmp_path):
    node()
    (tmp_path / "bad.mjs").write_text("export function parse(text) {\n  return (;\n}")
    with pytest.raises(SourceError, match=r"SyntaxError: .* \(line 2 of bad\.mjs\)"):
        ChildParser(str(tmp_path / "bad.mjs"), "parse")


def test_typescript_runs_or_the_error_names_the_node_that_it_needs(tmp_path):
    has_types = subprocess.check_output([node(), "-p", "!!process.features.typescript"], text=True)
    (tmp_path / "mine.mts").write_text("export const parse = (text: string) => [text];")
    refusal = pytest.raises(SourceError, match=r"cannot run TypeScript\. Use 22\.18")
    with (
        nullcontext() if has_types.strip() == "true" else refusal,
        closing(ChildParser(str(tmp_path / "mine.mts"), "parse")) as parser,
    ):
        assert next(parser.run("abc", [2])).frame == ["ab"]


def test_without_node_the_error_says_so(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda _: None)
    with pytest.raises(SourceError, match=r"needs Node\.js"):
        ChildParser("mine.mjs", "parse")
