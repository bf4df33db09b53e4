import gzip
import json
import re

import pytest

from stream_struct.engine.files import engine_files
from stream_struct.engine.pins import read_pins
from tests.support import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def engine():
    return engine_files()


def unpacked(engine, part):
    name = json.loads(engine.files[engine.manifest])["parts"][part]["file"]
    index, _, rest = gzip.decompress(engine.files[name]).partition(b"\n")
    files, end = {}, 0
    for path, size in json.loads(index):
        files[path], end = rest[end : end + size], end + size
    return files


def test_the_engine_holds_this_package_unchanged(engine):
    held = {path: data for path, data in unpacked(engine, "package").items() if path[-3:] == ".py"}
    sources = (ROOT / "stream_struct").rglob("*.py")
    assert held == {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in sources}


def test_every_package_that_is_distributed_has_its_licence(engine):
    licences = {name: text for name, text in engine.files.items() if name.startswith("licences/")}
    assert len(licences) == len([pin for pin in read_pins() if pin.part != "licences"])
    assert min(map(len, licences.values())) > 500
    (pyodide,) = (text for name, text in licences.items() if "pyodide" in name)
    assert b"Mozilla Public License Version 2.0" in pyodide
    assert b"PYTHON SOFTWARE FOUNDATION LICENSE" in pyodide


def test_the_editors_modules_import_only_each_other(engine):
    modules = unpacked(engine, "editor")
    statement = re.compile(r"""(?m)^(?:im|ex)port .* from ['"](.+)['"]""")
    imported = {name for source in modules.values() for name in statement.findall(source.decode())}
    assert "@codemirror/state" in imported
    assert imported <= set(modules)


def test_a_second_build_gives_the_same_files(engine):
    assert engine_files() == engine
