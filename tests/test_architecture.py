import ast
import subprocess
import sys

import pytest

from tests.support import ROOT

# Each may import only those before it.
LAYERS = [
    *("errors", "controls", "parsing", "wire", "streaming", "typed", "files", "aio", "live"),
    *("headless", "analysis", "testing", "player", "engine", "site", "notebook", "ui"),
    *("streamlit", "cli"),
]
PACKAGE = ROOT / "stream_struct"


def imports_of(layer):
    """Return the modules that a layer imports, inside functions too."""
    files = list((PACKAGE / layer).rglob("*.py")) or [PACKAGE / f"{layer}.py"]
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_bytes()))]
    plain = {name.name for node in nodes if isinstance(node, ast.Import) for name in node.names}
    return plain | {node.module for node in nodes if isinstance(node, ast.ImportFrom)}


def test_every_module_is_in_a_layer():
    found = {
        path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in PACKAGE.rglob("*.py")
    }
    assert found == {*LAYERS, "__init__", "__main__"}


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_one_way(layer):
    own = [name.partition(".")[2] for name in imports_of(layer) if name.startswith("stream_struct")]
    assert {name.partition(".")[0] for name in own} <= set(LAYERS[: LAYERS.index(layer) + 1])


@pytest.mark.parametrize("layer", ["parsing", "wire", "streaming"])
def test_the_state_machines_use_only_the_standard_library_and_no_io(layer):
    packages = {name.partition(".")[0] for name in imports_of(layer)} - {"stream_struct"}
    assert packages <= sys.stdlib_module_names - {
        "asyncio",
        "io",
        "os",
        "pathlib",
        "socket",
        "threading",
    }


def test_importing_the_library_loads_only_the_standard_library():
    program = (
        "import sys; before = set(sys.modules); from stream_struct import *; "
        "import stream_struct.aio; "
        "print(*set(sys.modules) - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names == {
        "stream_struct"
    }


def test_the_player_needs_no_streamlit():
    assert not [name for name in imports_of("player") if name.partition(".")[0] == "streamlit"]
